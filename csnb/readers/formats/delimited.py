"""CSV, TSV and lines with any other delimiter."""

from contextlib import suppress

from csnb.errors import CsnbError
from csnb.readers.batch import Batches
from csnb.readers.cells import filled
from csnb.readers.options import ReadOptions
from csnb.readers.sources.text_files import TextFile
from csnb.readers.tables.headers import known_header
from csnb.readers.tables.layouts import TOUTIAO_DELIMITER
from csnb.readers.tables.rows import SAMPLE_ROWS, Table, next_rows
from csnb.readers.tables.splitting import Splitter

_PREVIEW_LENGTH = 100_000
_PREVIEW_LINES = 200
_DELIMITERS = (TOUTIAO_DELIMITER, *"\t,;|，")


def _previewed_rows(preview: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    lines = preview.split("\n", _PREVIEW_LINES)[:_PREVIEW_LINES]
    with suppress(CsnbError):  # the preview may end inside a cell
        rows.extend(row for _, row in Splitter(iter([(1, lines)]), delimiter, "").rows())
    return rows


def find_delimiter(file: TextFile, options: ReadOptions, without_header: tuple[str, ...]) -> str | None:
    """The one that reveals a header, or else the first of `without_header` that splits nearly every row."""
    preview, without_header = file.preview(_PREVIEW_LENGTH), (TOUTIAO_DELIMITER, *without_header)
    tables = {mark: _previewed_rows(preview, mark) for mark in _DELIMITERS if mark in preview}
    scores = {}
    for mark, rows in tables.items():
        known, index = known_header(rows, options)
        is_sure = mark in without_header or (known > 1 and index == 0)
        if known and is_sure and len(rows[index]) > 1:
            scores[mark] = known
    if scores:
        return max(scores, key=scores.__getitem__)
    for mark in without_header:
        cells = [count for count in map(filled, tables.get(mark, [])) if count]
        if sum(count > 1 for count in cells) > 0.7 * len(cells):
            return mark
    return None


def _read(file: TextFile, options: ReadOptions, delimiter: str) -> Batches:
    splitter = Splitter(file.line_batches(), delimiter, file.name)
    if not (sample := next_rows(splitter.rows(), SAMPLE_ROWS)):
        return
    table = Table(sample, file.name, options, "line", delimiter)
    if options.delimiter and len(table.names) == 1 and all(len(row) == 1 for _, row in sample):
        raise CsnbError(f"{file.name}: no {delimiter!r} in its first lines. Correct --delimiter.")
    if table.first_rows:
        yield table.from_rows(table.first_rows)
    for chunk in splitter.chunks(len(table.names)):
        yield table.from_columns(*chunk) if isinstance(chunk, tuple) else table.from_rows(chunk)


def read_csv(file: TextFile, options: ReadOptions) -> Batches:
    return _read(file, options, options.delimiter or find_delimiter(file, options, ("\t", ",", ";")) or ",")


def read_tsv(file: TextFile, options: ReadOptions) -> Batches:
    return _read(file, options, options.delimiter or find_delimiter(file, options, ("\t",)) or "\t")
