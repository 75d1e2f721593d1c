"""From what a row gives as its label to the label itself."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from sys import intern
from typing import Any, NamedTuple
from unicodedata import normalize

from csnb.errors import CsnbError
from csnb.readers.cells import is_missing, trimmed
from csnb.text.levels import LEVEL_MARK

OFF_TOPIC_MARK = "(off topic)"  # for a cell, which cannot hold an empty list
_WHOLE_NUMBER = r"(?:\d|-?(?![0０])\d{1,18})(?:\.0+)?"
_ITEM = r"""'[^']*'|"[^"]*"|-?\d+(?:\.\d*)?"""
_FLAGS = dict.fromkeys(["0", "0.", "0.0", "false"], False) | dict.fromkeys(["1", "1.", "1.0", "true"], True)


class NoLabel(NamedTuple):
    """Stands where a label would. Only training minds, so readers note the cause and go on."""

    reason: str
    advice: str
    in_doubt: bool = False  # there may be a label, if only one knew which
    may_be_in_several_columns: bool = False


@dataclass(frozen=True, slots=True)
class Listed:
    """Labels that a row gives one by one. An empty list marks an off-topic text."""

    labels: tuple[str, ...]


Given = str | Listed | None  # a string may still hold separators; None is an empty cell


def as_flag(cell: Any) -> bool | None:
    return _FLAGS.get(normalize("NFKC", trimmed(str(cell))).lower())


def _written_value(cell: str) -> Any:
    """A list or an object that a program wrote into a cell: as JSON, or as Python or NumPy print it."""
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    if re.fullmatch(rf"\[(?:(?:{_ITEM})(?:[,\s]+|(?=\])))*\]", cell):
        return [item.strip("'\"") for item in re.findall(_ITEM, cell)]
    return None


def _in_object(given: dict[str, Any], source: str) -> Any:
    if "choices" in given:  # Label Studio's
        return given["choices"]
    if isinstance(paths := given.get("taxonomy"), list):
        return [LEVEL_MARK.join(map(str, path)) if isinstance(path, list) else path for path in paths]
    flags = {name: as_flag(value) for name, value in given.items()}
    if len(flags) > 1 and None not in flags.values():  # spaCy's cats
        return [name for name, is_set in flags.items() if is_set]
    raise CsnbError(
        f"{source}: expected a label, not {given!s:.80}. "
        "Give --label-column a path into it, such as label.name."
    )


def _flattened(given: list[Any], source: str) -> Iterator[str]:
    if list(map(type, given)) == [int, int, str]:
        raise CsnbError(f"{source}: {given!s:.60} labels a span of the text. Export labels of whole texts.")
    for part in given:
        found = given_labels(part, source)
        yield from found.labels if isinstance(found, Listed) else filter(None, [found])


def given_labels(given: Any, source: str) -> Given:
    """What a cell or a JSON value holds."""
    if given is None:
        return None
    if isinstance(given, dict):
        return given_labels(_in_object(given, source), source)
    if isinstance(given, list):
        labels = tuple(_flattened(given, source))
        return Listed(labels) if labels or not given else None
    label = trimmed(given.decode("utf-8", "replace") if isinstance(given, bytes) else str(given))
    if label.startswith(("[", '{"')) and (written := _written_value(label)) is not None:
        return given_labels(written, source)
    if label == OFF_TOPIC_MARK:
        return Listed(())
    return None if is_missing(label) else intern(label)


def _as_number(label: str) -> int | None:
    return int(label.partition(".")[0]) if re.fullmatch(_WHOLE_NUMBER, label) else None


def named(label: str, names: dict[int, str], source: str) -> str:
    """The name that --label-names gives a numbered class."""
    number = int(label) if label.isdecimal() and len(label) < 19 else _as_number(label)
    if number is not None and number in names:
        return names[number]
    if label in names.values():
        return label
    raise CsnbError(
        f"{source}: the label {label:.40} is not in the --label-names file, which names {min(names)} to "
        f"{max(names)}. To count in another way, write a number and its name on each line."
    )


class TypedLabels:
    """Labels as callers get them, from the number of texts that have each set.

    They are whole numbers if all are, so that 3 in JSON, 3 in CSV and 3.0 from pandas are one label.
    """

    def __init__(self, counts: Counter[tuple[str, ...]]) -> None:
        names: dict[str, Any] = {label: _as_number(label) for labels in counts for label in labels}
        if None in names.values():
            names = {label: label for label in names}
        self._sets = {labels: tuple(dict.fromkeys(map(names.__getitem__, labels))) for labels in counts}
        self._only = {labels: typed[0] if typed else None for labels, typed in self._sets.items()}
        self.are_lists = any(len(labels) > 1 for labels in self._sets.values())
        self.counts: Counter[tuple[Any, ...]] = Counter()
        for labels, texts in counts.items():
            self.counts[self._sets[labels]] += texts

    def meaning(self, labels: tuple[str, ...]) -> frozenset[Any]:
        return frozenset(self._sets[labels])

    def of(self, sets: Iterable[tuple[str, ...] | None]) -> list[Any]:
        """None stands for a skipped row, and gives nothing."""
        if self.are_lists:
            return [list(self._sets[labels]) for labels in sets if labels is not None]
        return [self._only[labels] for labels in sets if labels is not None]
