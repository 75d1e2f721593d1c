"""Which texts a model was trained on, told from short hashes. The texts themselves are not kept."""

from dataclasses import dataclass

import numpy as np

from csnb.aliases import BoolArray, IntArray

MARK_BYTES = 5  # with 50,000 texts on either side, the chance of any false match is 1 in 400


def _marks(digests: IntArray) -> np.ndarray[tuple[int, ...], np.dtype[np.bytes_]]:
    return digests.astype("<u8").view("S8").astype(f"S{MARK_BYTES}")


@dataclass(frozen=True, eq=False)
class SeenTexts:
    marks: IntArray  # (texts, MARK_BYTES) bytes, in rising order

    @classmethod
    def of(cls, digests: IntArray) -> "SeenTexts":
        """From `repeat_digests`."""
        return cls(np.unique(_marks(digests[digests != 0])).view(np.uint8).reshape(-1, MARK_BYTES))

    def has(self, digests: IntArray) -> BoolArray:
        known, marks = self.marks.reshape(-1).view(f"S{MARK_BYTES}"), _marks(digests)
        return known.searchsorted(marks, "right") > known.searchsorted(marks)
