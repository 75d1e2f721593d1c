import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import MultiLabelBinarizer

import csnb
from csnb.training.several import calibrated, with_thresholds


@pytest.fixture(scope="module")
def mixed(news):
    """The sample news, and as many texts that join two of them."""
    pairs = [(row, (row + 60 + 60 * (row % 2)) % 180) for row in range(180)]
    texts = [*news[0], *(f"{news[0][one][:40]}，{news[0][other][:40]}" for one, other in pairs)]
    return texts, [
        *([label] for label in news[1]),
        *(sorted([news[1][one], news[1][other]]) for one, other in pairs),
    ]


def test_lists_make_a_model_that_gives_lists(mixed):
    model = csnb.train(*mixed, unlabelled=["男篮夺冠", "沪指大涨"])
    found = model.predict(["男篮夺得联赛冠军", "男篮夺得联赛冠军，高考志愿填报开始", "？"])
    assert list(map(sorted, found)) == [["体育"], ["体育", "教育"], []]
    assert model.info["held_out_micro_f1"] > 0.9
    assert model.info["class_counts"] == dict.fromkeys(model.labels, 180)


def test_a_text_may_get_no_label_only_if_some_training_text_has_none(news):
    lists = [[] if label == "股票" else [label] for label in news[1]]
    assert csnb.train(news[0], lists).predict(["沪指放量大涨", "男篮夺冠"]) == [[], ["体育"]]
    assert all(csnb.train(news[0][:60] + news[0][120:], lists[:60] + lists[120:]).predict(["沪指放量大涨"]))


def test_a_child_is_an_example_of_its_parent():
    texts, labels = (
        ["国足绝杀", "男篮夺冠", "运动会开幕", "沪指大涨"],
        [["体育##足球"], ["体育##篮球"], ["体育"], ["股票"]],
    )
    model = csnb.train(texts, labels, held_out=False)
    assert model.info["class_counts"]["体育"] == 3
    assert model.predict(["国足绝杀"]) == [["体育", "体育##足球"]]


def test_each_labels_probability_is_its_own_logistic_regression():
    random = np.random.default_rng(0)
    margins = random.normal(-0.5, 1, (20_000, 2)).astype(np.float32)
    truth = random.random(margins.shape) < expit(margins * [2, 4] + [-1, 1.5])
    decision = calibrated(["a", "b"], truth.mean(axis=0), margins, truth, open_set=True)
    for column in range(2):
        oracle = LogisticRegression(C=1e6).fit(margins[:, [column]], truth[:, column])
        fitted = decision.slopes[column], decision.offsets[column]
        assert fitted == pytest.approx((oracle.coef_[0, 0], oracle.intercept_[0]), abs=0.03)
    hard, easy = expit(with_thresholds(decision, margins, truth).cuts)
    assert hard < easy < 0.55


def test_the_estimator_takes_lists_tables_and_an_open_set(mixed, news):
    texts, lists = mixed
    table = MultiLabelBinarizer().fit_transform(lists)
    assert (
        cross_val_score(
            csnb.CSNBClassifier(),
            texts,
            table,
            cv=[(np.arange(1, 360, 2), np.arange(0, 360, 2))],
            scoring="f1_micro",
        )[0]
        > 0.8
    )
    estimator = csnb.CSNBClassifier().fit(texts, lists)
    assert estimator.predict(["男篮夺得联赛冠军"]).tolist() == [["体育"]]
    assert estimator.score(texts, lists) > 0.9
    watching = csnb.CSNBClassifier(open_set=True).fit(news[0][:60], news[1][:60])
    assert watching.predict(["男篮夺得联赛冠军", "沪指放量大涨"]).tolist() == ["体育", None]


def test_seed_words_add_a_class_to_labels_and_are_never_held_out(news):
    model = csnb.train(
        news[0], news[1], seed_words={"汽车": ["轿车", "发动机", "车型", "油耗"], "体育": ["球队"]}
    )
    assert model.predict(["新款轿车油耗更低", "男篮夺冠"]) == ["汽车", "体育"]
    assert model.info["held_out_texts"] == 180
    numbered = csnb.train(["男篮夺冠", "沪指大涨"], [0, 1], seed_words={"2": ["高考"]})
    assert numbered.labels == [0, 1, 2]
