"""Cells between tabs, with no header."""

from collections.abc import Iterable

from csnb.bulk.cells import joined_lines, one_line_cells
from csnb.bulk.rows import Layout, Output, Rows


def write(batches: Iterable[Rows], output: Output) -> None:
    layout = Layout()
    for own, given in batches:
        columns = list(map(one_line_cells, layout.arrange(own, given.columns)))
        output.stream.write(joined_lines(columns, "\t", "\n"))
        output.stream.flush()  # a program at the other end of a pipe may be waiting
