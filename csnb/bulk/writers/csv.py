"""CSV as Excel reads it."""

import csv
import shutil
from collections.abc import Iterable

from csnb.bulk.cells import csv_cells, joined_lines
from csnb.bulk.rows import Layout, Output, Rows
from csnb.errors import CsnbError


def _header(names: list[str]) -> str:
    """Without the byte-order mark, Excel would not read the file as UTF-8."""
    return "\ufeff" + ",".join(csv_cells(names)) + "\r\n"


def _widen(output: Output, names: list[str]) -> None:
    """Rewrite the file under its final header."""
    assert output.file
    csv.field_size_limit(2**31 - 1)
    with output.scratch_folder() as folder:
        with (
            output.file.open(encoding="utf-8-sig", newline="") as narrow,
            (folder / "wide").open("w", encoding="utf-8", errors="replace", newline="") as wide,
        ):
            rows = csv.reader(narrow)
            next(rows)
            wide.write(_header(names))
            csv.writer(wide).writerows(row + [""] * (len(names) - len(row)) for row in rows)
        with (folder / "wide").open("rb") as finished:
            output.stream.seek(0)
            shutil.copyfileobj(finished, output.stream)


def write(batches: Iterable[Rows], output: Output) -> None:
    layout = Layout()
    names: list[str] = []
    for own, given in batches:
        columns = list(map(csv_cells, layout.arrange(own, given.columns)))
        if not names:
            names = layout.names()
            output.stream.write(_header(names).encode("utf-8", "replace"))
        elif output.file is None and layout.names() != names:
            raise CsnbError(
                f"The column {layout.names()[-1]!r:.40} first appears after the CSV header has gone out. "
                "Write to a file with -o, or use --format jsonl."
            )
        output.stream.write(joined_lines(columns, ",", "\r\n"))
        output.stream.flush()
    if names != layout.names():
        _widen(output, layout.names())
