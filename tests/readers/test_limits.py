import gzip
import subprocess
import sys
import tracemalloc
import zipfile

import openpyxl
import pytest

from csnb import CsnbError
from csnb.readers import limits, read_batches, read_dataset, read_texts
from csnb.readers.formats import spreadsheets
from csnb.text.inputs import MAX_TEXT_LENGTH

SHAPES = {
    "a.txt": ("", "{}\n", ""),
    "a.csv": ("id,text\n", '1,"{}"\n', ""),
    "a.jsonl": ("", '{{"text": "{}"}}\n', ""),
    "a.json": ("[", '{{"text": "{}"}},', '""]'),
    "a.dat": ("", "<doc><url>a.cn</url><content>{}</content></doc>", ""),
}


def content(name, text, count=1):
    start, row, end = SHAPES[name]
    return start + row.format(text) * count + end


def test_the_row_limit_admits_the_longest_text(write):
    assert list(map(len, read_texts(write("a.txt", "a" * MAX_TEXT_LENGTH)))) == [MAX_TEXT_LENGTH]


@pytest.mark.parametrize("name", SHAPES)
def test_a_longer_row_is_refused(write, name):
    with pytest.raises(CsnbError, match="limit of 10,000,000 characters"):
        list(read_texts(write(name, content(name, "a" * (MAX_TEXT_LENGTH + 1)))))


def test_a_file_too_long_for_an_article_is_a_text_a_line(write):
    folder = write("a.txt", ("a" * 999_999 + "\n") * 11).parent
    assert list(map(len, read_texts(folder))) == [999_999] * 11


@pytest.mark.parametrize("name", SHAPES)
def test_memory_does_not_grow_with_the_file(write, name):
    def peak(count):
        path = write(name, content(name, "国足主场两球击败对手" * 100, count))
        tracemalloc.start()
        assert sum(map(len, read_batches(path))) == count + (name == "a.json")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(8000) < 1.3 * peak(2000)


def test_expansion(write, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 2**20)
    lines = (b"a" * 999 + b"\n") * 900
    assert len(list(read_texts(write("a.gz", gzip.compress(lines))))) == 900
    with pytest.raises(CsnbError, match="unpack it first"):
        next(read_texts(write("a.gz", gzip.compress(lines * 9, 9))))  # before the first text
    for name, member in (("plain.zip", lines), ("nested.zip", gzip.compress(lines)), ("a.xlsx", lines)):
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a/1.txt", member)
            archive.writestr("b/1.txt", member)
        with pytest.raises(CsnbError, match="unpack it first"):
            read_dataset(tmp_path / name)


def test_a_vast_sheet_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheets, "MAX_CELLS", 100)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["Z9"] = "text"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(CsnbError, match="over 100 cells"):
        read_dataset(tmp_path / "a.xlsx")


def test_importing_the_readers_loads_no_library():
    code = "import sys, csnb.readers; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "charset_normalizer", "python_calamine", "tarfile", "csv"} & set(loaded.split())
