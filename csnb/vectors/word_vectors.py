"""Words and their vectors."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path

from csnb.aliases import FloatArray, IntArray, StrPath
from csnb.files import atomic_output
from csnb.vectors.word2vec_format import write_word2vec

_COMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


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

    def save(self, path: StrPath) -> None:
        """Word2vec binary, or text for a name that ends in .vec or .txt. Add .gz, .bz2 or .xz to compress."""
        name = Path(Path(path).name.lower())
        compressor = _COMPRESSORS.get(name.suffix)
        as_text = (name.stem if compressor else name.name).endswith((".vec", ".txt"))
        with atomic_output(path) as scratch, import_module(compressor or "io").open(scratch, "wb") as stream:
            vectors = (self.matrix[row] for row in self.rows.tolist())
            write_word2vec(stream, self.words, vectors, self.matrix.shape[1], as_text=as_text)
