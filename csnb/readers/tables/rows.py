"""Rows of cells to batches, for CSV, TSV and spreadsheets alike."""

from collections.abc import Iterator, Sequence

from csnb.errors import CsnbError
from csnb.readers.batch import Batch, Batches, Origin
from csnb.readers.cells import filled
from csnb.readers.labels import NoLabel
from csnb.readers.limits import BATCH_CHARACTERS, BATCH_ROWS, MAX_ROW_LENGTH, row_too_long
from csnb.readers.options import ReadOptions
from csnb.readers.tables.layouts import find_layout
from csnb.readers.tables.sheets import continuations, is_sheet, undefused

SAMPLE_ROWS = 1000

NumberedRow = tuple[int, list[str]]
NumberedRows = Iterator[NumberedRow]


def next_rows(rows: NumberedRows, most: int) -> list[NumberedRow]:
    taken, size = [], 0
    for numbered in rows:
        taken.append(numbered)
        size += sum(map(len, numbered[1])) + len(numbered[1])
        if len(taken) == most or size > BATCH_CHARACTERS:
            break
    return taken


def joined_texts(columns: list[Sequence[str]]) -> list[str]:
    """A title is the first line of its text."""
    if len(columns) == 1:
        return list(columns[0])
    return ["\n".join(filter(None, cells)) for cells in zip(*columns, strict=True)]


class Table:
    """Learns its layout from a sample of the first rows, and then makes batches."""

    def __init__(
        self, sample: list[NumberedRow], name: str, options: ReadOptions, unit: str, delimiter: str = ""
    ) -> None:
        first_row, self.names, self._chosen = find_layout(
            [row for _, row in sample], options, name, delimiter
        )
        self.first_rows = sample[first_row:]
        self._header = sample[first_row - 1][1].copy() if first_row else []
        self._place, self._delimiter = f"{name}, {unit}", delimiter
        self._continuations = continuations(self.names)

    def _fitted(self, number: int, row: list[str]) -> list[str]:
        """A row with one cell for each name."""
        width = len(self.names)
        while len(row) > width and not row[-1].strip():
            row.pop()
        if len(row) <= width:
            return row + [""] * (width - len(row))
        if width > 2 or len(self._chosen.text) > 1:
            raise CsnbError(
                f"{self._place} {number} has {len(row)} cells where the table has {width}. "
                f"Put quotes around each cell that holds {self._delimiter!r}. "
                "If the header lacks its last names, add them, or give --text-column."
            )
        start = self._chosen.text[0]  # beside a label alone, the surplus can only belong to the text
        end = start + len(row) - width + 1
        return [*row[:start], self._delimiter.join(row[start:end]), *row[end:]]

    def _blank_repeated_headers(self, texts: list[str], cells: list[Sequence[str]]) -> None:
        """Files that were joined end to end keep their headers."""
        column = self._chosen.text[0]
        if filled(self._header) > 1 and self._header[column] in cells[column]:
            for index, row in enumerate(zip(*cells, strict=True)):
                if list(row[: len(self._header)]) == self._header:
                    texts[index] = ""

    def _whole_cells(self, cells: list[Sequence[str]], column: int) -> Sequence[str]:
        parts = [cells[part] for part in (column, *self._continuations.get(column, ()))]
        if self._delimiter and is_sheet(self.names):
            parts = list(map(undefused, parts))
        return parts[0] if len(parts) == 1 else list(map("".join, zip(*parts, strict=True)))

    def from_columns(self, numbers: Sequence[int], cells: list[Sequence[str]]) -> Batch:
        text, label = self._chosen
        texts = joined_texts([self._whole_cells(cells, column) for column in text])
        self._blank_repeated_headers(texts, cells)
        return Batch(
            texts,
            columns=dict(zip(self.names, cells, strict=True)),
            labels=[label] * len(texts) if isinstance(label, NoLabel) else cells[label],
            origin=Origin(self._place, numbers),
            text_columns=tuple(self.names[column] for column in text),
            label_column=None if isinstance(label, NoLabel) else self.names[label],
        )

    def from_rows(self, rows: list[NumberedRow]) -> Batch:
        width = len(self.names)
        whole = [row if len(row) == width else self._fitted(number, row) for number, row in rows]
        batch = self.from_columns([number for number, _ in rows], list(zip(*whole, strict=True)))
        if max(map(len, batch.texts)) > MAX_ROW_LENGTH:
            raise row_too_long(self._place.rpartition(",")[0])
        return batch


def table_batches(rows: NumberedRows, name: str, options: ReadOptions, unit: str) -> Batches:
    if sample := next_rows(rows, SAMPLE_ROWS):
        table = Table(sample, name, options, unit)
        if table.first_rows:
            yield table.from_rows(table.first_rows)
        while more := next_rows(rows, BATCH_ROWS):
            yield table.from_rows(more)
