"""Whether a table has a header, and in which row."""

import re
from collections import Counter
from collections.abc import Sequence

from csnb.readers.cells import filled, is_missing, trimmed
from csnb.readers.labels import NoLabel
from csnb.readers.options import ReadOptions
from csnb.readers.tables.columns import Columns, could_be_a_label, ends_as_text_column, is_column_name

_TITLE_ROWS = 20
_SHORT = 6  # characters in a class's name, as against a text

Rows = Sequence[list[str]]


def usual_length(cells: Sequence[str]) -> int:
    return sorted(map(len, cells))[len(cells) // 2] if cells else 0


def is_number(cell: str) -> bool:
    """Dates, times and nothing count too."""
    return bool(re.fullmatch(r"[\d\s.,:/%-]*", cell))


def _cells(rows: Rows, column: int) -> list[str]:
    return [cell for row in rows if column < len(row) and (cell := trimmed(row[column]))]


def _could_be_name(cell: str) -> bool:
    return len(cell) <= (40 if cell.isascii() else 12)


def _recurs(rows: Rows, row: int, column: int) -> bool:
    """Whether a cell is a value like others in its column. A header repeated whole does not count."""
    cell = rows[row][column]
    return any(other[column : column + 1] == [cell] and other != rows[row] for other in rows)


def _is_among_labels(rows: Rows, row: int, column: int, options: ReadOptions) -> bool:
    """Whether a cell such as 新闻 stands above other short words, with the texts in another column."""
    if not could_be_a_label(rows[row][column], options):
        return False
    lengths = [usual_length(_cells(rows[row + 1 :], index)) for index in range(len(rows[row]))]
    return lengths[column] <= 2 * _SHORT and max(lengths) > 2 * lengths[column]


def known_header(rows: Rows, options: ReadOptions) -> tuple[int, int]:
    """How many known names the likeliest header has (0: there is no header), and its row."""
    best = (0, 0)
    widest_above = 0
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        known = [column for column, cell in enumerate(row) if is_column_name(cell, options)]
        if len(known) == 1 and (
            filled(row) <= widest_above
            or _recurs(rows, index, known[0])
            or not all(map(_could_be_name, row))
            or _is_among_labels(rows, index, known[0], options)
        ):
            known = []  # a row of data whose label happens to be 新闻 or "news"
        if len(known) > best[0]:
            best = (len(known), index)
        widest_above = max(widest_above, filled(row))
    return best


def _is_unlike_its_column(cell: str, below: list[str]) -> bool:
    """A word above numbers, or a name such as 微博正文 above far longer texts."""
    if len(below) > 1 and not (is_number(cell) or is_missing(cell)) and all(map(is_number, below)):
        return True
    return ends_as_text_column(cell) and (cell.isascii() or len(cell) <= min(_SHORT, usual_length(below) / 2))


def has_unknown_header(rows: Rows, columns: Columns) -> bool:
    """Whether the first row holds names, although none is a known one."""
    first, *rest = rows
    if not rest or not all(map(_could_be_name, first)):
        return False
    if any(_is_unlike_its_column(trimmed(cell), _cells(rest, index)) for index, cell in enumerate(first)):
        return True
    if isinstance(columns.label, NoLabel) or max(columns.label, *columns.text) >= len(first):
        return False
    if _recurs(rows, 0, columns.label):
        return False
    text = "".join(first[index] for index in columns.text)
    if re.fullmatch(r"\w+", text, re.ASCII) and not all("".join(row).isascii() for row in rest):
        return True
    # A label that is seen only once means little where many others are too.
    labels = Counter(_cells(rest, columns.label))
    is_odd = list(labels.values()).count(1) < labels.total() / 4
    usual = usual_length(["".join(row) for row in rest])
    return is_odd and len(text) <= 4 * len(columns.text) and len(text) < usual / 3
