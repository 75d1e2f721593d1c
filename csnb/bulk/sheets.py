"""A sheet of texts for a person to label, which `csnb train` reads back."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from csnb.aliases import StrPath
from csnb.bulk.formats import format_of, save_rows
from csnb.bulk.rows import Column, Output, Rows
from csnb.bulk.writers import xlsx
from csnb.errors import CsnbError
from csnb.evaluation.questions import Question
from csnb.files import open_output
from csnb.readers import Batch, LabelledStream
from csnb.readers.fitting_options import holds_sheets
from csnb.readers.tables.sheets import ANSWER, CHOICES_SHEET, GUESS, TEXT, continuation

_WIDTHS = {TEXT: 90, "words": 26, "confidence": 11, "source": 30}
_LINE_HEIGHT, _MOST_LINES = 15, 6
_LONGEST_INLINE_LIST = 255


def sheet_format(path: StrPath) -> str:
    """Call it before the work: it also refuses to write over somebody's answers."""
    format = format_of(path)
    if format not in ("xlsx", "csv", "jsonl"):
        raise CsnbError(f"{path}: end a sheet's name in .xlsx, .csv or .jsonl.")
    answers = 0
    if Path(path).is_file() and holds_sheets(path):
        with suppress(CsnbError):  # it has no answers
            answers = len(LabelledStream(path, off_topic=True))
    if answers:
        raise CsnbError(f"{path} already holds answers ({answers:,}). Give the new sheet another name.")
    return format


def _columns(questions: Sequence[Question], format: str) -> dict[str, Column]:
    texts = [question.text for question in questions]
    # Excel also cuts a CSV's long cells when it opens one, and those may gain an apostrophe.
    parts = [[text] if format == "jsonl" else xlsx.pieces(text, xlsx.LONGEST_CELL - 1) for text in texts]
    first, *later = list(zip_longest(*parts, fillvalue="")) or [()]
    given = [question.given for question in questions]
    return {
        ANSWER: [""] * len(questions),
        **({"given": given} if any(given) else {}),
        GUESS: [question.guess for question in questions],
        TEXT: first,
        "words": [" ".join(question.words) for question in questions],
        "confidence": np.array([question.confidence for question in questions]).round(2),
        "source": [question.source for question in questions],
        **{continuation(TEXT, number): cells for number, cells in enumerate(later, 2)},
    }


def _choices(book: Any, answers: list[str], style: Any) -> list[str] | str:
    """Excel takes a short list as it is, and any other from cells."""
    joined = ",".join(answers)
    if len(joined) <= _LONGEST_INLINE_LIST and joined.count(",") < len(answers) and '"' not in joined:
        return answers
    sheet = book.add_worksheet(CHOICES_SHEET)
    sheet.hide()
    xlsx.fill(sheet, [[answer] for answer in answers], {str: style})
    return f"='{CHOICES_SHEET}'!$A$1:$A${len(answers)}"


def _dress(columns: dict[str, Column], answers: list[str], book: Any, sheet: Any, style: Any) -> None:
    style.set_text_wrap()
    style.set_align("top")
    for place, name in enumerate(columns):
        # An answer such as 01 or 3-1 must stay as it is typed.
        sheet.set_column(place, place, _WIDTHS.get(name, 16), style if name == ANSWER else None)
    for row, text in enumerate(columns[TEXT], 1):
        lines = 1 + 2 * len(text) // _WIDTHS[TEXT] + text.count("\n")
        sheet.set_row(row, _LINE_HEIGHT * min(max(lines, 2), _MOST_LINES))
    # With no error alert, a new class or several labels can be typed too.
    rule = {"validate": "list", "source": _choices(book, answers, style), "show_error": False}
    sheet.data_validation(1, 0, max(len(columns[TEXT]), 1), 0, rule)


def save_sheet(questions: Sequence[Question], answers: list[str], path: StrPath, format: str) -> None:
    """`answers` fill the drop-down list."""
    if len(questions) >= xlsx.MOST_ROWS and format == "xlsx":
        raise CsnbError(f"A sheet holds {xlsx.MOST_ROWS:,} rows. Ask for fewer, or write .csv.")
    columns = _columns(questions, format)
    rows = [Rows(columns, Batch([question.text for question in questions], columns={}))]
    if format != "xlsx":
        return save_rows(rows, path, format)
    with open_output(path) as stream:
        xlsx.write(rows, Output(stream), partial(_dress, columns, answers))
