"""What was read for training, and an account of what was left out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from csnb.readers.reasons import UNDECODABLE

_EXPLAINED_FILES = 3
_SHOWN_LAYOUTS = 5


class Skipped(NamedTuple):
    source: str
    labels: tuple[str, ...]
    reason: str
    advice: str

    @property
    def label(self) -> str | None:
        return ",".join(self.labels) or None


@dataclass
class Dataset:
    texts: list[str]
    labels: list[Any]  # all strings or all whole numbers; in lists if any text has several; None is off topic
    sources: list[str]
    skipped: list[Skipped] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)  # sentences that say which were read
    notes: list[str] = field(default_factory=list)  # such as the sheets that were left out

    def report(self) -> str:
        """What was read, from which columns, and what was skipped, by class and by reason."""
        return report(Counter(map(as_set, self.labels)), self.columns + self.notes, self.skipped)


def as_set(label: Any) -> tuple[Any, ...]:
    return tuple(label) if isinstance(label, list) else () if label is None else (label,)


def class_counts(sets: Counter[tuple[Any, ...]]) -> Counter[Any]:
    counts: Counter[Any] = Counter()
    for labels, texts in sets.items():
        counts.update(dict.fromkeys(labels, texts))
    return counts


def report(sets: Counter[tuple[Any, ...]], remarks: list[str], skipped: list[Skipped]) -> str:
    """`sets` counts the texts that have each set of labels."""
    counts = class_counts(sets)
    classes = "1 class" if len(counts) == 1 else f"{len(counts):,} classes"
    lines = [f"Read {sets.total():,} texts in {classes}: {_tally(counts)}"]
    if several := sum(texts for labels, texts in sets.items() if len(labels) > 1):
        lines.append(f"Texts with several labels: {several:,}.")
    if sets[()]:
        lines.append(f"Texts marked as off topic: {sets[()]:,}.")
    return "\n".join([*lines, *map(_printable, remarks), *skipped_lines(skipped)])


def column_lines(chosen: Iterable[tuple[tuple[str, ...], str | None]], by_place: bool) -> list[str]:
    """`chosen` has the text columns and the label column of each layout that was met."""
    place = "the names of folders or files"
    lines = [
        f"Texts from {' + '.join(text):.200}; labels from {label or place:.200}."
        for text, label in chosen
        if label or by_place
    ]
    if len(lines) > _SHOWN_LAYOUTS:
        lines[_SHOWN_LAYOUTS:] = [f"And {len(lines) - _SHOWN_LAYOUTS:,} other choices of columns."]
    if by_place and not any(place in line for line in lines):
        lines.append(f"Labels from {place}.")
    return lines


def _printable(line: str) -> str:
    return "".join(char if char.isprintable() else " " for char in line)


def _tally(counts: Counter[Any]) -> str:
    shown = [f"{label!s:.40} {count:,}" for label, count in counts.most_common(50)]
    return _printable(", ".join(shown) + (", ..." if len(counts) > len(shown) else ""))


def skipped_lines(skipped: list[Skipped]) -> Iterator[str]:
    by_reason: dict[str, list[Skipped]] = {}
    for entry in skipped:
        by_reason.setdefault(entry.reason, []).append(entry)
    for reason, entries in by_reason.items():
        classes = Counter(label for entry in entries for label in entry.labels)
        yield _printable(f"Skipped {len(entries):,}, {reason}" + (f": {_tally(classes)}" if classes else ""))
        if reason == UNDECODABLE:
            yield from (_printable(f"  {entry.advice}") for entry in entries[:_EXPLAINED_FILES])
            if len(entries) > _EXPLAINED_FILES:
                yield _printable("  Also " + ", ".join(entry.source for entry in entries[_EXPLAINED_FILES:]))
        else:
            yield _printable(f"  such as {entries[0].source}")
