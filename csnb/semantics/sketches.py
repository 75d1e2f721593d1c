"""Squeeze the vectors of a cluster's words into 64 bits each, so that a model can tell which are closest."""

import numpy as np

from csnb.aliases import FloatArray, IntArray
from csnb.model.clusters import NO_CLUSTER, Sketches
from csnb.semantics.clusters import NO_ROW
from csnb.vectors.geometry import membership, unit

_BITS = 64


def sketches(clusters: IntArray, rows: IntArray, matrix: FloatArray) -> Sketches:
    """One for each word that has a cluster. Its bits say on which side of 64 fixed planes the word lies.

    The planes pass through the cluster's mean, so no bit is spent on what all its words share.
    """
    rows, clusters = rows[clusters != NO_CLUSTER], clusters[clusters != NO_CLUSTER]
    distinct, first, place = np.unique(rows, return_index=True, return_inverse=True)
    planes = np.random.RandomState(0).standard_normal((matrix.shape[1], _BITS)).astype(matrix.dtype)
    heights = unit(matrix[distinct]) @ planes * (distinct != NO_ROW)[:, None]
    summing = membership(
        clusters[first], np.arange(len(first)), (int(clusters.max(initial=0)) + 1, len(first))
    )
    means = summing @ heights / np.maximum(summing.sum(axis=1), 1)[:, None]
    return np.packbits(heights > means[clusters[first]], axis=1).view("<u8")[place, 0]
