"""Precision, recall and F1, alike for texts with one label and texts with several."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from csnb.aliases import FloatArray

Classes = tuple[int, ...]  # a text's true or predicted classes, in order


def as_classes(answers: Sequence[int] | Sequence[Sequence[int]]) -> list[Classes]:
    """From one class per text, where -1 is no label, or from a list per text."""
    return [((one,) if one >= 0 else ()) if isinstance(one, int) else tuple(one) for one in answers]


def indicators(sets: Sequence[Classes], classes: int) -> csr_array:
    """Of shape (texts, classes)."""
    columns = np.array([number for numbers in sets for number in numbers], np.intp)
    bounds = np.cumsum([0, *map(len, sets)])
    return csr_array((np.ones(len(columns)), columns, bounds), (len(sets), classes))


class Tallies(NamedTuple):
    """Counts of shape (weightings, classes). Each score has a row for each weighting of the texts."""

    right: FloatArray
    true: FloatArray
    predicted: FloatArray

    @classmethod
    def of(cls, truth: csr_array, predicted: csr_array, weights: np.ndarray | None = None) -> Self:
        weights = np.ones((1, truth.shape[0])) if weights is None else weights
        return cls(weights @ (truth * predicted), weights @ truth, weights @ predicted)

    def precision(self) -> FloatArray:
        return self.right / np.maximum(self.predicted, 1)

    def recall(self) -> FloatArray:
        return self.right / np.maximum(self.true, 1)

    def f1(self) -> FloatArray:
        return 2 * self.right / np.maximum(self.true + self.predicted, 1)

    def macro(self, scores: FloatArray) -> FloatArray:
        """The mean over the classes that occur or are predicted, as in scikit-learn."""
        return scores.sum(axis=1) / np.maximum(np.count_nonzero(self.true + self.predicted, axis=1), 1)

    def macro_f1(self) -> FloatArray:
        return self.macro(self.f1())

    def micro_f1(self) -> FloatArray:
        return Tallies(*(counts.sum(axis=1) for counts in self)).f1()
