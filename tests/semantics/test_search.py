import numpy as np
import pytest

from csnb.semantics.search import search_window_and_size
from csnb.vectors.corpus import segment_texts
from csnb.vectors.settings import EmbedSettings


def searched(folder, **settings):
    chosen = EmbedSettings(preset="paper", epochs=1, workers=1, **settings)
    corpus = segment_texts(["股票 上涨 基金 上升 足球"] * 50, folder, chosen)
    return list(search_window_and_size(corpus, chosen, [["上涨", "上升"]]))


def grid(candidates):
    return [(training.parameters["window"], training.vectors.matrix.shape[1]) for _, training in candidates]


def test_the_papers_grid_is_scored_by_the_cosine_of_synonyms(tmp_path):
    candidates = searched(tmp_path)
    assert grid(candidates) == [(8, 180), (8, 240), (12, 180), (12, 240)]
    for cosine, training in candidates:
        a, b = (training.vectors.matrix[training.vectors.row_of[word]] for word in ("上涨", "上升"))
        assert cosine == pytest.approx(a @ b / np.linalg.norm(a) / np.linalg.norm(b), abs=1e-5)


def test_a_given_size_stays_fixed(tmp_path):
    assert grid(searched(tmp_path, size=16)) == [(8, 16), (12, 16)]
