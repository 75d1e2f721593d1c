"""What each row gives as its labels: in one column, in a column for each level, or in one for each class."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from csnb.errors import CsnbError
from csnb.readers.batch import Batch, Origin
from csnb.readers.cells import is_missing, names_totals, trimmed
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


def _is_blank(cell: str) -> bool:
    return cell == "None" or is_missing(trimmed(cell))


def _filled(cells: Sequence[Any]) -> Counter[str]:
    return Counter({cell: rows for cell, rows in Counter(map(str, cells)).items() if not _is_blank(cell)})


def _holds_flags(cells: Sequence[Any]) -> bool:
    """Mostly 0 and 1, so that one bad cell is an error, and does not lose its class. Ids may start so too."""
    filled = _filled(cells)
    others = sum(rows for cell, rows in filled.items() if as_flag(cell) is None)
    are_ids = len(filled) == filled.total() and all(map(str.isdecimal, filled))
    return not others or (others < filled.total() / 2 and not are_ids)


def _flags(name: str, values: Sequence[Any], batch: Batch) -> Iterator[bool | None]:
    cells = list(map(str, values))
    flags = {cell: as_flag(cell) for cell in set(cells)}
    bad = {cell for cell, flag in flags.items() if flag is None and not _is_blank(cell)}
    for row, (cell, text) in enumerate(zip(cells, batch.texts, strict=True)) if bad else ():
        if cell in bad and text and not names_totals(text):  # a repeated header has no text
            raise CsnbError(
                f"{batch.origin.source(row)}: {name} holds {cell:.40}, where other rows have 0 or 1. "
                "Correct it, or name the classes' columns with --label-column."
            )
    return map(flags.__getitem__, cells)


def _one_hot(columns: Columns, batch: Batch) -> list[OwnLabel]:
    """A row of zeros is off topic, and a row of blanks has no label."""
    rows = list(zip(*(_flags(name, cells, batch) for name, cells in columns.items()), strict=True))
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
            self._other_columns = {name for name in columns if not _holds_flags(columns[name])}
            filled = [name for name in columns if _filled(columns[name])]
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
            self._is_one_hot = len(columns) > 1 and all(map(_holds_flags, columns.values()))
        self.description = listed(list(columns))
        if self._is_one_hot:
            self.description = f"the 0 or 1 in {self.description}"
            self.guessed = None if self._wanted else first
            return _one_hot(columns, batch)
        rows = list(zip(*(_cleaned(cells, batch.origin) for cells in columns.values()), strict=True))
        shared = {row: Cells(row) for row in set(rows)}
        return list(map(shared.__getitem__, rows))
