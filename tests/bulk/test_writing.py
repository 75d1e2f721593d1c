import csv
import io
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csnb import CsnbError
from csnb.bulk.formats import format_of, save_rows, writer
from csnb.bulk.results import ClassifySettings, classify_batch
from csnb.bulk.rows import Output, Rows
from csnb.bulk.streaming import Tally, classify_batches
from csnb.readers import Batch, JsonNumber


def results(*fields, label="体育"):
    own = {"label": [label] * len(fields), "probability": np.full(len(fields), 0.5)}
    return Rows(own, Batch([""] * len(fields), rows=list(fields)))


def written(format, *batches):
    stream = io.BytesIO()
    writer(format)(batches, Output(stream))
    return stream.getvalue().decode()


def table(text):
    assert text.startswith("\ufeff")
    return list(csv.reader(io.StringIO(text[1:], newline="")))


@pytest.mark.parametrize(("top_k", "least"), [(1, 0), (1, 0.8), (2, 0), (9, 0.8)])
def test_columns_agree_with_the_models_own_answers(model, news, top_k, least):
    texts = [*news[0][::9], "", "天气", "的"]
    batch = classify_batch(model, ClassifySettings("jsonl", top_k, least), Batch(texts))
    rows = map(json.loads, written("jsonl", batch).splitlines())
    for row, expected in zip(rows, model.classify(texts, top_k=top_k, min_probability=least), strict=True):
        assert (row["label"], row["probability"]) == (
            expected.label,
            pytest.approx(expected.probability, abs=1e-5),
        )
        assert [entry["label"] for entry in row.get("top", [])] == [label for label, _ in expected.top]


@given(st.lists(st.text(st.sampled_from('中a \t\n\r\v\x1b\x85\u2028"\\,\ud800')), min_size=1))
def test_each_text_makes_one_row_whatever_it_holds(texts):
    batch = results(*({"text": text} for text in texts))
    assert [json.loads(line)["text"] for line in written("jsonl", batch).splitlines()] == texts
    assert [line.count("\t") for line in written("text", batch).splitlines()] == [2] * len(texts)
    assert "\x1b" not in written("text", batch)
    assert [row[2] for row in table(written("csv", batch))[1:]] == [
        text.replace("\ud800", "?") for text in texts
    ]


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r\n =1", "＝1", '"=1"'])
def test_no_cell_becomes_a_formula(cell):
    batch = results({cell: cell}, label=cell)
    assert table(written("csv", batch)) == [
        ["label", "probability", f"'{cell}"],
        [f"'{cell}", "0.5000", f"'{cell}"],
    ]
    assert [shown[0] for shown in written("text", batch).split("\t")] == ["'", "0", "'"]


def test_values_keep_their_meaning():
    fields = {"change": -1.5, "id": 2**70, "tags": ["股票"], "note": None}
    assert table(written("csv", results(fields)))[1][2:] == ["-1.5", str(2**70), '["股票"]', ""]
    assert json.loads(written("jsonl", results(fields, label=0))) == {
        "label": 0,
        "probability": 0.5,
        **fields,
    }


def test_input_columns_named_like_results_are_kept_apart():
    batch = results({"label": "a", "input_label": "b", "probability": "c"})
    carried = {"input_input_label": "a", "input_label": "b", "input_probability": "c"}
    assert json.loads(written("jsonl", batch)) == {"label": "体育", "probability": 0.5, **carried}
    assert table(written("csv", batch)) == [["label", "probability", *carried], ["体育", "0.5000", *"abc"]]


def test_a_late_column_reaches_a_csv_file_and_stops_a_stream(tmp_path):
    batches = results({"a": "1\r\n2"}), results({"b": 3, "a": 4})
    save_rows(batches, tmp_path / "out.csv", "csv")
    assert [row[2:] for row in table((tmp_path / "out.csv").read_bytes().decode())] == [
        ["a", "b"],
        ["1\r\n2", ""],
        ["4", "3"],
    ]
    with pytest.raises(CsnbError, match="'b' first appears"):
        written("csv", *batches)


def test_no_input_gives_no_rows(model):
    empty = {
        name: classify_batches(model, ClassifySettings(name), [], Tally())
        for name in ("text", "jsonl", "csv")
    }
    assert [written(name, *rows) for name, rows in empty.items()] == ["", "", "\ufefflabel,probability\r\n"]


def defused(cell):
    is_formula = cell.lstrip('" \t\r\n\0\ufeff').startswith(("=", "-", "＠"))
    return f"'{cell}" if is_formula and not re.fullmatch("-1+", cell) else cell


CELLS = st.text(st.sampled_from('中😀1 ",=-＠\\{}\0\t\r\n\x7f\x9f\xa0\x85\u2029\ufeff'), max_size=5)


@given(st.lists(st.tuples(CELLS, CELLS, st.floats(0, 1)), min_size=1))
def test_whole_columns_come_out_as_they_would_cell_by_cell(rows):
    labels, cells, shares = map(list, zip(*rows, strict=True))
    shares = [round(share, 4) for share in shares]
    batch = Rows({"label": labels, "probability": np.array(shares)}, Batch(cells))
    plain = [(label, f"{share:.4f}", cell) for label, share, cell in zip(labels, shares, cells, strict=True)]
    expected = io.StringIO()
    csv.writer(expected).writerows([("label", "probability", "text"), *(map(defused, row) for row in plain)])
    assert written("csv", batch) == "\ufeff" + expected.getvalue()
    blanked = [[re.sub("[\0\t\r\n\x7f\x9f\x85\u2029]", " ", cell) for cell in row] for row in plain]
    assert written("text", batch) == "".join("\t".join(map(defused, row)) + "\n" for row in blanked)
    assert [tuple(json.loads(line).values()) for line in written("jsonl", batch).splitlines()] == list(
        zip(labels, shares, cells, strict=True)
    )


def test_a_large_batch_spells_probabilities_alike():
    shares = np.arange(10_001) / 10_000
    lines = written("text", Rows({"probability": shares}, Batch([""] * len(shares), columns={})))
    assert lines.split() == [f"{share:.4f}" for share in shares]


def test_numbers_go_out_as_they_came_in():
    spelt = ["12345678901234567.89", "1e400", "NaN", "1.10", "-1E5"]
    batch = results({"n": [JsonNumber(spelt[0])], **{text: JsonNumber(text) for text in spelt}}, {})
    pairs = ",".join(f'"{text}":{text}' for text in spelt)
    assert written("jsonl", batch).splitlines() == [
        f'{{"label":"体育","probability":0.5,"n":[{spelt[0]}],{pairs}}}',
        '{"label":"体育","probability":0.5}',
    ]
    assert table(written("csv", batch))[1][2:] == [f"[{spelt[0]}]", *spelt]


def test_text_keeps_one_order_of_columns():
    batches = results({"id": 1, "text": "甲"}), results({"text": "乙", "id": 2}), results({"text": "丙"})
    lines = [line.split("\t")[2:] for line in written("text", *batches).splitlines()]
    assert lines == [["1", "甲"], ["2", "乙"], ["", "丙"]]


def test_an_ending_never_lies():
    assert [format_of(name) for name in ("a.PARQUET", "a.xlsx", "a.out", None)] == [
        "parquet",
        "xlsx",
        "text",
        "text",
    ]
    assert format_of("a.txt", "csv") == "csv"
    for name, asked in (("a.parquet", "csv"), ("a.csv", "xlsx"), ("a.csv.gz", "csv"), ("a.feather", None)):
        with pytest.raises(CsnbError, match=name):
            format_of(name, asked)
