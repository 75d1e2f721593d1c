"""JSON Lines and JSON arrays."""

import json
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from csnb.errors import CsnbError
from csnb.readers.columns import Columns, choose_columns, is_column_name, label_column
from csnb.readers.json_stream import invalid_json, json_values
from csnb.readers.options import ReadOptions
from csnb.readers.records import Batches, NoLabel, Record, in_batches, trimmed
from csnb.readers.text_files import TextFile

_BARE_STRING = NoLabel("texts without labels", 'Write each as {"label": ..., "text": ...}.')
_REMEMBERED_SHAPES = 1000


class _Objects:
    """Makes records of JSON values. Objects may differ in their keys."""

    def __init__(self, place: str, options: ReadOptions) -> None:
        self._place, self._options = place, options
        self._shapes: dict[tuple[str, ...], Columns] = {}
        self._text_keys: set[str] = set()

    def _columns(self, keys: tuple[str, ...], number: int) -> Columns:
        try:
            columns = choose_columns(keys, self._options, f"{self._place} {number}")
        except CsnbError:
            label = label_column(keys, self._options)
            unseen = {key for index, key in enumerate(keys) if index != label}.difference(*self._shapes)
            if unseen or not self._text_keys or self._text_keys.intersection(keys):
                raise
            columns = Columns((), label)  # like the others, less its text
        else:
            self._text_keys.update(keys[index] for index in columns.text)
        if len(self._shapes) < _REMEMBERED_SHAPES:
            self._shapes[keys] = columns
        return columns

    def _learn_shapes(self, values: list[tuple[int, Any]]) -> None:
        """So that the first object may lack its text, as any other may."""
        for keys in islice(dict.fromkeys(tuple(value) for _, value in values if type(value) is dict), 20):
            with suppress(CsnbError):
                self._columns(keys, 0)

    def _as_text(self, value: Any, number: int) -> str:
        if isinstance(value, list) and all(isinstance(part, str) for part in value):
            return " ".join(value)  # words or paragraphs
        if isinstance(value, list | dict):
            raise CsnbError(
                f"{self._place} {number}: expected a text, not {value!s:.60}. "
                'Write one object for each text, such as {"label": ..., "text": ...}.'
            )
        return "" if value is None or value != value else str(value)

    def _record(self, value: Any, number: int) -> Record:
        if type(value) is not dict:
            text = self._as_text([value] if isinstance(value, list) else value, number)
            return Record(text, _BARE_STRING, {"text": text}, self._place, number)
        keys = tuple(value)
        columns, label = self._shapes.get(keys) or self._columns(keys, number)
        if len(columns) != 1 or type(text := value[keys[columns[0]]]) is not str:
            text = "\n".join(filter(None, [self._as_text(value[keys[index]], number) for index in columns]))
        return Record(text, value[keys[label]] if type(label) is int else label, value, self._place, number)

    def records(self, values: list[tuple[int, Any]]) -> list[Record]:
        if not self._shapes:
            self._learn_shapes(values)
        return [self._record(value, number) for number, value in values]


def _line_values(file: TextFile, first: int, lines: list[str]) -> list[tuple[int, Any]]:
    # On Chinese text this beats orjson, which first encodes it again. It also takes lone surrogates.
    decode = json.JSONDecoder(strict=False).raw_decode
    values = []
    for number, line in enumerate(map(trimmed, lines), first):
        if line:
            try:
                value, end = decode(line)
            except (ValueError, RecursionError) as error:
                raise invalid_json(f"{file.name}, line {number}", error) from None
            if end < len(line) and line[end:] != ",":
                raise invalid_json(f"{file.name}, line {number}", "more follows the first value")
            values.append((number, value))
    return values


def jsonl_batches(file: TextFile, options: ReadOptions) -> Batches:
    objects = _Objects(f"{file.name}, line", options)
    return filter(None, (objects.records(_line_values(file, *batch)) for batch in file.line_batches()))


def _unwrapped(value: Any, options: ReadOptions) -> list[Any]:
    """The rows of {"data": [{...}, ...]}. Any other value is a row itself."""
    if isinstance(value, dict):
        lists = [part for part in value.values() if isinstance(part, list) and part and type(part[0]) is dict]
        if len(lists) == 1 and any(is_column_name(key, options) for key in lists[0][0]):
            return lists[0]
    return [value]


def json_batches(file: TextFile, options: ReadOptions) -> Batches:
    objects = _Objects(f"{file.name}, item", options)
    is_array = trimmed(file.preview(1000)).startswith("[")
    values = json_values(file)
    first = list(islice(values, 2))
    if len(first) == 1 and not is_array:
        first = _unwrapped(first[0], options)
    numbered = enumerate(chain(first, values), 1)
    groups = iter(lambda: list(islice(numbered, 8)), [])
    return in_batches(chain.from_iterable(map(objects.records, groups)))
