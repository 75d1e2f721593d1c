"""Users' values as table cells that a spreadsheet or a terminal shows and never obeys.

A column is searched as one array of characters, and only the few cells that need it are touched.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from numbers import Number
from typing import Any

import numpy as np

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.bulk.rows import Column

_SIGNS = "=+-@＝＋－＠"
_SKIPPED = '" \t\r\n\0\ufeff'  # a spreadsheet may look past these
_FORMULA = f"[{_SKIPPED}]*[{re.escape(_SIGNS)}]"
_NEGATIVE_NUMBER = r"-[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_STARTS_RISKILY = np.zeros(0x10000, bool)
_STARTS_RISKILY[list(map(ord, _SIGNS + _SKIPPED))] = True
_WORTH_A_TABLE = 1000  # probabilities


def as_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, dict | list | bytes):
        from csnb.serialising import to_json

        return to_json(value).decode().strip('"')
    return str(value)


def exact_float(value: Any) -> float | None:
    """None for what is no number, or has digits that a float would lose."""
    if type(value) is float:
        return value
    if type(value) is int:
        return float(value) if abs(value) <= 2**53 else None
    if isinstance(value, Number) and not isinstance(value, bool):
        from decimal import Decimal

        number = float(str(value))
        with suppress(ArithmeticError):  # an exponent may be past even Decimal's range
            if number != number or Decimal(str(value)) == Decimal(repr(number)):
                return number
    return None


@cache
def _probability_table() -> Any:
    return np.array([f"{number / 10_000:.4f}" for number in range(10_001)], object)


def _probability_cells(probabilities: FloatArray) -> list[str]:
    numbers = np.rint(probabilities * 10_000).astype(np.intp)
    if len(numbers) < _WORTH_A_TABLE:
        return [f"{number / 10_000:.4f}" for number in numbers.tolist()]
    return _probability_table()[numbers].tolist()


def _units(text: str) -> IntArray:
    return np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")


class _Cells:
    """A column's cells, and their UTF-16 code units with a NUL after each cell."""

    def __init__(self, values: Sequence[Any]) -> None:
        self.cells = list(values)
        try:
            joined = "\0".join(self.cells)
        except TypeError:
            self.cells = [str(value) if type(value) in (str, int) else as_text(value) for value in values]
            joined = "\0".join(self.cells)
        self.units = _units(joined + "\0" if self.cells else "")
        self.ends = np.flatnonzero(self.units == 0)
        if len(self.ends) > len(self.cells):  # a cell holds a NUL of its own
            self.ends = np.cumsum([len(_units(cell)) + 1 for cell in self.cells], dtype=np.intp) - 1

    def holding(self, marked: BoolArray) -> list[int]:
        """The cells with a marked unit."""
        return list(set(self.ends.searchsorted(np.flatnonzero(marked)).tolist()))

    def blank_controls(self) -> None:
        units = self.units
        controls = (units < 0x20) | (units - 0x7F <= 0x20) | (units | 1 == 0x2029)
        controls[self.ends] = False
        if controls.any():
            self.units = units.copy()
            self.units[controls] = ord(" ")
            self.cells = self.units[:-1].tobytes().decode("utf-16-le", "surrogatepass").split("\0")

    def defuse(self) -> None:
        """An apostrophe goes before whatever could start a formula."""
        starts = np.concatenate([[0], self.ends[:-1] + 1])[: len(self.ends)]
        for row in np.flatnonzero(_STARTS_RISKILY[self.units[starts]] & (starts < self.ends)).tolist():
            if re.match(_FORMULA, cell := self.cells[row]) and not re.fullmatch(_NEGATIVE_NUMBER, cell):
                self.cells[row] = f"'{cell}"

    def quote(self) -> None:
        units, cells = self.units, self.cells
        for row in self.holding((units == ord(",")) | (units == ord('"')) | (units == 10) | (units == 13)):
            cells[row] = '"' + cells[row].replace('"', '""') + '"'


def one_line_cells(values: Column) -> list[str]:
    """Tabs, line breaks and control characters become spaces."""
    if isinstance(values, np.ndarray):
        return _probability_cells(values)
    column = _Cells(values)
    column.blank_controls()
    column.defuse()
    return column.cells


def csv_cells(values: Column) -> list[str]:
    """Quoted as `csv.writer` would, which takes longer over a text than classifying it does."""
    if isinstance(values, np.ndarray):
        return _probability_cells(values)
    column = _Cells(values)
    column.defuse()
    column.quote()
    return column.cells


def interleaved(columns: list[list[Any]], followers: list[Any]) -> list[Any]:
    """The cells row by row, each followed by its column's follower: ready for a single `join`."""
    parts = [piece for follower in followers for piece in (None, follower)] * len(columns[0])
    for number, column in enumerate(columns):
        parts[2 * number :: 2 * len(columns)] = column
    return parts


def joined_lines(columns: list[list[str]], separator: str, line_end: str) -> bytes:
    followers = [*[separator] * (len(columns) - 1), line_end]
    return "".join(interleaved(columns, followers)).encode("utf-8", "replace")
