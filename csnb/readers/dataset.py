"""The labelled texts under one path or several, as a stream or all at once."""

import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import compress
from math import inf
from typing import Any, NamedTuple

from csnb.errors import CsnbError
from csnb.readers.fitting_options import options_for_each
from csnb.readers.labels import TypedLabels
from csnb.readers.limits import BATCH_CHARACTERS, BATCH_ROWS
from csnb.readers.options import DEFAULTS, ReadOptions
from csnb.readers.reasons import EMPTY_TEXT
from csnb.readers.report import Dataset, class_counts, report, skipped_lines
from csnb.readers.source import Source
from csnb.readers.sources.folders import Paths, as_paths

MOST_HELD = 50_000_000  # characters, or about 100 MB


class LabelledBatch(NamedTuple):
    texts: list[str]
    labels: list[Any]
    sources: list[str]


def _settled_sources(paths: Paths, options: ReadOptions, room: float) -> list[Source]:
    listed, sources = list(as_paths(paths)), []
    if not listed:
        raise CsnbError("There are no paths to read. Name a file of labelled texts, or a folder of classes.")
    for path, fitting in zip(listed, options_for_each(listed, options), strict=True):
        sources.append(source := Source(path, fitting, room))
        room = min(room, source.room_left)
    names = set().union(*(source.names() for source in sources if len(sources) > 1))
    for source in sources:
        source.settle_labels(names)
    return sources


class LabelledStream:
    """Reads and checks everything once, when it is made. It can then be iterated any number of times.

    Texts of over `most_held` characters in all are not kept, but read again for each iteration: then a tar
    file's come in its own order, not in order of name. A pipe cannot be read again, so its texts are kept.

    Labels come in lists if any text has several. Rows that are marked as off topic are skipped, unless
    `off_topic` is set: then their label is None, or an empty list.
    Where a later path labels a text differently, the earlier rows of that text are left out.
    """

    def __init__(
        self,
        path: Paths,
        options: ReadOptions = DEFAULTS,
        most_held: float = MOST_HELD,
        *,
        off_topic: bool = False,
    ) -> None:
        self._sources = sources = _settled_sources(path, options, most_held)
        self.overruled = 0  # texts whose label a later path changed
        self.columns = sources[0].columns if len(sources) == 1 else self._merged()
        for source in [] if off_topic else sources:
            source.skip_off_topic()
        self._typed = self._typed_labels()
        self.skipped = [entry for source in sources for entry in source.skipped]
        self.notes = [note for source in sources for note in source.notes]
        if not len(self):
            raise CsnbError(f"{sources[-1].path}: every text is marked as off topic. Add texts with labels.")

    def _typed_labels(self) -> TypedLabels:
        return TypedLabels(sum((source.counts() for source in self._sources), Counter()))

    def _merged(self) -> list[str]:
        """Settles who wins, and gives the report's lines on the sources."""
        from csnb.readers.overruling import overrule  # one source needs no NumPy

        lines = [
            " ".join([f"{source.path}: {source.counts().total():,} labelled.", *source.columns])
            for source in self._sources
        ]
        self.overruled, example = overrule(self._sources, self._typed_labels().meaning)
        such_as = example and f", such as {example}"
        return [*lines, f"Texts whose label a later source changed: {self.overruled:,}{such_as}."]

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
        chunks = (labels for source in self._sources for labels, _ in source.labelled_chunks())
        return self._typed.of(own for labels in chunks for own in labels)

    @property
    def source_counts(self) -> dict[str, int]:
        """How many texts each path gives, by its last name alone, since models are passed around."""
        counts: dict[str, int] = {}
        for place, source in enumerate(self._sources, 1):
            counts[f"{source.name} ({place})" if source.name in counts else source.name] = (
                source.counts().total()
            )
        return counts

    def report(self) -> str:
        return report(self._typed.counts, self.columns + self.notes, self.skipped)

    def __iter__(self) -> Iterator[LabelledBatch]:
        batch, size = LabelledBatch([], [], []), 0
        for texts, labels, origin in (chunk for source in self._sources for chunk in source.chunks()):
            start, kept = len(batch.texts), [own is not None for own in labels]
            batch.texts.extend(compress(texts, kept))
            batch.labels.extend(self._typed.of(labels))
            batch.sources.extend(compress(origin.sources(), kept))
            size += sum(map(len, batch.texts[start:]))
            if size >= BATCH_CHARACTERS or len(batch.texts) >= BATCH_ROWS:
                yield batch
                batch, size = LabelledBatch([], [], []), 0
        if batch.texts:
            yield batch


def read_dataset(path: Paths, options: ReadOptions = DEFAULTS, *, off_topic: bool = False) -> Dataset:
    stream = LabelledStream(path, options, most_held=inf, off_topic=off_topic)
    dataset = Dataset([], [], [], stream.skipped, stream.columns, stream.notes)
    for texts, labels, sources in stream:
        dataset.texts += texts
        dataset.labels += labels
        dataset.sources += sources
    return dataset


def read_labelled(path: Paths, *, off_topic: bool = False, **options: Any) -> tuple[list[str], list[Any]]:
    """Texts and their labels, which come in lists if any text has several. It warns of anything left out.

    `off_topic` keeps the rows that are marked as off topic. The other keywords are `ReadOptions`' fields.
    """
    dataset = read_dataset(path, ReadOptions(**options), off_topic=off_topic)
    lost = [entry for entry in dataset.skipped if entry.reason != EMPTY_TEXT]
    if lines := [*dataset.notes, *skipped_lines(lost)]:
        warnings.warn("\n".join(lines), stacklevel=2)
    return dataset.texts, dataset.labels
