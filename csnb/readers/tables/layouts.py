"""Work out from a table's first rows what its columns are called, and what each holds."""

from collections import Counter
from typing import NamedTuple

from csnb.readers.cells import filled, trimmed
from csnb.readers.labels import NoLabel
from csnb.readers.options import ReadOptions
from csnb.readers.tables.columns import Columns, choose_columns, label_column, listed, named_text_columns
from csnb.readers.tables.headers import Rows, has_unknown_header, is_number, known_header, usual_length
from csnb.readers.tables.predictions import are_probabilities, predictions_only

TOUTIAO_DELIMITER = "_!_"
_TOUTIAO_NAMES = ["id", "code", "category", "title", "keywords"]
_LONGEST_LABEL = 32


class Layout(NamedTuple):
    first_row: int
    names: list[str]
    columns: Columns


def _could_be_labels(cells: list[str], longest: int) -> bool:
    """Labels are short, and shorter than the text, and in all but a tiny file they repeat."""
    length, distinct = usual_length(cells), len(set(cells))
    is_short = length <= _LONGEST_LABEL and (length < longest or distinct < len(cells) / 2)
    if len(cells) < 20:
        return is_short and (length <= 8 or distinct < len(cells) or "".join(cells).isascii())
    return is_short and distinct <= 0.9 * len(cells)


def _guess_label(cells: list[list[str]], candidates: list[int], names: list[str]) -> int | NoLabel:
    advice = "Give its number, counted from 1, with --label-column."
    if len(cells) == 1:
        return NoLabel(
            "one column, and no labels", "If each line has both, name what separates them with --delimiter."
        )
    if len(cells) > 2 and any(map(are_probabilities, cells[1:])):
        return predictions_only("the column before the probabilities", listed(names))
    if len(candidates) == 2:  # a class's code and its name label alike
        first, second = (cells[index] for index in candidates)
        wordy = [index for index in candidates if not all(map(is_number, cells[index]))]
        pairs = set(zip(first, second, strict=True))
        if len(wordy) == 1 and len(first) > len(pairs) == len(set(first)) == len(set(second)):
            return wordy[0]
    if len(candidates) > 1:
        return NoLabel("no header, and several columns could be the label", advice, in_doubt=True)
    return candidates[0] if candidates else NoLabel("no header, and no column looks like labels", advice)


def _guess_columns(rows: Rows, names: list[str], options: ReadOptions, where: str) -> Columns:
    whole = [row for row in rows if len(row) == len(names) and filled(row)] or [[""] * len(names)]
    cells = [[trimmed(cell) for cell in column] for column in zip(*whole, strict=True)]
    text = named_text_columns(names, str(options.text_column), where) if options.text_column else ()
    wordy = [index for index, column in enumerate(cells) if not all(map(is_number, column))]
    others = [index for index, column in enumerate(cells) if index not in text and any(column)]
    longest = max(map(usual_length, cells))
    candidates = [index for index in others if len(cells) > 1 and _could_be_labels(cells[index], longest)]
    candidates = [index for index in candidates if len(set(cells[index])) < len(whole)] or candidates
    if not text and wordy and set(wordy) <= set(candidates):  # the text must be somewhere
        candidates.remove(max(wordy, key=lambda index: (len(set(cells[index])), len("".join(cells[index])))))
    # A prediction in the text would give itself away.
    predicted = [index - 1 for index in range(1, len(cells) - 1) if are_probabilities(cells[index])]
    predicted = [index for index in predicted if usual_length(cells[index]) < longest]
    is_named = options.label_column is not None
    label = label_column(names, options) if is_named else _guess_label(cells, candidates, names)
    rest = [index for index in range(len(names)) if index != label and index not in candidates + predicted]
    return Columns(text or tuple([index for index in rest if index in wordy] or rest or [0]), label)


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, name in enumerate(map(trimmed, header), 1):
        name = name or f"column{number}"
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return list(names)


def _label_and_words(rows: Rows) -> Rows:
    """With spaces between the cells, the text has spaces too. The label is at the end that varies less."""
    rows = [row for row in rows if len(row) > 1]
    if len({row[0] for row in rows}) <= len({row[-1] for row in rows}):
        return [[row[0], " ".join(row[1:])] for row in rows]
    return [[" ".join(row[:-1]), row[-1]] for row in rows]


def _unnamed_columns(header: list[str], below: Rows, options: ReadOptions) -> int:
    """Some programs write fewer names than cells. The user has to vouch that the names start at the left."""
    widths = {len(row) for row in below if filled(row)}
    if options.text_column is None or len(header) < 3 or len(widths) != 1:
        return 0
    return max(widths.pop() - len(header), 0)


def _under_header(rows: Rows, start: int, options: ReadOptions, where: str) -> Layout:
    header, below = [trimmed(cell) for cell in rows[start]], rows[start + 1 :]
    columns = choose_columns(header, options, where)
    unnamed = _unnamed_columns(header, below, options)
    if unnamed and not all(is_number(row[columns.text[0]]) for row in below if filled(row)):
        header += [""] * unnamed
    return Layout(start + 1, _distinct(header), columns)


def find_layout(rows: Rows, options: ReadOptions, where: str, delimiter: str = "") -> Layout:
    known, start = known_header(rows, options)
    if known:
        return _under_header(rows, start, options, where)
    if delimiter == " " and len({len(row) for row in rows if filled(row)}) > 1:
        rows = _label_and_words(rows) or rows
    widths = Counter(len(row) for row in rows if filled(row))
    width = min((width for width in widths if widths[width] > widths.total() / 5), default=1)
    if delimiter == TOUTIAO_DELIMITER and width in (4, 5):
        whole = [row for row in rows if len(row) >= width]
        if all(row[0].isdecimal() and row[2].isascii() and row[1].isdecimal() for row in whole):
            names = _TOUTIAO_NAMES[: min(max(widths), 5)]
            return Layout(0, names, choose_columns(names, options, where))
    names = _distinct([""] * width)
    columns = _guess_columns(rows, names, options, where)
    start = next((index for index, row in enumerate(rows) if filled(row) >= min(width, 2)), 0)
    if has_unknown_header(rows[start:], columns):
        return _under_header(rows, start, options, where)
    return Layout(0, ["text"] if width == 1 else names, columns)
