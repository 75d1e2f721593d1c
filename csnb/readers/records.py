"""One text as a file holds it."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from csnb.errors import CsnbError
from csnb.readers.limits import MAX_ROW_LENGTH, row_too_long

BATCH_RECORDS = 4096
BATCH_CHARACTERS = 500_000
# What pandas, databases and spreadsheets write for a missing value.
_MISSING = frozenset(["", "nan", "n/a", "null", "\\n", "#n/a", "#div/0!", "#name?", "#ref!", "#value!"])
_BLANK = " \t\r\n\0\xa0\u3000\u200b\ufeff"


def trimmed(cell: str) -> str:
    return cell.strip(_BLANK)


class NoLabel(NamedTuple):
    """Stands where a label would. Only training minds, so readers note the cause and go on."""

    reason: str
    advice: str
    in_doubt: bool = False  # there is a label, if only one knew which


class Record:
    __slots__ = ("fields", "given_label", "place", "position", "text")

    def __init__(
        self, text: str, given_label: Any, fields: dict[str, Any], place: str, position: int | None = None
    ) -> None:
        self.text = text
        self.given_label = given_label
        self.fields = fields
        self.place = place
        self.position = position

    @property
    def source(self) -> str:
        """Such as "news.csv, line 7"."""
        return self.place if self.position is None else f"{self.place} {self.position}"

    @property
    def label(self) -> str | None:
        """The label that the row itself gives. `read_dataset` adds those that folders give."""
        label = self.given_label
        if isinstance(label, NoLabel):
            return None
        if isinstance(label, list) and len(label) < 2:
            label = label[0] if label else None
        if isinstance(label, list | dict):
            raise CsnbError(f"{self.source} has several labels: {label!s:.80}. Give each text one label.")
        label = trimmed("" if label is None else str(label))
        return None if label.lower() in _MISSING else label

    def __repr__(self) -> str:
        return f"Record({self.text!r:.40}, from {self.source})"


Batches = Iterator[list[Record]]


def in_batches(records: Iterable[Record]) -> Batches:
    batch: list[Record] = []
    size = 0
    for record in records:
        if len(record.text) > MAX_ROW_LENGTH:
            raise row_too_long(record.source)
        batch.append(record)
        size += len(record.text)
        for cell in record.fields.values():  # other columns take memory too
            if cell is not record.text and type(cell) is str:
                size += len(cell)
        if size >= BATCH_CHARACTERS or len(batch) == BATCH_RECORDS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
