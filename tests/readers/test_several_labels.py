"""Several labels a text, off-topic examples, and levels."""

import csv
import io
import json
from collections import Counter

import pytest

from csnb import CsnbError, read_labelled
from csnb.readers import LabelledStream, ReadOptions, read_dataset, read_records

TEXTS = [
    "主队加时绝杀拿下联赛三连胜",
    "央行下调利率释放长期资金",
    "高考志愿填报系统明日开放",
    "球队母公司股价因夺冠大涨",
    "高校联赛决赛在大学体育馆举行",
]
NAMES = ["体育", "财经", "教育"]
LABELS = [["体育"], ["财经"], ["教育"], ["体育", "财经"], ["体育", "教育"]]
FLAGS = [[int(name in labels) for name in NAMES] for labels in LABELS]


def table(header, rows):
    written = io.StringIO()
    csv.writer(written).writerows([header, *rows])
    return written.getvalue()


@pytest.fixture
def with_cells(write):
    def written(cells, header=("label",)):
        rows = [[TEXTS[n % 5], *([cell] if isinstance(cell, str) else cell)] for n, cell in enumerate(cells)]
        return write("a.csv", table(["text", *header], rows))

    return written


@pytest.fixture
def with_values(write):
    def written(values, key="labels"):
        lines = [json.dumps({"text": TEXTS[n], key: value}) for n, value in enumerate(values)]
        return write("a.jsonl", "\n".join(lines))

    return written


@pytest.mark.parametrize("mark", [",", "，", ", ", ";", "|", "、", " ", "/", "#", "+", "\n"])
def test_plainly_separated_labels_are_split_and_reported(with_cells, mark):
    path = with_cells(map(mark.join, LABELS))
    assert read_labelled(path) == (TEXTS, LABELS)
    assert "Split labels such as 体育" in read_dataset(path).report()
    assert read_labelled(path, label_separator="none")[1] == list(map(mark.join, LABELS))


def test_people_mix_their_separators(with_cells):
    path = with_cells([*NAMES, "体育，财经", "体育、教育", "教育 财经", "财经,"])
    assert read_labelled(path)[1] == [*LABELS, ["教育", "财经"], ["财经"]]


@pytest.mark.parametrize(
    "labels",
    [
        ["财经/交易", "体育", "教育"],
        ["财经/交易", "财经", "教育"],
        ["农、林、牧、渔业", "制造业", "文化、体育和娱乐业"],
        ["very good", "good", "very bad", "bad"],
        ["体育/足球", "体育/篮球", "体育", "C#", "C++", "[转载]"],
    ],
)
def test_names_stay_whole(with_cells, labels):
    assert read_labelled(with_cells(labels))[1] == labels


def test_a_doubt_names_the_option(with_cells):
    path = with_cells(["体育", "财经", "体育,娱乐"])
    with pytest.warns(UserWarning, match="Kept labels such as 体育,娱乐 whole.*--label-separator ','"):
        assert read_labelled(path)[1] == ["体育", "财经", "体育,娱乐"]
    assert read_labelled(path, label_separator=",")[1] == [["体育"], ["财经"], ["体育", "娱乐"]]


def test_a_name_stays_whole_beside_separated_labels(with_cells):
    path = with_cells(["财经/交易##跌停", "人生##求婚", "财经/交易##跌停|人生##求婚"])
    assert read_labelled(path)[1][2] == ["财经/交易##跌停", "人生##求婚"]


@pytest.mark.parametrize(
    "written",
    [
        json.dumps,
        str,
        lambda labels: str(labels).replace(",", ""),
        lambda labels: json.dumps({"choices": labels}),
    ],
)
def test_lists_in_cells(with_cells, written):
    assert read_labelled(with_cells(map(written, LABELS))) == (TEXTS, LABELS)


def test_json_forms(with_values, write):
    assert read_labelled(with_values(LABELS)) == (TEXTS, LABELS)
    assert [record.labels for record in read_records(with_values(LABELS))] == LABELS
    cats = [dict(zip(NAMES, flags, strict=True)) for flags in FLAGS]
    assert read_labelled(with_values(cats, "cats"))[1] == LABELS
    assert read_labelled(with_values(FLAGS), label_names=write("names.txt", "\n".join(NAMES)))[1] == LABELS
    assert read_labelled(with_values([[0], [1], [0, 1]]))[1] == [[0], [1], [0, 1]]
    events = with_values([[{"type": label} for label in labels] for labels in [*LABELS[1:], []]], "events")
    assert read_labelled(events, label_column="events.type", off_topic=True)[1] == [*LABELS[1:], []]
    assert read_labelled(with_values([["甲"], ["乙"], ["甲,乙"]]))[1] == ["甲", "乙", "甲,乙"]
    with pytest.raises(CsnbError, match="labels a span"):
        read_labelled(with_values([[[0, 2, "ORG"]]]))


def test_fasttext_lines(write):
    lines = [" ".join([*(f"__label__{label}" for label in LABELS[n]), text]) for n, text in enumerate(TEXTS)]
    assert read_labelled(write("a.txt", "\n".join(lines))) == (TEXTS, LABELS)


