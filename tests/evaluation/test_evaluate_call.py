import pytest
from sklearn.metrics import accuracy_score, f1_score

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
