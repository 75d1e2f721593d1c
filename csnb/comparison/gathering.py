"""Callers' texts and labels to a corpus in which no training text repeats another text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from csnb.aliases import IntArray, Label
from csnb.comparison.corpus import Corpus
from csnb.errors import CsnbError
from csnb.text.inputs import checked_labels, checked_texts
from csnb.text.repeats import repeat_groups
from csnb.training.settings import Settings

Labelled = tuple[Iterable[str], Iterable[Any]]
_Row = tuple[str, Label]


def _rows(data: Labelled) -> list[_Row]:
    if not isinstance(data, tuple | list) or len(data) != 2:
        raise CsnbError("test must be a pair of texts and labels, as csnb.read_labelled returns.")
    texts = checked_texts(data[0])
    return list(zip(texts, checked_labels(data[1], len(texts)), strict=True))


def _listed(names: Iterable[str]) -> str:
    ordered = sorted(names)
    return ", ".join(ordered[:30]) + (", ..." if len(ordered) > 30 else "")


def _without_repeats(train: list[_Row], test: list[_Row]) -> list[_Row]:
    """The test set stays whole, so that its scores compare with published ones."""
    firsts = np.unique(repeat_groups(text for text, _ in test + train), return_index=True)[1]
    return [train[index - len(test)] for index in firsts[firsts >= len(test)]]


def _check_classes(names: set[str], train: list[_Row], test: list[_Row] | None) -> None:
    if len(names) < 2:
        raise CsnbError(f"A comparison needs two classes or more, and there are {len(names)}. Add a class.")
    sizes, fewest = Counter(str(label) for _, label in train), 2 if test is None else 1
    if small := [name for name in names if sizes[name] < fewest]:
        raise CsnbError(
            f"Too few distinct texts both to train and to test on: {_listed(small)}. "
            "Add texts, or name the other classes with --classes."
        )
    if test == []:
        raise CsnbError("The test set holds no text of these classes. Check its labels.")


def gather(
    data: Labelled, test: Labelled | None, classes: Sequence[Label] | None, settings: Settings
) -> tuple[Corpus, IntArray | None, int]:
    """The corpus, the rows of the given test set (its last ones), and the number of repeats dropped."""
    train, held = _rows(data), [] if test is None else _rows(test)
    known = {str(label): label for _, label in held + train}
    names = set(known) if classes is None else {str(label) for label in classes}
    if unknown := names - set(known):
        raise CsnbError(f"No text has the label {_listed(unknown)}. The labels are {_listed(known)}.")
    train, held = ([row for row in rows if str(row[1]) in names] for rows in (train, held))
    distinct = _without_repeats(train, held)
    _check_classes(names, distinct, None if test is None else held)
    labels = sorted(known[name] for name in names)
    numbers = {str(label): number for number, label in enumerate(labels)}
    texts = np.array([text for text, _ in distinct + held], object)
    y = np.array([numbers[str(label)] for _, label in distinct + held])
    corpus = Corpus(texts, y, labels, settings.make_segmenter(), settings.workers)
    return corpus, None if test is None else np.arange(len(distinct), len(y)), len(train) - len(distinct)
