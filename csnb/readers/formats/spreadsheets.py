"""Excel and OpenDocument workbooks."""

from decimal import Decimal
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineWorkbook, CellError, MergedCellsNotSupported, SheetVisibleEnum

from csnb.errors import CsnbError
from csnb.readers.batch import Batches
from csnb.readers.cells import SHEET_ERRORS
from csnb.readers.limits import MAX_CELLS
from csnb.readers.options import ReadOptions
from csnb.readers.sources.folders import Member
from csnb.readers.sources.streams import Stream, naming_damage
from csnb.readers.tables.columns import listed
from csnb.readers.tables.headers import known_header
from csnb.readers.tables.rows import SAMPLE_ROWS, NumberedRows, table_batches
from csnb.readers.tables.sheets import CHOICES_SHEET


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(Decimal(repr(cell))))  # int() alone would add digits to 1.23e25
    return cell.value if isinstance(cell, CellError) else str(cell).replace("\r\n", "\n")


def _merged_ranges(sheet: Any) -> list[Any]:
    try:
        return sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        return []


def _sheet(book: CalamineWorkbook, name: str) -> Any:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _rows(sheet: Any) -> NumberedRows:
    """A cell merged down a column counts in each of its rows, as it does to the eye."""
    top, left = sheet.start
    merged = {(row, column): last for (row, column), (last, _) in _merged_ranges(sheet)}
    running: dict[int, tuple[str, int]] = {}
    for index, cells in enumerate(sheet.to_python(preserve_errors=True), top):
        row = [_cell_text(cell) for cell in cells]
        for column, cell in enumerate(row if merged else ()):
            if (index, column + left) in merged:
                running[column] = cell, merged[index, column + left]
            elif column in running and index <= running[column][1]:
                row[column] = running[column][0]
        yield index + 1, row


def _has_header(sheet: Any, options: ReadOptions) -> bool:
    return known_header([row for _, row in islice(_rows(sheet), SAMPLE_ROWS)], options)[0] > 0


def _filled_sheets(book: CalamineWorkbook, name: str, wanted: str | None) -> list[Any]:
    if wanted not in (None, *book.sheet_names):
        raise CsnbError(f"{name}: no sheet {wanted} among {listed(book.sheet_names)}. Correct --sheet.")
    titles = [title for title in book.sheet_names if title != CHOICES_SHEET] if wanted is None else [wanted]
    return [sheet for title in titles if (sheet := _sheet(book, title)).start is not None]


def _chosen_sheet(sheets: list[Any], name: str, options: ReadOptions) -> Any:
    if any(sheet.height * sheet.width > MAX_CELLS for sheet in sheets):
        raise CsnbError(
            f"{name}: a sheet spans over {MAX_CELLS:,} cells, which is the limit. Save it as CSV."
        )
    if len(sheets) > 1:
        sheets = [sheet for sheet in sheets if _has_header(sheet, options)] or sheets
    if len(sheets) > 1:
        names = listed([sheet.name for sheet in sheets])
        raise CsnbError(f"{name} has several sheets of data: {names}. Name one with --sheet.")
    return sheets[0]


def _without_errors(text: str) -> str:
    return "\n".join([cell for cell in text.split("\n") if cell not in SHEET_ERRORS]) if "#" in text else text


def read(stream: Stream, member: Member, options: ReadOptions) -> Batches:
    name, content = member.name, BytesIO(stream.read())
    with naming_damage(name):
        if is_zipfile(content):
            member.allowance.spend(sum(part.file_size for part in ZipFile(content).infolist()))
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        sheets = _filled_sheets(book, name, options.sheet)
    if not sheets:
        return
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    chosen = _chosen_sheet([sheet for sheet in sheets if sheet.name not in hidden] or sheets, name, options)
    others = ", ".join(sheet.name for sheet in sheets if sheet is not chosen)
    note = others and f"{name}: read the sheet {chosen.name} and left out {others}. Choose with --sheet."
    for batch in table_batches(_rows(chosen), name, options, "row"):
        batch.texts, batch.note, note = list(map(_without_errors, batch.texts)), note, ""
        yield batch
    if note:
        raise CsnbError(f"{name}: the sheet {chosen.name} has no rows. Name one of {others} with --sheet.")
