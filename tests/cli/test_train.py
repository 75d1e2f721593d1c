import json

import pytest

import csnb
from csnb.cli.reading import unlabelled_texts
from csnb.readers import ReadOptions


def test_a_gb18030_folder_trains_a_model_that_classify_uses(run_csnb, news, tmp_path):
    texts, labels = news
    for number, (text, label) in enumerate([*zip(texts, labels, strict=True), (texts[0], labels[-1])]):
        (tmp_path / "news" / label).mkdir(parents=True, exist_ok=True)
        (tmp_path / "news" / label / f"{number}.txt").write_bytes(f"{text}\0&nbsp".encode("gb18030"))
    done = run_csnb("train", tmp_path / "news", "-o", tmp_path / "m.csnb")
    assert done.stdout == ""
    assert "Held-out macro-F1: 0.9" in done.stderr or "Held-out macro-F1: 1.0" in done.stderr
    assert "conflicting labels: 1." in done.stderr
    assert "180.txt" in done.stderr
    result = run_csnb("classify", "--model", tmp_path / "m.csnb", "--format", "jsonl", "高考志愿填报开始")
    assert json.loads(result.stdout)["label"] == "教育"


def test_seed_words_with_unlabelled_text(run_csnb, news, tmp_path):
    (tmp_path / "seeds.txt").write_text("体育 比赛 球队\n教育 学校 考试\n股票 股市 涨停\n", "utf-16-le")
    (tmp_path / "raw.txt").write_text("\n".join(text.replace("\n", " ") for text in news[0]), "utf-8")
    run_csnb(
        "train",
        "--seed-words",
        tmp_path / "seeds.txt",
        "--words-encoding",
        "utf-16-le",
        "--unlabelled",
        tmp_path / "raw.txt",
        "-o",
        tmp_path / "m",
    )
    assert csnb.load(tmp_path / "m").predict(["男篮夺冠", "考研报名", "沪指大跌"]) == ["体育", "教育", "股票"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv", "-o", "m"], "missing.csv"),
        (["one.tsv", "-o", "m"], "two classes"),
        (["one.tsv", "-o", "one.tsv"], "part of the input"),
        (["missing.csv", "--stop-words", "one.tsv", "-o", "one.tsv"], "part of the input"),
        (["one.tsv", "-o", "nowhere/m"], "does not exist"),
        (["-o", "m"], "--seed-words"),
    ],
)
def test_bad_input_is_one_clear_line(run_csnb, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "one.tsv").write_text("label\ttext\n体育\t球队夺得冠军\n体育\t男篮获胜\n", "utf-8")
    assert message in run_csnb("train", *arguments, ok=False).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["one.tsv"]


def test_unlabelled_text_takes_the_reading_options_that_fit_it(tmp_path):
    (tmp_path / "table.csv").write_text("text,甲\n不是这一列,国足获胜\n也不是这一列,男篮夺冠\n", "utf-8")
    (tmp_path / "lines.txt").write_text("沪指大涨\n", "utf-8")
    paths = [str(tmp_path / "table.csv"), str(tmp_path / "lines.txt")]
    options = ReadOptions(text_column="甲", label_column="类别")
    assert list(unlabelled_texts(paths, options)) == ["国足获胜", "男篮夺冠", "沪指大涨"]
