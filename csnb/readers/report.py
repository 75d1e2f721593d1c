"""What was read for training, and an account of what was left out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from csnb.readers.batches import UNDECODABLE

_EXPLAINED_FILES = 3


class Skipped(NamedTuple):
    source: str
    label: str | None
    reason: str
    advice: str


@dataclass
class Dataset:
    texts: list[str]
    labels: list[Any]  # all strings, or all whole numbers
    sources: list[str]
    skipped: list[Skipped] = field(default_factory=list)

    def report(self) -> str:
        """What was read and what was skipped, by class and by reason."""
        counts = Counter(self.labels)
        read = f"Read {len(self.texts):,} texts in {len(counts):,} classes: {_tally(counts)}"
        return "\n".join([read, *skipped_lines(self.skipped)])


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
        classes = Counter(entry.label for entry in entries if entry.label is not None)
        yield _printable(f"Skipped {len(entries):,}, {reason}" + (f": {_tally(classes)}" if classes else ""))
        if reason == UNDECODABLE:
            yield from (_printable(f"  {entry.advice}") for entry in entries[:_EXPLAINED_FILES])
            if len(entries) > _EXPLAINED_FILES:
                yield _printable("  Also " + ", ".join(entry.source for entry in entries[_EXPLAINED_FILES:]))
        else:
            yield _printable(f"  such as {entries[0].source}")
