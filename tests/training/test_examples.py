import numpy as np
import pytest

import csnb
from csnb import CsnbError
from csnb.training.examples import Examples


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        ([], [], "no texts"),
        (["足球", "篮球"], ["体育", " 体育 "], "at least two classes"),
        (["足球", "股票"], ["体育"], "2 texts and 1 labels"),
        (["足球", "股票"], ["体育", float("nan")], "Label 1 is nan"),
        (["足球", "股票"], ["体育", 2], "one kind"),
        (["足球", " ！"], ["体育", "财经"], "class 财经 is empty"),
        (["的", "了"], ["甲", "乙"], "no term"),
    ],
)
def test_data_that_cannot_train_gets_a_clear_error(texts, labels, message):
    with pytest.raises(CsnbError, match=message):
        csnb.train(texts, labels)


def test_repeats_never_straddle_a_fold_and_every_class_keeps_a_text(news):
    texts, labels = news
    examples = Examples.of(
        [*texts, *(f" {text}！" for text in texts), "孤例"], [*labels, *labels[::-1], "其他"]
    )
    folds = examples.held_out_folds(seed=0)
    assert np.sum(folds, axis=0).tolist() == [1] * 360 + [0]
    for held in folds:
        assert held[:180].tolist() == held[180:360].tolist()


def test_conflicting_repeats_are_reported():
    facts = Examples.of(
        ["股市大涨", "球队夺冠", "股市，大涨", "球队 夺冠"], ["财经", "体育", "股票", "体育"]
    ).facts()
    assert (facts["repeats"], facts["conflicting_repeats"], facts["first_conflicts"]) == (2, 1, [[0, 2]])


@pytest.mark.parametrize(
    "rows",
    [
        [(n, n) for n in range(300)],
        [(n, max(n, 1)) for n in range(300)],  # one id repeats
        [(n, n - (n % 10 == 1)) for n in range(300)],  # one in ten does
        [(n, n) for n in range(300)] * 2,  # the file was appended to itself
        [(n, n if n < 300 else 0) for n in range(1000)],  # most rows have a filler
    ],
)
def test_ids_are_no_labels(rows):
    with pytest.raises(CsnbError, match="look like ids"):
        Examples.of([f"第{text}条新闻" for text, _ in rows], [label for _, label in rows])


@pytest.mark.parametrize("sizes", [[2, 3] * 1500, [1] * 100, [1] * 300 + [2] * 150 + [9] * 100])
def test_many_small_classes_are_labels(sizes):
    labels = np.arange(len(sizes)).repeat(sizes)
    assert len(Examples.of([f"第{n}条新闻" for n in range(len(labels))], labels).labels) == len(sizes)
