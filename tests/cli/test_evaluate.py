import csv
import json

import pytest
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score, precision_recall_fscore_support

import csnb

WRONGLY_LABELLED = "球队夺得联赛冠军，主教练称赞球员的进球"


def write_csv(path, texts, labels):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *zip(texts, labels, strict=True)])
    return path


@pytest.fixture(scope="module")
def rows(news):
    """Some right, one wrongly labelled, two with no evidence, and one of a class that the model lacks."""
    texts, labels = (part[::6] for part in news)
    return [*texts, WRONGLY_LABELLED, "😀😀", "", "今天"], [*labels, "股票", "教育", "体育", "天气"]


def test_scores_agree_with_scikit_learn(run_csnb, model_path, model, rows, tmp_path):
    done = run_csnb("evaluate", model_path, write_csv(tmp_path / "test.csv", *rows), "--json")
    found = json.loads(done.stdout)
    truth, predicted = rows[1], [label or "none" for label in model.predict(rows[0])]
    names = [row["label"] for row in found["classes"]]

    assert sorted(names) == sorted(set(truth))
    assert found["accuracy"] == pytest.approx(accuracy_score(truth, predicted))
    assert found["macro_f1"] == pytest.approx(f1_score(truth, predicted, labels=names, average="macro"))
    expected = precision_recall_fscore_support(truth, predicted, labels=names, zero_division=0)
    for key, column in zip(("precision", "recall", "f1", "texts"), expected, strict=True):
        assert [row[key] for row in found["classes"]] == pytest.approx(column)
    assert found["confusion"] == confusion_matrix(truth, predicted, labels=[*names, "none"])[:-1].tolist()
    assert found["no_label"] == predicted.count("none") > 0
    assert found["unknown_labels"] == ["天气"]
    assert "count as wrong: 天气" in done.stderr
    assert found["mistakes"][0]["excerpt"] == WRONGLY_LABELLED
    assert "test.csv" in found["mistakes"][0]["source"]


def test_tables(run_csnb, model_path, rows, tmp_path):
    output = run_csnb("evaluate", model_path, write_csv(tmp_path / "test.csv", *rows)).stdout
    summary, classes, confusion, mistakes = (part.splitlines() for part in output.split("\n\n"))
    assert summary[1].split() == ["accuracy", f"{30 / 34:.4f}"]
    assert classes[-1].split() == ["天气", "0.0000", "0.0000", "0.0000", "1"]
    assert sum(int(count) for row in confusion[1:] for count in row.split()[1:]) == 34
    assert mistakes[2].split()[1:3] == ["股票", "体育"]


def test_integer_labels_match_their_digits(run_csnb, news, tmp_path):
    numbers = [int(label == "体育") for label in news[1]]
    csnb.train(news[0], numbers).save(tmp_path / "model.csnb")
    data = write_csv(tmp_path / "test.csv", news[0], numbers)
    found = json.loads(run_csnb("evaluate", tmp_path / "model.csnb", data, "--json").stdout)
    assert found["unknown_labels"] == []
    assert found["accuracy"] > 0.95


def test_no_texts(run_csnb, model_path, tmp_path):
    assert (
        "test.csv"
        in run_csnb("evaluate", model_path, write_csv(tmp_path / "test.csv", [], []), ok=False).stderr
    )
