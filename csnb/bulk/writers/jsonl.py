"""An object on each line. Each column is serialised on its own, so that no row needs a new dict."""

from collections.abc import Collection, Iterable
from itertools import chain, repeat
from operator import contains
from typing import Any

import numpy as np

from csnb.bulk.cells import interleaved
from csnb.bulk.rows import Column, Output, Rows, carried_name
from csnb.serialising import each_to_json, to_json

_LINE_BREAKS = "\x85\u2028\u2029"  # JSON leaves them bare, and many readers split at them


def _cells(values: Column) -> list[bytes]:
    if isinstance(values, np.ndarray):
        return to_json(values)[1:-1].split(b",")
    return each_to_json(values)


def _renamed(rows: list[dict[str, Any]], own: Collection[str]) -> list[dict[str, Any]]:
    if not any(any(map(contains, rows, repeat(name))) for name in own):
        return rows
    names = set(chain.from_iterable(rows))
    carried = {name: carried_name(name, own, names) for name in names}
    return [{carried[name]: value for name, value in row.items()} for row in rows]


def _lines(rows: Rows) -> bytes:
    own, given = rows
    columns = dict(own)
    if not given.by_row:
        columns |= {carried_name(name, own, given.columns): values for name, values in given.columns.items()}
    first, *keys = (b"%s:" % to_json(name) for name in columns)
    cells, followers = list(map(_cells, columns.values())), [b"," + key for key in keys]
    if given.by_row:
        rests = each_to_json(_renamed(given.rows, own), opening=b"{")
        if all(given.rows):
            followers.append(b",")
        else:
            rests = [rest if rest == b"}" else b"," + rest for rest in rests]
            followers.append(b"")
        cells.append(rests)
    line_end = b"\n" if given.by_row else b"}\n"
    parts = interleaved(cells, [*followers, line_end + b"{" + first])
    parts[0], parts[-1] = b"{" + first + parts[0], line_end
    return b"".join(parts)


def _escape_line_breaks(lines: bytes) -> bytes:
    """NumPy looks for their UTF-8 first, since `replace` crawls through Chinese."""
    data = np.frombuffer(lines, np.uint8)
    starts = np.flatnonzero(data | 0x20 == 0xE2)  # of C2 85, E2 80 A8 and E2 80 A9, among a few others
    if ((data[starts + 1] == 0x85) | (data[starts + 2] | 1 == 0xA9)).any():
        for char in _LINE_BREAKS:
            lines = lines.replace(char.encode(), b"\\u%04x" % ord(char))
    return lines


def write(batches: Iterable[Rows], output: Output) -> None:
    for rows in batches:
        if len(rows.given):
            output.stream.write(_escape_line_breaks(_lines(rows)))
            output.stream.flush()
