import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from csnb import CsnbError
from csnb.bulk.results import ClassifySettings, Results, classify_batch
from csnb.bulk.writing import save_results, write_results


def results(*fields, label="体育"):
    return Results([label] * len(fields), [[label] * len(fields)], [[0.5] * len(fields)], list(fields))


def written(format, *batches):
    stream = io.BytesIO()
    write_results(batches, stream, format)
    return stream.getvalue().decode()


def table(text):
    assert text.startswith("\ufeff")
    return list(csv.reader(io.StringIO(text[1:], newline="")))


@pytest.mark.parametrize(("top_k", "least"), [(1, 0), (1, 0.8), (2, 0), (9, 0.8)])
def test_columns_agree_with_the_models_own_answers(model, news, top_k, least):
    texts = [*news[0][::9], "", "天气", "的"]
    batch = classify_batch(model, ClassifySettings("jsonl", top_k, least), texts, [{}] * len(texts))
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
    save_results(batches, tmp_path / "out.csv", "csv")
    assert [row[2:] for row in table((tmp_path / "out.csv").read_bytes().decode())] == [
        ["a", "b"],
        ["1\r\n2", ""],
        ["4", "3"],
    ]
    with pytest.raises(CsnbError, match="'b' first appears"):
        written("csv", *batches)


def test_no_input_gives_no_rows():
    assert [written(format) for format in ("text", "jsonl", "csv")] == ["", "", "\ufefflabel,probability\r\n"]
