"""Finding wrong labels."""

import csnb
from csnb.evaluation.audit import Audit


def test_wrong_and_mistyped_labels_come_first(news):
    texts, labels = news[0][::2], news[1][::2]
    given = [*labels]
    given[1], given[40], given[70] = labels[-1], labels[0], "教肓"
    found = csnb.audit(texts, given)
    assert sorted(finding.index for finding in found) == list(range(90))
    first = {finding.index: (finding.label, finding.suggested) for finding in found[:3]}
    assert first == {row: (given[row], labels[row]) for row in (1, 40, 70)}


def test_two_names_for_one_class(news):
    labels = [f"{label}2" if row < 60 and row % 3 == 0 else label for row, label in enumerate(news[1])]
    pairs = Audit(news[0], labels).confused_pairs()
    assert [pair[:2] for pair in pairs] == [(news[1][0], f"{news[1][0]}2")]


def test_several_labels(news):
    texts, labels = news[0][::2], [[label] for label in news[1][::2]]
    given = [*labels]
    given[1] = labels[-1]
    given[40] = sorted(labels[40] + labels[0])
    found = csnb.audit(texts, given)
    assert {finding.index: finding.suggested for finding in found[:2]} == {1: labels[1], 40: labels[40]}


def test_off_topic_examples(news):
    labels = [None if row >= 60 or row == 1 else label for row, label in enumerate(news[1][::2])]
    found = csnb.audit(news[0][::2], labels)
    assert (1, None, news[1][0]) in [
        (finding.index, finding.label, finding.suggested) for finding in found[:2]
    ]
