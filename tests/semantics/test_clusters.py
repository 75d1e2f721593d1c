import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from csnb import CsnbError
from csnb.model.clusters import NO_CLUSTER, TermClusters, neighbourhoods
from csnb.semantics.clusters import NO_ROW, Limits, cluster_words
from csnb.semantics.merging import merge
from csnb.semantics.sketches import sketches
from csnb.semantics.threshold import calibrate_threshold, synonym_groups
from csnb.vectors.word_vectors import WordVectors


def at(*degrees):
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def test_the_threshold_is_the_mean_cosine_of_synonyms_with_vectors_of_their_own():
    vectors = WordVectors(list("abcde"), np.array([0, 1, 2, 3, 0]), at(0, 60, 90, 180) * 3)
    assert calibrate_threshold(vectors, [["a", "b", "?"], ["c", "d"], ["a", "e"]]) == pytest.approx(
        (0.5 + 0) / 2
    )
    with pytest.raises(CsnbError, match="--threshold"):
        calibrate_threshold(vectors, [["a", "?"]])


def test_the_threshold_agrees_with_a_loop_over_pairs():
    matrix = np.random.default_rng(0).normal(size=(9, 4))
    groups = [[0, 1, 2, 3], [3, 4], [5, 6, 8]]
    cosines = 1 - cdist(matrix, matrix, "cosine")
    expected = np.mean([np.mean([cosines[pair] for pair in combinations(group, 2)]) for group in groups])
    vectors = WordVectors(list("012345678"), np.arange(9), matrix)
    assert calibrate_threshold(vectors, [map(str, group) for group in groups]) == pytest.approx(expected)


def test_synonyms_are_folded_and_a_few_hundred_groups_are_bundled():
    assert synonym_groups([["上漲", "ＵＰ"]]) == [["up", "上涨"]]
    assert len(synonym_groups(None)) > 300


@pytest.mark.parametrize(("count", "threshold"), [(2, 0.6), (80, 0.6), (80, -1), (80, 1), (1500, 0.14)])
def test_merging_agrees_with_scikit_learn(count, threshold):
    vectors = np.random.default_rng(0).normal(size=(count, 5))
    oracle = AgglomerativeClustering(
        None, metric="cosine", linkage="average", distance_threshold=1 - threshold
    )
    assert adjusted_rand_score(merge(vectors, threshold), oracle.fit_predict(vectors)) == 1


@pytest.mark.parametrize("largest", [1, 2, 3, 7])
def test_merging_up_to_a_size_agrees_with_one_pair_at_a_time(largest):
    vectors = np.random.default_rng(largest).normal(size=(30, 3))
    cosines, groups = 1 - cdist(vectors, vectors, "cosine"), [[row] for row in range(30)]
    while True:
        allowed = [(a, b) for a, b in combinations(groups, 2) if len(a + b) <= largest]
        cosine, a, b = max(((cosines[np.ix_(a, b)].mean(), a, b) for a, b in allowed), default=(0, [], []))
        if cosine < 0.5:
            break
        groups = [group for group in groups if group not in (a, b)] + [a + b]
    clusters = merge(vectors, 0.5, largest)
    assert sorted(np.flatnonzero(clusters == c).tolist() for c in set(clusters)) == sorted(
        map(sorted, groups)
    )


def test_merging_copes_with_nothing_with_equal_vectors_and_with_zeros():
    assert merge(np.empty((0, 2)), 0.5).tolist() == []
    assert merge(at(10), -1).tolist() == [0]
    assert merge(np.vstack([at(*[10] * 9, 100), [[0, 0]]]), 0.5).tolist() == [0] * 9 + [1, 2]
    assert np.bincount(merge(at(*[10] * 9), 0.5, largest=2)).tolist().count(2) == 4


def test_a_full_cluster_keeps_the_nearest_words():
    matrix, limits = at(0, 90, 30, 10, 20, 80), Limits(joined=2)
    assert cluster_words(np.arange(2), np.arange(6), matrix, 0.5, limits).tolist() == [0, 1, -1, 0, 0, 1]


def test_a_search_by_few_components_still_keeps_to_the_threshold():
    matrix = np.array([[1, 0, 0], [0, 1, 0], [1, 0.1, 0.5], [1, 0.1, 5]])
    clusters = cluster_words(np.arange(2), np.arange(4), matrix, 0.5, Limits(searched=2))
    assert clusters.tolist() == [0, 1, 0, NO_CLUSTER]


def test_sketches_find_nearly_the_neighbours_that_cosines_do():
    rng = np.random.default_rng(0)
    groups = np.arange(60) % 12  # five near-synonyms each, in one cluster that shares a strong direction
    matrix = 3 + rng.normal(size=(12, 40))[groups] + 0.3 * rng.normal(size=(60, 40))
    of_term = np.r_[NO_CLUSTER, np.zeros(60, int)]
    clusters = TermClusters(of_term, 61, np.zeros((1, 2)), sketches(of_term, np.arange(-1, 60), matrix))
    for row, truth in enumerate(cdist(matrix, matrix, "cosine").argsort()):
        nearest, expansion = clusters.nearest(row + 1, 5)
        assert (nearest[0], set(nearest), expansion) == (row + 1, set(truth[:5] + 1), [])


def test_a_cluster_is_shown_by_the_neighbours_of_each_word_found_in_turn():
    bits = np.array([0b0, 0b1111, 0b1110, 0b1, 0b111, 0b10], np.uint64)
    clusters = TermClusters(np.zeros(6, int), 4, np.zeros((1, 2)), bits)
    shown = neighbourhoods(clusters, list("abcdef"))
    assert (shown([0]).keywords, shown([0]).expansion) == (list("adcb"), list("fe"))
    assert (shown([1, 0]).keywords, shown([1, 0]).expansion) == (list("bacd"), list("ef"))
    without_sketches = neighbourhoods(TermClusters(np.zeros(6, int), 4, np.zeros((1, 2))), list("abcdef"))
    assert without_sketches([2]).keywords == list("cabd")


def test_other_words_join_the_nearest_centroid_within_the_threshold():
    matrix, rows = at(0, 20, 90, 45, 55, 200), np.array([0, 1, 2, 3, 4, 5, NO_ROW])
    a, b, c, near_a, near_c, far, unknown = cluster_words(
        np.array([0, 1, 2, 6]), rows, matrix, np.cos(np.radians(50))
    )
    assert a == b == near_a != c == near_c
    assert far == unknown == NO_CLUSTER


def test_memory_is_not_quadratic_in_the_vocabulary():
    matrix = np.random.default_rng(0).normal(size=(100_000, 8)).astype(np.float32)
    tracemalloc.start()
    cluster_words(np.arange(500), np.arange(len(matrix)), matrix, 0.9)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6
