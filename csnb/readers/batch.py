"""Texts with their input's columns. An object and a dict for each row would cost more than classifying it."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple


class Origin(NamedTuple):
    """Where each text stood: ("news.csv, line", [2, 3]). With no place, the positions say it all."""

    place: str
    positions: Sequence[int | str]

    def source(self, row: int) -> str:
        return f"{self.place} {self.positions[row]}" if self.place else str(self.positions[row])

    def sources(self) -> list[str]:
        start = self.place and f"{self.place} "
        return [f"{start}{position}" for position in self.positions]


_NOWHERE = Origin("", ())


class Batch:
    """Made from `columns`, `rows` or `arrow`, whichever its format has. Other views are made on demand."""

    def __init__(
        self,
        texts: list[str],
        *,
        columns: dict[str, Sequence[Any]] | None = None,
        rows: list[dict[str, Any]] | None = None,
        arrow: Any = None,
        labels: Sequence[Any] = (),
        origin: Origin = _NOWHERE,
        text_columns: tuple[str, ...] = (),
        label_column: str | None = None,
    ) -> None:
        self.texts = texts
        self.arrow = arrow  # a pyarrow RecordBatch, for Parquet input
        self.by_row = rows is not None  # then rows may differ in their keys
        self.text_columns = text_columns  # empty where the format leaves no choice
        self.labels = labels  # as the rows give them; NoLabel where they cannot
        self.label_column = label_column
        self.origin = origin
        self.note = ""  # what was left out, for the user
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

    def selected(self, rows: list[int]) -> "Batch":
        """These rows' texts and values, for writing."""

        def picked(values: Sequence[Any]) -> list[Any]:
            return list(map(values.__getitem__, rows))

        if self.arrow is not None:
            return Batch(picked(self.texts), arrow=self.arrow.take(rows) if rows else self.arrow[:0])
        if self.by_row:
            return Batch(picked(self.texts), rows=picked(self.rows))
        return Batch(
            picked(self.texts), columns={name: picked(cells) for name, cells in self.columns.items()}
        )


Batches = Iterator[Batch]


def joined(batches: list[Batch]) -> Batch:
    """One from several that have the same columns, or else are all by row."""
    first = batches[0]
    if len(batches) == 1:
        return first
    names = () if first.by_row else first.columns
    return Batch(
        [text for batch in batches for text in batch.texts],
        columns={name: [cell for batch in batches for cell in batch.columns[name]] for name in names} or None,
        rows=[row for batch in batches for row in batch.rows] if first.by_row else None,
        labels=[label for batch in batches for label in batch.labels],
        origin=Origin("", [source for batch in batches for source in batch.origin.sources()]),
        text_columns=first.text_columns,
        label_column=first.label_column,
    )
