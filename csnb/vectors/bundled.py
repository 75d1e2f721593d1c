"""The vectors that come with csnb. `scripts/build_vectors.py` mixes them, so loading only reads them."""

from functools import cache
from pathlib import Path

import numpy as np

from csnb.files import DATA
from csnb.vectors.word_vectors import WordVectors

GENERAL, BUNDLED = DATA / "general_vectors.npz", DATA / "vectors.npz"
_LEVELS = 31  # either side of zero: finer steps change no score, and make the wheel larger


def write_table(vectors: WordVectors, path: Path) -> None:
    """A byte for each component, uncompressed: inflating would take longer than the rest of loading."""
    steps = abs(vectors.matrix).max(axis=1, keepdims=True) / _LEVELS
    np.savez(
        path,
        words=np.frombuffer("\n".join(vectors.words).encode("utf-16-le"), np.uint8),
        rows=vectors.rows.astype(np.int32),
        levels=np.round(vectors.matrix / steps).astype(np.int8),
        steps=steps.astype(np.float32),
    )


def read_table(path: Path) -> WordVectors:
    with np.load(path) as stored:
        words = str(stored["words"].data, "utf-16-le").split("\n")
        return WordVectors(words, stored["rows"].astype(np.intp), stored["levels"] * stored["steps"])


@cache
def general_vectors() -> WordVectors:
    """Without what the topic words add."""
    return read_table(GENERAL)


@cache
def bundled_vectors() -> WordVectors:
    """The components come in order of variance, and the vectors of words that tell a topic are longer."""
    return read_table(BUNDLED)
