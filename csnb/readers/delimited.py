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

_PREVIEW_LENGTH = 100_000
_LOOKAHEAD = 50  # lines

NumberedLines = Iterator[tuple[int, str]]


class _Splitter:
    """Splits lines into cells. A quote that opens no well-formed cell is a part of the text."""

    def __init__(self, lines: NumberedLines, delimiter: str, name: str) -> None:
        self._lines, self._delimiter, self._name = lines, delimiter, name
        self._put_back: deque[tuple[int, str]] = deque()

    def _next_line(self) -> tuple[int, str] | None:
        return self._put_back.popleft() if self._put_back else next(self._lines, None)

    def _are_rows(self, taken: list[tuple[int, str]], tabs: int) -> bool:
        """TSV is often written with no quoting. Then each line has its tabs, and quotes pair up by chance."""
        return self._delimiter == "\t" and all(line.count("\t") >= tabs for _, line in taken if line)

    def _continued(self, taken: list[tuple[int, str]]) -> Iterator[str]:
        number, line = taken[0]
        size = len(line)
        yield line + "\n"
        while not (len(taken) == _LOOKAHEAD and self._are_rows(taken, 1)) and (more := self._next_line()):
            taken.append(more)
            size += len(more[1]) + 1
            if size > MAX_ROW_LENGTH:
                raise row_too_long(f"{self._name}, line {number} (is a quote left open?)")
            yield more[1] + "\n"

    def _quoted_row(self, number: int, line: str) -> list[str]:
        taken = [(number, line)]
        try:
            row = next(csv.reader(self._continued(taken), delimiter=self._delimiter, strict=True))
            if len(taken) == 1 or not self._are_rows(taken, max(len(row) - 1, 1)):
                return row
        except csv.Error as error:
            if (len(taken) > 1 or "end of data" in str(error)) and not self._are_rows(taken, 1):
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
    preview = file.preview(_PREVIEW_LENGTH)
    tables = {mark: _previewed_rows(preview, mark) for mark in "\t,;|，" if mark in preview}
    scores = {}
    for mark, rows in tables.items():
        known, index = known_header(rows, options)
        is_sure = mark in without_header or (known > 1 and index == 0)
        if known and is_sure and len(rows[index]) > 1:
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
