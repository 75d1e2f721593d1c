import csv
import io
import zipfile
from itertools import accumulate, chain
from unittest.mock import patch

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csnb import CsnbError, read_labelled
from csnb.readers import ReadOptions, read_dataset, read_records, read_texts
from csnb.readers.formats import delimited
from csnb.readers.sources import text_files
from csnb.readers.tables.splitting import Splitter


def table(rows, delimiter=","):
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows(rows)
    return content.getvalue()


@pytest.fixture
def workbook(tmp_path):
    def save(merge=None, **sheets):
        book = openpyxl.Workbook()
        for name, cells in sheets.items():
            sheet = book.create_sheet(name)
            for row in cells:
                sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return save


@pytest.mark.parametrize(
    "header", [("label", "text"), (" Category", "CONTENT "), ("类别", "新闻标题（必填）")]
)
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("above", [[], [["2024年新闻样本"], []], [["导出人", "编辑部"]]])
def test_headers_delimiters_and_titles(write, rows, expected, header, delimiter, above):
    content = table([*above, header, *rows[:2], [], ["", ""], *rows[2:]], delimiter)
    assert read_labelled(write("a.csv", content, "gbk")) == expected


@given(
    st.lists(st.text(st.sampled_from('体育a ,;"\n\0\u2028'), max_size=12), max_size=8),
    st.sampled_from(",;\t"),
)
def test_whatever_the_csv_module_writes_comes_back(write, texts, delimiter):
    cells = [[str(number), text, "体育"] for number, text in enumerate(texts)]
    records = list(read_records(write("a.csv", table([["id", "text", "label"], *cells], delimiter))))
    assert [record.text for record in records] == texts
    assert [list(record.fields.values()) for record in records] == cells


@pytest.mark.parametrize("name", ["a.txt", "a.tsv", "a"])
@pytest.mark.parametrize("line", ["{label}\t{text}\n", "{text}\t{label}\r\n", "{n}\t{label} \t{text}\n"])
def test_no_header(write, rows, expected, name, line):
    content = "".join(line.format(n=n, label=label, text=text) for n, (label, text) in enumerate(rows))
    assert read_labelled(write(name, content)) == expected


def test_unquoted_tsv_keeps_its_quotes_and_tabs(write, rows):
    rows[0] = ("体育", '"国足主场两球击败对手')
    rows[1] = ("财经", '显示器越做越大，最大已有32"')
    rows[2] = ("体育", '"铁榔头"再度出山\t执教女排')
    rows[3] = ("财经", '"一个始终没有合上的引号')
    rows += [("体育", f"第{number}轮联赛今晚打响") for number in range(80)]
    texts, labels = read_labelled(write("a.tsv", "".join(f"{label}\t{text}\n" for label, text in rows)))
    assert list(zip(labels, texts, strict=True)) == rows


def test_a_label_that_is_also_a_column_name_makes_no_header(write, rows):
    rows[0] = ("新闻", rows[0][1])
    assert read_labelled(write("a.tsv", table(rows, "\t")))[1] == ["新闻", "财经", "体育", "财经"]


def test_title_and_body_are_joined_and_other_columns_carried(write):
    (record,) = read_records(write("a.csv", "正文,id,id,标题\n正文甲,007,8,标题甲\n"))
    assert record.text == "标题甲\n正文甲"
    assert record.fields == {"正文": "正文甲", "id": "007", "id_3": "8", "标题": "标题甲"}
    assert record.label is None
    assert record.source.endswith("a.csv, line 2")


@pytest.mark.parametrize(
    ("given_labels", "labels"),
    [(["0", "1.0", "２", "-1"], [0, 1, 2, -1]), (["01", "1"], ["01", "1"]), (["1", "IT"], ["1", "IT"])],
)
def test_labels_are_numbers_only_if_all_are(write, given_labels, labels):
    content = table([("label", "text"), *((label, "一条新闻") for label in given_labels)])
    assert read_labelled(write("a.csv", content))[1] == labels


