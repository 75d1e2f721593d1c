import gzip
import json
import sys
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from csnb import CsnbError, read_labelled
from csnb.readers import read_batches, read_dataset, read_records


@pytest.fixture
def save(tmp_path):
    def saved(metadata=None, **columns):
        pq.write_table(pa.table(columns, metadata=metadata), tmp_path / "a.parquet", row_group_size=3)
        return tmp_path / "a.parquet"

    return saved


def test_columns_keep_their_types(save, write, expected):
    texts, labels = expected
    path = save(day=[date(2024, 1, 2)] * 4, text=texts, label=pa.array(labels).dictionary_encode())
    assert (
        pa.Table.from_batches(batch.arrow for batch in read_batches(path)).to_pylist()
        == pq.read_table(path).to_pylist()
    )
    assert next(read_batches(path)).arrow.schema == pq.read_schema(path)
    assert [record.source[-5:] for record in read_records(path)] == ["row 1", "row 2", "row 3", "row 4"]
    for same in (
        path,
        path.parent,
        write("part-0", path.read_bytes()),
        write("a.parquet.gz", gzip.compress(path.read_bytes())),
    ):
        assert read_labelled(same) == expected


def test_class_labels_of_hugging_face(save, write, expected):
    features = {"info": {"features": {"label": {"names": ["体育", "财经"], "_type": "ClassLabel"}}}}
    path = save(
        {"huggingface": json.dumps(features)}, text=[*expected[0], "未标注", None], label=[0, 1, 0, 1, -1, 0]
    )
    dataset = read_dataset(path)
    assert (dataset.texts, dataset.labels) == expected
    assert [entry.reason for entry in dataset.skipped] == ["no label", "empty text"]
    with pytest.warns(UserWarning, match="no label"):
        assert read_labelled(path, label_names=write("class.txt", "a\nb"))[1] == list("abab")


def test_nested_columns(save, rows, expected):
    path = save(
        page=[{"body": text.encode()} for _, text in rows], tags=[[{"name": label}] for label, _ in rows]
    )
    assert read_labelled(path, text_column="page.body", label_column="tags.name") == expected
    with pytest.raises(CsnbError, match=r"no column page\.text among page\.body"):
        read_labelled(path, text_column="page.text")


def test_a_cut_file_is_named(save, write):
    with pytest.raises(CsnbError, match="damaged or cut short"):
        read_labelled(write("a.parquet", save(text=["甲"]).read_bytes()[:-20]))


def test_without_pyarrow_it_names_the_extra(save, monkeypatch):
    path = save(text=["甲"])
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(CsnbError, match="parquet extra"):
        read_labelled(path)
