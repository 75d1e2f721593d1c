"""Word2vec's text and binary files, through gensim.

gensim must be told the form, trusts the header, and takes a name for a URL or a kind of compression.
So it is handed only open files, in the one spelling that it reads.
"""

import io
import os
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np

from csnb.aliases import FloatArray
from csnb.errors import CsnbError, needs_gensim

MAX_SIZE = 10_000
_MAX_WORD_BYTES = 10_000
_MAX_LINE_BYTES = _MAX_WORD_BYTES + 32 * MAX_SIZE
_LINES_AT_ONCE = 4096
_NUMBER = re.compile(rb"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|nan|inf)", re.IGNORECASE)
_SPACE_IN_A_WORD = "\u3000"  # a plain one would end the word, and this folds back to it
_DAMAGED = "The file is cut off or damaged: fetch it again."

Entries = tuple[list[bytes], FloatArray]  # words, not yet decoded, and their vectors


def _load(file: IO[bytes], *, binary: bool, limit: int | None = None) -> Entries:
    with needs_gensim("Reading a vector file"):
        from gensim.models import KeyedVectors

    class EveryEntry(KeyedVectors):
        """Repeats are dropped later, once the words are folded. Counts are not needed."""

        def has_index_for(self, _: str) -> bool:
            return False

        def set_vecattr(self, *_: object) -> None: ...

    file.flush()
    os.lseek(file.fileno(), 0, os.SEEK_SET)
    # Latin-1 keeps each word's bytes, whatever they are.
    keyed = EveryEntry.load_word2vec_format(file.fileno(), binary=binary, encoding="latin-1", limit=limit)
    return [word.encode("latin-1") for word in keyed.index_to_key], keyed.vectors


def _regular_lines(lines: Iterable[bytes], size: int) -> Iterator[bytes]:
    """With one space before each number, and no other. A word of white space becomes empty."""
    for number, line in enumerate(filter(None, map(bytes.rstrip, lines)), 1):
        if line.count(b" ") != size or b"\t" in line or b"  " in line:
            pieces = line.split()
            word = pieces[:-size] or ([b""] if len(pieces) == size and line[:1].isspace() else [])
            if not word or (len(word) > 1 and _NUMBER.fullmatch(word[-1])):
                raise CsnbError(f"vector {number:,} has {len(pieces) - 1} numbers, not {size}. {_DAMAGED}")
            line = b" ".join([_SPACE_IN_A_WORD.encode().join(word), *pieces[-size:]])
        yield line + b"\n"


def _read_text(lines: Iterator[bytes], size: int) -> Entries:
    words: list[bytes] = []
    blocks = []
    while batch := list(islice(lines, _LINES_AT_ONCE)):
        with TemporaryFile() as file:
            file.writelines([b"%d %d\n" % (len(batch), size), *batch])
            try:
                batch_words, block = _load(file, binary=False)
            except CsnbError:
                raise
            except ValueError as error:
                raise CsnbError(
                    f"a vector holds something other than numbers ({error}). {_DAMAGED}"
                ) from error
        words += batch_words
        blocks.append(block)
    return words, np.concatenate(blocks)


def _read_binary(file: IO[bytes], promised: int, size: int, wanted: int) -> Entries:
    """The length and the last entry are checked first, so that no false header takes memory or time."""
    misfit = CsnbError(
        f"the header promises {promised:,} vectors of {size} numbers, but others follow. {_DAMAGED}"
    )
    length = file.seek(0, os.SEEK_END)
    if length < wanted * (4 * size + 1):
        raise misfit
    file.seek(max(0, length - 4 * size - 2))
    tail = file.read()
    if wanted == promised and b" " not in tail[:2]:
        raise misfit
    try:
        words, matrix = _load(file, binary=True, limit=wanted)
    except EOFError:
        raise misfit from None
    if wanted == promised and matrix[-1].tobytes() not in tail:
        raise misfit
    for row in range(len(words) - 1):
        # gensim writes the word " " but reads its vector a byte early, leaving a byte on the next word.
        if not words[row] and matrix[row].tobytes().startswith(b" "):
            words[row + 1] = words[row + 1][1:].lstrip(b"\n")
    return words, matrix


def _copy(stream: IO[bytes], file: IO[bytes], most: float) -> None:
    while file.tell() < most and (block := stream.read(1 << 20)):
        file.write(block)


def _ends_in_numbers(line: bytes, size: int) -> bool:
    """Three numbers tell text from binary, and still let a short line be reported as such."""
    pieces, wanted = line.split(), min(size, 3)
    return len(pieces) >= wanted and all(map(_NUMBER.fullmatch, pieces[-wanted:]))


def read_word2vec(stream: IO[bytes], max_words: int | None) -> Entries:
    """The first `max_words` words and their vectors. Memory follows the data, never the header."""
    lines = iter(partial(stream.readline, _MAX_LINE_BYTES), b"")
    head = [next(lines, b"").removeprefix(b"\xef\xbb\xbf")]
    if header := re.fullmatch(rb"\s*(\d{1,12})\s+(\d{1,12})\s*", head[0]):
        promised, size = int(header[1]), int(header[2])
        head.append(next(lines, b""))
        if head[-1].isspace():  # the first word is a line break
            head.append(next(lines, b""))
    else:
        promised, size = None, len(head[0].split()) - 1
    is_text = _ends_in_numbers(head[-1], size)
    if not 0 < size <= MAX_SIZE or promised == 0 or not (header or is_text):
        raise CsnbError(
            "this is not a file of word vectors. Give word2vec text or binary, or fastText's .vec."
        )

    if promised and not is_text:
        wanted = min(promised, max_words or promised)
        if isinstance(getattr(stream, "raw", None), io.FileIO) and stream.seekable():
            return _read_binary(stream, promised, size, wanted)
        with TemporaryFile() as unpacked:
            unpacked.writelines(head)
            _copy(stream, unpacked, (wanted + 1) * (4 * size + _MAX_WORD_BYTES))
            return _read_binary(unpacked, promised, size, wanted)
    regular = _regular_lines(chain(head[-1:], lines), size)
    words, matrix = _read_text(islice(regular, max_words), size)
    if promised and len(words) not in (promised, max_words):
        raise CsnbError(
            f"the header promises {promised:,} vectors, but {len(words):,} follow. {_DAMAGED} "
            "If you cut it yourself, remove or correct its first line."
        )
    return words, matrix


def write_word2vec(path: Path, words: list[str], matrix: FloatArray, *, as_text: bool) -> None:
    """The path's ending chooses the compression."""
    with needs_gensim("Writing a vector file"):
        from gensim.models import KeyedVectors

    keyed = KeyedVectors(matrix.shape[1])
    keyed.add_vectors([word.replace(" ", _SPACE_IN_A_WORD) for word in words], matrix)
    keyed.save_word2vec_format(str(path.absolute()), binary=not as_text)
