"""The labelled texts under a path, as a stream or all at once."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, zip_longest
from math import inf
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from csnb.errors import CsnbError
from csnb.readers.labelling import Labelling
from csnb.readers.labels import TypedLabels
from csnb.readers.limits import BATCH_CHARACTERS, BATCH_ROWS
from csnb.readers.options import DEFAULTS, ReadOptions
from csnb.readers.reading import input_members, member_batches
from csnb.readers.reasons import EMPTY_TEXT
from csnb.readers.report import Dataset, class_counts, column_lines, report, skipped_lines
from csnb.readers.survey import Survey

MOST_HELD = 50_000_000  # characters, or about 100 MB


class LabelledBatch(NamedTuple):
    texts: list[str]
    labels: list[Any]
    sources: list[str]


class LabelledStream:
    """Reads and checks everything once, when it is made. It can then be iterated any number of times.

    Texts of over `most_held` characters in all are not kept, but read again for each iteration: then a tar
    file's come in its own order, not in order of name. A pipe cannot be read again, so its texts are kept.

    Labels come in lists if any text has several. Rows that are marked as off topic are skipped, unless
    `off_topic` is set: then their label is None, or an empty list.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        options: ReadOptions = DEFAULTS,
        most_held: float = MOST_HELD,
        *,
        off_topic: bool = False,
    ) -> None:
        self._path, self._options = path, options
        is_pipe = str(path) == "-" or Path(path).is_fifo() or Path(path).is_char_device()
        survey = Survey(path, options, inf if is_pipe else most_held)
        self._files, self._held = survey.files, survey.held
        if self._held is not None:
            order = sorted(range(len(self._files)), key=lambda index: survey.files[index].parts)
            self._files, self._held = [self._files[i] for i in order], [self._held[i] for i in order]
        labelling = Labelling(self._files, str(path), options, off_topic)
        self._labels, self._typed = labelling.by_file, TypedLabels(labelling.counts)
        self.skipped, self.notes = labelling.skipped, survey.notes + labelling.doubts
        chosen = dict.fromkeys(columns for file in self._files for columns in file.columns)
        self.columns = column_lines(chosen, labelling.has_labels_by_place) + labelling.remarks

    def __len__(self) -> int:
        """The number of texts."""
        return self._typed.counts.total()

    @property
    def is_multi_label(self) -> bool:
        return self._typed.are_lists

    @property
    def class_counts(self) -> Counter[Any]:
        """A text counts for each of its labels."""
        return class_counts(self._typed.counts)

    @property
    def labels(self) -> list[Any]:
        """Every text's label, in order, with no further reading."""
        return self._typed.of(own for chunks in self._labels for labels in chunks for own in labels)

    def report(self) -> str:
        return report(self._typed.counts, self.columns + self.notes, self.skipped)

    def _changed(self) -> CsnbError:
        return CsnbError(f"{self._path} changed while it was being read. Run again.")

    def _texts_again(self) -> Iterator[Iterable[list[str]]]:
        for file, member in zip_longest(self._files, input_members(self._path, self._options)):
            if file is None or member is None or file.name != member.name:
                raise self._changed()
            yield (batch.texts for batch in member_batches(member, self._options))

    def _chunks(self) -> Iterator[tuple[Iterable[str], Iterable[Any], Iterable[str]]]:
        by_file = self._texts_again() if self._held is None else self._held
        for batches, file, chunk_labels in zip(by_file, self._files, self._labels, strict=True):
            for texts, chunk, labels in zip_longest(() if file.error else batches, file.chunks, chunk_labels):
                if texts is None or chunk is None or len(texts) != len(labels):
                    raise self._changed()
                kept = [own is not None for own in labels]
                yield compress(texts, kept), self._typed.of(labels), compress(chunk.origin.sources(), kept)

    def __iter__(self) -> Iterator[LabelledBatch]:
        batch, size = LabelledBatch([], [], []), 0
        for texts, labels, sources in self._chunks():
            start = len(batch.texts)
            batch.texts.extend(texts)
            batch.labels.extend(labels)
            batch.sources.extend(sources)
            size += sum(map(len, batch.texts[start:]))
            if size >= BATCH_CHARACTERS or len(batch.texts) >= BATCH_ROWS:
                yield batch
                batch, size = LabelledBatch([], [], []), 0
        if batch.texts:
            yield batch


def read_dataset(
    path: str | PathLike[str], options: ReadOptions = DEFAULTS, *, off_topic: bool = False
) -> Dataset:
    stream = LabelledStream(path, options, most_held=inf, off_topic=off_topic)
    dataset = Dataset([], [], [], stream.skipped, stream.columns, stream.notes)
    for texts, labels, sources in stream:
        dataset.texts += texts
        dataset.labels += labels
        dataset.sources += sources
    return dataset


def read_labelled(
    path: str | PathLike[str], *, off_topic: bool = False, **options: Any
) -> tuple[list[str], list[Any]]:
    """Texts and their labels, which come in lists if any text has several. It warns of anything left out.

    `off_topic` keeps the rows that are marked as off topic. The other keywords are `ReadOptions`' fields.
    """
    dataset = read_dataset(path, ReadOptions(**options), off_topic=off_topic)
    lost = [entry for entry in dataset.skipped if entry.reason != EMPTY_TEXT]
    if lines := [*dataset.notes, *skipped_lines(lost)]:
        warnings.warn("\n".join(lines), stacklevel=2)
    return dataset.texts, dataset.labels
