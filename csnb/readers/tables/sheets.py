"""The sheets that `csnb suggest` and `csnb audit` write, when they come back with answers."""

import re
from collections.abc import Collection, Sequence

from csnb.readers.tables.predictions import predicted_columns

ANSWER, GUESS, TEXT = "label", "guess", "text"
CHOICES_SHEET = "csnb labels"  # hidden; it holds a long drop-down list
_DEFUSED = r"""\A'(?=["\s\0\ufeff]*[-=+@＝＋－＠])"""


def is_sheet(names: Collection[str]) -> bool:
    return ANSWER in names and GUESS in names and TEXT in names


def continuation(name: str, part: int) -> str:
    """The column that holds a later part of a text too long for one cell."""
    return f"{name} ({part})"


def continuations(names: Sequence[str]) -> dict[int, list[int]]:
    """In a table that csnb wrote, the columns in which each column continues."""
    found: dict[int, list[int]] = {}
    if is_sheet(names) or predicted_columns(names):
        for index, name in enumerate(names):
            while (later := continuation(name, len(found.get(index, ())) + 2)) in names:
                found.setdefault(index, []).append(names.index(later))
    return found


def undefused(cells: Sequence[str]) -> list[str]:
    """Without the apostrophe that kept a spreadsheet from taking a CSV cell for a formula."""
    return [re.sub(_DEFUSED, "", cell) for cell in cells]
