"""xlsx and Parquet, read back with other libraries than wrote them."""

from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook

from csnb import CsnbError
from csnb.bulk.formats import save_rows
from csnb.bulk.rows import Rows
from csnb.bulk.writers import parquet, xlsx
from csnb.readers import Batch, JsonNumber


def rows(count, label="体育", **given):
    return Rows({"label": [label] * count, "probability": np.full(count, 0.5)}, Batch([""] * count, **given))


def column(*values, name="value"):
    return rows(len(values), columns={name: values})


@pytest.fixture
def saved(tmp_path):
    def save(format, *batches):
        save_rows(batches, tmp_path / f"out.{format}", format)
        assert [path.name for path in tmp_path.iterdir()] == [f"out.{format}"]
        return tmp_path / f"out.{format}"

    return save


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return [book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names]


def test_text_stays_text_in_a_workbook(saved):
    texts = [
        "=1+1",
        "{=1}",
        "007",
        "#DIV/0!",
        "http://a.example",
        " 甲\r\n乙 ",
        "\x01",
        "_x0041_",
        "<r>a&b</r>",
    ]
    path = saved("xlsx", column(*texts, name="=A1"))
    assert [row[2] for row in sheets(path)[0]] == ["=A1", *texts]
    assert {cell.data_type for cell in openpyxl.load_workbook(path).active["C"]} == {"s"}


def test_a_workbook_has_numbers_and_dates_only_where_they_are_exact(saved):
    kept = [3, 0.1 + 0.2, True, date(2024, 5, 1), datetime(2024, 5, 1, 8, 30)]
    as_text = [
        2**60,
        JsonNumber("1e400"),
        JsonNumber("0.12345678901234567890"),
        float("nan"),
        date(1800, 1, 1),
    ]
    as_text.append(datetime(2024, 5, 1, tzinfo=UTC))
    (sheet,) = sheets(saved("xlsx", column(*kept, Decimal("1.10"), None, "\ud800", ["甲"], *as_text)))
    assert [row[2] for row in sheet[1:]] == [*kept, 1.1, "", "?", '["甲"]', *map(str, as_text)]
    assert sheet[1][:2] == ["体育", 0.5]


@pytest.mark.parametrize("text", ["文" * 40_000, "😀" * 20_000], ids=["Han", "emoji"])
def test_a_long_text_continues_in_the_next_column(saved, text):
    late = rows(1, columns={"value": [text], "late": ["乙"]})
    with pytest.warns(UserWarning, match=r"value \(2\)"):
        (sheet,) = sheets(saved("xlsx", column("甲"), late))
    assert [row[2:] for row in sheet[:2]] == [["value", "value (2)", "late"], ["甲", "", ""]]
    assert (sheet[2][2] + sheet[2][3], sheet[2][4]) == (text, "乙")
    assert len(sheet[2][2].encode("utf-16-le")) <= 2 * 32_767


def test_more_rows_go_to_more_sheets_and_more_columns_are_refused(saved, monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 3)
    with pytest.warns(UserWarning, match="3 sheets"):
        path = saved("xlsx", column(1, 2, 3), column(4, 5))
    assert [[row[2] for row in sheet] for sheet in sheets(path)] == [
        ["value", 1, 2],
        ["value", 3, 4],
        ["value", 5],
    ]
    with pytest.raises(CsnbError, match="16,384 columns"):
        saved("xlsx", rows(1, rows=[dict.fromkeys(map(str, range(16_383)))]))


def test_no_rows_still_make_a_file(saved):
    path = saved("xlsx", rows(0, columns={}))
    assert sheets(path) == [[["label", "probability"]]]
    path.unlink()
    assert pq.read_table(saved("parquet", rows(0, columns={}))).shape == (0, 2)


def test_parquet_columns_keep_their_types(saved, monkeypatch):
    monkeypatch.setattr(parquet, "_GROUP_BYTES", 1)
    given = pa.record_batch(
        {
            "label": pa.array([1, None], pa.int8()),
            "id": pa.array([2**64 - 1, 0], pa.uint64()),
            "price": pa.array([Decimal("1.10"), None]),
            "time": pa.array([1, 2], pa.timestamp("ns", "UTC")),
            "kind": pa.array(["甲", "甲"]).dictionary_encode(),
            "nested": pa.array([{"a": b"\xff"}, None]),
        }
    )
    path = saved("parquet", *[rows(2, label=7, arrow=given)] * 3)
    table = pq.read_table(path)
    assert table.column_names[:3] == ["label", "probability", "input_label"]
    assert table.schema.types == [pa.int64(), pa.float64(), *given.schema.types]
    assert all(
        ours.slice(4).chunk(0) == theirs
        for ours, theirs in zip(table.combine_chunks().columns[2:], given.columns, strict=True)
    )
    assert pq.ParquetFile(path).num_row_groups == 3


def test_pandas_gets_its_own_types_back(saved):
    frame = pd.DataFrame({"id": pd.array([2**60 + 1, None], "Int64")})
    path = saved("parquet", *[rows(2, arrow=pa.RecordBatch.from_pandas(frame))] * 2)
    assert pd.read_parquet(path)["id"][:2].equals(frame["id"])


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([None, 1], [None, 1]),
        ([1, 2.5, JsonNumber("1.10")], [1.0, 2.5, 1.1]),
        ([2**60 + 1, 2.5], [str(2**60 + 1), "2.5"]),
        ([2.5, 2**60 + 1], ["2.5", str(2**60 + 1)]),
        ([1, 2**70], ["1", str(2**70)]),
        ([1, "甲", True], ["1", "甲", "True"]),
        ([0.5, JsonNumber("1e400")], ["0.5", "1e400"]),
        ([[], ["甲"], None], [[], ["甲"], None]),
        ([{"a": 1}, ["甲"], "\ud800"], ['{"a":1}', '["甲"]', "?"]),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_json_values_get_a_type_that_holds_them_all(saved, values, expected, together):
    batches = [column(*values)] if together else map(column, values)
    found = pq.read_table(saved("parquet", *batches))["value"].to_pylist()
    assert list(map(repr, found)) == list(map(repr, expected))


def test_a_late_column_and_a_late_label_reach_parquet(saved):
    batches = rows(1, label=None, rows=[{"a": 1}]), rows(1, rows=[{"b": "甲", "a": 2}]), rows(1, rows=[{}])
    assert pq.read_table(saved("parquet", *batches)).drop(["probability"]).to_pydict() == {
        "label": [None, "体育", "体育"],
        "a": [1, 2, None],
        "b": [None, "甲", None],
    }
