"""The formulas of multinomial naive Bayes."""

import numpy as np
from scipy.sparse import csr_array

from csnb.aliases import FloatArray, IntArray
from csnb.vectors.geometry import membership


def class_totals(counts: csr_array, y: IntArray, classes: int) -> csr_array:
    """Shape (features, classes), from counts of shape (texts, features)."""
    return (membership(y, np.arange(len(y)), (classes, len(y))) @ counts).T.tocsr()


def log_likelihoods(totals: FloatArray, smoothing: float) -> FloatArray:
    """log P(feature | class), from totals of shape (features, classes)."""
    smoothed = totals + smoothing
    return np.log(smoothed) - np.log(smoothed.sum(axis=0))


def priors(y: IntArray, classes: int) -> FloatArray:
    return (1 + np.bincount(y, minlength=classes)) / (classes + len(y))


def strengths(totals: csr_array, scores: FloatArray) -> csr_array:
    """How much each feature lifted each class above the mean on that class's texts: (features, classes)."""
    cells = totals.tocoo()
    lifts = scores[cells.row, cells.col] - scores.mean(axis=1, dtype=np.float32)[cells.row]
    return csr_array(((cells.data * lifts).astype(np.float32), cells.coords), totals.shape)
