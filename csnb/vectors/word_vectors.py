"""Words and their vectors."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from pathlib import Path

from csnb.aliases import FloatArray, IntArray, StrPath
from csnb.files import atomic_output

_COMPRESSED = (".gz", ".bz2", ".xz")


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

    def rows_of(self, wanted: set[str]) -> dict[str, int]:
        """A part of `row_of`, in a fraction of the time that all of it takes."""
        places = compress(count(), map(wanted.__contains__, self.words))
        return {self.words[place]: int(self.rows[place]) for place in places}

    def save(self, path: StrPath) -> None:
        """Word2vec binary, or text for a name that ends in .vec or .txt. Add .gz, .bz2 or .xz to compress."""
        from csnb.vectors.word2vec_format import write_word2vec

        name = Path(path).name.lower()
        packing = next(filter(name.endswith, _COMPRESSED), "")
        as_text = name.removesuffix(packing).endswith((".vec", ".txt"))
        with atomic_output(path, packing) as scratch:
            write_word2vec(scratch, self.words, self.matrix[self.rows], as_text=as_text)
