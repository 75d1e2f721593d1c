"""Terminal tables that line up although Chinese characters are twice as wide."""

from collections.abc import Sequence
from unicodedata import east_asian_width


def _width(cell: str) -> int:
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in cell)


def printable(text: str) -> str:
    """Users' text on one line, with nothing that a terminal would obey."""
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def format_table(rows: Sequence[Sequence[object]], align: str) -> str:
    """`align` holds < or > for each column."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(cell: str, side: str, width: int) -> str:
        return f"{cell:{side}{width - _width(cell) + len(cell) or ''}}"

    return "\n".join("  ".join(map(padded, row, align, widths)).rstrip() for row in cells)
