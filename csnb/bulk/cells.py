"""Users' values as table cells that a spreadsheet or a terminal shows and never obeys."""

import json
import re
from typing import Any

_SIGNS = "=+-@＝＋－＠"
_RISKY_STARTS = frozenset(_SIGNS + '" \t\r\n\0\ufeff')
_FORMULA = re.compile(rf'[" \t\r\n\0\ufeff]*[{re.escape(_SIGNS)}]')
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?")
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")


def _as_text(value: Any) -> str:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def _defused(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell


def spreadsheet_cells(values: list[Any]) -> list[str]:
    """An apostrophe goes before whatever could start a formula."""
    cells = [value if type(value) is str else _as_text(value) for value in values]
    return [_defused(cell) if cell[:1] in _RISKY_STARTS else cell for cell in cells]


def one_line_cells(values: list[Any]) -> list[str]:
    """Tabs, line breaks and control characters become spaces."""
    cells = [value if type(value) is str else _as_text(value) for value in values]
    return spreadsheet_cells([cell if cell.isprintable() else _CONTROLS.sub(" ", cell) for cell in cells])
