"""One text at a time, for programs that want an object for each row."""

from collections.abc import Iterator
from functools import partial
from os import PathLike
from typing import Any

from csnb.errors import CsnbError
from csnb.readers.labels import Listed, NoLabel, given_labels, named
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
    def labels(self) -> list[str]:
        """Those in the row's own label cell. `read_dataset` adds what folders and other rows show."""
        given = (
            None if isinstance(self._given_label, NoLabel) else given_labels(self._given_label, self.source)
        )
        labels = dict.fromkeys(given.labels if isinstance(given, Listed) else filter(None, [given]))
        return [named(label, self._names, self.source) if self._names else label for label in labels]

    @property
    def label(self) -> str | None:
        labels = self.labels
        if len(labels) > 1:
            raise CsnbError(f"{self.source} has several labels: {', '.join(labels):.80}. Use .labels.")
        return labels[0] if labels else None

    def __repr__(self) -> str:
        return f"Record({self.text!r:.40}, from {self.source})"


def read_records(path: str | PathLike[str], options: ReadOptions = DEFAULTS) -> Iterator[Record]:
    """One record for each row, line or article, empty ones included."""
    record = partial(Record, read_label_names(options.label_names) if options.label_names else {})
    for batch in read_batches(path, options):
        yield from map(record, batch.texts, batch.labels, batch.rows, batch.origin.sources())
