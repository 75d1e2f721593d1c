"""The blocks of features of `plus`: keywords, clusters, stems and mean vectors.

Each is linear in a text's term frequencies, once those are divided by one shared length. That is why
the fitted model folds into a single table.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, hstack

from csnb.aliases import FloatArray, IntArray
from csnb.model.scoring import divisors
from csnb.semantics.keywords import TermStatistics
from csnb.training.plus.recipe import Recipe
from csnb.training.plus.solver import Design
from csnb.training.plus.terms import NO_STEM, Terms
from csnb.training.plus.weighting import term_weights

_USUAL_LENGTH = 1.5  # in medians; a model of headlines tempers the scores of longer texts
_KEYWORD_SAY = 0.7  # the power of a word's keyword weight in the mean vector


def _loadings(columns: IntArray, weights: FloatArray, width: int) -> csr_array:
    """Shape (terms, width). Term t adds `weights[t]` to `columns[t]`, unless that is negative."""
    placed = (columns >= 0) & (weights > 0)
    bounds = np.r_[np.int32(0), placed.cumsum(dtype=np.int32)]
    return csr_array((weights[placed], columns[placed].astype(np.int32), bounds), (len(columns), width))


def _widened(frequencies: csr_array, data: FloatArray, terms: int) -> csr_array:
    return csr_array((data, frequencies.indices, frequencies.indptr), (frequencies.shape[0], terms))


def _lengths(frequencies: csr_array, weights: FloatArray) -> FloatArray:
    return np.sqrt(_widened(frequencies, frequencies.data**2, len(weights)) @ weights**2)


def _scale(weight: float, features: csr_array | FloatArray) -> np.float32:
    """The factor that gives a block this median length."""
    data = features.power(2) if isinstance(features, csr_array) else features**2
    squares = data @ np.ones(data.shape[1], np.float32)
    return np.float32(weight / np.sqrt(np.median(squares[squares > 0])) if squares.any() else 0)


def _stem_loadings(
    stems: IntArray, keywords: IntArray, statistics: TermStatistics, recipe: Recipe
) -> csr_array:
    """The keywords' stems, each weighed as if it were one term."""
    stemmed = keywords[stems[keywords] != NO_STEM]
    known, column_of_keyword = np.unique(stems[stemmed], return_inverse=True)
    summing = _loadings(column_of_keyword, np.ones(len(stemmed), np.float32), len(known)).T.tocsr()
    by_class, holding = summing @ statistics.by_class[stemmed], summing @ statistics.holding[stemmed]
    column_of = np.full(stems.max() + 2, -1)  # the extra entry answers for NO_STEM
    column_of[known] = np.arange(len(known))
    weights = term_weights(by_class, holding, statistics.texts, recipe)
    return _loadings(column_of[stems], weights[column_of[stems]], len(known))


@dataclass(frozen=True, eq=False)
class Features:
    """Sparse features are `frequencies @ loadings`. Dense ones are a constant, then the mean vectors."""

    keywords: IntArray
    weights: FloatArray  # what each term adds to a text's length
    usual_length: float | None
    loadings: csr_array
    spaces: list[tuple[csr_array, FloatArray]]  # the loadings on rows of vectors, and those vectors

    @classmethod
    def of(
        cls,
        terms: Terms,
        keywords: IntArray,
        statistics: TermStatistics,
        clusters: IntArray | None,
        typical: csr_array,
        recipe: Recipe,
    ) -> "Features":
        """`typical` is the frequencies of some training texts, by which the blocks are scaled."""
        weights = terms.is_similar.astype(np.float32)
        held = statistics.by_class[keywords], statistics.holding[keywords]
        weights[keywords] = term_weights(*held, statistics.texts, recipe)
        columns = np.full(len(weights), -1)
        columns[keywords[np.argsort(-held[1], kind="stable")]] = np.arange(len(keywords))  # for the cache
        blocks = [(_loadings(columns, weights, len(keywords)), 1.0)]
        say = weights**_KEYWORD_SAY
        if clusters is not None:
            counts = _loadings(clusters, terms.spaces[-1].weights * say, int(clusters.max()) + 1)
            blocks.append((counts, recipe.cluster_weight))
        if (terms.stems[keywords] != NO_STEM).any():
            stems = np.where(weights > 0, terms.stems, NO_STEM)
            blocks.append((_stem_loadings(stems, keywords, statistics, recipe), recipe.stem_weight))

        median = max(float(np.median(_lengths(typical, weights))), 1)
        bare = cls(keywords, weights, _USUAL_LENGTH * median if recipe.headlines else None, blocks[0][0], [])
        typical, spaces = bare._normalised(typical), []
        for space, weight in zip(
            terms.spaces, (recipe.vector_weight, recipe.user_vector_weight), strict=False
        ):
            rows = _loadings(space.rows, space.weights * say, len(space.matrix))
            spaces.append((rows * _scale(weight, typical @ rows @ space.matrix), space.matrix))
        scaled = [block * _scale(weight, typical @ block) for block, weight in blocks]
        return replace(bare, loadings=hstack(scaled, format="csr"), spaces=spaces)

    @property
    def width(self) -> int:
        return int(1 + sum(vectors.shape[1] for _, vectors in self.spaces) + self.loadings.shape[1])

    def _normalised(self, frequencies: csr_array) -> csr_array:
        scales = 1 / (divisors(_lengths(frequencies, self.weights), self.usual_length) + np.float32(1e-12))
        return _widened(
            frequencies, frequencies.data * scales.repeat(np.diff(frequencies.indptr)), len(self.weights)
        )

    def design(self, frequencies: csr_array) -> Design:
        normalised, constant = self._normalised(frequencies), np.ones((frequencies.shape[0], 1), np.float32)
        means = [normalised @ rows @ vectors for rows, vectors in self.spaces]
        return Design(np.hstack([constant, *means]), normalised @ self.loadings)

    def by_space(self, coefficients: FloatArray) -> Iterator[tuple[csr_array, FloatArray, FloatArray]]:
        """Each space's loadings, vectors and coefficients."""
        start = 1
        for rows, vectors in self.spaces:
            yield rows, vectors, coefficients[start : start + vectors.shape[1]]
            start += vectors.shape[1]

    def only(self, terms: IntArray) -> "Features":
        """With these terms alone, in this order, for `table`."""
        spaces = [(rows[terms], vectors) for rows, vectors in self.spaces]
        return replace(self, weights=self.weights[terms], loadings=self.loadings[terms], spaces=spaces)

    def table(self, coefficients: FloatArray) -> FloatArray:
        """What each term adds to each class's score. The first coefficients are the bias."""
        table = self.loadings @ coefficients[self.width - self.loadings.shape[1] :]
        for rows, vectors, part in self.by_space(coefficients):
            table += rows @ (vectors @ part)
        return table
