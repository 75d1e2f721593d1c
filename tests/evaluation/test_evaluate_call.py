import pytest
from sklearn.metrics import accuracy_score, f1_score
from sklearn.preprocessing import MultiLabelBinarizer

import csnb


def test_scores_agree_with_scikit_learn(model, news):
    texts, labels = [*news[0][::6], "😀", "球队夺得联赛冠军"], [*news[1][::6], "教育", "股票"]
    found, predicted = csnb.evaluate(model, iter(texts), labels), list(map(str, model.predict(texts)))
    assert found.accuracy == pytest.approx(accuracy_score(labels, predicted))
    for average in ("macro", "micro"):
        expected = f1_score(labels, predicted, labels=model.labels, average=average)
        assert getattr(found, f"{average}_f1") == pytest.approx(expected)
    assert found.micro_f1 > found.accuracy
    assert (found.no_label, found.mistakes[0].source) == (1, "text 31")


@pytest.mark.parametrize(("texts", "labels", "message"), [([], [], "no texts"), (["球队"], [], "0 labels")])
def test_bad_input_is_named(model, texts, labels, message):
    with pytest.raises(csnb.CsnbError, match=message):
        csnb.evaluate(model, texts, labels)


def test_to_an_open_set_model_other_labels_are_off_topic(open_model):
    texts, labels = (
        ["国足", "球赛", "天气", "央行", "天气"],
        ["体育##足球", "体育##篮球", "气象", None, "财经"],
    )
    found = csnb.evaluate(open_model, texts, labels)
    assert (found.accuracy, found.micro_f1) == (2 / 5, pytest.approx(2 * 1 / (3 + 3)))
    assert found.macro_f1 == pytest.approx((0 + 2 / 3 + 0) / 3)
    assert found.confusion == [[0, 1, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 1, 1]]
    assert [(level.accuracy, level.micro_f1) for level in found.levels] == [(3 / 5, 4 / 6), (4 / 5, 2 / 4)]
    assert [(mistake.label, mistake.predicted) for mistake in found.mistakes[:2]] == [
        ("财经", ""),
        ("", "财经"),
    ]


def test_scores_of_several_labels_agree_with_scikit_learn(several_model):
    texts, labels = (
        ["校队", "球赛", "高考", "？"],
        [["体育##足球"], ["体育##足球", "体育##篮球"], ["教育##考试"], ["教育"]],
    )
    found, binarizer = (
        csnb.evaluate(several_model, texts, labels),
        MultiLabelBinarizer(classes=several_model.labels),
    )
    labels[2].append("教育")
    truth, predicted = binarizer.fit_transform(labels), binarizer.transform(several_model.predict(texts))
    assert found.accuracy == accuracy_score(truth, predicted) == 0.5
    assert found.macro_f1 == pytest.approx(f1_score(truth, predicted, average="macro"))
    assert found.micro_f1 == pytest.approx(f1_score(truth, predicted, average="micro"))
    assert (found.confusion, len(found.levels)) == ([], 2)
