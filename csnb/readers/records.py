"""One text at a time, for programs that want an object for each row."""

from collections.abc import Iterator
from functools import partial
from os import PathLike
from typing import Any

from csnb.readers.labels import named, one_label
from csnb.readers.options import DEFAULTS, ReadOptions
from csnb.readers.reading import read_batches
from csnb.readers.word_lists import read_label_names


class Record:
    __slots__ = ("_given_label", "_names", "fields", "source", "text")

    def __init__(
        self, names: dict[int, str], text: str, given_label: Any, fields: dict[str, Any], source: str
    ) -> None:
        self.text = text
        self.fields = fields
        self.source = source  # such as "news.csv, line 7"
        self._given_label, self._names = given_label, names

    @property
    def label(self) -> str | None:
        """The label that the row itself gives. `read_dataset` adds those that folders give."""
        label = one_label(self._given_label, self.source)
        return named(label, self._names, self.source) if label and self._names else label

    def __repr__(self) -> str:
        return f"Record({self.text!r:.40}, from {self.source})"


def read_records(path: str | PathLike[str], options: ReadOptions = DEFAULTS) -> Iterator[Record]:
    """One record for each row, line or article, empty ones included."""
    record = partial(Record, read_label_names(options.label_names) if options.label_names else {})
    for batch in read_batches(path, options):
        yield from map(record, batch.texts, batch.labels, batch.rows, batch.origin.sources())
