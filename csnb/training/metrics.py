"""Scores of predictions. Classes are numbers, and a prediction of -1 is "no label"."""

from typing import Any, NamedTuple, Self

import numpy as np

from csnb.aliases import BoolArray, FloatArray, IntArray

Indicators = Any  # an array of shape (texts, classes), dense or sparse, with 1 where the text is in the class

CALIBRATION_BINS = 15


def confusion_matrix(truth: IntArray, predicted: IntArray, classes: int) -> IntArray:
    """Counts of shape (true class, predicted class + 1); the last column is "no label"."""
    counts = np.zeros((classes, classes + 1), np.int64)
    np.add.at(counts, (np.asarray(truth, np.intp), np.asarray(predicted, np.intp)), 1)
    return counts


class Tallies(NamedTuple):
    """Counts of texts, with the classes on the last axis. Every F1 in csnb comes from here."""

    right: FloatArray
    true: FloatArray
    predicted: FloatArray

    @classmethod
    def of(cls, truth: Indicators, predicted: Indicators, weights: np.ndarray | None = None) -> Self:
        """`weights` has a number for each text, or a row of those for each weighting."""
        weights = np.ones(truth.shape[0]) if weights is None else weights
        return cls(weights @ (truth * predicted), weights @ truth, weights @ predicted)

    @classmethod
    def of_numbers(cls, truth: IntArray, predicted: IntArray, classes: int) -> Self:
        parts = truth[truth == predicted], truth, predicted[predicted >= 0]
        return cls(*(np.bincount(part, minlength=classes).astype(float) for part in parts))

    def precision(self) -> FloatArray:
        return self.right / np.maximum(self.predicted, 1)

    def recall(self) -> FloatArray:
        return self.right / np.maximum(self.true, 1)

    def f1(self) -> FloatArray:
        return 2 * self.right / np.maximum(self.true + self.predicted, 1)

    def macro(self, scores: FloatArray) -> FloatArray:
        """The mean over the classes that occur or are predicted, as in scikit-learn."""
        return scores.sum(axis=-1) / np.maximum(np.count_nonzero(self.true + self.predicted, axis=-1), 1)

    def macro_f1(self) -> FloatArray:
        return self.macro(self.f1())

    def micro_f1(self) -> FloatArray:
        return Tallies(*(counts.sum(axis=-1) for counts in self)).f1()

    def held_out_f1(self) -> float:
        """The mean over the classes that occur. One with no held-out text has no F1, rather than 0."""
        return float(self.f1()[self.true > 0].mean())


def calibration_error(confidence: FloatArray, correct: BoolArray) -> float:
    """Expected calibration error of the top label, over equal bins."""
    bins = np.clip(np.ceil(confidence * CALIBRATION_BINS).astype(int) - 1, 0, CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - correct)).sum() / len(confidence))
