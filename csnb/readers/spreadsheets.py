"""Excel and OpenDocument workbooks."""

from io import BufferedReader, BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from csnb.errors import CsnbError
from csnb.readers.columns import listed
from csnb.readers.layouts import known_header
from csnb.readers.limits import MAX_CELLS, Allowance
from csnb.readers.options import ReadOptions
from csnb.readers.records import Batches, in_batches
from csnb.readers.streams import naming_damage
from csnb.readers.tables import SAMPLE_ROWS, NumberedRows, table_records


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell).replace("\r\n", "\n")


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
    for index, cells in enumerate(sheet.to_python(), top):
        row = [_cell_text(cell) for cell in cells]
        for column, cell in enumerate(row if merged else ()):
            if (index, column + left) in merged:
                running[column] = cell, merged[index, column + left]
            elif column in running and index <= running[column][1]:
                row[column] = running[column][0]
        yield index + 1, row


def _has_header(sheet: Any, options: ReadOptions) -> bool:
    return known_header([row for _, row in islice(_rows(sheet), SAMPLE_ROWS)], options)[0] > 0


def _filled_sheets(content: BytesIO, name: str, wanted: str | None) -> list[Any]:
    book = CalamineWorkbook.from_filelike(content)
    if wanted is None:
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    elif wanted in book.sheet_names:
        names = [wanted]
    else:
        raise CsnbError(f"{name}: no sheet {wanted} among {listed(book.sheet_names)}. Correct --sheet.")
    return [sheet for title in names if (sheet := _sheet(book, title)).start is not None]


def excel_batches(stream: BufferedReader, name: str, options: ReadOptions, allowance: Allowance) -> Batches:
    content = BytesIO(stream.read())
    with naming_damage(name):
        if is_zipfile(content):
            allowance.spend(sum(part.file_size for part in ZipFile(content).infolist()))
        content.seek(0)
        sheets = _filled_sheets(content, name, options.sheet)
    if any(sheet.height * sheet.width > MAX_CELLS for sheet in sheets):
        raise CsnbError(
            f"{name}: a sheet spans over {MAX_CELLS:,} cells, which is the limit. Save it as CSV."
        )
    if len(sheets) > 1:
        sheets = [sheet for sheet in sheets if _has_header(sheet, options)] or sheets
    if len(sheets) > 1:
        names = listed([sheet.name for sheet in sheets])
        raise CsnbError(f"{name} has several sheets of data: {names}. Name one with --sheet.")
    return in_batches(table_records(_rows(sheets[0]), name, options, "row") if sheets else [])
