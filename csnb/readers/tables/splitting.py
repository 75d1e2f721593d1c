"""Lines to cells, whether a program quoted them or a person typed them."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, repeat
from operator import add, itemgetter

from csnb.errors import CsnbError
from csnb.readers.limits import MAX_ROW_LENGTH, row_too_long
from csnb.readers.tables.rows import NumberedRow, NumberedRows

_LOOKAHEAD = 50  # lines

NumberedLine = tuple[int, str]


class Splitter:
    """A quote that opens no well-formed cell is a part of the text, as is any beside a long delimiter."""

    def __init__(self, batches: Iterator[tuple[int, list[str]]], delimiter: str, name: str) -> None:
        self._batches, self._delimiter, self._name = batches, delimiter, name
        self._waiting: deque[NumberedLine] = deque()
        self._first_lines: list[str] = []
        csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH + 1))

    def _wait(self, first: int, lines: list[str]) -> None:
        self._first_lines = self._first_lines or lines
        self._waiting.extend(enumerate(lines, first))

    def _next_line(self) -> NumberedLine | None:
        if not self._waiting and (batch := next(self._batches, None)):
            self._wait(*batch)
        return self._waiting.popleft() if self._waiting else None

    def _have_tabs(self, taken: Iterable[NumberedLine], tabs: int) -> bool:
        """TSV is often written with no quoting. Then each line has its tabs, and quotes pair up by chance."""
        return self._delimiter == "\t" and all(line.count("\t") >= tabs for _, line in taken if line)

    @cached_property
    def _seen_cells(self) -> Counter[tuple[int, str]]:
        return Counter(cell for line in self._first_lines for cell in enumerate(line.split("\t")))

    def _are_rows(self, taken: list[NumberedLine], tabs: int) -> bool:
        """A quoted cell may hold tabs too, but its lines have no column of labels or ids."""
        if not self._have_tabs(taken, tabs):
            return False
        rows = [line.split("\t") for _, line in taken if line]
        familiar = Counter(
            column
            for row in rows
            for column, cell in enumerate(row)
            if cell and (self._seen_cells[column, cell] > 1 or (cell.isascii() and cell.isalnum()))
        )
        return max(familiar.values(), default=0) > len(rows) / 2

    def _continued(self, taken: list[NumberedLine]) -> Iterator[str]:
        number, line = taken[0]
        size = len(line)
        yield line + "\n"
        while not (len(taken) == _LOOKAHEAD and self._are_rows(taken, 1)) and (more := self._next_line()):
            taken.append(more)
            size += len(more[1]) + 1
            if size > MAX_ROW_LENGTH:
                raise row_too_long(f"{self._name}, line {number} (is a quote left open?)")
            yield more[1] + "\n"

    def _well_quoted_row(self, line: str) -> list[str] | None:
        """With no Python step for each line of an article, if the row leaves no doubt and is all at hand."""
        lines = chain([line], map(itemgetter(1), self._waiting))
        reader = csv.reader(map(add, lines, repeat("\n")), delimiter=self._delimiter, strict=True)
        try:
            row = next(reader)
        except csv.Error:
            return None
        if reader.line_num > 1 and self._have_tabs(islice(self._waiting, reader.line_num - 1), 1):
            return None
        for _ in range(reader.line_num - 1):
            self._waiting.popleft()
        return row

    def _quoted_row(self, number: int, line: str) -> list[str]:
        if (row := self._well_quoted_row(line)) is not None:
            return row
        taken = [(number, line)]
        try:
            row = next(csv.reader(self._continued(taken), delimiter=self._delimiter, strict=True))
            if len(taken) == 1 or not self._are_rows(taken, max(len(row) - 1, 1)):
                return row
        except csv.Error as error:
            if (len(taken) > 1 or "end of data" in str(error)) and not self._have_tabs(taken, 1):
                raise CsnbError(
                    f"{self._name}, line {number}: a quote opens and never closes. Is the file cut short? "
                    'Write a quote inside a cell as "".'
                ) from None
        self._waiting.extendleft(reversed(taken[1:]))
        return line.split(self._delimiter)

    def _opens_quote(self, line: str) -> bool:
        return '"' in line and len(self._delimiter) == 1 and (line[0] == '"' or self._delimiter + '"' in line)

    def _row(self, number: int, line: str) -> NumberedRow:
        return number, self._quoted_row(number, line) if self._opens_quote(line) else line.split(
            self._delimiter
        )

    def rows(self) -> NumberedRows:
        """All the rows that are left, one at a time."""
        while numbered := self._next_line():
            yield self._row(*numbered)

    def _waiting_rows(self) -> NumberedRows:
        """The rows that start in the lines which have been read already."""
        last = self._waiting[-1][0] if self._waiting else 0
        while self._waiting and self._waiting[0][0] <= last:
            yield self._row(*self._waiting.popleft())

    def _regular_columns(self, lines: list[str], width: int) -> list[Sequence[str]] | None:
        """With no Python step for each row, if each line is one row of the right width."""
        delimiter = self._delimiter
        joined = f"{delimiter}\n{delimiter}".join(lines)
        if not self._opens_quote(joined):
            cells, stride = joined.split(delimiter), width + 1
            is_even = (
                len(cells) == len(lines) * stride - 1 and cells[width::stride].count("\n") == len(lines) - 1
            )
            return [cells[column::stride] for column in range(width)] if is_even else None
        try:
            rows = list(csv.reader(lines, delimiter=delimiter, strict=True))
        except csv.Error:
            return None
        return list(zip(*rows, strict=True)) if list(map(len, rows)) == [width] * len(lines) else None

    def _plainly_quoted_rows(self, first: int, lines: list[str]) -> tuple[list[NumberedRow], int]:
        """The rows before the last, or before a stray quote, and the number of the next line.

        Cutting at the quotes is several times as fast on articles as `csv`, which steps through characters.
        """
        rows: list[NumberedRow] = []
        if self._delimiter == "\t" or len(self._delimiter) > 1:
            return rows, first
        parts = "\n".join(lines).split('"')
        quoted = iter(parts[1::2])
        for outline in '"'.join(parts[::2]).split("\n")[:-1]:  # a quote stands for each quoted part
            cells, breaks = outline.split(self._delimiter), 1
            for column, cell in enumerate(cells):
                if '"' in cell:
                    if cell.strip('"'):
                        return rows, first
                    cells[column] = cell = '"'.join(islice(quoted, len(cell)))
                    breaks += cell.count("\n")
            rows.append((first, cells))
            first += breaks
        return rows, first

    def chunks(self, width: int) -> Iterator[tuple[range, list[Sequence[str]]] | list[NumberedRow]]:
        """What is left, a batch at a time: as line numbers and columns where it is regular, else as rows."""
        rows_span_lines = False
        while True:
            if self._waiting:
                first, lines = self._waiting[0][0], [line for _, line in self._waiting]
                self._waiting.clear()
            else:
                first, lines = next(self._batches, (0, []))
            if not lines:
                return
            if not rows_span_lines and (columns := self._regular_columns(lines, width)):
                yield range(first, first + len(lines)), columns
            else:
                rows, number = self._plainly_quoted_rows(first, lines)
                self._wait(number, lines[number - first :])
                rows += self._waiting_rows()
                rows_span_lines = len(rows) < len(lines)
                yield rows
