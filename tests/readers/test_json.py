"""Nested objects, the exports of labelling tools, numbers, and what ijson needs help with."""

import json
import pickle
import tracemalloc
from decimal import Decimal
from unittest.mock import patch

import pytest

from csnb import CsnbError, read_labelled
from csnb.readers import ReadOptions, read_batches, read_dataset, read_records, read_texts
from csnb.readers.sources import decoding


@pytest.fixture(params=["a.json", "a.jsonl"])
def save(request, write):
    def saved(values):
        lines = "".join(json.dumps(value) + "\n" for value in values)
        return write(request.param, lines if request.param.endswith("l") else json.dumps(values))

    return saved


def annotation(*labels, cancelled=False):
    return {"result": [{"value": {"choices": list(labels)}, "type": "choices"}], "was_cancelled": cancelled}


def test_dotted_paths(save, rows, expected):
    path = save([{"doc": {"parts": [{"s": text}]}, "tags": [{"v.1": label}] * 2} for label, text in rows])
    assert read_labelled(path, text_column="doc.parts.s", label_column="tags.v.1") == expected
    assert read_labelled(path, text_column="doc.parts.0.s", label_column="tags.1.v.1") == expected
    with pytest.raises(CsnbError, match=r"no column doc\.part among doc\.parts\.s"):
        list(read_texts(path, ReadOptions(text_column="doc.part")))
    with pytest.raises(CsnbError, match=r"expected a label.*--label-column a path"):
        read_labelled(path, text_column="doc.parts.s")
    with pytest.raises(CsnbError, match=r"no label in tags\.w.*--label-column"):
        read_labelled(path, text_column="doc.parts.s", label_column="tags.w")


@pytest.mark.parametrize("data", [lambda text: {"新闻稿": text}, lambda text: {"id": 1, "text": text}])
def test_label_studio(save, rows, expected, data):
    tasks = [
        {"data": {}, "annotations": [], "predictions": []},
        {"data": data("还没有人标注"), "annotations": [], "predictions": [annotation("娱乐")]},
    ] + [
        {
            "data": data(text),
            "annotations": [annotation(label), annotation("娱乐", cancelled=True), annotation(label)],
            "predictions": [],
        }
        for label, text in rows
    ]
    dataset = read_dataset(save(tasks))
    assert (dataset.texts, dataset.labels, len(dataset.skipped)) == (*expected, 2)
    tasks[2]["annotations"].append(annotation("教育"))
    tasks[3]["annotations"] = [annotation("财经", "教育"), annotation("教育", "财经")]
    dataset = read_dataset(save(tasks))
    assert dataset.labels == [["财经", "教育"], ["体育"], ["财经"]]
    assert dataset.skipped[-1].reason == "its annotations disagree"


@pytest.mark.parametrize("key", ["text", "data"])
def test_doccano(save, rows, expected, key):
    assert (
        read_labelled(save([{"id": 1, key: text, "label": [label], "Comments": []} for label, text in rows]))
        == expected
    )


def test_pairs(save, rows, expected):
    assert read_labelled(save(rows)) == expected
    assert read_labelled(save([["text", "label"], *([text, [label]] for label, text in rows)])) == expected
    assert read_labelled(save([[text, int(label == "财经")] for label, text in rows]))[1] == [0, 1, 0, 1]
    with pytest.raises(CsnbError, match="5 has 3 values"):
        read_labelled(save([*rows, ["体育", "国足", "出线"]]))


@pytest.mark.parametrize("article", [{"title": "降准", "content": "央行"}, {"title": "降准\n央行"}])
def test_an_article_with_comments_is_one_row(write, article):
    path = write("a.json", json.dumps(article | {"comments": [{"content": "国足加油"}, {"content": "好"}]}))
    assert list(read_texts(path)) == ["降准\n央行"]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda objects: {"news": objects},
        lambda objects: {"description": "新闻样本", "samples": objects},
        lambda objects: {"code": 0, "data": {"total": 4, "list": objects}},
    ],
)
def test_wrappers(write, rows, expected, wrap):
    objects = [{"label": label, "text": text} for label, text in rows]
    assert read_labelled(write("a.json", json.dumps(wrap(objects)))) == expected


def test_several_lists_are_refused(write):
    content = json.dumps({"train": [{"text": "甲"}], "test": [{"text": "乙"}]})
    with pytest.raises(CsnbError, match="several lists of texts: train, test"):
        list(read_texts(write("a.json", content)))


def test_numbers_keep_their_digits(write):
    numbers = ["12345678901234567.89", "1e400", "1.10", "1e-07", "0.5", str(2**70)]
    line = f'{{"text": "甲", "n": [{", ".join(numbers)}]}}'
    (record,) = read_records(write("a.jsonl", line))
    assert list(map(str, pickle.loads(pickle.dumps(record.fields["n"])))) == numbers
    assert record.fields["n"][2] == 1.1
    (record,) = read_records(write("a.json", f"[{line}]"))
    assert [Decimal(str(number)) for number in record.fields["n"]] == list(map(Decimal, numbers))


@pytest.mark.parametrize("block_size", [7, 2**19])
def test_nan_half_an_emoji_and_a_last_comma_in_an_array(write, block_size):
    texts = ["甲\ud83d乙", "\ude0a😊", '"a": NaN, \\ud83d', ":NaN," + "[" * 300]
    path = write(
        "a.json", json.dumps([{"text": text, "v": [float("nan"), -1e999]} for text in texts])[:-1] + ",\n]"
    )
    with patch.object(decoding, "BLOCK_SIZE", block_size):
        assert list(read_texts(path)) == ["甲\ufffd乙", "\ufffd😊", *texts[2:]]


def test_nothing_after_an_array_is_passed_over(write):
    assert list(read_texts(write("a.json", '[{"text": "甲"}]\n[{"text": "乙"}]'))) == ["甲", "乙"]
    with pytest.raises(CsnbError, match="an object follows the array"):
        list(read_texts(write("a.json", '[{"text": "甲"}]\n{"text": "乙"}')))


def test_long_lists_of_numbers_take_no_more_memory_in_an_array(write):
    def peak(path):
        tracemalloc.start()
        assert sum(map(len, read_batches(path))) == 1000
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    line = json.dumps({"text": "国足", "ids": list(range(1000, 1500))})
    array, lines = write("a.json", f"[{','.join([line] * 1000)}]"), write("a.jsonl", f"{line}\n" * 1000)
    assert peak(array) < 2 * peak(lines)
