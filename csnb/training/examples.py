"""Labelled texts, checked and numbered, and the folds that keep their repeats together."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np

from csnb.aliases import BoolArray, IntArray, Label
from csnb.errors import CsnbError
from csnb.text.inputs import checked_labels, checked_texts
from csnb.text.repeats import repeat_groups

FOLDS = 5
_ENOUGH_HELD_OUT = 2000
_CONFLICTS_SHOWN = 5
# Labels with a single text are ids once they pass both limits. Below them lie one example for each
# class, and the long tail of real classes, where about half have a single text.
_MOST_LONE_LABELS, _LARGEST_LONE_SHARE = 100, 0.75


def _refuse_ids(y: IntArray, groups: IntArray, names: list[Label]) -> None:
    """A repeated row adds no text to its label, and a filler such as 0 is only one label among the ids."""
    pairs = np.unique((groups + 1) * len(names) + y)
    lone = np.flatnonzero(np.bincount(pairs % len(names)) == 1)
    if len(lone) > max(_MOST_LONE_LABELS, _LARGEST_LONE_SHARE * len(names)):
        raise CsnbError(
            f"{len(lone):,} of the {len(names):,} labels have only one text each, such as "
            f"{names[lone[0]]!s:.40}, so they look like ids. Check the label column (--label-column)."
        )


@dataclass(frozen=True, eq=False)
class Examples:
    texts: list[str]
    y: IntArray  # class numbers
    labels: list[Label]
    groups: IntArray  # repeats share a number; -1 is for a text with no letter or digit

    @classmethod
    def of(cls, texts: Iterable[str], labels: Iterable[Any]) -> "Examples":
        texts = checked_texts(texts)
        given = checked_labels(labels, len(texts))
        names = sorted(set(given))
        if not texts:
            raise CsnbError("There are no texts to train on.")
        if len(names) == 1:
            raise CsnbError(f"Every text has the label {names[0]}. Training needs at least two classes.")
        number = {name: index for index, name in enumerate(names)}
        y = np.array([number[label] for label in given])
        groups = repeat_groups(["", *texts])[1:] - 1
        _refuse_ids(y, groups, names)
        if empty := sorted(set(y.tolist()) - set(y[groups >= 0].tolist())):
            raise CsnbError(
                f"Every text of the class {names[empty[0]]} is empty. Add texts or drop the class."
            )
        return cls(texts, y, names, groups)

    def distinct(self) -> IntArray:
        """The first of each class's repeats, without the empty texts."""
        firsts = np.sort(np.unique(self.groups * len(self.labels) + self.y, return_index=True)[1])
        return firsts[self.groups[firsts] >= 0]

    def subset(self, rows: IntArray) -> "Examples":
        return Examples([self.texts[row] for row in rows], self.y[rows], self.labels, self.groups[rows])

    def held_out_folds(self, seed: int) -> list[BoolArray]:
        """Masks of texts to hold out: all five folds of a small set, one of a large set.

        Repeats stay together, and every class keeps a text to train on.
        """
        _, firsts, group_of = np.unique(self.groups, return_index=True, return_inverse=True)
        shuffled = np.random.default_rng(seed).permutation(len(firsts))
        fold_of_group = np.empty(len(firsts), np.intp)
        fold_of_group[shuffled[np.argsort(self.y[firsts][shuffled], kind="stable")]] = (
            np.arange(len(firsts)) % FOLDS
        )
        folds = []
        for fold in range(min(FOLDS, ceil(_ENOUGH_HELD_OUT * FOLDS / len(firsts)))):
            held = fold_of_group[group_of] == fold
            emptied = np.bincount(self.y[~held], minlength=len(self.labels)) == 0
            folds.append(held & ~np.isin(group_of, group_of[emptied[self.y]]))
        return [held for held in folds if held.any()]

    def facts(self) -> dict[str, Any]:
        """For a model's `info`. It names texts by position, so that a model file holds none of them."""
        distinct = self.distinct()
        groups, sizes = np.unique(self.groups[distinct], return_counts=True)
        conflicts = groups[sizes > 1]
        return {
            "texts": len(self.texts),
            "class_counts": dict(zip(map(str, self.labels), np.bincount(self.y).tolist(), strict=True)),
            "repeats": int((self.groups >= 0).sum()) - len(groups),
            "conflicting_repeats": len(conflicts),
            "first_conflicts": [
                distinct[self.groups[distinct] == group].tolist() for group in conflicts[:_CONFLICTS_SHOWN]
            ],
        }
