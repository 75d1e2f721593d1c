"""What counts as blank or missing in a cell."""

BLANK = " \t\r\n\0\xa0\u3000\u200b\ufeff"
SHEET_ERRORS = frozenset(
    ["#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!"]
)
# What pandas, databases and spreadsheets write for a missing value.
_MISSING = frozenset(["", "nan", "n/a", "null", "\\n", *map(str.lower, SHEET_ERRORS)])


def trimmed(cell: str) -> str:
    return cell.strip(BLANK)


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def filled(row: list[str]) -> int:
    return sum(1 for cell in row if trimmed(cell))
