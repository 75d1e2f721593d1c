"""Rows of cells to records, for CSV, TSV and spreadsheets alike."""

from collections.abc import Iterator
from itertools import chain

from csnb.errors import CsnbError
from csnb.readers.layouts import Layout, filled, find_layout
from csnb.readers.options import ReadOptions
from csnb.readers.records import BATCH_CHARACTERS, NoLabel, Record

SAMPLE_ROWS = 1000

NumberedRows = Iterator[tuple[int, list[str]]]


def first_rows(rows: NumberedRows) -> list[tuple[int, list[str]]]:
    sample = []
    size = 0
    for number, row in rows:
        sample.append((number, row))
        size += sum(map(len, row))
        if len(sample) == SAMPLE_ROWS or size > BATCH_CHARACTERS:
            break
    return sample


def _fitted(row: list[str], layout: Layout, delimiter: str, where: str) -> list[str]:
    """A row with one cell for each name."""
    width = len(layout.names)
    while len(row) > width and not row[-1].strip():
        row.pop()
    if len(row) <= width:
        return row + [""] * (width - len(row))
    if width > 2 or len(layout.columns.text) > 1:
        raise CsnbError(
            f"{where} has {len(row)} cells where the table has {width}. "
            f"Put quotes around each cell that holds {delimiter!r}."
        )
    start = layout.columns.text[0]  # beside a label alone, the surplus can only belong to the text
    end = start + len(row) - width + 1
    return [*row[:start], delimiter.join(row[start:end]), *row[end:]]


def table_records(
    rows: NumberedRows, name: str, options: ReadOptions, unit: str, delimiter: str = ""
) -> Iterator[Record]:
    sample = first_rows(rows)
    if not sample:
        return
    layout = find_layout([row for _, row in sample], options, name)
    names, (text_columns, label_column) = layout.names, layout.columns
    header = sample[layout.first_row - 1][1].copy() if layout.first_row else []
    repeatable_header = header if filled(header) > 1 else None
    place = f"{name}, {unit}"
    for number, row in chain(sample[layout.first_row :], rows):
        is_header = row == repeatable_header  # as in files joined end to end
        if len(row) != len(names):
            row = _fitted(row, layout, delimiter, f"{place} {number}")
        if len(text_columns) == 1:
            text = row[text_columns[0]]
        else:
            text = "\n".join([row[column] for column in text_columns if row[column]])
        label = label_column if isinstance(label_column, NoLabel) else row[label_column]
        yield Record("" if is_header else text, label, dict(zip(names, row, strict=True)), place, number)
