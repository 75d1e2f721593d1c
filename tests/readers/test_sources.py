"""Several sources of labels, read as one."""

import pytest

from csnb import CsnbError, read_labelled
from csnb.readers import LabelledStream, ReadOptions

FIRST = "label,text\n体育,国足出线\n体育,央行降准\n财经,股市大涨\n体育,高校联赛\n体育,央行 降准！\n"


@pytest.mark.parametrize("most_held", [0, 25, 1000])
def test_a_later_source_wins(write, most_held):
    second = write(
        "b.jsonl", '{"label": "教育", "text": "央行降准。"}\n{"label": "财经", "text": "股市大涨"}'
    )
    third = write("a.csv", "label,text\n财经,<p>央行降准</p>\n(off topic),国足出线\n,高校联赛\n")
    stream = LabelledStream([write("a.csv", FIRST), second, third], most_held=most_held)
    rows = [row[:2] for batch in stream for row in zip(*batch, strict=True)]
    assert rows == [
        ("股市大涨", "财经"),
        ("高校联赛", "体育"),
        ("股市大涨", "财经"),
        ("<p>央行降准</p>", "财经"),
    ]
    assert (stream.overruled, stream.labels) == (2, [label for _, label in rows])
    assert stream.source_counts == {"a.csv": 2, "b.jsonl": 1, "a.csv (3)": 1}
    assert "Texts whose label a later source changed: 2, such as" in stream.report()


def test_one_source_keeps_its_own_conflicts(write):
    paths = [write("a.csv", FIRST + "财经,国足出线\n"), write("b.csv", "label,text\n教育,高考开始\n")]
    assert len(LabelledStream(paths)) == 7


def test_labels_are_settled_together(write):
    numbers, text = write("a.csv", "label,text\n1,国足出线\n2.0,央行降准\n"), "label,text\n{},央行降准\n"
    assert read_labelled([numbers, write("b.csv", text.format(2))])[1] == [1, 2, 2]
    assert read_labelled([numbers, write("b.csv", text.format("财经"))])[1] == ["1", "财经"]
    labels = read_labelled([write("a.csv", FIRST), write("b.csv", text.format("体育、财经"))])[1]
    assert labels == [["体育"], ["财经"], ["体育"], ["体育", "财经"]]


def test_options_apply_where_they_fit(write):
    own = write("a.csv", "甲,乙,丙\n1,体育,国足出线\n2,体育,央行降准\n")
    sheet = write("s.csv", "label,guess,text\n财经,体育,央行降准\n,体育,股市大涨\n")
    plain = write("b.csv", "label,text\n教育,高考开始\n")
    assert LabelledStream([own, plain, sheet], ReadOptions(text_column="丙", label_column="乙")).labels == [
        "体育",
        "教育",
        "财经",
    ]
    headless = write("c.tsv", "1\t体育\t国足出线\n2\t体育\t女排夺冠\n")
    assert LabelledStream([headless, sheet], ReadOptions(text_column="3", label_column="2")).labels == [
        "体育",
        "体育",
        "财经",
    ]
    with pytest.raises(CsnbError, match="no column 丁"):
        LabelledStream([plain, plain, sheet], ReadOptions(label_column="丁"))
