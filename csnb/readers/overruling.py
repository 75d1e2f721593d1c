"""Where a later source labels a text differently, it wins."""

from collections.abc import Callable, Hashable
from itertools import chain
from typing import NamedTuple

import numpy as np

from csnb.aliases import BoolArray, IntArray
from csnb.readers.label_sets import LabelSet
from csnb.readers.source import Source
from csnb.text.repeats import NO_LETTERS, groups_of, repeat_digests


class Overruled(NamedTuple):
    texts: int
    example: str  # where one of the labels that lost stands


def _lost(groups: IntArray, sources: IntArray, labels: IntArray) -> BoolArray:
    """The rows whose label the last source that has their text does not give it."""
    last = np.zeros(groups.max() + 1, np.intp)
    np.maximum.at(last, groups, sources)
    pairs = groups * (labels.max() + 1) + labels
    return ~np.isin(pairs, pairs[sources == last[groups]])


def overrule(sources: list[Source], meaning: Callable[[LabelSet], Hashable]) -> Overruled:
    """Leaves the losing rows out. It reads the texts once, and keeps a few numbers for each."""
    numbers: dict[Hashable, int] = {}
    number_of = {
        labels: numbers.setdefault(meaning(labels), len(numbers))
        for labels in chain.from_iterable(source.counts() for source in sources)
    }
    digests, places, kinds = [], [], []
    for place, source in enumerate(sources):
        for texts, labels, _ in source.chunks():
            digests.append(repeat_digests(texts))
            places.append(np.full(len(texts), place))
            kinds.append(np.array([-1 if own is None else number_of[own] for own in labels]))
    digest, kind = np.concatenate(digests), np.concatenate(kinds)
    rows, lost = np.flatnonzero((kind >= 0) & (digest != NO_LETTERS)), np.zeros(len(kind), bool)
    if len(rows):
        lost[rows] = _lost(groups_of(digest[rows]), np.concatenate(places)[rows], kind[rows])
    start, example = 0, ""
    for labels, origin in chain.from_iterable(source.labelled_chunks() for source in sources):
        for row in np.flatnonzero(lost[start : start + len(labels)]).tolist():
            labels[row], example = None, example or origin.source(row)
        start += len(labels)
    return Overruled(len(np.unique(digest[lost])), example)
