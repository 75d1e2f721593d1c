"""What counts as blank or missing in a cell."""

BLANK = " \t\r\n\0\xa0\u3000\u200b\ufeff"
SHEET_ERRORS = frozenset(
    ["#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!"]
)
# What pandas, databases and spreadsheets write for a missing value.
_MISSING = frozenset(["", "nan", "n/a", "null", "\\n", *map(str.lower, SHEET_ERRORS)])
_TOTAL_NAMES = {"total", "合计", "总计", "合計", "總計"}


def trimmed(cell: str) -> str:
    return cell.strip(BLANK)


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def names_totals(cell: object) -> bool:
    return isinstance(cell, str) and cell[:6].lower() in _TOTAL_NAMES


def filled(row: list[str]) -> int:
    return sum(1 for cell in row if trimmed(cell))
