"""CSV and TSV, whether a program quoted the cells or a person typed them."""

import csv
from collections import deque
from collections.abc import Iterator

from csnb.errors import CsnbError
from csnb.readers.layouts import filled, known_header
from csnb.readers.limits import MAX_ROW_LENGTH, row_too_long
from csnb.readers.options import ReadOptions
from csnb.readers.records import Batches, in_batches
from csnb.readers.tables import NumberedRows, table_records
from csnb.readers.text_files import TextFile

PREVIEW_LENGTH = 100_000

NumberedLines = Iterator[tuple[int, str]]


class _Splitter:
    """Splits lines into cells. A quote that opens no well-formed cell is a part of the text."""

    def __init__(self, lines: NumberedLines, delimiter: str, name: str) -> None:
        self._lines, self._delimiter, self._name = lines, delimiter, name
        self._put_back: deque[tuple[int, str]] = deque()

    def _next_line(self) -> tuple[int, str] | None:
        return self._put_back.popleft() if self._put_back else next(self._lines, None)

    def _continued(self, taken: list[tuple[int, str]]) -> Iterator[str]:
        number, line = taken[0]
        size = len(line)
        yield line + "\n"
        while following := self._next_line():
            taken.append(following)
            size += len(following[1]) + 1
            if size > MAX_ROW_LENGTH:
                raise row_too_long(f"{self._name}, line {number} (is a quote left open?)")
            yield following[1] + "\n"

    def _quoted_row(self, number: int, line: str) -> list[str]:
        taken = [(number, line)]
        try:
            row = next(csv.reader(self._continued(taken), delimiter=self._delimiter, strict=True))
            # Where each line has its tabs, the quotes are the texts' own, and pair up by chance.
            if self._delimiter != "\t" or len(taken) == 1 or not all("\t" in text for _, text in taken):
                return row
        except csv.Error:
            if len(taken) > 1 and not all(self._delimiter in text for _, text in taken if text):
                raise CsnbError(
                    f"{self._name}, line {number}: a quote opens and never closes. Is the file cut short? "
                    'Write a quote inside a cell as "".'
                ) from None
        self._put_back.extendleft(reversed(taken[1:]))
        return line.split(self._delimiter)

    def rows(self) -> NumberedRows:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH + 1))
        opening = self._delimiter + '"'
        while numbered := self._next_line():
            number, line = numbered
            is_quoted = '"' in line and (line[0] == '"' or opening in line)
            yield number, self._quoted_row(number, line) if is_quoted else line.split(self._delimiter)


def _previewed_rows(preview: str, delimiter: str) -> list[list[str]]:
    rows = []
    lines = enumerate(preview.split("\n", 200)[:200])
    try:
        for _, row in _Splitter(lines, delimiter, "").rows():
            rows.append(row)
    except CsnbError:
        pass  # the preview may end inside a cell
    return rows


def find_delimiter(file: TextFile, options: ReadOptions, without_header: str) -> str | None:
    """The one that reveals a header, or else the first of `without_header` that splits nearly every row."""
    preview = file.preview(PREVIEW_LENGTH)
    tables = {mark: _previewed_rows(preview, mark) for mark in "\t,;|，" if mark in preview}
    scores = {}
    for mark, rows in tables.items():
        known, index = known_header(rows, options)
        if known > (mark not in without_header) and len(rows[index]) > 1:
            scores[mark] = known
    if scores:
        return max(scores, key=scores.__getitem__)
    for mark in without_header:
        cells = [count for count in map(filled, tables.get(mark, [])) if count]
        if sum(count > 1 for count in cells) > 0.7 * len(cells):
            return mark
    return None


def _delimited_batches(file: TextFile, options: ReadOptions, delimiter: str) -> Batches:
    rows = _Splitter(file.numbered_lines(), delimiter, file.name).rows()
    return in_batches(table_records(rows, file.name, options, "line", delimiter))


def csv_batches(file: TextFile, options: ReadOptions) -> Batches:
    return _delimited_batches(file, options, find_delimiter(file, options, "\t,;") or ",")


def tsv_batches(file: TextFile, options: ReadOptions) -> Batches:
    return _delimited_batches(file, options, find_delimiter(file, options, "\t") or "\t")
