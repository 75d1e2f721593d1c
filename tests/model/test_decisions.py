"""Off-topic texts, several labels and levels, on models whose margins are known: see conftest.py."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import expit, softmax

from csnb import CsnbError
from csnb.model.decision import Decision
from csnb.model.several import SeveralLabels


def near(value):
    return pytest.approx(value, abs=2e-3)


margin_rows = arrays(np.float32, (3, 4), elements=st.integers(-12, 12).map(lambda number: number / 4))
offers = st.sampled_from([None, (3, 0), (1, 2, 3)])


@given(margin_rows, offers, st.sampled_from([0, 0.5]))
def test_one_label_is_the_argmax_of_a_softmax(margins, offer, least):
    decision = Decision(list("abcd"), np.full(4, 0.25), 2.0, narrowed_to=offer)
    expected = softmax(2.0 * margins.astype(float), axis=1)[:, decision.offered]
    np.testing.assert_allclose(decision.probabilities(margins), expected)
    best = [decision.labels[row.argmax()] if row.max() >= least - 1e-12 else None for row in expected]
    assert decision.predict(margins, least) == best


@pytest.mark.parametrize("offer", [None, (3, 0)])
def test_a_batch_large_enough_to_release_the_gil_gets_each_texts_own_verdict(offer):
    margins = np.random.default_rng(0).normal(size=(1500, 4)).astype(np.float32)
    margins[::7] = np.nan
    decision = Decision(list("abcd"), np.full(4, 0.25), 2.0, 0.4, narrowed_to=offer)
    labels = decision.predict(margins, 0.5)
    assert labels == [decision.predict(row[None], 0.5)[0] for row in margins]
    assert set(labels) == {*decision.labels, None}
    assert list(decision.verdicts(margins)[1]) == [decision.verdicts(row[None])[1][0] for row in margins]


@given(margin_rows, offers, st.booleans())
def test_several_labels_are_those_over_their_thresholds(margins, offer, open_set):
    slopes, offsets, cuts = np.array([[1, 2, 3, 1], [0, 1, -1, 0.1], [0.3, -1.1, 0.6, 2.2]])
    decision = SeveralLabels(
        list("abcd"), np.full(4, 0.1), slopes, offsets, cuts, open_set=open_set, narrowed_to=offer
    )
    log_odds = (margins * slopes + offsets)[:, decision.offered]
    np.testing.assert_allclose(decision.probabilities(margins), expit(log_odds))
    for row, found in zip(log_odds, decision.predict(margins), strict=True):
        passing = {
            label for label, sure in zip(decision.labels, row >= cuts[decision.offered], strict=True) if sure
        }
        assert set(found) == (passing if passing or open_set else {decision.labels[row.argmax()]})


def test_results_tell_off_topic_from_no_known_word_and_unsure(open_model):
    results = pickle.loads(pickle.dumps(open_model)).classify(
        ["国足", "天气", "？", "央行"], min_probability=0.65
    )
    assert [(result.label, result.probability, result.reason) for result in results] == [
        ("体育##足球", near(0.85), None),
        (None, near(0.7), "off topic"),
        (None, 0, "no known word"),
        (None, near(0.6), "unsure"),
    ]
    assert open_model.classify(["天气"], min_probability=0.8)[0].reason == "unsure"
    assert open_model.predict(["天气", "央行"]) == [None, "财经"]
    assert open_model.predict_proba(["天气"]).tolist() == [near([0.05, 0.1, 0.15])]
    assert open_model.decision_function(["天气"]).shape == (1, 3)
    assert open_model.classify(["天气"], top_k=2)[0].top == (("财经", near(0.15)), ("体育##足球", near(0.1)))


def test_an_unsure_child_falls_back_to_its_parent(open_model):
    assert open_model.predict(["球赛"], min_probability=0.45) == ["体育##足球"]
    [result] = open_model.classify(["球赛"], min_probability=0.8)
    assert (result.label, result.probability, result.reason) == ("体育", near(0.9), None)
    assert open_model.predict(["球赛"], min_probability=0.95) == [None]


def test_narrowing_to_a_parent_offers_its_children(open_model):
    assert open_model.narrowed(["体育"]).labels == ["体育##篮球", "体育##足球"]
    assert open_model.narrowed(["财经"]).predict(["央行", "天气"]) == ["财经", None]


def test_several_labels_come_likeliest_first_and_a_child_implies_its_parent(several_model):
    model = pickle.loads(pickle.dumps(several_model))
    expected = [["体育##足球", "教育"], ["教育", "教育##考试"], ["教育"], []]
    assert model.predict(["校队", "高考", "天气", "？"]) == expected
    assert model.predict_proba(["高考"]).tolist() == [near(expit([-4, -4, 2, 2]))]
    [result] = model.classify(["校队"])
    assert (result.label, result.labels, result.probabilities) == (
        "体育##足球",
        expected[0],
        near(expit([3, 2])),
    )
    assert model.predict([]) == model.classify([]) == []


def test_unsure_labels_are_dropped_or_give_way_to_their_parent(several_model):
    assert several_model.predict(["校队"], min_probability=0.9) == [["体育##足球"]]
    [result] = several_model.classify(["球赛"], min_probability=0.8)
    assert (result.labels, result.probability) == (["体育"], near(1 - expit(-0.5) * expit(-1)))
    assert several_model.predict(["球赛"], min_probability=0.7) == [["体育##足球"]]
    assert several_model.classify(["球赛"], min_probability=0.99)[0].reason == "unsure"


def test_several_labels_with_an_open_set_may_be_none(several_model):
    model = replace(several_model, decision=replace(several_model.decision, open_set=True))
    [result] = model.classify(["天气"])
    assert (result.labels, result.reason) == ([], "off topic")
    assert result.probability == near(expit([4, 3, 2]).prod())


def test_any_named_label_is_explained(open_model, several_model):
    logs = np.log([0.05, 0.85, 0.05, 0.05])
    against = open_model.explain("国足", "财经")
    assert (against.label, against.probability, against.score) == (
        "财经",
        near(0.05),
        near(logs[2] - logs.mean()),
    )
    assert sum(word.contribution for word in against.words) == near(against.score)
    assert open_model.explain("球赛", "体育").probability == near(0.9)
    off_topic = open_model.explain("天气")
    assert (off_topic.label, off_topic.reason, off_topic.probability) == (None, "off topic", near(0.7))
    assert off_topic.words[0].contribution > 0
    second = several_model.explain("校队", "教育")
    assert (second.score, second.probability, second.labels) == (2, near(expit(2)), ["体育##足球", "教育"])
    with pytest.raises(CsnbError, match="no label 天气"):
        open_model.explain("国足", "天气")
