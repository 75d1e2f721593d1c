"""What a comparison needs to know of a classifier."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from csnb.aliases import FloatArray, IntArray
from csnb.comparison.corpus import Corpus, Form
from csnb.training.settings import Settings
from csnb.vectors.bundled import bundled_vectors
from csnb.vectors.word_vectors import WordVectors

Answers = tuple[IntArray, FloatArray | None]  # classes (-1 for no label), and their probabilities if any
Tuned = dict[str, Any]

SEGMENTING = ("segmenter", "stop_words", "user_words")
SELECTING = (*SEGMENTING, "selector", "keywords")


@dataclass(frozen=True)
class Fitted:
    predict: Callable[[IntArray], Answers]
    size: Callable[[], int]


@dataclass(frozen=True)
class System:
    """`fit` takes the corpus, its training rows, the settings, and what `tune` chose as keywords.

    A stored run is reused only while the settings named in `uses`, and what `version` returns, are the same.
    """

    description: str
    fit: Callable[..., Fitted]
    trains_on: Form
    predicts_from: Form
    uses: tuple[str, ...]
    version: Callable[[], str]
    tune: Callable[[Corpus, IntArray, Settings], Tuned] | None = None
    reads_class_names: bool = False


def word_vectors(settings: Settings) -> WordVectors:
    return settings.user_vectors() or bundled_vectors()


def saved_size(save: Callable[[str], object]) -> int:
    with TemporaryDirectory(prefix="csnb-") as folder:
        path = Path(folder, "model")
        save(str(path))
        return path.stat().st_size
