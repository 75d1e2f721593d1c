"""Choosing what to label."""

import tracemalloc

import numpy as np
import pytest

import csnb
from csnb.evaluation import informative
from csnb.evaluation import suggest as suggesting
from csnb.evaluation.near_repeats import NearRepeats


@pytest.fixture(scope="module")
def few(news):
    return csnb.train(news[0][::20], news[1][::20], held_out=False)


def test_the_design_agrees_with_inverting_the_matrix():
    random = np.random.default_rng(0)
    points, uncertainty = random.normal(size=(30, 6)), random.random(30)
    chosen = []
    for _ in range(8):
        covariance = np.linalg.inv(np.eye(6) + points[chosen].T @ points[chosen] / informative._NOISE)
        kernel = points @ covariance @ points.T
        removed = (
            kernel**2 @ uncertainty**informative._OTHERS_POWER / (kernel.diagonal() + informative._NOISE)
        )
        worth = removed * uncertainty**informative._OWN_POWER
        worth[[*chosen, 3]] = -1
        chosen.append(int(worth.argmax()))
    ranked = list(informative.greedy_design(points, uncertainty, lambda row: row != 3))
    assert ranked[:8] == chosen and sorted(ranked) == [0, 1, 2, *range(4, 30)]


def test_suggestions_are_new_uncertain_and_varied(few, news):
    texts = news[0]
    rows = csnb.suggest(few, texts, 15)
    assert len(set(rows)) == 15 and all(row % 20 for row in rows)
    confidence = few.predict_proba(texts).max(axis=1)
    assert confidence[rows].mean() < np.quantile(confidence, 0.3)
    points = informative.directions(texts)
    least_sure = [row for row in confidence.argsort() if row % 20][:15]
    assert ((points[rows] @ points[rows].T) ** 2).sum() < (
        (points[least_sure] @ points[least_sure].T) ** 2
    ).sum()
    backwards = csnb.suggest(few, reversed(texts), 15)
    assert [len(texts) - 1 - row for row in backwards] == rows


def test_no_near_repeats_or_empty_texts(few, news):
    originals = [text for text in news[0][1::2] if len(text) > 18][:10]
    texts = [
        "",
        "……",
        *(form.format(text) for text in originals for form in ("{}", "{} ！", "转载{}", "{}（图）")),
    ]
    assert sorted((row - 2) // 4 for row in csnb.suggest(few, texts, 50)) == list(range(10))
    skip = [f"快讯{text}" for text in originals[:7]]
    assert sorted((row - 2) // 4 for row in csnb.suggest(few, texts, 50, skip=skip)) == [7, 8, 9]


def test_different_stories_are_no_near_repeats(news):
    assert all(map(NearRepeats().admits, news[0]))


def test_every_kind_of_model(open_model, several_model, news):
    texts = ["天气", "国足", "球赛", "央行", "校队", "高考"]
    assert csnb.suggest(open_model, texts[:4], 1) == [2]
    assert csnb.suggest(several_model, [texts[row] for row in (0, 2, 4)], 1) == [1]
    for model in (csnb.load(), csnb.load().narrowed(["体育", "财经"]), open_model, several_model):
        assert sorted(csnb.suggest(model, [*texts, "qqzzx"], 9)) == list(range(7))


def test_a_stream_is_not_held(few, monkeypatch):
    monkeypatch.setattr(suggesting, "_SAMPLED", 50)
    monkeypatch.setattr(suggesting, "_BATCH", 100)

    def peak(count):
        random = np.random.default_rng(0)
        texts = ("".join(map(chr, random.integers(0x4E00, 0x9000, 100).tolist())) for _ in range(count))
        tracemalloc.start()
        rows = csnb.suggest(few, texts, 10)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert max(rows) > count / 2
        return most

    peak(500)
    assert peak(4000) < 1.2 * peak(500)


@pytest.mark.parametrize(("texts", "n"), [(["甲"], 0), (["甲"], 1.5), ("国足出线", 1), ([None], 1)])
def test_bad_input(few, texts, n):
    with pytest.raises(csnb.CsnbError):
        csnb.suggest(few, texts, n)
