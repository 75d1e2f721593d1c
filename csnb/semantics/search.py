"""Choose word2vec's window and size as the paper does: by the mean cosine of synonyms."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from csnb.semantics.threshold import calibrate_threshold
from csnb.vectors.corpus import Corpus
from csnb.vectors.settings import EmbedSettings
from csnb.vectors.word2vec import Training, train_word2vec

WINDOWS = (8, 12)
SIZES = (180, 240)


def search_window_and_size(
    corpus: Corpus, settings: EmbedSettings, synonyms: list[list[str]]
) -> Iterator[tuple[float, Training]]:
    """Each candidate with its mean synonym cosine; the highest is the best. A given setting stays fixed."""
    windows = WINDOWS if settings.window is None else (settings.window,)
    sizes = SIZES if settings.size is None else (settings.size,)
    for window, size in product(windows, sizes):
        training = train_word2vec(corpus, replace(settings, window=window, size=size))
        yield calibrate_threshold(training.vectors, synonyms), training
