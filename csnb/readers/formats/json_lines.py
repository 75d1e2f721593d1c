"""JSON Lines."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from csnb.readers.batch import Batches
from csnb.readers.cells import trimmed
from csnb.readers.formats.objects import Objects, invalid_json
from csnb.readers.numbers import JsonNumber, parse_float
from csnb.readers.options import ReadOptions
from csnb.readers.sources.text_files import TextFile

# On Chinese text this beats orjson, which first encodes it again. It also takes lone surrogates.
_DECODER = json.JSONDecoder(strict=False, parse_float=parse_float, parse_constant=JsonNumber)


def _one_by_one(name: str, first: int, lines: list[str]) -> tuple[list[Any], Sequence[int]]:
    values, numbers = [], []
    for number, line in enumerate(map(trimmed, lines), first):
        if line:
            try:
                value, end = _DECODER.raw_decode(line)
            except (ValueError, RecursionError) as error:
                raise invalid_json(f"{name}, line {number}", error) from None
            if end < len(line) and line[end:] != ",":
                raise invalid_json(f"{name}, line {number}", "more follows the first value")
            values.append(value)
            numbers.append(number)
    return values, numbers


def _values(name: str, first: int, lines: list[str]) -> tuple[list[Any], Sequence[int]]:
    """Tidy lines are parsed as one array, in a third of the time."""
    with suppress(ValueError, RecursionError):
        values = _DECODER.decode(f"[{','.join(lines)}]")
        if len(values) == len(lines):
            return values, range(first, first + len(lines))
    return _one_by_one(name, first, lines)


def read(file: TextFile, options: ReadOptions) -> Batches:
    objects = Objects(file.name, "line", options)
    return filter(None, (objects.batch(*_values(file.name, *lines)) for lines in file.line_batches()))
