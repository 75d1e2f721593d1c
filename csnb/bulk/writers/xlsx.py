"""An Excel workbook in which text stays text, and which holds whatever passes Excel's limits."""

import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import chain, islice, zip_longest
from math import ceil
from shutil import copyfileobj
from typing import IO, Any

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from csnb.bulk.cells import as_text, exact_float
from csnb.bulk.rows import Column, Layout, Output, Rows
from csnb.errors import CsnbError
from csnb.readers.tables.sheets import continuation

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767
_MOST_DIGITS = 15  # Excel rounds longer numbers, which would ruin an id
_COLUMN_WIDTH = 18  # a date and a time fit
_FIRST_FULL_YEAR = 1901  # of Excel's calendar


class _AllDigits(float):
    """XlsxWriter would round a float to 16 of its 17 digits."""

    def __format__(self, _: str) -> str:
        return repr(self)


def _cell(value: Any) -> Any:
    """A number, truth value or date that Excel holds exactly. Anything else becomes text."""
    if isinstance(value, bool):
        return value
    if isinstance(value, date) and value.year >= _FIRST_FULL_YEAR and not getattr(value, "tzinfo", None):
        return value
    number = exact_float(value)
    if number is not None and abs(number) < 10**_MOST_DIGITS:
        return _AllDigits(number)
    return as_text(value).encode("utf-8", "replace").decode()


def pieces(cell: Any, longest: int = LONGEST_CELL) -> list[Any]:
    """Excel counts a character outside the basic plane, such as an emoji, as two."""
    if not isinstance(cell, str) or 2 * len(cell) <= longest:
        return [cell]
    step = longest if max(cell) <= "\uffff" else longest // 2
    return [cell[start : start + step] for start in range(0, len(cell), step)]


def _split(values: Column) -> list[tuple[Any, ...]]:
    """One column of cells, and more for the rest of any text that is too long."""
    cells = map(_cell, values.tolist() if isinstance(values, np.ndarray) else values)
    return list(zip_longest(*map(pieces, cells), fillvalue=""))


class _Spool:
    """The header comes first in the file, but is known last. So the rows wait on disk."""

    def __init__(self, batches: Iterable[Rows], file: IO[bytes]) -> None:
        self._file, self._batches, self.count = file, 0, 0
        self._widths: list[int] = []
        layout = Layout()
        for own, given in batches:
            columns = list(map(_split, layout.arrange(own, given.columns)))
            self._widths = [
                max(1, *both) for both in zip_longest(self._widths, map(len, columns), fillvalue=1)
            ]
            if sum(self._widths) > MOST_COLUMNS:
                raise CsnbError(f"A sheet holds at most {MOST_COLUMNS:,} columns. Write .jsonl instead.")
            pickle.dump(columns, file)
            self._batches += 1
            self.count += len(given)
        self._names = [_cell(name) for name in layout.names()]
        if any(len(pieces(name)) > 1 for name in self._names):
            raise CsnbError("A column's name is too long for a sheet. Write .jsonl instead.")

    def header(self) -> list[str]:
        return [
            continuation(name, part) if part > 1 else name
            for name, width in zip(self._names, self._widths, strict=True)
            for part in range(1, width + 1)
        ]

    def continued(self) -> list[str]:
        return [name for name, width in zip(self._names, self._widths, strict=True) if width > 1]

    def rows(self) -> Iterator[tuple[Any, ...]]:
        self._file.seek(0)
        for _ in range(self._batches):
            columns = []
            for parts, width in zip(pickle.load(self._file), self._widths, strict=False):
                columns += [*parts, *[()] * (width - len(parts))]
            yield from zip_longest(*columns, fillvalue="")


def fill(sheet: Any, rows: Iterable[Iterable[Any]], styles: dict[type, Any]) -> None:
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            if not isinstance(cell, str):
                sheet.write(number, column, cell, styles.get(type(cell)))
            elif cell.startswith("<r>"):  # XlsxWriter would pass it on as markup
                sheet.write_rich_string(number, column, *cell[:2], cell[2:], styles[str])
            elif cell:
                sheet.write_string(number, column, cell, styles[str])


def write(
    batches: Iterable[Rows], output: Output, dress: Callable[[Any, Any, Any], None] | None = None
) -> None:
    """`dress` gets the book, each sheet before it is filled, and the style of text."""
    with output.scratch_folder() as folder, (folder / "rows").open("w+b") as file:
        spool = _Spool(batches, file)
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        book = Workbook(folder / "book", options | {"default_date_format": "yyyy-mm-dd hh:mm:ss"})
        styles = {
            str: book.add_format({"num_format": "@"}),
            date: book.add_format({"num_format": "yyyy-mm-dd"}),
        }
        header, rows = spool.header(), spool.rows()
        sheets = max(1, ceil(spool.count / (MOST_ROWS - 1)))
        for _ in range(sheets):
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(header) - 1, _COLUMN_WIDTH)
            if dress:
                dress(book, sheet, styles[str])
            fill(sheet, chain([header], islice(rows, MOST_ROWS - 1)), styles)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, such as a full disk
        with (folder / "book").open("rb") as finished:
            copyfileobj(finished, output.stream)
    if sheets > 1:
        warnings.warn(f"A sheet holds {MOST_ROWS:,} rows, so the results fill {sheets} sheets.", stacklevel=1)
    for name in spool.continued():
        warnings.warn(
            f"A cell holds {LONGEST_CELL:,} characters, so long texts continue in column {name:.40} (2).",
            stacklevel=1,
        )
