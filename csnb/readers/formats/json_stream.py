"""The values in a JSON file of any size, parsed by ijson."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate, chain
from typing import Any

import ijson

from csnb.readers.formats.objects import invalid_json
from csnb.readers.limits import MAX_JSON_DEPTH, MAX_ROW_LENGTH, row_too_long
from csnb.readers.numbers import parse_float
from csnb.readers.sources.text_files import TextFile

_PLAIN = {str, int, bool, type(None)}
_STEPS = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))
_ESCAPES = re.compile(rb'\\[\\"]')
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[{]}"'))
_STRING_OR_NAN = re.compile(rb'(?s)"[^"\\]*(?:\\.[^"\\]*)*"?|(NaN|-?Infinity)')
_HALF_EMOJI = re.compile(rb"\\u[dD]")
_NOT_ASCII = bytes(range(128, 256))
_ESCAPED_EMOJI = re.compile(rb"\\(?i:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w))")


def _pieces(file: TextFile) -> Iterator[str]:
    """Each ends before a comma, so that no escape or NaN is cut in two."""
    rest = ""
    for block in file.blocks():
        text = rest + block
        end = max(text.rfind(","), 0)
        piece, rest = text[:end], text[end:]
        if len(rest) > MAX_ROW_LENGTH:
            raise row_too_long(file.name)
        yield piece
    yield "]" if "".join(rest.split()) == ",]" else rest  # as crawlers end their arrays


class _Feed:
    """Readies each piece for ijson, and so has to know whether it starts inside a string."""

    def __init__(self, in_array: bool) -> None:
        self._depth, self._in_string, self._in_array = 0, False, in_array

    def _mended(self, piece: bytes, outline: bytes) -> bytes:
        """Python's json writes what ijson refuses or garbles: NaN, Infinity, and half of an emoji."""
        if b"NaN" in outline or b"Infinity" in outline:
            opened = b'"' * self._in_string + piece
            piece = _STRING_OR_NAN.sub(lambda found: b"null" if found[1] else found[0], opened)[
                self._in_string :
            ]
        if _HALF_EMOJI.search(outline):
            piece = _ESCAPED_EMOJI.sub(lambda found: b"\\ufffd" if found[1] else found[0], piece)
        return piece

    def _follow_nesting(self, piece: bytes) -> None:
        """ijson's memory grows with the square of the depth: 100 kB of brackets would take 25 GB."""
        parts = _ESCAPES.sub(b"", piece).translate(None, _NOT_STRUCTURE).replace(b'""', b"").split(b'"')
        brackets = b"".join(parts[self._in_string :: 2])
        depths = list(accumulate(map(_STEPS.__getitem__, brackets), initial=self._depth))
        if max(depths) > MAX_JSON_DEPTH:
            raise RecursionError
        if self._in_array and 0 in depths and (0, ord("{")) in zip(depths, brackets, strict=False):
            raise ijson.JSONError("an object follows the array")  # which ijson would pass over
        self._depth, self._in_string = depths[-1], self._in_string == len(parts) % 2

    def readied(self, text: str) -> bytes:
        piece = text.encode("utf-8", "replace")
        outline = piece.translate(None, _NOT_ASCII)  # far less to search
        piece = self._mended(piece, outline)
        self._follow_nesting(outline)
        return piece


def _cause(error: Exception) -> Exception | str:
    if not isinstance(error, ijson.JSONError):
        return error
    message = error.args[0]  # bytes, where its excerpt of the file cuts a character
    text = message.decode("utf-8", "replace") if isinstance(message, bytes) else str(message)
    return text.partition("\n")[0].rstrip(".")


def _are_plain(values: list[Any]) -> bool:
    cells = chain.from_iterable(map(dict.values, values))
    return set(map(type, values)) == {dict} and _PLAIN.issuperset(map(type, cells))


def _with_floats(value: Any) -> Any:
    """ijson gives decimals, which keep every digit but which no JSON writer takes."""
    if type(value) is Decimal:
        return parse_float(str(value))
    if type(value) is list and not _PLAIN.issuperset(map(type, value)):
        return list(map(_with_floats, value))
    if type(value) is dict and not _PLAIN.issuperset(map(type, value.values())):
        return {key: _with_floats(item) for key, item in value.items()}
    return value


def value_lists(file: TextFile, *, in_array: bool) -> Iterator[list[Any]]:
    """The values that each block of the file completes, so that a list is as small whatever they hold."""
    found, feed = ijson.sendable_list(), _Feed(in_array)
    parser = ijson.items_coro(found, "item" if in_array else "", multiple_values=True)
    count = unfinished = 0
    for piece in chain(filter(None, _pieces(file)), [""]):
        try:
            if piece:
                parser.send(feed.readied(piece))
            else:
                parser.close()
        except (ijson.JSONError, ValueError, ArithmeticError, RecursionError) as error:
            where = f"{file.name}, item {count + len(found) + 1}"
            raise invalid_json(where, _cause(error) if piece else "it ends too soon") from None
        values = found[:] if _are_plain(found) else list(map(_with_floats, found))
        found.clear()
        count, unfinished = count + len(values), 0 if values else unfinished + len(piece)
        if unfinished > MAX_ROW_LENGTH:
            raise row_too_long(f"{file.name}, item {count + 1}")
        if values:
            yield values
