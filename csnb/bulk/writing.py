"""Write batches of results as they come."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from csnb.aliases import StrPath
from csnb.bulk.formats import CsvTable, csv_lines, jsonl_lines, text_lines
from csnb.bulk.results import Results
from csnb.errors import CsnbError
from csnb.files import atomic_output


def _widen(stream: IO[bytes], table: CsvTable) -> None:
    """Rewrite a CSV file under its final header."""
    import csv
    from tempfile import TemporaryFile

    width = len(table.names())
    csv.field_size_limit(2**31 - 1)
    with (
        Path(stream.name).open(encoding="utf-8", newline="") as narrow,
        TemporaryFile(dir=Path(stream.name).parent) as wide,
    ):
        rows = csv.reader(narrow)
        next(rows)
        wide.write(table.header())
        wide.writelines(csv_lines([row + [""] * (width - len(row))]) for row in rows)
        wide.seek(0)
        stream.seek(0)
        shutil.copyfileobj(wide, stream)


def _write_csv(batches: Iterable[Results], stream: IO[bytes], rewritable: bool) -> None:
    table, header = CsvTable(), None
    for results in batches:
        lines = table.lines(results)
        if header is None:
            header = table.header()
            stream.write(header)
        elif not rewritable and table.header() != header:
            raise CsnbError(
                f"The column {table.names()[-1]!r:.40} first appears after the CSV header has gone out. "
                "Write to a file with -o, or use --format jsonl."
            )
        stream.write(lines)
        stream.flush()
    if header is None:
        stream.write(table.header())
    elif header != table.header():
        _widen(stream, table)


def write_results(
    batches: Iterable[Results], stream: IO[bytes], format: str, *, rewritable: bool = False
) -> None:
    """Each batch is flushed, so that a program at the other end of a pipe gets its answer."""
    if format == "csv":
        _write_csv(batches, stream, rewritable)
        return
    for lines in map(jsonl_lines if format == "jsonl" else text_lines, batches):
        stream.write(lines)
        stream.flush()


def save_results(batches: Iterable[Results], path: StrPath, format: str) -> None:
    with atomic_output(path) as scratch, scratch.open("wb") as stream:
        write_results(batches, stream, format, rewritable=scratch.is_file())
