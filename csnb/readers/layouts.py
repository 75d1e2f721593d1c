"""Work out from a table's first rows where its header is or, with none, what each column holds."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from csnb.readers.columns import Columns, choose_columns, is_column_name, label_column, named_text_columns
from csnb.readers.options import ReadOptions
from csnb.readers.records import NoLabel, trimmed

_TITLE_ROWS = 20
_LONGEST_LABEL = 32

Rows = Sequence[list[str]]


class Layout(NamedTuple):
    first_row: int
    names: list[str]
    columns: Columns


def _usual_length(cells: Sequence[str]) -> int:
    return sorted(map(len, cells))[len(cells) // 2]


def filled(row: list[str]) -> int:
    return sum(1 for cell in row if trimmed(cell))


def _recurs(rows: Rows, row: int, column: int) -> bool:
    """Whether a cell is a value like others in its column. A header repeated whole does not count."""
    cell = rows[row][column]
    return any(other[column : column + 1] == [cell] and other != rows[row] for other in rows)


def known_header(rows: Rows, options: ReadOptions) -> tuple[int, int]:
    """How many known names the likeliest header has (0: there is no header), and its row."""
    best = (0, 0)
    widest_above = 0
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        known = [column for column, cell in enumerate(row) if is_column_name(cell, options)]
        if len(known) == 1 and (
            filled(row) <= widest_above or _recurs(rows, index, known[0]) or not all(map(_could_be_name, row))
        ):
            known = []  # a row of data whose label happens to be 新闻 or "news"
        if len(known) > best[0]:
            best = (len(known), index)
        widest_above = max(widest_above, filled(row))
    return best


def _could_be_name(cell: str) -> bool:
    return len(cell) <= (40 if cell.isascii() else 12)


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[\d\s.:/-]*", cell))


def _could_be_labels(cells: list[str], longest: int) -> bool:
    """Labels are short, and shorter than the text, and in all but a tiny file they repeat."""
    length, distinct = _usual_length(cells), len(set(cells))
    is_short = length <= _LONGEST_LABEL and (length < longest or distinct < len(cells) / 2)
    if len(cells) < 20:
        return is_short and (length <= 8 or distinct < len(cells) or "".join(cells).isascii())
    return is_short and distinct <= 0.9 * len(cells)


def _guess_columns(rows: Rows, names: list[str], options: ReadOptions, where: str) -> Columns:
    whole = [row for row in rows if len(row) == len(names) and filled(row)] or [[""] * len(names)]
    cells = [[trimmed(cell) for cell in column] for column in zip(*whole, strict=True)]
    text = named_text_columns(names, str(options.text_column), where) if options.text_column else ()
    wordy = [index for index, column in enumerate(cells) if not all(map(_is_number, column))]
    others = [index for index, column in enumerate(cells) if index not in text and any(column)]
    longest = max(map(_usual_length, cells))
    candidates = [index for index in others if len(cells) > 1 and _could_be_labels(cells[index], longest)]
    candidates = [index for index in candidates if len(set(cells[index])) < len(whole)] or candidates
    if not text and wordy and set(wordy) <= set(candidates):  # the text must be somewhere
        candidates.remove(max(wordy, key=lambda index: (len(set(cells[index])), len("".join(cells[index])))))
    advice = "Give its number, counted from 1, with --label-column."
    if options.label_column is not None:
        label = label_column(names, options)
    elif len(candidates) == 1:
        label = candidates[0]
    elif candidates:
        label = NoLabel("no header, and several columns could be the label", advice, in_doubt=True)
    else:
        label = NoLabel("no header, and no column looks like labels", advice)
    rest = [index for index in range(len(names)) if index != label and index not in candidates]
    return Columns(text or tuple([index for index in rest if index in wordy] or rest or [0]), label)


def _has_unknown_header(rows: Rows, columns: Columns) -> bool:
    """A first row of names: its label is seen nowhere else, and its text is far shorter than the rest."""
    first, *rest = rows
    if isinstance(columns.label, NoLabel) or not rest or max(columns.label, *columns.text) >= len(first):
        return False
    if _recurs(rows, 0, columns.label) or not all(map(_could_be_name, first)):
        return False
    text = "".join(first[index] for index in columns.text)
    usual = _usual_length(["".join(row) for row in rest])
    is_name = bool(re.fullmatch(r"\w+", text, re.ASCII)) and not all("".join(row).isascii() for row in rest)
    return is_name or (len(text) <= 4 * len(columns.text) and len(text) < usual / 3)


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, name in enumerate(map(trimmed, header), 1):
        name = name or f"column{number}"
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)


def find_layout(rows: Rows, options: ReadOptions, where: str) -> Layout:
    known, start = known_header(rows, options)
    if not known:
        widths = Counter(len(row) for row in rows if filled(row))
        width = min((width for width in widths if widths[width] > widths.total() / 5), default=1)
        names = _distinct([""] * width)
        columns = _guess_columns(rows, names, options, where)
        start = next((index for index, row in enumerate(rows) if filled(row) >= min(width, 2)), 0)
        if not _has_unknown_header(rows[start:], columns):
            return Layout(0, ["text"] if width == 1 else names, columns)
    header = [trimmed(cell) for cell in rows[start]]
    return Layout(start + 1, _distinct(header), choose_columns(header, options, where))
