import csv
import json
import re
import subprocess
import sys
from functools import partial

import pytest

SPORTS, STOCKS = "国足在世界杯预选赛中获胜", "沪指大涨，券商股涨停"


@pytest.fixture
def classify(run_csnb, model_path):
    return partial(run_csnb, "classify", "--model", model_path)


@pytest.fixture
def command(model_path):
    return [sys.executable, "-m", "csnb", "classify", "--model", model_path]


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_arguments_and_standard_input_give_a_line_each(classify):
    lines = [line.split("\t") for line in classify(SPORTS, "", STOCKS).stdout.splitlines()]
    assert [(line[0], line[2]) for line in lines] == [("体育", SPORTS), ("(none)", ""), ("股票", STOCKS)]
    assert classify(stdin=f"{SPORTS}\n\n{STOCKS}").stdout.splitlines() == ["\t".join(line) for line in lines]


def test_labels_top_k_and_min_probability(classify):
    (row,) = rows(classify(SPORTS, "--format", "jsonl", "--labels", "股票，教育", "--top-k", 3))
    assert {entry["label"] for entry in row["top"]} == {"股票", "教育"}
    assert sum(entry["probability"] for entry in row["top"]) < 0.1  # the whole model prefers another
    assert rows(classify("比赛", "--format", "jsonl", "--min-probability", 1))[0]["label"] is None


def test_a_table_keeps_its_rows_and_columns(classify, tmp_path):
    source = f'id,label,正文\n1,旧,"{SPORTS}\n第二行"\n2,,\n3,=A1,{STOCKS}\n'
    (tmp_path / "in.csv").write_bytes(source.encode("gbk"))
    assert classify("--input", tmp_path / "in.csv", "-o", tmp_path / "out.csv").stdout == ""
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [[row[0], *row[2:]] for row in csv.reader(file)] == [
            ["label", "id", "input_label", "正文"],
            ["体育", "1", "旧", f"{SPORTS}\n第二行"],
            ["", "2", "", ""],
            ["股票", "3", "'=A1", STOCKS],
        ]


def test_a_folder_gives_file_names(classify, tmp_path):
    for name, text in {"a.txt": f"{SPORTS}\n{SPORTS}", "b.txt": STOCKS}.items():
        (tmp_path / name).write_text(text, "utf-8")
    found = [(row["label"], row["file"]) for row in rows(classify("--input", tmp_path, "--format", "jsonl"))]
    assert found == [("体育", str(tmp_path / "a.txt")), ("股票", str(tmp_path / "b.txt"))]


def test_many_batches_stay_in_order_on_any_number_of_threads(classify, model, news, tmp_path):
    texts = news[0] * 100
    (tmp_path / "in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    one, four = (
        classify("--input", tmp_path / "in.jsonl", "--format", "jsonl", "--workers", n) for n in (1, 4)
    )
    assert one.stdout == four.stdout
    assert [(row["label"], row["text"]) for row in rows(four)] == list(
        zip(model.predict(texts), texts, strict=True)
    )


def test_standard_input_is_answered_line_by_line(command):
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        for text, label in ((SPORTS, "体育"), (STOCKS, "股票")):
            print(text, file=process.stdin, flush=True)
            assert process.stdout.readline().startswith(label)


def test_a_closed_pipe_is_quiet(command, tmp_path):
    (tmp_path / "in.txt").write_text(f"{SPORTS}\n" * 50_000, "utf-8")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--input", tmp_path / "in.txt"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_failure_leaves_the_old_output_whole(classify, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "a"}\n' * 10_000 + '{"text": \n')
    (tmp_path / "out.txt").write_text("old")
    assert (
        "in.jsonl" in classify("--input", tmp_path / "in.jsonl", "-o", tmp_path / "out.txt", ok=False).stderr
    )
    assert "part of the input" in classify("--input", tmp_path, "-o", tmp_path / "out.txt", ok=False).stderr
    assert (tmp_path / "out.txt").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_arguments_import_no_heavy_library(command):
    done = subprocess.run(
        [command[0], "-X", "importtime", *command[1:], SPORTS], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "csnb.model.model" in imported
    assert not imported & {"charset_normalizer", "gensim", "sklearn", "scipy", "rjieba", "tqdm", "orjson"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((SPORTS, "--input", "a.txt"), "not both"),
        (("--input", "missing.txt"), "no such file"),
        ((SPORTS, "-o", "out.xls"), "writes no .xls"),
        ((SPORTS, "--top-k", 0), "top.k"),
        ((SPORTS, "--min-probability", "nan"), "min.probability"),
        ((SPORTS, "--labels", "体育,天气"), "天气"),
        (("--input", "a.txt", "--scheduler", "unused"), "--output-dir"),
    ],
)
def test_bad_input_says_what_is_wrong(classify, arguments, message):
    assert re.search(message, classify(*arguments, ok=False).stderr)


def test_the_columns_that_were_read_are_named_once(classify, tmp_path):
    (tmp_path / "raw").mkdir()
    for name in "ab":
        (tmp_path / "raw" / f"{name}.csv").write_text(f"id,正文\n1,{SPORTS}\n", "utf-8")
    for output in ([], ["--output-dir", tmp_path / "out"]):
        assert classify("--input", tmp_path / "raw", *output).stderr.count("from the column 正文.") == 1


def test_an_empty_folder_is_refused(classify, tmp_path):
    assert "holds no files" in classify("--input", tmp_path, ok=False).stderr


@pytest.mark.parametrize("name", ["out.parquet", "out.xlsx"])
def test_typed_outputs_read_back(classify, tmp_path, name):
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": 7, "text": SPORTS, "code": "007"}))
    classify("--input", tmp_path / "in.jsonl", "-o", tmp_path / name)
    (row,) = rows(classify("--input", tmp_path / name, "--format", "jsonl"))
    assert (row["input_label"], str(row["id"]), row["text"], row["code"]) == ("体育", "7", SPORTS, "007")
