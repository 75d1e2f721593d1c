"""Read and write word2vec's two formats: a word, then its numbers as text or as 32-bit floats."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import IO

import numpy as np

from csnb.aliases import FloatArray
from csnb.errors import CsnbError

MAX_SIZE = 10_000
MAX_WORD_BYTES = 10_000
_MAX_LINE_BYTES = MAX_WORD_BYTES + 32 * MAX_SIZE
_BLOCK_BYTES = 1 << 20
_NUMBER = re.compile(rb"[-+]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?|nan|inf)", re.IGNORECASE)
_FOREIGN = "this is not a file of word vectors. Give word2vec text or binary, or fastText's .vec."

Entry = tuple[bytes, bytes]  # a word and its numbers, both undecoded


def _ends_in_numbers(line: bytes, size: int) -> bool:
    """Three numbers tell text from binary, and still let a short line be reported as such."""
    pieces, wanted = line.split(), min(size, 3)
    return len(pieces) >= wanted and all(map(_NUMBER.fullmatch, pieces[-wanted:]))


def _text_entries(lines: Iterable[bytes], size: int) -> Iterator[Entry]:
    # Bytes split at ASCII white space alone, so U+3000 stays inside its word.
    for number, line in enumerate(filter(None, map(bytes.rstrip, lines)), 1):
        if line.count(b" ") == size and b"\t" not in line and b"  " not in line:
            word, _, numbers = line.partition(b" ")
            yield word, numbers
            continue
        pieces = line.split()
        word_pieces = pieces[:-size]
        if not word_pieces or (len(word_pieces) > 1 and _NUMBER.fullmatch(word_pieces[-1])):
            raise CsnbError(
                f"vector {number:,} has {len(pieces) - 1} numbers, not {size}. "
                "The file is cut off or damaged: fetch it again."
            )
        yield b" ".join(word_pieces), b" ".join(pieces[-size:])


def _binary_entries(start: bytes, stream: IO[bytes], size: int) -> Iterator[Entry]:
    entry = re.compile(rb"\n?([^ \n]{0,%d}+) (.{%d})" % (MAX_WORD_BYTES, 4 * size), re.DOTALL)
    rest = b""
    for block in chain([start], iter(partial(stream.read, _BLOCK_BYTES), b"")):
        buffer, position = rest + block, 0
        while match := entry.match(buffer, position):
            yield match[1], match[2]
            position = match.end()
        rest = buffer[position:]
        if len(rest) > _MAX_LINE_BYTES:
            raise CsnbError("the vectors do not fit the header line. The file is damaged: fetch it again.")


def _text_matrix(numbers: Iterable[bytes]) -> FloatArray:
    try:
        return np.loadtxt(numbers, np.float32, comments=None, ndmin=2, encoding="latin-1")
    except ValueError as error:
        raise CsnbError(f"a vector holds something other than numbers ({error}) Fetch it again.") from error


def read_word2vec(stream: IO[bytes], max_words: int | None) -> tuple[list[bytes], FloatArray]:
    """The first `max_words` words and their vectors. Memory follows the data, never the header."""
    lines = iter(partial(stream.readline, _MAX_LINE_BYTES), b"")
    first = next(lines, b"").removeprefix(b"\xef\xbb\xbf")
    if header := re.fullmatch(rb"\s*(\d{1,12})\s+(\d{1,12})\s*", first):
        promised, size, first = int(header[1]), int(header[2]), next(lines, b"")
    else:
        promised, size = None, len(first.split()) - 1
    is_text = _ends_in_numbers(first, size)
    if not 0 < size <= MAX_SIZE or promised == 0 or not (header or is_text):
        raise CsnbError(_FOREIGN)

    entries = _text_entries(chain([first], lines), size) if is_text else _binary_entries(first, stream, size)
    entries = islice(entries, max_words)
    words: list[bytes] = []
    blocks = []
    while batch := list(islice(entries, 4096)):
        batch_words, numbers = zip(*batch, strict=True)
        words += batch_words
        blocks.append(_text_matrix(numbers) if is_text else np.frombuffer(b"".join(numbers), "<f4"))
    if promised is not None and len(words) != promised and len(words) != max_words:
        raise CsnbError(
            f"the header promises {promised:,} vectors, but {len(words):,} follow. The file is cut off or "
            "damaged: fetch it again. If you cut it yourself, remove or correct its first line."
        )
    return words, np.concatenate(blocks).reshape(len(words), size)


def write_word2vec(
    stream: IO[bytes], words: list[str], vectors: Iterable[FloatArray], size: int, *, as_text: bool
) -> None:
    stream.write(b"%d %d\n" % (len(words), size))
    numbers = b" ".join([b"%.9g"] * size)  # nine digits bring every 32-bit float back exactly
    for word, vector in zip(words, vectors, strict=True):
        values = numbers % tuple(vector.tolist()) if as_text else vector.astype("<f4", copy=False).tobytes()
        # A space would end the word, and U+3000 folds back to one.
        stream.write(b"%s %s\n" % (word.replace(" ", "\u3000").encode(), values))
