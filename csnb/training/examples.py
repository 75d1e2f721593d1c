"""Labelled texts, checked and numbered, and the folds that keep their repeats together."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import ceil
from sys import getsizeof
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from csnb.aliases import BoolArray, IntArray, Label
from csnb.errors import CsnbError
from csnb.text.inputs import checked_texts
from csnb.text.repeats import NO_LETTERS, groups_of, repeat_digests
from csnb.training.shelf import Shelf
from csnb.training.targets import Targets, targets_of

FOLDS = 5
MOST_CLASSES = 5000  # the table has a column for each, and needs several terms for each
_ENOUGH_HELD_OUT, _MOST_HELD_OUT, _MOST_HELD_OUT_CELLS = 2000, 20_000, 25_000_000
_CONFLICTS_SHOWN = 5
# Labels with a single text are ids once they pass both limits. Below them lie one example for each
# class, and the long tail of real classes, where about half have a single text.
_MOST_LONE_LABELS, _LARGEST_LONE_SHARE = 100, 0.75


def _refuse_ids(y: IntArray, groups: IntArray, names: list[Label]) -> None:
    """A repeated row adds no text to its label, and a filler such as 0 is only one label among the ids."""
    pairs = np.unique(((groups + 1) * len(names) + y)[y < len(names)])
    lone = np.flatnonzero(np.bincount(pairs % len(names)) == 1)
    if len(lone) > max(_MOST_LONE_LABELS, _LARGEST_LONE_SHARE * len(names)):
        raise CsnbError(
            f"{len(lone):,} of the {len(names):,} labels have only one text each, such as "
            f"{names[lone[0]]!s:.40}, so they look like ids. Check the label column (--label-column)."
        )


def _check_class_count(targets: Targets) -> None:
    if len(targets.labels) > MOST_CLASSES:
        _refuse_ids(targets.y, np.arange(len(targets.y)), targets.labels)
        raise CsnbError(
            f"There are {len(targets.labels):,} classes; the limit is {MOST_CLASSES:,}. "
            "Merge or drop the rarest, or check the label column (--label-column)."
        )


def places_in_class(y: IntArray) -> IntArray:
    """For each text, how many of its class come before it."""
    order, places = np.argsort(y, kind="stable"), np.empty(len(y), np.intp)
    places[order] = np.arange(len(y)) - np.searchsorted(y[order], y[order])
    return places


@dataclass(frozen=True, eq=False)
class Examples:
    shelf: Shelf[str]
    rows: IntArray  # where the texts are on the shelf
    lengths: IntArray
    y: IntArray  # class numbers: see `Targets`
    labels: list[Label]
    groups: IntArray  # repeats share a number; -1 is for a text with no letter or digit

    shelf_members: csr_array  # the classes of each text on the shelf
    several: bool
    real_count: int  # the texts on the shelf after these are seed words, which are never held out
    digests: IntArray  # of each text on the shelf

    @classmethod
    def of(cls, texts: Iterable[str], labels: Iterable[Any]) -> "Examples":
        texts = checked_texts(texts)
        return cls.read(texts, labels, len(texts))

    @classmethod
    def read(
        cls,
        texts: Iterable[str],
        labels: Iterable[Any],
        count: int,
        *,
        seeds: int = 0,
        open_set: bool = False,
    ) -> "Examples":
        """From a stream of `count` checked texts, which is read once, after the labels are checked.

        The last `seeds` of them are seed words.
        """
        names, y, members, several = targets = targets_of(labels, count, open_set)
        _check_class_count(targets)
        shelf, lengths = Shelf[str](getsizeof), []

        def shelved(text: str) -> str:
            shelf.append(text)
            lengths.append(len(text))
            return text

        digests = repeat_digests(map(shelved, texts))
        groups = groups_of(np.insert(digests, 0, NO_LETTERS))[1:] - 1
        _refuse_ids(y, groups, names)
        if empty := np.flatnonzero(members[groups >= 0].sum(axis=0) == 0).tolist():
            raise CsnbError(
                f"Every text of the class {names[empty[0]]} is empty. Add texts or drop the class."
            )
        return cls(
            shelf,
            np.arange(count),
            np.array(lengths),
            y,
            names,
            groups,
            members,
            several,
            count - seeds,
            digests,
        )

    def members(self) -> csr_array:
        """Shape (texts, classes): 1 where the text is in the class."""
        return self.shelf_members[self.rows]

    def is_real(self) -> BoolArray:
        return self.rows < self.real_count

    def real(self) -> "Examples":
        return self.subset(np.flatnonzero(self.is_real()))

    def seeds(self) -> "Examples":
        return self.subset(np.flatnonzero(~self.is_real()))

    def texts(self) -> Iterator[str]:
        return map(self.shelf.__getitem__, self.rows.tolist())

    def distinct(self) -> IntArray:
        """The first of each class's repeats, without the empty texts."""
        firsts = np.sort(np.unique(self.groups * (len(self.labels) + 1) + self.y, return_index=True)[1])
        return firsts[self.groups[firsts] >= 0]

    def subset(self, rows: IntArray) -> "Examples":
        return replace(
            self, rows=self.rows[rows], lengths=self.lengths[rows], y=self.y[rows], groups=self.groups[rows]
        )

    def shuffled(self, seed: int) -> "Examples":
        """The distinct texts in a random order, so that any part of a sorted file is a fair sample."""
        return self.subset(np.random.default_rng(seed).permutation(self.distinct()))

    def held_out_folds(self, seed: int, enough: int = _ENOUGH_HELD_OUT) -> list[BoolArray]:
        """Masks of texts to hold out, for as many folds as it takes to hold out `enough`.

        Repeats stay together, and every class keeps a text to train on. Tiny classes make fewer folds, so
        that each class lacks a text in every fold, and none competes with better trained ones.
        """
        _, firsts, group_of = np.unique(self.groups, return_index=True, return_inverse=True)
        count = int(np.clip(np.median(np.bincount(self.y)[self.y]), 2, FOLDS))
        most = min(_MOST_HELD_OUT, _MOST_HELD_OUT_CELLS // len(self.labels))
        count = max(count, len(firsts) // most)
        shuffled = np.random.default_rng(seed).permutation(len(firsts))
        fold_of_group = np.empty(len(firsts), np.intp)
        fold_of_group[shuffled[np.argsort(self.y[firsts][shuffled], kind="stable")]] = (
            np.arange(len(firsts)) % count
        )
        folds = []
        for fold in range(min(count, ceil(enough * count / len(firsts)))):
            held = (fold_of_group[group_of] == fold) & self.is_real()
            emptied = np.bincount(self.y[~held], minlength=len(self.labels) + 1) == 0
            folds.append(held & ~np.isin(group_of, group_of[emptied[self.y]]))
        return [held for held in folds if held.any()]

    def facts(self) -> dict[str, Any]:
        """For a model's `info`. It names texts by position, so that a model file holds none of them."""
        distinct = self.distinct()
        groups, sizes = np.unique(self.groups[distinct], return_counts=True)
        conflicts = groups[sizes > 1]
        return {
            "texts": len(self.y),
            "class_counts": dict(
                zip(map(str, self.labels), self.members().sum(axis=0).astype(int).tolist(), strict=True)
            ),
            "repeats": int((self.groups >= 0).sum()) - len(groups),
            "conflicting_repeats": len(conflicts),
            "first_conflicts": [
                distinct[self.groups[distinct] == group].tolist() for group in conflicts[:_CONFLICTS_SHOWN]
            ],
        }
