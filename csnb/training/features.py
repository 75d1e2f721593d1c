"""The blocks of features of `plus`: keywords, cluster frequencies and mean vectors.

Each is linear in a text's term frequencies, once those are divided by one shared length. That is why
the fitted model folds into a single table.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from csnb.aliases import FloatArray, IntArray
from csnb.model.clusters import NO_CLUSTER
from csnb.model.scoring import divisors
from csnb.semantics.clusters import NO_ROW, cluster_words
from csnb.threads import map_in_threads
from csnb.training.bayes import class_totals, log_likelihoods
from csnb.training.recipe import Recipe
from csnb.training.spaces import Space

_SMOOTHING = 0.1
_ROWS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Block:
    """Features are `frequencies @ loadings`, and then `@ basis` where there is one."""

    loadings: csr_array
    basis: FloatArray | None = None

    @classmethod
    def of(
        cls, columns: IntArray, weights: FloatArray, width: int, basis: FloatArray | None = None
    ) -> "Block":
        """Term t adds `weights[t]` to `columns[t]`, unless that is negative."""
        placed = (columns >= 0) & (weights > 0)
        bounds = np.concatenate([[0], placed.cumsum()]).astype(np.int32)
        return cls(
            csr_array((weights[placed], columns[placed].astype(np.int32), bounds), (len(columns), width)),
            basis,
        )

    @property
    def width(self) -> int:
        return int((self.loadings if self.basis is None else self.basis).shape[1])

    def features(self, frequencies: csr_array) -> csr_array:
        loaded = frequencies @ self.loadings
        if self.basis is None:
            return loaded
        columns, bounds = (
            np.arange(self.width, dtype=np.int32),
            np.arange(loaded.shape[0] + 1, dtype=np.int32),
        )
        return csr_array(
            ((loaded @ self.basis).ravel(), np.tile(columns, len(bounds) - 1), bounds * self.width)
        )

    def fold(self, coefficients: FloatArray) -> FloatArray:
        """Each term's class scores, from the features' of shape (width, classes)."""
        return self.loadings @ (coefficients if self.basis is None else self.basis @ coefficients)


def keyword_weights(frequencies: csr_array, y: IntArray, keywords: IntArray) -> FloatArray:
    """idf × the root of the spread, across classes, of the naive-Bayes log-likelihood."""
    sizes = np.bincount(y)
    likelihoods = log_likelihoods(class_totals(frequencies, y, len(sizes))[keywords].toarray(), _SMOOTHING)
    trust = np.sqrt(sizes)  # a tiny class's likelihoods are mostly smoothing
    deviations = likelihoods - np.average(likelihoods, axis=1, weights=trust, keepdims=True)
    spread = np.sqrt(np.average(deviations**2, axis=1, weights=trust))
    holding = np.bincount(frequencies.indices, minlength=frequencies.shape[1])[keywords]
    weights = (np.log((1 + len(y)) / (1 + holding)) + 1) * np.sqrt(spread + 0.01)
    return (weights / np.median(weights)).astype(np.float32)


def _lengths(frequencies: csr_array, weights: FloatArray) -> FloatArray:
    squares = csr_array((frequencies.data**2, frequencies.indices, frequencies.indptr), frequencies.shape)
    return np.sqrt(squares @ weights[: frequencies.shape[1]] ** 2)


@dataclass(frozen=True, eq=False)
class Features:
    keywords: IntArray
    clusters: IntArray  # of each term
    weights: FloatArray  # what each term adds to a text's length
    usual_length: float | None
    blocks: list[Block]  # keywords, clusters, then a block for each space

    @classmethod
    def of(
        cls,
        frequencies: csr_array,
        y: IntArray,
        keywords: IntArray,
        spaces: list[Space],
        threshold: float,
        recipe: Recipe,
    ) -> "Features":
        """Clusters are formed in the last of the spaces. `keywords` come best first."""
        weights = np.any([space.rows != NO_ROW for space in spaces], axis=0).astype(np.float32)
        weights[keywords] = keyword_weights(frequencies, y, keywords)
        columns = np.full(len(weights), -1)
        columns[keywords] = np.arange(len(keywords))

        if not recipe.similar_words:
            weights[columns < 0] = 0
        last, counts = spaces[-1], weights > 0
        rows = np.where(counts, last.word_rows, NO_ROW)
        founders = keywords[rows[keywords] != NO_ROW][: recipe.cluster_keywords]
        clusters = cluster_words(founders, rows, last.matrix, threshold)
        blocks = [
            Block.of(columns, weights, len(keywords)),
            Block.of(clusters, last.weights, int(clusters.max(initial=NO_CLUSTER)) + 1),
            *(
                Block.of(space.rows, space.weights * counts, len(space.matrix), space.matrix)
                for space in spaces
            ),
        ]
        usual = 1.5 * max(float(np.median(_lengths(frequencies, weights))), 1) if recipe.headlines else None
        return cls(keywords, clusters, weights, usual, blocks)

    def divisors(self, frequencies: csr_array) -> FloatArray:
        return divisors(_lengths(frequencies, self.weights), self.usual_length) + 1e-12

    def matrix(self, frequencies: csr_array, workers: int | None) -> tuple[csr_array, FloatArray]:
        """The blocks side by side, and for each the factor that would give it a median length of 1."""
        inverse_lengths = 1 / self.divisors(frequencies)

        def blocks(rows: slice) -> list[csr_array]:
            part = frequencies[rows]
            part.data *= inverse_lengths[rows].repeat(np.diff(part.indptr))
            part.resize(part.shape[0], len(self.weights))
            return [block.features(part) for block in self.blocks]

        texts = len(inverse_lengths)
        sample = blocks(slice(0, texts, -(-texts // _ROWS_AT_ONCE)))
        sizes = [np.sqrt(block.power(2).sum(axis=1)) for block in sample]
        factors = np.array([1 / np.median(size[size > 0]) if size.any() else 0 for size in sizes])
        runs = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, texts, _ROWS_AT_ONCE)]
        parts = list(map_in_threads(lambda rows: hstack(blocks(rows), format="csr"), runs, workers))
        return vstack(parts, format="csr", dtype=np.float64), factors
