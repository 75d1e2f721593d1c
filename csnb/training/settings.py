"""What users may choose when training."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Any

from csnb.aliases import StrPath
from csnb.errors import CsnbError
from csnb.semantics.keywords import check_selector
from csnb.semantics.threshold import Synonyms, calibrate_threshold, synonym_groups
from csnb.text.segmenting import Segmenter
from csnb.threads import worker_count
from csnb.training.crew import Crew
from csnb.training.teacher.encoders import Encoder, TeacherChoice
from csnb.vectors.files import load_vectors
from csnb.vectors.word_vectors import WordVectors

METHODS = ("plus", "paper")
PAPER_KEYWORDS = 5000
_UNCALIBRATED_THRESHOLD = 0.5


@dataclass(frozen=True)
class Settings:
    method: str = "plus"
    vectors: StrPath | WordVectors | None = None
    synonyms: Synonyms = None
    threshold: float | None = None  # None: calibrated on the synonyms
    keywords: int | None = None  # None: PAPER_KEYWORDS, or for plus a number that suits the data
    selector: str = "mi"
    stop_words: Iterable[str] | None = None
    user_words: Iterable[str] | None = None
    segmenter: str = "rjieba"
    seed: int = 0
    workers: int | None = None
    open_set: bool = False  # a text on none of the classes gets no label
    teacher: TeacherChoice | Encoder | None = None  # an encoder that helps to label the unlabelled texts
    held_out: bool = True  # False skips the held-out fits: no F1, no search and no calibration
    progress: bool = False  # bars on standard error, for a training set that takes a while

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise CsnbError(f"Unknown method {self.method!r}. Choose {' or '.join(METHODS)}.")
        if self.keywords is not None and self.keywords < 1:
            raise CsnbError(f"keywords must be 1 or more, not {self.keywords}.")
        if self.threshold is not None and not -1 <= self.threshold <= 1:
            raise CsnbError(f"The threshold is a cosine, from -1 to 1, not {self.threshold}.")
        if self.seed < 0:
            raise CsnbError(f"The seed must be 0 or more, not {self.seed}.")
        check_selector(self.selector)
        worker_count(self.workers)
        for name in ("synonyms", "stop_words", "user_words"):
            if isinstance(getattr(self, name), Iterator):  # each is read more than once
                object.__setattr__(self, name, list(getattr(self, name)))

    @classmethod
    def of(cls, choices: dict[str, Any]) -> "Settings":
        names = [field.name for field in fields(cls)]
        if unknown := sorted(choices.keys() - names):
            raise CsnbError(f"Unknown setting {', '.join(unknown)}. The settings are {', '.join(names)}.")
        return cls(**choices)

    def crew(self) -> Crew:
        return Crew(worker_count(self.workers), self.progress)

    def make_segmenter(self) -> Segmenter:
        return Segmenter.of(self.segmenter, self.stop_words, self.user_words)

    def user_vectors(self) -> WordVectors | None:
        if self.vectors is None or isinstance(self.vectors, WordVectors):
            return self.vectors
        return load_vectors(self.vectors)

    def choose_threshold(self, vectors: WordVectors) -> tuple[float, str]:
        """The threshold, and where it came from."""
        if self.threshold is not None:
            return float(self.threshold), "set by the user"
        groups = synonym_groups(self.synonyms)
        if self.synonyms is not None:
            return calibrate_threshold(vectors, groups), "the mean cosine within the given synonym groups"
        try:
            return calibrate_threshold(vectors, groups), "the mean cosine within the bundled synonym groups"
        except CsnbError:
            return _UNCALIBRATED_THRESHOLD, "a default, since no two bundled synonyms have vectors"
