"""Merge keywords into clusters of similar words, and expand those over the vocabulary."""

from dataclasses import dataclass

import numpy as np

from csnb.aliases import FloatArray, IntArray
from csnb.model.clusters import NO_CLUSTER
from csnb.semantics.merging import merge
from csnb.vectors.geometry import membership, unit

NO_ROW = -1
MAX_MERGED = 10_000  # merging takes time that is quadratic in these; further keywords join by expansion
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class Limits:
    """They count distinct vectors, not words. None is no limit."""

    merged: int | None = None  # keywords that merge into one cluster
    joined: int | None = None  # other words that join it; the nearest do
    searched: int | None = None  # leading components by which a word picks the one cluster that it may join


PUBLISHED = Limits()
# With the threshold alone, all the words of a broad subject end in one cluster, which explains nothing.
TIGHT = Limits(merged=3, joined=24, searched=64)


def centroids(vectors: FloatArray, clusters: IntArray) -> FloatArray:
    shape = (int(clusters.max(initial=-1)) + 1, len(vectors))
    return unit(membership(clusters, np.arange(len(vectors)), shape) @ unit(vectors))


def _nearest(
    centres: FloatArray, rows: IntArray, matrix: FloatArray, searched: int | None
) -> tuple[IntArray, FloatArray]:
    """Each row's nearest centre, and their cosine over all components."""
    nearest, cosines = np.empty(len(rows), np.intp), np.empty(len(rows), matrix.dtype)
    leading = unit(centres[:, :searched]).T
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        directions = unit(matrix[rows[part]])
        nearest[part] = (directions[:, :searched] @ leading).argmax(axis=1)
        cosines[part] = np.einsum("ij,ij->i", directions, centres[nearest[part]])
    return nearest, cosines


def expand(
    centres: FloatArray, rows: IntArray, matrix: FloatArray, threshold: float, limits: Limits
) -> IntArray:
    """Each row's nearest centre, or NO_CLUSTER where that is beyond the threshold, or full."""
    clusters = np.full(len(rows), NO_CLUSTER)
    if len(centres):
        nearest, cosines = _nearest(centres, rows, matrix, limits.searched)
        close = np.flatnonzero(cosines >= threshold)
        if limits.joined is not None:
            close = close[np.lexsort((-cosines[close], nearest[close]))]
            ahead = np.arange(len(close)) - nearest[close].searchsorted(nearest[close])
            close = close[ahead < limits.joined]
        clusters[close] = nearest[close]
    return clusters


def cluster_words(
    keywords: IntArray, rows: IntArray, matrix: FloatArray, threshold: float, limits: Limits = PUBLISHED
) -> IntArray:
    """The cluster of each word, whose vector is `matrix[rows[word]]`. Keywords come best first.

    A word with NO_ROW, or far from every cluster, gets NO_CLUSTER.
    """
    keyword_rows = rows[keywords]
    merged = np.unique(keyword_rows[keyword_rows != NO_ROW][:MAX_MERGED])
    is_other = np.zeros(len(matrix) + 1, bool)  # the extra entries answer for NO_ROW
    is_other[rows], is_other[merged] = True, False
    others, of_row = np.flatnonzero(is_other[:-1]), np.full(len(matrix) + 1, NO_CLUSTER)
    of_row[merged] = merge(matrix[merged], threshold, limits.merged)
    of_row[others] = expand(centroids(matrix[merged], of_row[merged]), others, matrix, threshold, limits)
    return of_row[rows]
