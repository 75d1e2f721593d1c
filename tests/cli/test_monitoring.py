import csv
import json

import pandas as pd
import pytest

READERS = {
    "csv": lambda path: pd.read_csv(path, dtype=str),
    "xlsx": lambda path: pd.read_excel(path, dtype=str, engine="openpyxl"),
    "parquet": pd.read_parquet,
    "jsonl": lambda path: pd.read_json(path, lines=True, dtype=False),
}


@pytest.fixture
def saved(open_model, several_model, tmp_path):
    open_model.save(tmp_path / "open.csnb")
    several_model.save(tmp_path / "several.csnb")
    return tmp_path


def test_an_open_set_model_says_why_a_text_has_no_label(run_csnb, saved):
    done = run_csnb("classify", "-m", saved / "open.csnb", "国足", "天气", "？")
    assert [line.split("\t")[::2] for line in done.stdout.splitlines()] == [
        ["体育##足球", ""],
        ["(none)", "off topic"],
        ["(none)", "no known word"],
    ]
    table = run_csnb("classify", "-m", saved / "open.csnb", "天气", "--top-k", 2, "--format", "csv").stdout
    [row] = csv.DictReader(table.lstrip("\ufeff").splitlines())
    assert (row["label"], row["label_1"], row["label_2"]) == ("", "财经", "体育##足球")
    assert float(row["probability"]) == pytest.approx(0.7, abs=1e-3)
    assert run_csnb("explain", "-m", saved / "open.csnb", "天气").stdout.startswith("off topic  0.700")
    assert run_csnb("explain", "-m", saved / "open.csnb", "天气", "--label", "财经").stdout.startswith(
        "财经  0.150"
    )


@pytest.mark.parametrize("ending", READERS)
def test_keep_writes_only_those_rows_in_every_format(run_csnb, saved, ending):
    table = pd.DataFrame({"id": ["a", "b", "c", "d"], "text": ["高考", "校队", "天气", "球赛"]})
    table.to_parquet(saved / "in.parquet")
    table[:1].to_json(saved / "none.jsonl", orient="records", lines=True)
    table[2:].to_csv(saved / "in.csv", index=False)
    inputs, output = (
        [saved / name for name in ("none.jsonl", "in.parquet", "in.csv")],
        saved / f"out.{ending}",
    )
    done = run_csnb("classify", "-m", saved / "several.csnb", "--keep", "体育", "-i", *inputs, "-o", output)
    assert "Read 7 texts, and kept 3." in done.stderr
    written = READERS[ending](output)
    assert list(written["id"]) == ["b", "d", "d"]
    labels = written["labels"][0]
    assert (labels.split(",") if isinstance(labels, str) else list(labels)) == ["体育##足球", "教育"]
    assert len(written["probabilities"][0]) == (2 if ending in ("parquet", "jsonl") else len("0.9526,0.8808"))


def test_keep_counts_over_shards_and_may_keep_nothing(run_csnb, saved):
    for name, text in ("a.txt", "国足\n天气\n"), ("b.txt", "央行\n"):
        (saved / name).write_text(text, "utf-8")
    arguments = "classify", "-m", saved / "open.csnb", "-i", saved / "a.txt", saved / "b.txt", "--keep"
    assert "Read 3 texts, and kept 1." in run_csnb(*arguments, "财经", "--output-dir", saved / "out").stderr
    assert (saved / "out" / "a.txt.txt").read_text("utf-8") == ""
    assert "no label 天气" in run_csnb(*arguments, "天气", ok=False).stderr


def test_info_and_evaluate(run_csnb, saved):
    facts = json.loads(run_csnb("info", saved / "several.csnb", "--json").stdout)
    assert (facts["multi_label"], facts["label_thresholds"]["教育"]) == (True, 0.5)
    (saved / "test.tsv").write_text("label\ttext\n体育##篮球\t球赛\n气象\t天气\n", "utf-8")
    done = run_csnb("evaluate", saved / "open.csnb", saved / "test.tsv")
    summary, levels, _, confusion, _ = (part.splitlines() for part in done.stdout.split("\n\n"))
    assert "count as off topic: 气象" in done.stderr
    assert [summary[1].split()[1], *(line.split()[1] for line in levels[1:])] == [
        "0.5000",
        "1.0000",
        "0.5000",
    ]
    assert confusion[-1].split() == ["off", "topic", "0", "0", "0", "1"]
