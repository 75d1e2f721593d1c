"""Words and their vectors."""

from dataclasses import dataclass
from functools import cached_property

from csnb.aliases import FloatArray, IntArray


@dataclass(frozen=True, eq=False)
class WordVectors:
    """`words` are folded and distinct, commonest first. Word i has the vector `matrix[rows[i]]`.

    Several words may share a row, as the bundled ones do.
    """

    words: list[str]
    rows: IntArray
    matrix: FloatArray

    @cached_property
    def row_of(self) -> dict[str, int]:
        return dict(zip(self.words, self.rows.tolist(), strict=True))
