"""What a comparison needs to know of a classifier."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from csnb.aliases import FloatArray, IntArray
from csnb.comparison.corpus import Corpus, Form
from csnb.training.settings import Settings
from csnb.vectors.bundled import bundled_vectors
from csnb.vectors.word_vectors import WordVectors

# A class per text (-1 for no label) with its probability, if any; or else a list of classes per text.
Answers = tuple[IntArray, FloatArray | None] | tuple[list[list[int]], None]
Tuned = dict[str, Any]

SEGMENTING = ("segmenter", "stop_words", "user_words")
SELECTING = (*SEGMENTING, "selector", "keywords")


@dataclass(frozen=True)
class Fitted:
    predict: Callable[[IntArray], Answers]
    size: Callable[[], int]
    chosen: Tuned = field(default_factory=dict)


@dataclass(frozen=True)
class System:
    """`fit` takes the corpus, its training rows, the settings, and what `tune` chose as keywords.

    A stored run is reused only while csnb, the settings named in `uses`, and what `version` returns for
    anything else that it needs, are the same.
    """

    description: str
    fit: Callable[..., Fitted]
    trains_on: Form
    predicts_from: Form
    uses: tuple[str, ...]
    version: Callable[[], str] = str
    tune: Callable[[Corpus, IntArray, Settings], Tuned] | None = None
    reads_class_names: bool = False
    gives_several: bool = False


def word_vectors(settings: Settings) -> WordVectors:
    return settings.user_vectors() or bundled_vectors()


def saved_size(save: Callable[[str], object]) -> int:
    with TemporaryDirectory(prefix="csnb-") as folder:
        path = Path(folder, "model")
        save(str(path))
        return path.stat().st_size
