import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from csnb import CsnbError
from csnb.model.clusters import NO_CLUSTER
from csnb.semantics.clusters import NO_ROW, cluster_words, merge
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


def test_merging_agrees_with_scikit_learn():
    vectors = np.random.default_rng(0).normal(size=(80, 5))
    oracle = AgglomerativeClustering(None, metric="cosine", linkage="average", distance_threshold=0.4)
    assert adjusted_rand_score(merge(vectors, 0.6), oracle.fit_predict(vectors)) == 1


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