def test_rows_that_are_no_data_are_reported(write, rows, expected):
    header = ("label", "text")
    odd = [header, ("#N/A", "未分类的新闻"), ("", "另一条"), ("体育", " "), ("合计", "4")]
    dataset = read_dataset(write("a.csv", table([header, *rows, *odd])))
    assert (dataset.texts, dataset.labels) == expected
    for line in ("Read 4 texts in 2 classes: 体育 2, 财经 2", "Skipped 2, no label", "1, a row of totals"):
        assert line in dataset.report()


@pytest.mark.parametrize(
    ("header", "message", "options"),
    [
        (
            ("栏目编号", "正文"),
            "no label column among 栏目编号, 正文.*--label-column",
            {"label_column": "栏目编号"},
        ),
        (("label", "稿件"), "no text column among label, 稿件.*--text-column", {"text_column": "稿件"}),
        (("kind", "story"), "no text column", {"text_column": "Story", "label_column": "1"}),
    ],
)
def test_unknown_names_ask_for_the_option(write, rows, expected, header, message, options):
    path = write("a.csv", table([header, *rows]))
    with pytest.raises(CsnbError, match=message):
        read_labelled(path)
    assert read_labelled(path, **options) == expected


def test_rival_columns_ask_for_the_option(write, rows, expected):
    cells = [(label, "国内" if n else "国际", text) for n, (label, text) in enumerate(rows)]
    for header, column in (([("类别", "标签", "正文")], "类别"), ([], "1")):
        path = write("a.csv", table(header + cells))
        with pytest.raises(CsnbError, match=r"several columns could be the label.*--label-column"):
            read_labelled(path)
        assert read_labelled(path, label_column=column) == expected
        assert list(read_texts(path)) == expected[0]  # classifying needs no label
    path = write("a.csv", "text,content\n甲,乙\n")
    with pytest.raises(CsnbError, match="several columns could be the text"):
        list(read_texts(path))
    assert list(read_texts(path, ReadOptions(text_column="content,text"))) == ["乙\n甲"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text,label\n1,涨了,又跌了,财经\n", "line 2 has 4 cells"),
        ('label,text\n体育,"国足\n财经,央行\n', "line 2: a quote opens"),
        ('label,text\n体育,"国足', "cut short"),
    ],
)
def test_broken_rows_are_named(write, content, message):
    with pytest.raises(CsnbError, match=message):
        read_labelled(write("a.csv", content))


def test_one_column(write):
    assert list(read_texts(write("a.csv", "标题\n涨了,又跌了\n\n国足\n"))) == ["涨了,又跌了", "", "国足"]


def test_workbook(workbook, expected):
    texts = expected[0]
    cells = [
        [],
        [None, "样本"],
        [None, "标签", "内容"],
        *([None, n % 2, text] for n, text in enumerate(texts)),
    ]
    path = workbook(说明=[["本表由编辑部整理"]], 数据=cells)
    with pytest.warns(UserWarning, match="left out 说明"):
        assert read_labelled(path) == (texts, [0, 1, 0, 1])
    assert next(read_records(path, ReadOptions(sheet="数据"))).source.endswith("row 4")


def test_a_merged_label_counts_in_each_row(workbook):
    cells = [[], [None, "label", "text"], [None, "体育", "甲"], [None, None, "乙"], [None, "财经", "丙"]]
    assert read_labelled(workbook("B3:B4", data=cells))[1] == ["体育", "体育", "财经"]


def test_several_sheets_ask_for_the_option(workbook, rows, expected):
    path = workbook(old=[("label", "text"), rows[0]], new=[("label", "text"), *rows])
    with pytest.raises(CsnbError, match=r"old, new.*--sheet"):
        read_labelled(path)
    with pytest.raises(CsnbError, match="no sheet"):
        read_labelled(path, sheet="other")
    assert read_labelled(path, sheet="new") == expected


