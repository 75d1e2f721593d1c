"""One pass over labelled data, which notes each row's own label. What folders add shows only at the end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import NamedTuple

from csnb.errors import CsnbError
from csnb.readers.batch import Origin
from csnb.readers.cells import BLANK, names_totals
from csnb.readers.classes import Parts
from csnb.readers.label_columns import LabelColumns, OwnLabel
from csnb.readers.labels import NoLabel
from csnb.readers.options import ReadOptions
from csnb.readers.reading import input_members, member_batches
from csnb.readers.sources.folders import Member


class Chunk(NamedTuple):
    labels: Sequence[OwnLabel]
    blank_rows: Sequence[int]
    origin: Origin


@dataclass(slots=True)
class SurveyedFile:
    parts: Parts
    name: str
    chunks: list[Chunk] = field(default_factory=list)
    error: CsnbError | None = None
    ends_in_totals: bool = False
    lines: int = 0  # in its last text
    columns: dict[tuple[tuple[str, ...], str | None], None] = field(default_factory=dict)  # of text and label
    guessed: NoLabel | None = None  # what its rows have, if the columns of 0 and 1 are not its labels

    @property
    def is_article(self) -> bool:
        return len(self.chunks) == 1 and not self.chunks[0].origin.place


def _blank_rows(texts: list[str]) -> Sequence[int]:
    if all(texts) and {text[0] for text in texts}.isdisjoint(BLANK):
        return ()
    return [row for row, text in enumerate(texts) if not text.strip(BLANK)]


class Survey:
    """It also holds the texts, by file, until they pass `most_held` characters."""

    def __init__(self, path: str | PathLike[str], options: ReadOptions, most_held: float) -> None:
        self.held: list[list[list[str]]] | None = []
        self.notes: list[str] = []
        self.room = most_held
        self.files = [self._file(member, options) for member in input_members(path, options)]

    def _hold(self, texts: list[str]) -> None:
        self.room -= sum(map(len, texts))
        if self.held is None or self.room < 0:
            self.held = None
        else:
            self.held[-1].append(texts)

    def _chunks(self, file: SurveyedFile, member: Member, options: ReadOptions) -> Iterator[Chunk]:
        columns = LabelColumns(options)
        for batch in member_batches(member, options):
            labels, last_text = columns.of(batch), batch.texts[-1]
            file.guessed = columns.guessed
            if batch.origin.place:
                file.ends_in_totals = names_totals(last_text) or names_totals(labels[-1])
            else:
                file.lines = last_text.count("\n")
            if batch.text_columns:
                file.columns[batch.text_columns, columns.description] = None
            if batch.note:
                self.notes.append(batch.note)
            self._hold(batch.texts)
            yield Chunk(labels, _blank_rows(batch.texts), batch.origin)

    def _file(self, member: Member, options: ReadOptions) -> SurveyedFile:
        file = SurveyedFile(member.parts, member.name)
        if self.held is not None:
            self.held.append([])
        try:
            file.chunks = list(self._chunks(file, member, options))
        except CsnbError as error:  # harmless in a stray file, and which are stray shows only at the end
            if not member.parts or member.allowance.is_spent:
                raise
            file.error = error
        return file
