"""Scores of predictions. Classes are numbers, and a prediction of -1 is "no label"."""

import numpy as np

from csnb.aliases import BoolArray, FloatArray, IntArray

CALIBRATION_BINS = 15


def confusion_matrix(truth: IntArray, predicted: IntArray, classes: int) -> IntArray:
    """Counts of shape (true class, predicted class + 1); the last column is "no label"."""
    counts = np.zeros((classes, classes + 1), np.int64)
    np.add.at(counts, (np.asarray(truth, np.intp), np.asarray(predicted, np.intp)), 1)
    return counts


def precision_recall_f1(confusion: IntArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    right, true, predicted = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)[:-1]
    f1 = 2 * right / np.maximum(true + predicted, 1)
    return right / np.maximum(predicted, 1), right / np.maximum(true, 1), f1


def macro_f1(confusion: IntArray) -> float:
    """The mean F1 of the classes that occur or are predicted, as in scikit-learn."""
    present = confusion.sum(axis=1) + confusion.sum(axis=0)[:-1] > 0
    return float(precision_recall_f1(confusion)[2][present].mean())


def calibration_error(confidence: FloatArray, correct: BoolArray) -> float:
    """Expected calibration error of the top label, over equal bins."""
    bins = np.clip(np.ceil(confidence * CALIBRATION_BINS).astype(int) - 1, 0, CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - correct)).sum() / len(confidence))