def test_opendocument(tmp_path, rows, expected):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    cells = "".join(f"<table:table-row>{(cell * 2).format(*row)}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="a">{cells}</table:table>')
    assert read_labelled(tmp_path / "a.ods") == expected


def test_damaged_workbook(workbook, write, rows):
    with pytest.raises(CsnbError, match="damaged"):
        read_labelled(write("a.xlsx", workbook(data=rows).read_bytes()[:-200]))


def test_a_first_label_that_could_name_a_text_column(write):
    rows = [
        ("新闻", "央行宣布降准降息"),
        ("体育", "国足客场绝杀挺进下一轮"),
        ("股票", "沪指放量大涨创下新高"),
    ]
    texts, labels = read_labelled(write("a.tsv", table(rows, "\t")))
    assert list(zip(labels, texts, strict=True)) == rows


def test_a_short_first_text_is_no_header(write, rows):
    rows = [("经济", "央行降准"), *rows[:3]]
    texts, labels = read_labelled(write("a.tsv", table([row[::-1] for row in rows], "\t")))
    assert list(zip(labels, texts, strict=True)) == rows


def test_a_header_with_no_known_name(write, expected):
    cells = [(n, "示例账号", text) for n, text in enumerate(expected[0])]
    assert list(read_texts(write("a.csv", table([("编号", "昵称", "微博正文"), *cells])))) == expected[0]
    assert list(read_texts(write("a.csv", "\n".join(["微博正文", *expected[0]])))) == expected[0]
    with pytest.raises(CsnbError, match="no text column among 编号, 昵称, 说了什么"):
        list(read_texts(write("a.csv", table([("编号", "昵称", "说了什么"), *cells]))))


def test_a_header_that_lacks_a_name(write, expected):
    path = write("a.csv", table([("id", "正文", "日期"), *((1, text, "", "网页") for text in expected[0])]))
    with pytest.raises(CsnbError, match=r"4 cells.*--text-column"):
        list(read_texts(path))
    records = list(read_records(path, ReadOptions(text_column="正文")))
    assert [record.text for record in records] == expected[0]
    assert records[0].fields["column4"] == "网页"
    # R leaves out the first name, not the last.
    path = write("a.csv", table([("正文", "a", "b"), *((1, text, 2, 3) for text in expected[0])]))
    with pytest.raises(CsnbError, match="4 cells"):
        list(read_texts(path, ReadOptions(text_column="正文")))


@pytest.mark.parametrize("step", [1, -1])
def test_quoted_tsv_with_tabs_on_every_line(write, rows, step):
    rows = [(label, f"{text[:4]}\t{text[4:8]}\n\t{text[8:]}") for label, text in rows]
    content = table([row[::step] for row in [("label", "text"), *rows]], "\t")
    texts, labels = read_labelled(write("a.tsv", content))
    assert list(zip(labels, texts, strict=True)) == rows


@given(
    st.lists(st.text(st.sampled_from('体育 ,\t"\n'), max_size=6), max_size=30),
    st.sampled_from(",;"),
    st.integers(1, 6),
)
def test_whole_batches_split_as_the_csv_module_does(write, texts, delimiter, batch_rows):
    cells = [[str(number), text] for number, text in enumerate(texts)]
    path = write("a.csv", table([["id", "text"], *cells], delimiter))
    with patch.object(delimited, "SAMPLE_ROWS", 1), patch.object(text_files, "BATCH_ROWS", batch_rows):
        records = list(read_records(path))
    assert [list(record.fields.values()) for record in records] == cells
    lines = accumulate((text.count("\n") + 1 for text in texts[:-1]), initial=2) if texts else ()
    assert [record.source for record in records] == [f"{path}, line {line}" for line in lines]


def test_odd_rows_far_into_a_table(write):
    usual = "体育\t国足主场出线\n" * 5000
    odd = 'label\ttext\n财经\t涨了\t又跌了\n财经\n财经\t"铁榔头"出山\n'
    texts = list(read_texts(write("a.tsv", f"label\ttext\n{usual}{odd}{usual}")))
    assert texts[4999:5005] == ["国足主场出线", "", "涨了\t又跌了", "", '"铁榔头"出山', "国足主场出线"]
    assert len(texts) == 10_004


@pytest.mark.parametrize(
    ("delimiter", "option"), [("|||", "|||"), ("\x01", "\x01"), ("\t", "\\t"), ("::", "::")]
)
@pytest.mark.parametrize("header", [[], [("类别", "标题")]])
def test_any_delimiter(write, rows, expected, delimiter, option, header):
    path = write("a.txt", "".join(delimiter.join(row) + "\n" for row in header + rows))
    assert read_labelled(path, delimiter=option) == read_labelled(path.parent, delimiter=option) == expected
    with pytest.raises(CsnbError, match=r"no '@'.*--delimiter"):
        read_labelled(path, delimiter="@")


@pytest.mark.parametrize("line", ["{0} {1}\n", "{1} {0}\n"])
def test_a_space_as_the_delimiter(write, rows, line):
    rows = [(label, " ".join(text)) for label, text in rows]
    texts, labels = read_labelled(write("a.txt", "".join(line.format(*row) for row in rows)), delimiter=" ")
    assert list(zip(labels, texts, strict=True)) == rows


def test_toutiao(write, expected):
    classes = ["103_!_news_sports", "104_!_news_finance"] * 2
    lines = [f'65{n}_!_{classes[n]}_!_"{text}_!_{"甲,乙" * n}\n' for n, text in enumerate(expected[0])]
    path = write("a.txt", "".join(lines))
    result = ([f'"{text}' for text in expected[0]], ["news_sports", "news_finance"] * 2)
    assert read_labelled(path) == read_labelled(path.parent) == result
    lines = [f"{text}_!_{n % 2}\n" for n, text in enumerate(expected[0])]
    assert read_labelled(write("a.txt", "".join(lines))) == (expected[0], [0, 1, 0, 1])


def test_a_code_and_a_name_that_label_alike(write, rows, expected):
    cells = [(int(label == "体育"), label, text) for label, text in rows]
    assert read_labelled(write("a.tsv", table(cells, "\t"))) == expected


def test_sheets_that_are_left_out_are_named(workbook, rows):
    path = workbook(一月=[("label", "text"), rows[0]], 二月=rows, 三月=rows)
    assert "left out 二月, 三月" in read_dataset(path).report()
    with pytest.warns(UserWarning, match="left out 二月, 三月"):
        assert list(read_texts(path)) == [rows[0][1]]
    with pytest.raises(CsnbError, match=r"一月 has no rows.*二月"):
        list(read_texts(workbook(一月=[("label", "text")], 二月=rows)))


def test_error_cells_are_carried_but_are_no_text(workbook):
    records = list(read_records(workbook(data=[("text", "v"), ("#1 国足", "#DIV/0!"), ("#N/A", 1.23e25)])))
    assert [record.text for record in records] == ["#1 国足", ""]
    assert [record.fields["v"] for record in records] == ["#DIV/0!", "123" + "0" * 23]


@given(st.lists(st.text('甲,"', max_size=6) | st.just('"甲'), min_size=1, max_size=12))
def test_cutting_at_quotes_agrees_with_reading_row_by_row(lines):
    lines = ['"甲', '""乙",丙', '"",""""', *lines]

    def outcome(rows):
        try:
            return list(
                rows(Splitter(iter([(1, lines[:8]), (9, lines[8:])][: 1 + (len(lines) > 8)]), ",", ""))
            )
        except CsnbError as error:
            return str(error)

    assert outcome(lambda splitter: chain.from_iterable(splitter.chunks(99))) == outcome(Splitter.rows)
