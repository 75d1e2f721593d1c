"""Callers' texts and labels to a corpus in which no training text repeats another text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from csnb.aliases import IntArray, Label
from csnb.comparison.class_sets import Classes
from csnb.comparison.corpus import Corpus
from csnb.errors import CsnbError
from csnb.text.inputs import checked_labels, checked_texts
from csnb.text.labels import LabelSet, are_lists, checked_label_sets, listed_labels
from csnb.text.repeats import repeat_groups
from csnb.training.settings import Settings

Labelled = tuple[Iterable[str], Iterable[Any]]
_Row = tuple[str, LabelSet]


def _columns(data: Labelled) -> tuple[Sequence[str], list[Any]]:
    if not isinstance(data, tuple | list) or len(data) != 2:
        raise CsnbError("test must be a pair of texts and labels, as csnb.read_labelled returns.")
    return checked_texts(data[0]), listed_labels(data[1])


def _rows(texts: Sequence[str], labels: list[Any], several: bool) -> list[_Row]:
    sets = checked_label_sets(labels, len(texts)) if several else zip(checked_labels(labels, len(texts)))
    return list(zip(texts, sets, strict=True))


def _narrowed(rows: list[_Row], names: set[str]) -> list[_Row]:
    kept = ((text, tuple(label for label in labels if str(label) in names)) for text, labels in rows)
    return [(text, labels) for text, labels in kept if labels]


def _listed(names: Iterable[str]) -> str:
    ordered = sorted(names)
    return ", ".join(ordered[:30]) + (", ..." if len(ordered) > 30 else "")


def _without_repeats(train: list[_Row], test: list[_Row]) -> list[_Row]:
    """The test set stays whole, so that its scores compare with published ones."""
    firsts = np.unique(repeat_groups(text for text, _ in test + train), return_index=True)[1]
    return [train[index - len(test)] for index in firsts[firsts >= len(test)]]


def _check_classes(names: set[str], train: list[_Row], test: list[_Row] | None, several: bool) -> None:
    if len(names) < 2:
        raise CsnbError(f"A comparison needs two classes or more, and there are {len(names)}. Add a class.")
    sizes, fewest = Counter(str(label) for _, labels in train for label in labels), 2 if test is None else 1
    small = [name for name in names if sizes[name] < fewest]
    # Data with several labels per text nearly always has rare ones, and their texts teach the other labels.
    if small and (not several or len(names) - len(small) < 2):
        raise CsnbError(
            f"Too few distinct texts both to train and to test on: {_listed(small)}. "
            "Add texts, or name the other classes with --classes."
        )
    if test == []:
        raise CsnbError("The test set holds no text of these classes. Check its labels.")


def _groups(sets: list[Classes], training: int) -> IntArray:
    """A text goes with its rarest label, so that a split shares the rare labels out too."""
    sizes = Counter(number for numbers in sets[:training] for number in numbers)
    rarest = [min(numbers, key=sizes.__getitem__, default=-1) for numbers in sets]
    return np.unique(rarest, return_inverse=True)[1]


def gather(
    data: Labelled, test: Labelled | None, classes: Sequence[Label] | None, settings: Settings
) -> tuple[Corpus, IntArray | None, int]:
    """The corpus, the rows of the given test set (its last ones), and the number of repeats dropped."""
    parts = _columns(data), _columns(([], []) if test is None else test)
    several = any(are_lists(labels) for _, labels in parts)
    train, held = (_rows(*part, several) for part in parts)
    known = {str(label): label for _, labels in held + train for label in labels}
    names = set(known) if classes is None else {str(label) for label in classes}
    if unknown := names - set(known):
        raise CsnbError(f"No text has the label {_listed(unknown)}. The labels are {_listed(known)}.")
    if classes is not None:
        train, held = _narrowed(train, names), _narrowed(held, names)
    distinct = _without_repeats(train, held)
    _check_classes(names, distinct, None if test is None else held, several)
    labels = sorted(known[name] for name in names)
    numbers = {str(label): number for number, label in enumerate(labels)}
    texts = np.array([text for text, _ in distinct + held], object)
    sets = [tuple(sorted(numbers[str(label)] for label in given)) for _, given in distinct + held]
    y = _groups(sets, len(distinct))
    corpus = Corpus(texts, y, labels, settings.make_segmenter(), settings.workers, sets if several else None)
    return corpus, None if test is None else np.arange(len(distinct), len(y)), len(train) - len(distinct)
