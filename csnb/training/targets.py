"""From the labels that a caller gives to class numbers."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from csnb.aliases import IntArray, Label
from csnb.errors import CsnbError
from csnb.text.labels import LabelSet, are_lists, checked_label_sets, listed_labels
from csnb.text.levels import lineage


class Targets(NamedTuple):
    labels: list[Label]
    y: IntArray  # each text's class: of several the rarest, and for an off-topic text one past the last
    members: csr_array  # (texts, classes): 1 where the text is in the class
    several: bool


def _check_classes(names: list[Label], sets: list[LabelSet], several: bool, open_set: bool) -> None:
    if not sets:
        raise CsnbError("There are no texts to train on.")
    if not names:
        raise CsnbError("Every text is off topic. Training needs a class.")
    if () in sets and not (several or open_set):
        raise CsnbError(
            f"Label {sets.index(())} is None. Give each text a label, or open_set=True if it is off topic."
        )
    if len(names) == 1 and not open_set and () not in sets:
        raise CsnbError(
            f"Every text has the label {names[0]}. Training needs at least two classes, or --open-set."
        )


def targets_of(labels: Iterable[Any], count: int, open_set: bool = False) -> Targets:
    """A child implies those of its ancestors that are classes too, where texts have several labels."""
    listed = listed_labels(labels)
    several, sets = are_lists(listed), checked_label_sets(listed, count)
    sizes = Counter(chain.from_iterable(sets))
    names = sorted(sizes)
    _check_classes(names, sets, several, open_set)
    number = {name: index for index, name in enumerate(names)}
    rarest, columns = {}, {}
    for given in set(sets):
        rarest[given] = number[min(given, key=sizes.__getitem__)] if given else len(names)
        implied = chain.from_iterable(map(lineage, given)) if several else given
        columns[given] = sorted({number[name] for name in implied if name in number})
    rows = list(map(columns.__getitem__, sets))
    indices, bounds = np.fromiter(chain.from_iterable(rows), np.int32), np.cumsum([0, *map(len, rows)])
    members = csr_array((np.ones(len(indices), np.float32), indices, bounds), (count, len(names)))
    return Targets(names, np.fromiter(map(rarest.__getitem__, sets), np.intp, count), members, several)
