"""Load users' vector files, whatever tool wrote them."""

from pathlib import Path

import numpy as np

from csnb.aliases import FloatArray, StrPath
from csnb.errors import CsnbError, needs_gensim
from csnb.readers import open_binary
from csnb.text.folding import fold_words
from csnb.vectors.word2vec_format import read_word2vec
from csnb.vectors.word_vectors import WordVectors

_PICKLE_STARTS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
_FASTTEXT_MODEL_START = b"\xba\x16\x4f\x2f"
_UNDECODED = "\ufffd"


def _decoded(raw_words: list[bytes]) -> list[str]:
    """A word that its trainer cut off inside a character occurs in no text, so it becomes empty."""
    words = [word.decode("utf-8", "replace") for word in raw_words]
    if sum(_UNDECODED in word[:-1] for word in words) > len(words) / 10:
        raise CsnbError("its words are not UTF-8. Convert a text file with: iconv -f gb18030 -t utf-8")
    return ["" if _UNDECODED in word else word for word in words]


def _read_gensim(path: StrPath, max_words: int | None) -> tuple[list[str], FloatArray]:
    with needs_gensim("Reading a vector file"):
        from gensim.utils import SaveLoad

    try:
        saved = SaveLoad.load(str(Path(path).absolute()))  # gensim would take some relative names for URLs
        keyed = getattr(saved, "wv", saved)
        return list(map(str, keyed.index_to_key[:max_words])), np.asarray(keyed.vectors[:max_words], "f4")
    except Exception as error:  # unpickling can raise anything
        raise CsnbError(
            f"gensim finds no word vectors in this pickle ({error}). Keep its .npy files beside it."
        ) from error


def _folded(words: list[str], matrix: FloatArray) -> WordVectors:
    first_rows: dict[str, int] = {}
    for row, word in enumerate(fold_words(words)):
        first_rows.setdefault(word.strip(), row)
    first_rows.pop("", None)
    if not first_rows:
        raise CsnbError("it holds no words. Give another file.")
    if len(first_rows) < len(words):
        matrix = matrix[list(first_rows.values())]
    words = list(first_rows)
    if not (finite := np.isfinite(matrix).all(axis=1)).all():
        raise CsnbError(f"the vector of {words[finite.argmin()]!r:.40} holds NaN or infinity. Remove it.")
    return WordVectors(words, np.arange(len(words)), matrix)


def _load(path: StrPath, max_words: int | None, allow_pickle: bool) -> WordVectors:
    with open_binary(path) as stream:
        start = stream.peek(4)
        if start.startswith(_FASTTEXT_MODEL_START):
            raise CsnbError("this is a whole fastText model. Give its .vec file.")
        if not start.startswith(_PICKLE_STARTS):
            raw_words, matrix = read_word2vec(stream, max_words)
            return _folded(_decoded(raw_words), matrix)
    if not allow_pickle:
        raise CsnbError(
            "this is a pickle, as gensim's own files are, and opening one can run any code. "
            "If you trust it, pass --allow-pickle (in Python, load_vectors(path, allow_pickle=True))."
        )
    return _folded(*_read_gensim(path, max_words))


def load_vectors(path: StrPath, *, max_words: int | None = None, allow_pickle: bool = False) -> WordVectors:
    """Word2vec text or binary, fastText's .vec or, with `allow_pickle`, gensim's own files.

    Only the first `max_words` entries are read. Of words that fold to the same form, the first stays.
    """
    if max_words is not None and max_words < 1:
        raise CsnbError(f"The cap on vectors must be 1 or more, not {max_words}.")
    try:
        return _load(path, max_words, allow_pickle)
    except CsnbError as error:
        raise CsnbError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from error
