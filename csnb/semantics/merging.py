"""Average linkage on cosine, in NumPy: importing SciPy's takes longer than clustering does."""

import numpy as np

from csnb.aliases import FloatArray, IntArray
from csnb.vectors.geometry import unit

_ROWS_AT_ONCE = 1024
_NEVER = -2  # below any cosine


def _partners(
    asking: IntArray, open_: IntArray, means: FloatArray, sizes: IntArray, largest: int
) -> tuple[IntArray, FloatArray]:
    """For each cluster that asks, the most similar of the open ones that it may join, and how similar."""
    partners, similarities = np.empty(len(asking), np.intp), np.empty(len(asking), means.dtype)
    others, room = means[open_].T, largest - sizes[open_]
    for start in range(0, len(asking), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        some = asking[part]
        # The mean cosine between two clusters' members is the product of their means.
        cosines, each = means[some] @ others, np.arange(len(some))
        cosines[each, open_.searchsorted(some)] = _NEVER
        if sizes[some].max() > room.min():
            cosines[sizes[some, None] > room] = _NEVER
        best = cosines.argmax(axis=1)
        partners[part], similarities[part] = open_[best], cosines[each, best]
    return partners, similarities


def merge(vectors: FloatArray, threshold: float, largest: int | None = None) -> IntArray:
    """Each vector's cluster, cut at the threshold, and numbered in the order of their first members.

    A merge never makes a cluster more similar to a third than both its halves were. So all pairs that choose
    each other can merge at once, and only the clusters that a merge touched need choose again.
    """
    count = len(vectors)
    means, sizes, cluster_of = unit(vectors), np.ones(count, np.intp), np.arange(count)
    partners, similarities = np.arange(count), np.zeros(count, means.dtype)
    open_ = asking = np.arange(count)
    while True:
        partners[asking], similarities[asking] = _partners(asking, open_, means, sizes, largest or count)
        open_ = open_[similarities[open_] >= threshold]
        if len(open_) < 2:
            return np.unique(cluster_of, return_inverse=True)[1]
        mutual = open_[(partners[partners[open_]] == open_) & (open_ < partners[open_])]
        if not len(mutual):  # ties and rounding can leave a ring of choices
            mutual = open_[[similarities[open_].argmax()]]
        kept, gone = np.sort([mutual, partners[mutual]], axis=0)
        share = (sizes[gone] / (sizes[kept] + sizes[gone]))[:, None]
        means[kept] += share * (means[gone] - means[kept])
        sizes[kept] += sizes[gone]
        renamed, touched = np.arange(count), np.zeros(count, bool)
        renamed[gone], touched[kept], touched[gone] = kept, True, True
        cluster_of, open_ = renamed[cluster_of], open_[renamed[open_] == open_]
        asking = open_[touched[open_] | touched[partners[open_]]]
