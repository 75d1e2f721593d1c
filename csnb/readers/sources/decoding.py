"""Bytes to text, as a stream."""

import codecs
from collections.abc import Iterator
from io import IncrementalNewlineDecoder

from csnb.errors import CsnbError
from csnb.readers.limits import MAX_ROW_LENGTH, row_too_long
from csnb.readers.sources.encodings import error_handler, readings
from csnb.readers.sources.streams import Stream

BLOCK_SIZE = 2**19
_SUPERSETS = {"gbk": "gb18030", "gb2312": "gb18030", "big5": "cp950", "utf_8_sig": "utf_8"}
_CUT_EMOJI = "😊".encode("utf-16-le")[:3]  # ends in the byte of a line feed
_ASCII = bytes(range(128))
_OPTION_VALUES = {"utf_8": "utf-8", "cp950": "big5"}


class Undecodable(CsnbError):
    """Bytes that are no text, or not in the encoding that the user named."""


def _only_reading(content: bytes, name: str) -> tuple[str, str]:
    """The encoding, and the text."""
    found = readings(content)
    if not found:
        raise Undecodable(_unknown_encoding(name))
    if len(found) > 1:
        choices = ", and as ".join(
            f"{' '.join(text.split())[:30]!r} with --encoding {_OPTION_VALUES.get(encoding, encoding)}"
            for encoding, text in found.items()
        )
        raise Undecodable(
            f"{name} has too few words to show its encoding. It reads as {choices}. Give the right one."
        )
    return found.popitem()


def decoded_whole(content: bytes, name: str) -> str:
    """What `decoded_blocks` gives, for a small file whose encoding nobody has named."""
    text = content.decode() if content.isascii() else _only_reading(content, name)[1]
    if "\r" in text:
        text = IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    return text.removeprefix("\ufeff")


def _codec(encoding: str) -> str:
    try:
        "a".encode(encoding).decode(encoding, "replace")
    except (LookupError, ValueError):
        raise CsnbError(f"{encoding!r} is no known encoding. Try utf-8, gb18030, big5 or utf-16.") from None
    name = codecs.lookup(encoding).name.replace("-", "_")
    return _SUPERSETS.get(name, name)


def _is_garbled(text: str, marks: int) -> bool:
    """A stray byte or two is damage in the file. More than that is the wrong encoding."""
    return marks > 2 and marks > 0.02 * (len(text) - len(text.encode("ascii", "ignore")))


def _up_to_a_boundary(block: bytes, stream: Stream, name: str) -> bytes:
    """Read on until no character is cut in two: only bytes from 0x30 up can be a part of one."""
    longer = bytearray(block)
    while (longer[-1] >= 0x30 or longer.endswith(_CUT_EMOJI)) and (more := stream.readline(1024)):
        longer += more
        if len(longer) > 4 * MAX_ROW_LENGTH:
            raise row_too_long(name)
    return bytes(longer)


def decoded_blocks(stream: Stream, name: str, encoding: str | None, *, live: bool = False) -> Iterator[str]:
    """The text in pieces, with every line ending as \\n. If `live`, a piece is whatever has arrived."""
    chosen = _codec(encoding) if encoding else None
    read = stream.read1 if live else stream.read
    decoder = codecs.getincrementaldecoder(chosen or "ascii")(error_handler(chosen or "", "replace"))
    newlines = IncrementalNewlineDecoder(None, translate=True)
    undecided, at_start, has_returns, line = chosen is None, True, False, 1
    while True:
        block = read(BLOCK_SIZE)
        if undecided and not block.isascii():  # ASCII says nothing of the encoding, however much there is
            undecided = False
            block = _up_to_a_boundary(block if live else block + read(BLOCK_SIZE // 8), stream, name)
            sample = block.lstrip(_ASCII)
            found, _ = _only_reading(sample + b"\n" * (len(sample) % 2), name)  # UTF-16 comes in pairs
            decoder = codecs.getincrementaldecoder(found)(error_handler(found, "strict"))
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError:
            raise Undecodable(
                _unknown_encoding(f"{name}, after line {line}," if line > 1 else name)
            ) from None
        if has_returns := has_returns or "\r" in text:
            text = newlines.decode(text, final=not block)
        if chosen and _is_garbled(text, text.count("\ufffd")) and _is_invalid(block, chosen):
            raise Undecodable(f"{name} is not {encoding} text. Leave out --encoding, or give another.")
        if text:
            yield text.removeprefix("\ufeff") if at_start else text
            at_start = False
            line += text.count("\n")
        if not block:
            return


def _is_invalid(block: bytes, encoding: str) -> bool:
    """Tells bytes that fail now from replacement marks that the text has always held."""
    return len(block.decode(encoding, "replace")) - len(block.decode(encoding, "ignore")) > 2


def _unknown_encoding(where: str) -> str:
    return (
        f"{where} is not valid UTF-8, GB18030, Big5 or UTF-16. If it is text, name its encoding "
        "(such as --encoding gb18030), which also reads past a few damaged bytes."
    )
