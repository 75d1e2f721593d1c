"""Texts with their input's columns. An object and a dict for each row would cost more than classifying it."""

from collections.abc import Sequence
from itertools import chain
from typing import Any


class Batch:
    """Made from `columns`, `rows` or `arrow`, whichever its format has. Other views are made on demand."""

    def __init__(
        self,
        texts: list[str],
        *,
        columns: dict[str, Sequence[Any]] | None = None,
        rows: list[dict[str, Any]] | None = None,
        arrow: Any = None,
        text_columns: tuple[str, ...] = (),
    ) -> None:
        self.texts = texts
        self.arrow = arrow  # a pyarrow RecordBatch, for Parquet input
        self.by_row = rows is not None  # then rows may differ in their keys
        self.text_columns = text_columns  # empty where the format leaves no choice
        self._columns, self._rows = columns, rows

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def columns(self) -> dict[str, Sequence[Any]]:
        """The input's own values by name, in order of first appearance. A key that a row lacks is None."""
        if self._columns is None:
            if self._rows is not None:
                names = dict.fromkeys(chain.from_iterable(self._rows))
                self._columns = {name: [row.get(name) for row in self._rows] for name in names}
            else:
                self._columns = {"text": self.texts} if self.arrow is None else self.arrow.to_pydict()
        return self._columns

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The same values, with a dict for each text."""
        if self._rows is None:
            names, rows = list(self.columns), zip(*self.columns.values(), strict=True)
            self._rows = [dict(zip(names, row, strict=True)) for row in rows]
        return self._rows
