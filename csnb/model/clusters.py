"""What a model remembers of its clusters, in order to explain itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.model.results import Cluster

Sketches = NDArray[np.uint64]  # the fewer bits two of one cluster differ in, the closer their words are
NO_CLUSTER = -1
WORDS_SHOWN = 8  # of a cluster's keywords, and of its expansion, in an explanation
_MOST_ANCHORS = 4  # of the words found in a cluster, those whose neighbours are shown
_MOST_REMEMBERED = 20_000


@dataclass(frozen=True, eq=False)
class TermClusters:
    """Keywords are the first terms, so `term < keyword_count` tells them from the words they stand for."""

    of_term: IntArray
    keyword_count: int
    strength: FloatArray  # (clusters, classes): how much of a class's score a cluster gave in training
    sketches: Sketches | None = None  # of the terms that have a cluster; format 1 has none

    def is_keyword(self, terms: IntArray) -> BoolArray:
        return terms < self.keyword_count

    @cached_property
    def _by_cluster(self) -> tuple[IntArray, Sketches, list[int]]:
        """Terms and sketches, cluster by cluster, and where each one's keywords and expansion start."""
        terms = np.flatnonzero(self.of_term != NO_CLUSTER)
        order = np.argsort(self.of_term[terms], kind="stable")
        sketches = np.zeros(len(terms), np.uint64) if self.sketches is None else self.sketches[order]
        parts = (2 * self.of_term[terms].astype(np.intp) + ~self.is_keyword(terms))[order]
        return terms[order], sketches, parts.searchsorted(np.arange(2 * len(self.strength) + 1)).tolist()

    def describe(self, cluster: int, words: list[str]) -> Cluster:
        terms, _, bounds = self._by_cluster
        start, middle, end = bounds[2 * cluster : 2 * cluster + 3]
        members = [words[term] for term in terms[start:end].tolist()]
        return Cluster(cluster, members[: middle - start], members[middle - start :])

    def nearest(self, term: int, most: int) -> tuple[list[int], list[int]]:
        """Its cluster's keywords and other words: itself, then the closest, and of equals the commonest."""
        terms, sketches, bounds = self._by_cluster
        cluster = int(self.of_term[term])
        start, middle, end = bounds[2 * cluster : 2 * cluster + 3]
        members, place = terms[start:end], terms[start:end].searchsorted(term)
        distances = np.bitwise_count(sketches[start:end] ^ sketches[start + place]) + 1
        distances[place], split = 0, middle - start
        return (
            members[distances[:split].argsort(kind="stable")[:most]].tolist(),
            members[split:][distances[split:].argsort(kind="stable")[:most]].tolist(),
        )

    def strongest(self, column: int, top: int) -> list[int]:
        strength = self.strength[:, column]
        ranked = np.argsort(-strength, kind="stable")[:top]
        return ranked[strength[ranked] > 0].tolist()


def _in_turns(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(zip(*lists, strict=True))))[:WORDS_SHOWN]


def neighbourhoods(clusters: TermClusters, words: list[str]) -> Callable[[list[int]], Cluster]:
    """A function that shows a cluster by the members nearest to some of its terms, given strongest first."""

    @lru_cache(_MOST_REMEMBERED)
    def around(term: int) -> Cluster:
        keywords, expansion = clusters.nearest(term, WORDS_SHOWN)
        return Cluster(
            int(clusters.of_term[term]), [words[t] for t in keywords], [words[t] for t in expansion]
        )

    def shown(terms: list[int]) -> Cluster:
        if len(terms) == 1:
            return around(terms[0])
        each = list(map(around, terms[:_MOST_ANCHORS]))
        keywords, expansion = [one.keywords for one in each], [one.expansion for one in each]
        return Cluster(each[0].id, _in_turns(keywords), _in_turns(expansion))

    return shown
