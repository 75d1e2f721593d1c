"""JSON, fastText, Sogou's dumps, pages and plain lines."""

import json
from collections import Counter
from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from csnb import CsnbError, read_labelled
from csnb.readers import ReadOptions, read_dataset, read_records, read_texts
from csnb.readers.sources import decoding

JSON_STYLES = {
    "lines": lambda objects, **style: "".join(json.dumps(item, **style) + "\n" for item in objects),
    "array": json.dumps,
    "indented": lambda objects, **style: json.dumps(objects, indent=2, **style),
    "indented objects": lambda objects, **style: "\n".join(json.dumps(o, indent=2, **style) for o in objects),
}


def dump(*pages):
    return "".join(
        f"<doc>\n<url>{url}</url>\n<docno>1</docno>\n<contenttitle>标题</contenttitle>\n"
        f"<content>{content}</content>\n</doc>\n"
        for url, content in pages
    )


@given(
    st.lists(st.text(st.sampled_from('体育a ,]}"\\\n\0\u2028😊')), min_size=1, max_size=8),
    st.sampled_from(list(JSON_STYLES)),
    st.sampled_from(["a.json", "a.jsonl", "a.txt"]),
    st.booleans(),
    st.integers(8, 40),
)
def test_whatever_the_json_module_writes_comes_back(write, texts, style, name, escaped, block_size):
    objects = [{"id": 2**70 + number, "ok": True, "text": text} for number, text in enumerate(texts)]
    path = write(name, JSON_STYLES[style](objects, ensure_ascii=escaped))
    with patch.object(decoding, "BLOCK_SIZE", block_size):
        records = list(read_records(path))
    assert [record.text for record in records] == texts
    assert [record.fields for record in records] == objects


def test_untidy_jsonl(write):
    lines = ['{"label": 1}', "", '{"text": "甲\\ud83d"}', '{"text": "乙\t\0"},', '{"text": NaN}', '"丙"']
    assert list(read_texts(write("a.jsonl", "\n".join(lines)))) == ["", "甲\ud83d", "乙\t\0", "", "丙"]


def test_wrapped_array(write, rows, expected):
    content = {"total": 4, "data": [{"类别": [label], "标题": text} for label, text in rows]}
    assert read_labelled(write("a.json", json.dumps(content))) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "甲"}\n{"text": "乙', "line 2 is not valid JSON"),
        ("a.jsonl", '{"text": "甲"}\n{"text": "乙"}{"text": "丙"}', "line 2 is not valid JSON"),
        ("a.jsonl", '{"text": "甲"}\n{"story": "乙"}', "line 2: no text column among story"),
        ("a.json", '[{"text": "甲"},\n{"text": "乙"}', "ends too soon"),
        ("a.json", '[{"text": "甲"},\n{text: "乙", label: "体育"}]', "item 2 is not valid JSON"),
        ("a.json", '{"text": {"0": "甲"}}', "expected a text"),
        ("a.json", "// 说明" + "国足出线" * 20, r"JSON \(lexical error"),
        ("a.json", "[" * 100_000, "too deep"),
        ("a.txt", "国足出线\n央行降准\n", "lines without labels"),
        ("a.dat", dump(("a", "甲"), ("b", "乙"))[:-10], "cut short"),
        ("a.dat", dump(("a", "甲"), ("b", "乙")).replace("</doc>", "", 1), "record 1 has no </doc>"),
        ("a.rar", "Rar!\x1a\x07", "Unpack"),
        ("a.csv", "", "no texts"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_faults_are_named(write, name, content, message):
    with pytest.raises(CsnbError, match=message):
        read_labelled(write(name, content))


@pytest.mark.parametrize(
    "line", ["__label__{} {}", "__label__{}\t{}", "__label__{} , {}", "{1}\t__label__{0}"]
)
def test_fasttext(write, rows, expected, line):
    assert read_labelled(write("news.train", "\n".join(line.format(*row) for row in rows))) == expected


def test_sogou_dump(write):
    pages = [
        ("http://sports.sohu.com/1.shtml", "甲 & 乙\ue40c1<2"),
        ("http://biz.cn.yahoo.com/a/2.html", ""),
        ("http://www.xinhuanet.com/auto/3.htm", "丙"),
    ]
    path = write("news.dat", dump(*pages), "gb18030")
    assert read_labelled(path) == (["标题\n甲 & 乙\n1<2", "标题", "标题\n丙"], ["sports", "biz", "xinhuanet"])
    hosts = write("hosts.txt", "sohu.com 体育\n汽车,http://www.xinhuanet.com/auto/\n")
    dataset = read_dataset(path, ReadOptions(host_labels=hosts))
    assert dataset.labels == ["体育", "汽车"]
    assert "Skipped 1, host not in the --host-labels file" in dataset.report()


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("news_sohusite_xml.smarty.dat", {"gongyi": 187, "women": 5, "2008": 4, "baobao": 3, "auto": 1}),
        ("news_tensite_xml.smarty.dat", {"news": 139, "biz": 61}),
    ],
)
def test_public_sogou_dumps(shared_data, name, counts):
    texts, labels = read_labelled(shared_data / "formats" / name)
    assert Counter(labels) == counts
    assert not any("content>" in text or "\ue40c" in text for text in texts)


@pytest.mark.parametrize("name", ["a.html", "saved"])
def test_a_page_is_one_text(write, name):
    page = "<!DOCTYPE html>\n<title>国足出线</title>\n<p>甲\t乙</p>\n"
    assert list(read_texts(write(name, page))) == [page]


def test_plain_lines_stay_whole(write):
    lines = ["标题", '"涨了,又跌了', "", "\t缩进的一行", "[快讯] a<b", "标题，内容"]
    path = write("a.txt", "\n".join(lines))
    assert list(read_texts(path)) == lines
    assert list(read_texts(path, ReadOptions(input_format="article"))) == ["\n".join(lines)]


PIECES = [
    "label",
    "text",
    "体育",
    "1",
    *',;\t\n\r"{}[]: \0',
    "__label__",
    "<doc>",
    "<url>",
    "</doc>",
    "PK\3\4",
]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.tsv", "a.json", "a.jsonl", "a.xlsx", "a.zip"])
@given(st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode) | st.binary())
def test_any_content_gives_labelled_texts_or_a_clear_error(write, name, content):
    with suppress(CsnbError):
        dataset = read_dataset(write(name, content))
        assert len(dataset.texts) == len(dataset.labels) == len(dataset.sources) > 0
