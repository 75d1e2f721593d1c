"""The max-margin refit of `plus`, folded into one table of terms by classes."""

import threading
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from csnb.aliases import FloatArray, IntArray
from csnb.errors import CsnbError
from csnb.semantics.keywords import select_keywords
from csnb.silencing import ignoring_warnings
from csnb.training.features import Features
from csnb.training.recipe import Recipe
from csnb.training.settings import Settings
from csnb.training.spaces import Space

_LIBLINEAR = threading.Lock()  # it has one random generator for the whole process
_SKEWED = 10  # a class this many times smaller than the largest gets keywords of its own
_BALANCED_SAMPLE = 20


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows of the frequencies, with their classes and how much each counts."""

    rows: IntArray
    y: IntArray
    weights: FloatArray

    def __add__(self, other: "Sample") -> "Sample":
        return Sample(
            np.r_[self.rows, other.rows], np.r_[self.y, other.y], np.r_[self.weights, other.weights]
        )


@dataclass(frozen=True, eq=False)
class Fit:
    features: Features
    table: FloatArray  # (terms, classes)
    bias: FloatArray

    def margins(self, frequencies: csr_array) -> FloatArray:
        sums = frequencies @ self.table[: frequencies.shape[1]]
        return sums / self.features.divisors(frequencies)[:, None] + self.bias


@dataclass(frozen=True, eq=False)
class Fitter:
    frequencies: csr_array
    spaces: list[Space]
    threshold: float
    user_terms: IntArray  # always keywords
    settings: Settings

    def for_counted_terms(self) -> "Fitter":
        """Quicker, and as good for texts whose frequencies it holds."""
        return replace(self, spaces=[space.first(self.frequencies.shape[1]) for space in self.spaces])

    def _keywords(self, frequencies: csr_array, y: IntArray, how_many: int) -> IntArray:
        chosen = [select_keywords(frequencies, y, how_many, self.settings.selector), self.user_terms]
        sizes = np.bincount(y)
        if sizes.max() > _SKEWED * sizes.min():
            rows = np.concatenate([np.flatnonzero(y == c)[:_BALANCED_SAMPLE] for c in range(len(sizes))])
            chosen.append(select_keywords(frequencies[rows], y[rows], how_many // 10, self.settings.selector))
        keywords = np.concatenate(chosen)
        if not len(keywords):
            raise CsnbError(
                "The texts hold no term that could be a keyword. Check the stop words and the selector."
            )
        return keywords[np.sort(np.unique(keywords, return_index=True)[1])]

    def fit(self, sample: Sample, recipes: list[Recipe]) -> list[Fit]:
        """A fit for each recipe. They may differ only in their block weights and C."""
        frequencies = self.frequencies[sample.rows]
        keywords = self._keywords(frequencies, sample.y, recipes[0].keywords)
        features = Features.of(frequencies, sample.y, keywords, self.spaces, self.threshold, recipes[0])
        matrix, factors = features.matrix(frequencies, self.settings.workers)
        del frequencies
        widths = [block.width for block in features.blocks]
        fits = []
        for recipe in recipes:
            wanted = [1, recipe.cluster_weight, recipe.vector_weight, recipe.user_vector_weight][
                : len(widths)
            ]
            scales = (factors * wanted).repeat(widths)
            scaled = matrix if recipe is recipes[-1] else matrix.copy()
            scaled.data *= scales.astype(np.float32)[scaled.indices]
            coefficients, bias = _solve(scaled, sample, recipe.c, self.settings.seed)
            parts = np.split((coefficients * scales[:, None]).astype(np.float32), np.cumsum(widths)[:-1])
            table = sum(block.fold(part) for block, part in zip(features.blocks, parts, strict=True))
            fits.append(Fit(features, np.asarray(table), bias))
        return fits


def _solve(matrix: csr_array, sample: Sample, c: float, seed: int) -> tuple[FloatArray, FloatArray]:
    """One-against-the-rest coefficients of shape (features, classes), and intercepts."""
    totals = np.bincount(sample.y, sample.weights)
    weights = sample.weights * (totals.mean() / totals)[sample.y]  # every class counts the same
    machine = LinearSVC(C=c, dual=True, tol=0.1, max_iter=100, random_state=seed % 2**32)
    with _LIBLINEAR, ignoring_warnings(UserWarning):  # of stopping early, and of many small classes
        machine.fit(matrix, sample.y, weights)
    if len(totals) == 2:
        return machine.coef_.T * [-1, 1], machine.intercept_ * [-1, 1]
    return machine.coef_.T, machine.intercept_
