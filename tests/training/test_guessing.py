from collections import Counter

import numpy as np
import pytest

import csnb
from csnb.training.guessing import clearest

SEEDS = {"甲": ["比赛", "球队", "冠军"], "乙": ["学校", "考试", "老师"]}


def accuracy(model, texts, label):
    return np.mean([guess == label for guess in model.predict(texts)])


def test_each_class_gives_the_same_share_clearest_first():
    gaps = np.array([1, 2, 3, 4, 5, 6, -1, -2, 0], np.float32)
    chosen, guesses = clearest(np.c_[gaps, -gaps], 0.5, -np.inf)
    assert sorted(zip(chosen.tolist(), guesses.tolist(), strict=True)) == [(3, 0), (4, 0), (5, 0), (7, 1)]
    assert clearest(np.c_[gaps, -gaps], 0.5, 4.5)[0].tolist() == [5, 4]


@pytest.mark.parametrize("from_seeds", [False, True])
def test_a_word_that_only_unlabelled_text_holds_is_learnt(topic, from_seeds):
    sports, education = topic("sports"), topic("education")
    pool = [f"{text} zqsport" for text in sports[50:250]] + [f"{text} zqschool" for text in education[50:250]]

    def trained(**settings):
        if from_seeds:
            return csnb.train_from_seed_words(SEEDS, **settings)
        return csnb.train(sports[:10] + education[:10], ["甲"] * 10 + ["乙"] * 10, **settings)

    plain, grown = trained(), trained(unlabelled=pool)
    assert plain.predict(["zqsport", "zqschool"]) == [None, None]
    assert grown.predict(["zqsport", "zqschool"]) == ["甲", "乙"]
    assert plain.info["unlabelled_used"] == 0 < grown.info["unlabelled_used"]
    for model in (plain, grown):
        assert accuracy(model, sports[250:], "甲") > 0.85 < accuracy(model, education[250:], "乙")


@pytest.mark.parametrize("pool", [("travel", "fashion"), ("stocks",)])
def test_off_topic_or_skewed_unlabelled_text_does_no_harm(topic, pool):
    topics = {name: topic(name) for name in ("stocks", "finance", "property")}
    unlabelled = [text for name in pool for text in topic(name)[:200]]

    def score(draw, **settings):
        texts = [text for rows in topics.values() for text in rows[draw:200:20]]
        model = csnb.train(texts, np.repeat(list(topics), 10), **settings)
        return np.mean([accuracy(model, rows[200:], name) for name, rows in topics.items()])

    assert np.mean([score(draw, unlabelled=unlabelled) - score(draw) for draw in range(4)]) >= -0.005


def test_seed_words_leave_unequal_classes_unequal(topic):
    seeds = {
        "股票": ["股市", "涨停", "沪指"],
        "房产": ["楼盘", "房价", "买房"],
        "汽车": ["车型", "轿车", "发动机"],
    }
    pool = topic("stocks") + topic("property")[::10] + topic("cars")[::10]
    before, after = (
        Counter(csnb.train_from_seed_words(seeds, unlabelled=u).predict(pool)) for u in (None, pool)
    )
    assert abs(after["股票"] - len(topic("stocks"))) <= abs(before["股票"] - len(topic("stocks"))) + 5


def test_guesses_make_a_seed_model_no_surer_and_it_claims_no_calibration(topic):
    pool = topic("sports") + topic("education") + topic("travel")
    plain, grown = (csnb.train_from_seed_words(SEEDS, unlabelled=texts) for texts in (None, pool))
    before, after = (model.predict_proba(pool).max(axis=1).mean() for model in (plain, grown))
    assert after < before + 0.03
    assert "calibrated" not in plain.info["description"] + grown.info["description"]