def test_one_hot_columns(with_cells, write):
    assert read_labelled(with_cells(FLAGS, NAMES)) == (TEXTS, LABELS)
    assert read_labelled(with_cells([[flag or "" for flag in row] for row in FLAGS], NAMES))[1] == LABELS
    assert read_labelled(with_cells(FLAGS[:3], NAMES))[1] == NAMES
    rows = [
        {"id": n, "text": TEXTS[n], **dict(zip(NAMES, map(bool, FLAGS[n]), strict=True))} for n in range(5)
    ]
    assert read_labelled(write("a.json", json.dumps(rows))) == (TEXTS, LABELS)
    with pytest.raises(CsnbError, match="line 9002: 教育 holds 2, where other rows have 0 or 1"):
        read_labelled(with_cells([*FLAGS * 1800, [0, 0, 2]], NAMES))


@pytest.mark.parametrize("options", [{}, {"label_column": ",".join(NAMES)}])
def test_an_odd_cell_never_loses_its_class(write, options):
    def read(cell, last):
        rows = [[number, TEXTS[number], *flags] for number, flags in enumerate(FLAGS)]
        rows[0][2:4] = cell, "NaN"
        return read_dataset(
            write("a.csv", table(["id", "text", *NAMES], rows + last)), ReadOptions(**options)
        )

    assert read("１", [["", "合计", 3, 2, 2]]).labels == LABELS
    with pytest.raises(CsnbError, match="line 2: 体育 holds 约1"):
        read("约1", [])


def test_a_few_flags_are_not_classes(with_cells, tmp_path):
    path = with_cells([["新华社", "甲", *flags[:2]] for flags in FLAGS], ["来源", "作者", *NAMES[:2]])
    with pytest.raises(CsnbError, match="no label column"):
        read_labelled(path)
    assert read_labelled(path, label_column="体育,财经", off_topic=True)[1][2:4] == [[], ["体育", "财经"]]
    for name in NAMES:
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.csv").write_text(f"text,原创,置顶\n{TEXTS[0]},1,0\n", "utf-8")
    assert read_labelled(tmp_path)[1] == sorted(NAMES)


@pytest.mark.parametrize("most_held", [0, 1000])
def test_off_topic_examples_are_counted_or_kept(with_cells, most_held):
    path = with_cells([FLAGS[0], [0, 0, 0], ["", "", ""], FLAGS[3]], NAMES)
    plain = LabelledStream(path, most_held=most_held)
    assert (len(plain), plain.labels, plain.class_counts) == (
        2,
        [LABELS[0], LABELS[3]],
        {"体育": 2, "财经": 1},
    )
    assert "Skipped 1, marked as off topic" in plain.report()
    [batch] = LabelledStream(path, most_held=most_held, off_topic=True)
    assert (batch.texts, batch.labels) == ([TEXTS[0], TEXTS[1], TEXTS[3]], [LABELS[0], [], LABELS[3]])
    assert read_dataset(with_cells(["体育", "(off topic)", "", "[]"]), off_topic=True).labels == [
        "体育",
        None,
        None,
    ]


def test_levels_in_columns(with_cells):
    rows = [["体育", "足球"], ["体育", "篮球"], ["财经", ""], ["体育", "足球,篮球"], ["", "股票"]]
    dataset = read_dataset(with_cells(rows, ["一级", "二级"]), ReadOptions(label_column="一级，二级"))
    assert dataset.labels == [["体育##足球"], ["体育##篮球"], ["财经"], ["体育##足球", "体育##篮球"]]
    assert [entry.reason for entry in dataset.skipped] == ["a level with no label above it"]
    with pytest.raises(CsnbError, match="no column 一级,三级"):
        read_labelled(with_cells(rows, ["一级", "二级"]), label_column="一级,三级")


def test_columns_that_share_their_names_are_several_labels(with_cells):
    path = with_cells([[*labels, ""][:2] for labels in LABELS], ["标签1", "标签2"])
    assert read_labelled(path, label_column="标签1,标签2") == (TEXTS, LABELS)


def test_listed_parents_are_kept(write):
    labels = [["体育", "体育##球类"], ["财经", "财经##公司"], ["体育", "体育##球类"]]
    path = write("a.txt", "".join(f"{TEXTS[n]}\t{','.join(row)}\n" for n, row in enumerate(labels)))
    assert read_labelled(path) == (TEXTS[:3], labels)


def test_levels_in_folders(tmp_path):
    for name in ("体育/足球/2024/1.txt", "体育/1.txt", "财经/股票/1.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(TEXTS[0], "utf-8")
    assert read_labelled(tmp_path)[1] == ["体育", "体育", "财经"]
    assert read_labelled(tmp_path, folder_levels=2)[1] == ["体育", "体育##足球", "财经##股票"]
    with pytest.raises(CsnbError, match="whole number from 1"):
        read_labelled(tmp_path, folder_levels=0)


def test_predicted_lists_are_not_the_truth(with_cells):
    header = ["label", "probability", "label_1", "probability_1", "reason", "labels", "probabilities"]
    result = ["体育", "0.9", "体育", "0.9", "", "体育,教育", "0.9,0.8"]
    for start in (0, 5):
        with pytest.raises(CsnbError, match="csnb's own predictions"):
            read_labelled(with_cells([result[start:]] * 5, header[start:]))
    path = with_cells([[*result, ",".join(labels)] for labels in LABELS], [*header, "input_labels"])
    assert read_labelled(path) == (TEXTS, LABELS)


def test_duee(shared_data):
    texts, labels = read_labelled(shared_data / "duee-train.jsonl.xz")
    names = Counter(name for row in labels for name in row)
    assert (len(texts), len(names), labels[1]) == (11_953, 65, ["财经/交易##跌停"])
