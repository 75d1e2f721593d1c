"""JSON files: an array, an object that wraps one, or objects one after another."""

from itertools import chain
from typing import Any

from csnb.errors import CsnbError
from csnb.readers.batch import Batches
from csnb.readers.cells import trimmed
from csnb.readers.formats.json_stream import value_lists
from csnb.readers.formats.objects import Objects
from csnb.readers.limits import BATCH_ROWS, MAX_ROW_LENGTH
from csnb.readers.options import DEFAULTS, ReadOptions
from csnb.readers.sources.text_files import TextFile
from csnb.readers.tables.nested import Keys, choose_keys

_WRAPPERS = ("data", "items", "rows", "records", "results", "list", "articles", "数据")


def _keys(row: Any, options: ReadOptions) -> Keys | None:
    try:
        return choose_keys(row, options, "") if type(row) is dict else None
    except CsnbError:
        return None


def _unwrapped(value: Any, options: ReadOptions, name: str) -> list[Any]:
    """The rows of {"data": [{...}, ...]}. An article with a list of comments is a row itself."""
    if type(value) is not dict:
        return [value]
    inner: dict[str, Any] = next((value[key] for key in _WRAPPERS if type(value.get(key)) is dict), {})
    lists = {
        key: rows
        for key, rows in (inner | value).items()
        if type(rows) is list and rows and (_keys(rows[0], options) or _keys(rows[0], DEFAULTS))
    }
    outer = _keys(value, options)
    if outer and outer.text[0] in value and outer.text[0] not in lists:
        lists = {key: rows for key, rows in lists.items() if _is_data(key, rows[0], outer, options)}
    elif outer and options.text_column:
        return [value]
    if len(lists) > 1:
        raise CsnbError(
            f"{name} holds several lists of texts: {', '.join(lists):.200}. Save one as its own file."
        )
    return next(iter(lists.values()), [value])


def _is_data(key: str, first: Any, outer: Keys, options: ReadOptions) -> bool:
    """Whether a list is the data, and the text beside it only the data set's title or description."""
    keys = _keys(first, options)
    only_rows_are_labelled = keys and isinstance(keys.label, str) and not isinstance(outer.label, str)
    return key.lower() in _WRAPPERS or bool(only_rows_are_labelled and len(outer.text) == 1)


def read(file: TextFile, options: ReadOptions) -> Batches:
    start = trimmed(file.preview(MAX_ROW_LENGTH // 100))
    if not start:
        return
    lists = value_lists(file, in_array=start.startswith("["))
    if not start.startswith("["):
        first, second = next(lists, []), next(lists, [])
        is_alone = len(first) == 1 and not second
        lists = chain([_unwrapped(first[0], options, file.name) if is_alone else first + second], lists)
    objects, number = Objects(file.name, "item", options), 1
    for values in lists:
        for offset in range(0, len(values), BATCH_ROWS):
            part = values[offset : offset + BATCH_ROWS]
            if batch := objects.batch(part, range(number, number + len(part))):
                yield batch
            number += len(part)
