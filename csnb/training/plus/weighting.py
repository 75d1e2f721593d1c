"""How much a keyword weighs: more if it is rare, and more if it keeps to few classes."""

import numpy as np
from scipy.sparse import csr_array

from csnb.aliases import FloatArray, IntArray
from csnb.training.plus.recipe import Recipe

_IMAGINARY_TEXTS = 0.7  # shared among all classes, so that a term seen once does not seem certain
_LEAST_FOCUS = 0.02  # of a term that is spread evenly
_EVENING = 0.5  # the power to which classes of unequal size are evened out


def idf(holding: IntArray, texts: int) -> FloatArray:
    return np.log((1 + texts) / (1 + holding)) + 1


def focus(by_class: csr_array, class_totals: FloatArray) -> FloatArray:
    """1 minus the entropy of P(class | term), as a share of the most that it can be.

    `by_class` counts the texts that hold each term: (terms, classes).
    """
    classes, filled = by_class.shape[1], np.diff(by_class.indptr)
    imaginary = _IMAGINARY_TEXTS / classes
    scales = (class_totals.mean() / np.maximum(class_totals, 1)) ** _EVENING
    cells, terms = by_class.data * scales[by_class.indices] + imaginary, np.arange(len(filled)).repeat(filled)
    totals = np.bincount(terms, cells, len(filled)) + (classes - filled) * imaginary
    sums = np.bincount(terms, cells * np.log(cells), len(filled)) + (classes - filled) * imaginary * np.log(
        imaginary
    )
    return 1 - (np.log(totals) - sums / totals) / np.log(classes)


def term_weights(by_class: csr_array, holding: IntArray, texts: int, recipe: Recipe) -> FloatArray:
    """Their median is 1."""
    focused = _LEAST_FOCUS + focus(by_class, by_class.sum(axis=0))
    weights = idf(np.minimum(holding, texts), texts) ** recipe.idf_power * focused**recipe.focus_power
    return (weights / np.median(weights)).astype(np.float32)
