"""JSON values to batches, whether they come from lines or from an array."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from operator import itemgetter
from typing import Any

from csnb.errors import CsnbError
from csnb.readers.batch import Batch, Origin
from csnb.readers.labels import NoLabel
from csnb.readers.limits import MAX_ROW_LENGTH, row_too_long
from csnb.readers.options import ReadOptions
from csnb.readers.tables.layouts import Layout, find_layout
from csnb.readers.tables.nested import Keys, check_text_paths, choose_keys, label_only, value_at
from csnb.readers.tables.rows import SAMPLE_ROWS, joined_texts

_BARE_STRING = Keys(("text",), NoLabel("texts without labels", 'Write each as {"label": ..., "text": ...}.'))
_REMEMBERED_SHAPES = 1000
_PREVIEWED = 20


def invalid_json(where: str, cause: Exception | str) -> CsnbError:
    if isinstance(cause, Exception):
        cause = getattr(cause, "msg", "too deep or too long")
    return CsnbError(f"{where} is not valid JSON ({cause}). Mend it, or get the file again.")


def _as_text(value: Any, source: str) -> str:
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return " ".join(value)  # words or paragraphs
    if isinstance(value, list | dict):
        raise CsnbError(
            f"{source}: expected a text, not {value!s:.60}. Write one object for each text, such as "
            '{"label": ..., "text": ...}, or give --text-column a path, such as data.text.'
        )
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return "" if value is None or value != value else str(value)


def as_texts(columns: list[list[Any]], origin: Origin) -> list[str]:
    return joined_texts(
        [
            values
            if set(map(type, values)) == {str}
            else [_as_text(value, origin.source(row)) for row, value in enumerate(values)]
            for values in columns
        ]
    )


def _values(rows: list[dict[str, Any]], path: str) -> list[Any]:
    return list(map(itemgetter(path), rows)) if path in rows[0] else [value_at(row, path) for row in rows]


class Objects:
    """Objects may differ in their keys. An array is a row of a table, and a string is a text."""

    def __init__(self, name: str, unit: str, options: ReadOptions) -> None:
        self._name, self._place, self._options = name, f"{name}, {unit}", options
        self._shapes: dict[tuple[str, ...], Keys] = {}
        self._text_keys: set[str] = set()
        self._layout: Layout | None = None

    def _keys(self, row: dict[str, Any], number: int | str) -> Keys:
        shape = tuple(row)
        if keys := self._shapes.get(shape):
            return keys
        try:
            keys = choose_keys(row, self._options, f"{self._place} {number}")
        except CsnbError:
            keys = label_only(row, self._options)  # like the others, but for its text
            unseen = set(shape).difference([keys.label], *self._shapes)
            if unseen or not self._text_keys or self._text_keys.intersection(shape):
                raise
        self._text_keys.update(keys.text)
        if len(self._shapes) < _REMEMBERED_SHAPES:
            self._shapes[shape] = keys
        return keys

    def _learn_shapes(self, values: list[Any]) -> None:
        """So that the first object may lack its text, as any other may."""
        rows = [value for value in values if type(value) is dict]
        of_each_shape = {tuple(row): row for row in rows}.values()
        for row in (*rows[:_PREVIEWED], *islice(of_each_shape, _PREVIEWED)):
            with suppress(CsnbError):
                self._keys(row, 0)
        check_text_paths(rows, self._text_keys, self._name)

    def _array_row(self, cells: list[Any], number: int | str) -> tuple[dict[str, Any], Keys]:
        assert self._layout
        _, names, (text, label) = self._layout
        if len(cells) != len(names):
            raise CsnbError(
                f"{self._place} {number} has {len(cells)} values where the others have {len(names)}. "
                "Write each as [text, label]."
            )
        keys = Keys(
            tuple(names[index] for index in text), label if isinstance(label, NoLabel) else names[label]
        )
        return dict(zip(names, cells, strict=True)), keys

    def _row(self, value: Any, number: int | str) -> tuple[dict[str, Any], Keys]:
        if type(value) is dict:
            return value, self._keys(value, number)
        if type(value) is list:
            return self._array_row(value, number)
        return {"text": _as_text(value, "")}, _BARE_STRING

    def _header_rows(self, values: list[Any]) -> int:
        """Finds the layout of the first arrays, and tells how many of them come before the data."""
        if self._layout or list not in map(type, values):
            return 0
        sample = [list(map(str, value)) for value in values[:SAMPLE_ROWS] if type(value) is list] or [[]]
        self._layout = find_layout(sample, self._options, self._name)
        return self._layout.first_row if set(map(type, values)) == {list} else 0

    def _batch(self, rows: list[dict[str, Any]], keys: Keys, origin: Origin) -> Batch:
        """For rows that share their keys."""
        text, label = keys
        return Batch(
            as_texts([_values(rows, path) for path in text], origin) if text else [""] * len(rows),
            rows=rows,
            labels=[label] * len(rows) if isinstance(label, NoLabel) else _values(rows, label),
            origin=origin,
            text_columns=text,
            label_column=None if isinstance(label, NoLabel) else label,
        )

    def _mixed_batch(self, values: list[Any], origin: Origin) -> Batch:
        rows, keys = zip(*map(self._row, values, origin.positions), strict=True)
        groups: dict[Keys, list[int]] = {}
        for index, chosen in enumerate(keys):
            groups.setdefault(chosen, []).append(index)
        texts, labels, parts = [""] * len(rows), [None] * len(rows), []
        for chosen, indices in groups.items():
            where = Origin(origin.place, [origin.positions[index] for index in indices])
            parts.append(self._batch([rows[index] for index in indices], chosen, where))
            for index, text, label in zip(indices, parts[-1].texts, parts[-1].labels, strict=True):
                texts[index], labels[index] = text, label
        return Batch(
            texts,
            rows=list(rows),
            labels=labels,
            origin=origin,
            text_columns=tuple(dict.fromkeys(name for part in parts for name in part.text_columns)),
            label_column=" or ".join(dict.fromkeys(filter(None, (part.label_column for part in parts))))
            or None,
        )

    def batch(self, values: list[Any], numbers: Sequence[int]) -> Batch | None:
        if not self._shapes:
            self._learn_shapes(values)
        if skipped := self._header_rows(values):
            values, numbers = values[skipped:], numbers[skipped:]
        if not values:
            return None
        origin = Origin(self._place, numbers)
        if set(map(type, values)) == {dict} and len(set(map(tuple, values))) == 1:
            batch = self._batch(values, self._keys(values[0], numbers[0]), origin)
        else:
            batch = self._mixed_batch(values, origin)
        if max(map(len, batch.texts)) > MAX_ROW_LENGTH:
            raise row_too_long(self._name)
        return batch
