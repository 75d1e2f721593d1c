import csv
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csnb import CsnbError, read_labelled
from csnb.readers import ReadOptions, read_dataset, read_records, read_texts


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
