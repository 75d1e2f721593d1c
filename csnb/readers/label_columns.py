"""What each row gives as its labels: in one column, in a column for each level, or in one for each class."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from csnb.errors import CsnbError
from csnb.readers.batch import Batch, Origin
from csnb.readers.cells import trimmed
from csnb.readers.labels import Given, Listed, NoLabel, as_flag, given_labels
from csnb.readers.options import ReadOptions
from csnb.readers.tables.columns import find_column, listed, split_names
from csnb.readers.tables.nested import value_at


@dataclass(frozen=True, slots=True)
class Cells:
    """A row's cells in the columns that --label-column joins with commas."""

    cells: tuple[Given, ...]


OwnLabel = Given | Cells | NoLabel
Columns = dict[str, Sequence[Any]]


def _cleaned(given: Sequence[Any], origin: Origin) -> Sequence[Any]:
    """Each distinct value is cleaned once, and rows share the result."""
    kinds = set(map(type, given))
    if kinds == {NoLabel}:
        return given
    keys = given if kinds <= {str, int, type(None)} else list(map(repr, given))
    first_rows = dict(zip(reversed(keys), range(len(keys) - 1, -1, -1), strict=True))
    clean = {
        key: given[row] if isinstance(given[row], NoLabel) else given_labels(given[row], origin.source(row))
        for key, row in first_rows.items()
    }
    return list(map(clean.__getitem__, keys))


def _is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not trimmed(cell))


def _flags(cells: Sequence[Any]) -> dict[Any, bool | None] | None:
    """What each distinct cell means, if all are 0, 1 or blank."""
    if not set(map(type, cells)) <= {str, int, float, bool, type(None)}:
        return None
    flags = {cell: as_flag(cell) for cell in set(cells)}
    return flags if all(flag is not None or _is_blank(cell) for cell, flag in flags.items()) else None


def _is_one_hot(columns: Columns) -> bool:
    return all(map(_flags, columns.values()))


def _one_hot(columns: Columns, batch: Batch) -> list[OwnLabel]:
    """A row of zeros is off topic, and a row of blanks has no label."""
    flags = []
    for name, cells in columns.items():
        if (meanings := _flags(cells)) is None:
            row = next(row for row, cell in enumerate(cells) if not _flags([cell]))
            if batch.texts[row]:
                raise CsnbError(
                    f"{batch.origin.source(row)}: {name} holds {cells[row]!s:.40}, where other rows have "
                    "0 or 1. Correct it, or name the classes' columns with --label-column."
                )
            meanings = {str(cell): as_flag(cell) for cell in cells}  # such as a repeated header
            cells = list(map(str, cells))
        flags.append(map(meanings.__getitem__, cells))
    rows = list(zip(*flags, strict=True))
    labels = {row: None if set(row) == {None} else Listed(tuple(compress(columns, row))) for row in set(rows)}
    return list(map(labels.__getitem__, rows))


def _named_columns(batch: Batch, wanted: str) -> Columns:
    """Nothing unless all of them are there."""
    names, columns = list(batch.columns), {}
    for part in split_names(wanted):
        if (index := find_column(names, part)) is not None:
            columns[names[index]] = batch.columns[names[index]]
        elif any(part.startswith(f"{name}.") for name in names):
            columns[part] = [value_at(row, part) for row in batch.rows]
        else:
            return {}
    return columns


class LabelColumns:
    """For the batches of one file. Its first batch decides whether columns are one-hot."""

    def __init__(self, options: ReadOptions) -> None:
        self.description: str | None = None  # of the last batch's label columns
        self.guessed: NoLabel | None = None  # set where nobody asked for one-hot columns
        self._wanted = options.label_column
        self._is_one_hot: bool | None = None
        self._other_columns: set[str] = set()

    def _unnamed_columns(self, batch: Batch) -> Columns:
        """Columns of 0 and 1 are classes where they outnumber the others. A few are mere flags."""
        columns = {name: cells for name, cells in batch.columns.items() if name not in batch.text_columns}
        if self._is_one_hot is None:
            self._other_columns = {name for name in columns if not _flags(columns[name])}
            filled = [name for name in columns if not all(map(_is_blank, columns[name]))]
            self._is_one_hot = len(filled) - len(self._other_columns) > max(len(self._other_columns), 1)
        return {
            name: columns[name] for name in columns if self._is_one_hot and name not in self._other_columns
        }

    def of(self, batch: Batch) -> Sequence[OwnLabel]:
        self.description, first = batch.label_column, batch.labels[0]
        is_open = isinstance(first, NoLabel) and first.may_be_in_several_columns and not batch.label_column
        if not is_open or (self._wanted is None and self._is_one_hot is False):
            return _cleaned(batch.labels, batch.origin)
        columns = _named_columns(batch, str(self._wanted)) if self._wanted else self._unnamed_columns(batch)
        if not columns:
            return batch.labels
        if self._is_one_hot is None:
            self._is_one_hot = len(columns) > 1 and _is_one_hot(columns)
        self.description = listed(list(columns))
        if self._is_one_hot:
            self.description = f"the 0 or 1 in {self.description}"
            self.guessed = None if self._wanted else first
            return _one_hot(columns, batch)
        rows = list(zip(*(_cleaned(cells, batch.origin) for cells in columns.values()), strict=True))
        shared = {row: Cells(row) for row in set(rows)}
        return list(map(shared.__getitem__, rows))
