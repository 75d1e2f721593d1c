"""What a model remembers of its clusters, in order to explain itself."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.model.results import Cluster

NO_CLUSTER = -1


@dataclass(frozen=True, eq=False)
class TermClusters:
    """Keywords are the first terms, so `term < keyword_count` tells them from the words they stand for."""

    of_term: IntArray
    keyword_count: int
    strength: FloatArray  # (clusters, classes): how much of a class's score a cluster gave in training

    def is_keyword(self, terms: IntArray) -> BoolArray:
        return terms < self.keyword_count

    @cached_property
    def _members(self) -> tuple[IntArray, IntArray]:
        terms = np.argsort(self.of_term, kind="stable")
        return terms, self.of_term[terms].searchsorted(np.arange(len(self.strength) + 1))

    def describe(self, cluster: int, words: list[str], most: int | None = None) -> Cluster:
        terms, bounds = self._members
        members = terms[bounds[cluster] : bounds[cluster + 1]]
        keyword = self.is_keyword(members)
        keywords, expansion = (
            [words[term] for term in members[part][:most].tolist()] for part in (keyword, ~keyword)
        )
        return Cluster(cluster, keywords, expansion)

    def strongest(self, column: int, top: int) -> list[int]:
        strength = self.strength[:, column]
        ranked = np.argsort(-strength, kind="stable")[:top]
        return ranked[strength[ranked] > 0].tolist()
