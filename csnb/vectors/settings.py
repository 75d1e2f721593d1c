"""What `embed` can be told, and what the presets fill in."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from csnb.errors import CsnbError
from csnb.readers import ReadOptions
from csnb.text.segmenting import Segmenter
from csnb.threads import worker_count
from csnb.vectors.word2vec_format import MAX_SIZE

PRESETS: dict[str, dict[str, Any]] = {  # in gensim's words
    "default": {"sg": 1, "negative": 5, "sample": 1e-4}
    | {"vector_size": 128, "window": 8, "epochs": 3, "min_count": 5},
    "paper": {"sg": 0, "hs": 1, "negative": 0}
    | {"vector_size": 240, "window": 8, "epochs": 10, "min_count": 10},
}
_SMALL_CORPUS_WORDS = 1_000_000
_ENOUGH_WORDS_SEEN = 15_000_000
_MOST_EPOCHS = 50
_RANGES = {
    "size": (1, MAX_SIZE),
    "window": (1, 1000),
    "epochs": (1, 10_000),
    "min_count": (1, 10**9),
    "seed": (0, 2**32 - 1),
}


@dataclass(frozen=True)
class EmbedSettings:
    """`size`, `window`, `epochs` and `min_count` override the preset."""

    preset: str = "default"
    size: int | None = None
    window: int | None = None
    epochs: int | None = None
    min_count: int | None = None
    seed: int = 0
    workers: int | None = None
    segmenter: str = "rjieba"
    stop_words: Iterable[str] | None = None
    user_words: Iterable[str] | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    progress: bool = False

    def __post_init__(self) -> None:
        if self.preset not in PRESETS:
            raise CsnbError(f"Unknown preset {self.preset!r}. Choose {' or '.join(PRESETS)}.")
        for name, (least, most) in _RANGES.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise CsnbError(f"{name} must be from {least} to {most:,}, not {value}.")
        worker_count(self.workers)

    def build_segmenter(self) -> Segmenter:
        return Segmenter.of(self.segmenter, self.stop_words, self.user_words)

    def word2vec_parameters(self, corpus_words: int) -> dict[str, Any]:
        """The keywords for gensim's `Word2Vec`."""
        parameters = PRESETS[self.preset] | {"seed": self.seed, "workers": worker_count(self.workers)}
        if self.preset == "default":
            # After three passes over a small corpus, all vectors still point the same way.
            passes = min(_ENOUGH_WORDS_SEEN // corpus_words, _MOST_EPOCHS)
            parameters["epochs"] = max(parameters["epochs"], passes)
            if corpus_words < _SMALL_CORPUS_WORDS:
                parameters["min_count"] = 2
        chosen = {
            "vector_size": self.size,
            "window": self.window,
            "epochs": self.epochs,
            "min_count": self.min_count,
        }
        return parameters | {name: value for name, value in chosen.items() if value is not None}
