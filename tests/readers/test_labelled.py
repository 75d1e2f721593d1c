"""The stream of labelled texts, names for numbered classes, and the report."""

import json
import tracemalloc

import pytest

from csnb import CsnbError, read_labelled
from csnb.readers import LabelledStream, ReadOptions, read_dataset, read_records


def flattened(stream):
    return [row for batch in stream for row in zip(*batch, strict=True)]


@pytest.mark.parametrize("most_held", [0, 10, 1000])
def test_the_stream_gives_the_same_each_time(tmp_path, most_held):
    files = {
        "1/a.txt": "国足出线",
        "1/b.txt": " ",
        "2/a.csv": "text,label\n央行降准,2.0\n没有标签,\n股市大涨,3\n合计,2\n",
        "2/b.jsonl": '{"text": "汇率走稳"}',
        "stray.jsonl": '{"text": "甲"}\n{',
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content, "utf-8")
    stream = LabelledStream(tmp_path, most_held=most_held)
    rows = [
        ("国足出线", 1, f"{tmp_path}/1/a.txt"),
        ("央行降准", 2, f"{tmp_path}/2/a.csv, line 2"),
        ("股市大涨", 3, f"{tmp_path}/2/a.csv, line 4"),
        ("汇率走稳", 2, f"{tmp_path}/2/b.jsonl, line 1"),
    ]
    assert flattened(stream) == flattened(stream) == rows
    assert (len(stream), stream.labels, stream.class_counts) == (4, [1, 2, 3, 2], {1: 1, 2: 2, 3: 1})
    assert len(stream.skipped) == 4
    assert stream.report() == read_dataset(tmp_path).report()


def test_the_stream_does_not_hold_the_texts(write):
    def peak(count):
        path = write("a.tsv", f"体育\t{'国足主场两球击败对手' * 100}\n" * count)
        tracemalloc.start()
        assert sum(len(batch.texts) for batch in LabelledStream(path, most_held=1000)) == count
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(8000) < 1.3 * peak(2000)


@pytest.mark.parametrize("later", ["", "体育\t国足主场出线\n" * 3])
def test_a_file_that_changes_between_passes_is_refused(write, later):
    path = write("a.tsv", "体育\t国足主场出线\n" * 2)
    stream = LabelledStream(path, most_held=0)
    path.write_text(later, "utf-8")
    with pytest.raises(CsnbError, match="changed while"):
        list(stream)


@pytest.mark.parametrize(
    ("names", "numbers"),
    [
        ("体育\r\n财经\r\n", "0101"),
        ("2\t财经\n1\t体育\n", "1212"),
        ("体育 3\n财经 4\n", ["03", "4.0", "3", "财经"]),
        (json.dumps({"0": "体育", "1": "财经"}, indent=1), "0101"),
        (json.dumps({"财经": 1, "体育": 0}), "0101"),
        (json.dumps(["体育", "财经"]), "0101"),
    ],
)
def test_label_names(write, expected, names, numbers):
    path = write("a.txt", "".join(f"{text}\t{n}\n" for text, n in zip(expected[0], numbers, strict=True)))
    options = {"label_names": write("class.txt", names)}
    assert read_labelled(path, **options) == expected
    assert [record.label for record in read_records(path, ReadOptions(**options))] == expected[1]


def test_label_names_that_do_not_fit(write):
    path = write("a.csv", "label,text\n1,国足出线\n2,央行降准\n")
    with pytest.raises(CsnbError, match=r"line 3: the label 2 is not in .* names 0 to 1"):
        read_labelled(path, label_names=write("class.txt", "体育\n财经"))
    for names in ("", "1 体育\n1 财经", "{"):
        with pytest.raises(CsnbError, match="one class name per line"):
            read_labelled(path, label_names=write("class.txt", names))


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("正文,标题,栏目\n甲,乙,体育\n", "Texts from 标题 + 正文; labels from 栏目."),
        (
            "国足主场两球击败对手\t体育\n女排苦战五局逆转夺冠\t体育\n",
            "Texts from column1; labels from column2.",
        ),
    ],
)
def test_the_report_names_the_columns(write, content, line):
    assert line in read_dataset(write("a.csv", content)).report().splitlines()
