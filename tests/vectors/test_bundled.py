import numpy as np

from csnb.text.folding import fold_words
from csnb.vectors.bundled import bundled_vectors
from csnb.vectors.geometry import unit, whitened


def test_bundled_words_are_folded_distinct_and_all_have_vectors():
    vectors = bundled_vectors()
    assert fold_words(vectors.words) == list(vectors.row_of)
    assert vectors.rows.min() >= 0
    assert np.linalg.norm(vectors.matrix, axis=1).min() > 0.99


def test_newer_words_lie_near_their_topic():
    vectors = bundled_vectors()
    new, near, far = unit(vectors.matrix[[vectors.row_of[word] for word in ("新冠", "病毒", "足球")]])
    assert new @ near > new @ far + 0.3


def test_whitening_evens_out_the_directions():
    matrix = np.random.default_rng(0).normal(size=(2000, 6)) * [3, 2, 1, 1, 1, 1] + 1
    np.testing.assert_allclose(np.cov(whitened(matrix, 4, power=1).T), np.eye(4) / 4, atol=0.07)
