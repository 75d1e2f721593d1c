import numpy as np
import pytest
from build_vectors import build
from themes import Theme, read_themes

from csnb.text.folding import fold_words
from csnb.vectors.bundled import bundled_vectors, general_vectors, read_table, write_table
from csnb.vectors.geometry import unit, whitened
from csnb.vectors.word_vectors import WordVectors


def cosine(first, second, vectors=None, width=None):
    vectors = vectors or bundled_vectors()
    a, b = unit(vectors.matrix[[vectors.row_of[first], vectors.row_of[second]], :width])
    return a @ b


@pytest.fixture(scope="module")
def themes():
    return read_themes()


@pytest.mark.parametrize("load", [bundled_vectors, general_vectors])
def test_bundled_words_are_folded_distinct_and_all_have_vectors(load):
    vectors = load()
    assert fold_words(vectors.words) == list(vectors.row_of)
    assert np.array_equal(np.unique(vectors.rows), np.arange(len(vectors.matrix)))
    assert np.linalg.norm(vectors.matrix, axis=1).min() > 0.2
    assert load() is vectors


def test_the_lists_hold_100_000_words_in_1_500_narrow_themes(themes):
    assert len({word for theme in themes for word in theme.words}) >= 100_000
    assert len({(theme.subject, theme.name) for theme in themes if theme.name}) >= 1500
    assert max(len(theme.words) for theme in themes) <= 100


def test_the_bundled_vectors_are_built_from_todays_lists(themes):
    built, bundled = build(general_vectors(), themes), bundled_vectors()
    assert built.words == bundled.words, "Run scripts/build_vectors.py"
    # Cosines, since the sign of a principal axis depends on the machine.
    a, b = (unit(vectors.matrix[vectors.rows[::200]]) for vectors in (built, bundled))
    assert abs(a @ a.T - b @ b.T).mean() < 0.005


@pytest.mark.parametrize("width", [64, None])
@pytest.mark.parametrize(
    ("word", "near", "far"),
    [
        ("新冠", "病毒", "足球"),
        ("英超", "足球", "篮球"),
        ("扣篮", "篮球", "足球"),
        ("很好", "好评", "差评"),
        ("难吃", "差评", "好评"),
        ("election", "选举", "football"),
        ("癌", "肿瘤", "股票"),
        ("育种", "作物学", "物理学"),
    ],
)
def test_words_lie_near_their_own_topic(word, near, far, width):
    assert cosine(word, near, width=width) > cosine(word, far, width=width) + 0.15


def test_themes_of_unknown_words_get_directions_of_their_own():
    general = general_vectors()
    known = [Theme("常用", "", general.words[start : start + 5]) for start in range(3000, 4500, 5)]
    unknown = [Theme("主题", "", [f"qqa{n}", f"qqb{n}"]) for n in "xy"]
    vectors = build(general, known + unknown)
    assert cosine("qqax", "qqbx", vectors) > 0.99 > 0.97 > cosine("qqax", "qqay", vectors)


def test_a_table_is_read_as_it_was_written(tmp_path):
    matrix = np.random.default_rng(0).normal(size=(2, 16)).astype(np.float32) * [[1], [9]]
    write_table(WordVectors(["甲", "𠀀b", "丙"], np.array([1, 0, 1]), matrix), tmp_path / "table.npz")
    read = read_table(tmp_path / "table.npz")
    assert read.row_of == {"甲": 1, "𠀀b": 0, "丙": 1}
    assert (abs(read.matrix - matrix).max(axis=1) < abs(matrix).max(axis=1) / 60).all()


def test_whitening_evens_out_the_directions():
    matrix = np.random.default_rng(0).normal(size=(2000, 6)) * [3, 2, 1, 1, 1, 1] + 1
    np.testing.assert_allclose(np.cov(whitened(matrix, 4, power=1).T), np.eye(4) / 4, atol=0.07)
