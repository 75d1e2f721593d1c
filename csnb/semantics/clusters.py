"""Merge keywords into clusters of similar words, and expand those over the vocabulary."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from csnb.aliases import FloatArray, IntArray
from csnb.model.clusters import NO_CLUSTER
from csnb.vectors.geometry import membership, unit

NO_ROW = -1
MAX_MERGED = 10_000  # merging takes memory that is quadratic in these; further keywords join by expansion
_ROWS_AT_ONCE = 1024


def merge(vectors: FloatArray, threshold: float) -> IntArray:
    """Each vector's cluster, by average linkage on cosine, cut at the threshold."""
    if len(vectors) < 2:
        return np.zeros(len(vectors), np.intp)
    directions = unit(vectors)
    distances = (1 - squareform(directions @ directions.T, checks=False)).clip(min=0)
    return fcluster(linkage(distances, "average"), 1 - threshold, "distance").astype(np.intp) - 1


def centroids(vectors: FloatArray, clusters: IntArray) -> FloatArray:
    shape = (int(clusters.max(initial=-1)) + 1, len(vectors))
    return unit(membership(clusters, np.arange(len(vectors)), shape) @ unit(vectors))


def expand(centres: FloatArray, vectors: FloatArray, threshold: float) -> IntArray:
    """Each vector's nearest centre, or NO_CLUSTER where none is within the threshold."""
    clusters = np.full(len(vectors), NO_CLUSTER)
    for start in range(0, len(vectors) if len(centres) else 0, _ROWS_AT_ONCE):
        cosines = unit(vectors[start : start + _ROWS_AT_ONCE]) @ centres.T
        nearest = cosines.argmax(axis=1)
        close = cosines[np.arange(len(nearest)), nearest] >= threshold
        clusters[start : start + _ROWS_AT_ONCE] = np.where(close, nearest, NO_CLUSTER)
    return clusters


def cluster_words(keywords: IntArray, rows: IntArray, matrix: FloatArray, threshold: float) -> IntArray:
    """The cluster of each word, whose vector is `matrix[rows[word]]`. Keywords come best first.

    A word with NO_ROW, or far from every cluster, gets NO_CLUSTER.
    """
    keyword_rows = rows[keywords]
    merged = np.unique(keyword_rows[keyword_rows != NO_ROW][:MAX_MERGED])
    others = np.setdiff1d(rows[rows != NO_ROW], merged)
    of_row = np.full(len(matrix) + 1, NO_CLUSTER)  # the extra entry answers for NO_ROW
    of_row[merged] = merge(matrix[merged], threshold)
    of_row[others] = expand(centroids(matrix[merged], of_row[merged]), matrix[others], threshold)
    return of_row[rows]
