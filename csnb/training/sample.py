"""Which texts a fit learns from, with their classes and weights."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, vstack

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.vectors.geometry import membership


@dataclass(frozen=True, eq=False)
class Sample:
    rows: IntArray  # in rising order
    targets: csr_array  # (texts, classes): 1 where the text is in the class
    weights: FloatArray

    @classmethod
    def of(cls, rows: IntArray, y: IntArray, classes: int, weights: FloatArray | float = 1.0) -> "Sample":
        """For one label a text. The rows may come in any order."""
        order, weights = np.argsort(rows), np.broadcast_to(weights, len(rows)).astype(np.float32)
        return cls(rows[order], membership(np.arange(len(y)), y[order], (len(y), classes)), weights[order])

    def __add__(self, later: "Sample") -> "Sample":
        targets = vstack([self.targets, later.targets], format="csr")
        return Sample(np.r_[self.rows, later.rows], targets, np.r_[self.weights, later.weights])

    def __getitem__(self, chosen: BoolArray | IntArray) -> "Sample":
        return Sample(self.rows[chosen], self.targets[chosen], self.weights[chosen])

    def class_weights(self) -> FloatArray:
        return self.targets.T @ self.weights

    def evened(self, power: float) -> "Sample":
        """With the same weight in all. At a power of 1, every class weighs the same. For one label a text."""
        weights = self.weights * (self.targets @ self.class_weights() ** -power)
        return replace(self, weights=weights * (self.weights.sum() / weights.sum()))

    def first_of_each_class(self, how_many: int) -> "Sample":
        members = self.targets.tocsc()
        places = np.arange(members.nnz) - members.indptr[:-1].repeat(np.diff(members.indptr))
        return self[np.unique(members.indices[places < how_many])]
