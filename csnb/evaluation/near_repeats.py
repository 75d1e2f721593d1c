"""Texts that are nearly the same, such as one story under two bylines. It is MinHash."""

from collections.abc import Iterable

import numpy as np

from csnb.aliases import IntArray
from csnb.text.repeats import letters

_LETTERS_COMPARED = 1000
_HASHES = 64
_LEAST_SHARED = 0.45  # of two texts' runs of three letters; stories on one subject share under a tenth
_MULTIPLIERS = np.random.default_rng(0).integers(2**32, size=(_HASHES + 3, 1), dtype=np.uint32) | 1


def _sketch(text: str) -> IntArray:
    points = np.append(letters(text)[:_LETTERS_COMPARED], [0, 0, 0]).astype(np.uint32)
    count = max(len(points) - 5, 1)
    runs: IntArray = np.add.reduce(
        [points[at : at + count] * _MULTIPLIERS[at] for at in range(3)], dtype="u4"
    )
    runs ^= runs >> 15
    return (runs * _MULTIPLIERS[3:]).min(axis=1).astype(np.uint16)


class NearRepeats:
    """It keeps 128 bytes for each text, and none of the text."""

    def __init__(self) -> None:
        self._sketches = bytearray()

    def add(self, texts: Iterable[str]) -> None:
        for text in texts:
            self._sketches += _sketch(text).tobytes()

    def admits(self, text: str) -> bool:
        """Whether the text is like none so far. If so, it is added."""
        shared = (np.frombuffer(self._sketches, np.uint16).reshape(-1, _HASHES) == _sketch(text)).sum(axis=1)
        if shared.max(initial=0) >= _LEAST_SHARED * _HASHES:
            return False
        self.add([text])
        return True
