import json

import pytest


@pytest.fixture
def data(news, tmp_path):
    path = tmp_path / "news.jsonl"
    path.write_text(
        "\n".join(json.dumps({"text": text, "label": label}) for text, label in zip(*news, strict=True))
    )
    return path


def test_the_default_systems_give_a_table_and_both_files(run_csnb, data, tmp_path):
    done = run_csnb(
        "compare", data, "-o", tmp_path / "new" / "report", "--runs", 2, "--classes", "体育，教育"
    )
    results = json.loads((tmp_path / "new" / "report" / "results.json").read_text("utf-8"))
    assert list(results["systems"]) == ["csnb", "csnb-paper", "nb", "nb-keywords", "fasttext", "svm-chars"]
    assert (results["labels"], results["train_texts"], results["test_texts"]) == (
        ["体育", "教育"],
        [42, 42],
        [18, 18],
    )
    for (name, figures), line in zip(results["systems"].items(), done.stdout.splitlines()[1:7], strict=True):
        f1 = figures["macro_f1"]
        assert 0.6 < f1["mean"] <= 1
        assert line.startswith(name) and f"{100 * f1['mean']:.2f} ± {100 * f1['std']:.2f}" in line
    assert done.stdout.splitlines()[-1].startswith("On news.jsonl (120 texts in 体育 and 教育), ")
    assert "12/12" in done.stderr
    assert "Paired differences" in (tmp_path / "new" / "report" / "report.html").read_text("utf-8")


def test_a_curve_is_printed(run_csnb, data, tmp_path):
    done = run_csnb(
        "compare", data, "-o", tmp_path, "--protocol", "curve", "--sizes", "3,9", "--systems", "nb"
    )
    curve = done.stdout.split("\n\n")[1].splitlines()
    assert [line.split()[:2] for line in curve[1:]] == [["3", "9"], ["9", "27"], ["42", "126"]]


def test_lists_of_labels_are_scored_by_micro_f1(run_csnb, news, tmp_path):
    rows = [
        {"text": text, "labels": [label, "两句"] if " " in text else [label]}
        for text, label in zip(*news, strict=True)
    ]
    (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, rows)))
    options = "--systems", "csnb,csnb-paper,svm", "--runs", 1
    done = run_csnb("compare", tmp_path / "news.jsonl", "-o", tmp_path / "report", *options)
    systems = json.loads((tmp_path / "report" / "results.json").read_text("utf-8"))["systems"]
    ours, theirs = (systems[name]["micro_f1"]["mean"] for name in ("csnb", "svm"))
    assert systems["svm"]["difference"]["mean"] == pytest.approx(theirs - ours)
    assert "micro-F1 minus csnb's" in done.stdout and "only one label per text: csnb-paper" in done.stdout


def test_a_test_set_that_repeats_the_training_set_is_refused_and_nothing_is_written(run_csnb, data, tmp_path):
    done = run_csnb("compare", data, "--test", data, "-o", tmp_path / "report", ok=False)
    assert "Too few distinct texts" in done.stderr
    assert not (tmp_path / "report").exists()
