import io
import json
import os
import pickle
import struct
import tarfile
import zipfile
import zlib
from collections import Counter

import pytest

from csnb import CsnbError, read_labelled
from csnb.readers import data_files, read_batches, read_dataset, read_records, read_texts, reading
from csnb.readers.limits import Allowance
from csnb.readers.sources.folders import Member
from csnb.readers.sources.names import stem_and_suffix
from csnb.readers.sources.streams import Held

SPORT, MONEY = "国足主场两球击败对手\n提前一轮小组出线", "央行宣布下调存款准备金率\n银行股全线上涨"
CLASSES = {"体育/1.txt": SPORT, "财经/1.txt": MONEY}
EXPECTED = ([SPORT, MONEY], ["体育", "财经"])
JUNK = dict.fromkeys(
    [".DS_Store", "__MACOSX/体育/._1.txt", "体育/Thumbs.db", "体育/README.md", ".git/a"], "x"
)


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode("gb18030")


def as_folder(root, files):
    for name, content in files.items():
        (root / "news" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "news" / name).write_bytes(as_bytes(content))
    return root / "news"


def as_zip(root, files, name_encoding=None):
    class Unmarked(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(name_encoding), self.flag_bits

    with zipfile.ZipFile(root / "news.zip", "w") as archive:
        for name, content in reversed(files.items()):
            archive.writestr(Unmarked(name) if name_encoding else name, as_bytes(content))
    return root / "news.zip"


def as_windows_zip(root, files):
    return as_zip(root, {name.replace("/", "\\"): content for name, content in files.items()}, "gbk")


def as_mac_zip(root, files):
    return as_zip(root, files, "utf-8")


def as_tar(root, files, mode="w:gz"):
    with tarfile.open(root / "news.tgz", mode) as archive:
        for name, content in reversed(files.items()):
            entry = tarfile.TarInfo(f"./{name}")
            entry.size = len(as_bytes(content))
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return root / "news.tgz"


@pytest.fixture(params=[as_folder, as_zip, as_windows_zip, as_mac_zip, as_tar])
def pack(request, tmp_path):
    return lambda files: request.param(tmp_path, files)


@pytest.mark.parametrize("wrapper", ["", "语料/data/"])
def test_a_folder_a_class(pack, wrapper, recwarn):
    assert read_labelled(pack({wrapper + name: text for name, text in (CLASSES | JUNK).items()})) == EXPECTED
    assert not recwarn


def test_subfolders_and_sogou_codes(pack):
    texts, labels = read_labelled(pack({"C000014/2020/1.txt": SPORT, "C000008/1": MONEY}))
    assert (texts, labels) == ([MONEY, SPORT], ["财经", "体育"])


def test_what_is_left_out_is_reported(pack):
    odd = {
        "说明.txt": "说明",
        "index.csv": "file,label",
        "体育/2.txt": "",
        "体育/3.txt": b"\xff\x81",
        "财经/a.pdf": "%",
    }
    path = pack(CLASSES | odd)
    with pytest.warns(UserWarning, match=r"3\.txt.*--encoding"):
        assert read_labelled(path) == EXPECTED
    report = read_dataset(path).report()
    for line in ("1, empty text: 体育 1", "1, not readable as text: 体育 1", "1, not a text file: 财经 1"):
        assert f"Skipped {line}" in report
    assert "Skipped 2, no label, as outside any class folder" in report


def test_every_article_gives_one_record(pack):
    path = pack({"a.txt": SPORT, "b.txt": "", "c.txt": b"\xff\x81", "d.txt": "甲\t乙"})
    with pytest.warns(UserWarning, match=r"c\.txt.*--encoding"):
        (batch,) = read_batches(path)
    found = {
        file.removeprefix(f"{path}/"): text
        for file, text in zip(batch.columns["file"], batch.texts, strict=True)
    }
    assert found == {"a.txt": SPORT, "b.txt": "", "c.txt": "", "d.txt": "甲\t乙"}


def test_a_wrong_encoding_stops_training(pack):
    with pytest.raises(CsnbError, match=r"most files cannot be read.*is not utf-8"):
        read_labelled(pack(CLASSES | {"体育/2.txt": "NBA"}), encoding="utf-8")


def test_rows_keep_their_own_labels_and_never_borrow_a_folders(pack):
    files = {
        "2020/a.csv": "label,text\n体育,国足出线\n,没有标签",
        "2021/a.jsonl": '{"label": "财经", "text": "降准"}',
    }
    dataset = read_dataset(pack(files))
    assert (dataset.labels, len(dataset.skipped)) == (["体育", "财经"], 1)


def test_unlabelled_rows_take_their_folders_label(pack):
    files = {name.replace("txt", "jsonl"): json.dumps({"text": text}) for name, text in CLASSES.items()}
    assert read_labelled(pack(files)) == EXPECTED


def test_a_broken_data_file_stops_the_reading(pack):
    with pytest.raises(CsnbError, match=r"b\.jsonl, line 1"):
        read_labelled(pack({"a.jsonl": '{"label": "a", "text": "b"}', "b.jsonl": "{"}))


def test_a_file_a_class_asks_for_the_option(pack):
    path = pack({"体育.txt": SPORT, "财经.txt": MONEY})
    with pytest.raises(CsnbError, match="--input-format lines"):
        read_labelled(path)
    assert read_labelled(path, input_format="lines") == (
        SPORT.split() + MONEY.split(),
        ["体育", "体育", "财经", "财经"],
    )


def test_one_long_file_in_each_class_folder_asks_for_the_option(pack):
    path = pack({name: f"{text}\n" * 10 for name, text in CLASSES.items()})
    with pytest.raises(CsnbError, match="--input-format lines"):
        read_labelled(path)
    assert Counter(read_labelled(path, input_format="lines")[1]) == {"体育": 20, "财经": 20}
    assert read_labelled(path, input_format="article")[1] == ["体育", "财经"]


def test_a_lone_class(pack):
    assert read_labelled(pack({"体育/1.txt": SPORT})) == ([SPORT], ["体育"])


def test_train_and_test_are_never_read_as_one(pack):
    path = pack({f"{part}/{name}": text for part in ("train", "test") for name, text in CLASSES.items()})
    with pytest.raises(CsnbError, match=f"both training and test.*{path}/train$"):
        read_labelled(path)
    assert read_labelled(path / "train") == EXPECTED


def test_train_and_test_files_are_never_read_as_one(pack, rows, expected):
    content = "".join(f"{label}\t{text}\n" for label, text in rows)
    path = pack({"cnews.train.txt": content, "cnews.val.txt": content})
    with pytest.raises(CsnbError, match=r"both training and test.*cnews\.train\.txt$"):
        read_labelled(path, input_format="tsv")
    assert read_labelled(path / "cnews.train.txt") == expected


@pytest.mark.parametrize("name", ["missing", "news.zip/missing", "news.zip/missing/too"])
def test_missing_path(tmp_path, name):
    as_zip(tmp_path, CLASSES)
    with pytest.raises(CsnbError, match="no such file"):
        list(read_records(tmp_path / name))


@pytest.mark.parametrize("end", [700, 1024, 1536, 2100])
def test_a_cut_tar_is_refused(tmp_path, write, end):
    content = as_tar(tmp_path, {"a/1.txt": SPORT, "b/1.txt": MONEY}, "w").read_bytes()
    with pytest.raises(CsnbError, match="cut short"):
        read_labelled(write("cut.tar", content[:end]))


def test_a_cut_zip_is_refused(tmp_path, write):
    with pytest.raises(CsnbError, match="cut short"):
        read_labelled(write("cut.zip", as_zip(tmp_path, CLASSES).read_bytes()[:-30]))


def test_gbk_folder_names_and_a_loop_of_links(tmp_path):
    folder = as_folder(tmp_path, {os.fsdecode(name.encode("gbk")): text for name, text in CLASSES.items()})
    (folder / "loop").symlink_to(folder)
    assert read_labelled(folder) == EXPECTED


def test_data_files_read_as_their_folder_does(tmp_path):
    folder = as_folder(tmp_path, CLASSES | JUNK)
    files = pickle.loads(pickle.dumps([file.absolute() for file in data_files([folder])]))
    assert files == [folder / name for name in CLASSES]
    assert list(read_texts(files)) == [SPORT, MONEY]
    assert list(read_texts(folder / "体育/1.txt")) == SPORT.split()


def test_the_public_sogou_archive(shared_data):
    dataset = read_dataset(shared_data / "SogouC.reduced.tar.xz")
    assert [entry.source[-16:] for entry in dataset.skipped] == ["C000023/1170.txt"]
    assert set(Counter(dataset.labels).values()) == {1990, 1989}
    texts = dict(zip((source.partition(".xz/")[2] for source in dataset.sources), dataset.texts, strict=True))
    with tarfile.open(shared_data / "SogouC.reduced.tar.xz") as archive:
        for entry in archive:
            if entry.name in texts:
                assert texts.pop(entry.name) == io.TextIOWrapper(archive.extractfile(entry), "gb18030").read()
    assert not texts


def test_gbk_zip_names_that_are_valid_utf8_too(tmp_path):
    assert read_labelled(as_windows_zip(tmp_path, {"学校/1.txt": SPORT, "小说/1.txt": MONEY}))[1] == [
        "学校",
        "小说",
    ]


@pytest.mark.parametrize(("stored_for", "label"), [(b"x/1.txt", "體育"), (b"renamed/1.txt", "x")])
def test_the_unicode_path_of_a_zip_wins_unless_it_is_stale(tmp_path, stored_for, label):
    entry, field = (
        zipfile.ZipInfo("x/1.txt"),
        struct.pack("<BI", 1, zlib.crc32(stored_for)) + "體育/1.txt".encode(),
    )
    entry.extra = struct.pack("<HH", 0x7075, len(field)) + field
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(entry, SPORT)
    assert read_labelled(tmp_path / "a.zip")[1] == [label]


def test_backslashes_never_reach_a_label(monkeypatch):
    def as_on_windows(path, options):
        for name, text in (("体育.txt", SPORT), ("财经", MONEY)):
            yield Member(f"C:\\v1.2\\news\\{name}", (name,), Held(text.encode()), Allowance(name, 0))

    monkeypatch.setattr(reading, "members", as_on_windows)
    assert read_labelled("news", input_format="lines")[1] == ["体育", "体育", "财经", "财经"]
    assert stem_and_suffix("C:\\a.csv\\财经") == ("财经", "")


@pytest.mark.parametrize("read", [read_labelled, read_records, read_texts, read_batches])
def test_an_empty_folder_is_refused(pack, read):
    with pytest.raises(CsnbError, match="holds no files"):
        list(read(pack(JUNK)))


def test_an_empty_folder_is_refused_beside_others(tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(CsnbError, match="empty holds no files"):
        data_files([as_folder(tmp_path, CLASSES), tmp_path / "empty"])


def test_small_files_of_mixed_kinds_keep_their_order_and_columns(tmp_path):
    files = {
        "1.txt": SPORT,
        "2.txt": MONEY * 9000,
        "3.txt": "a",
        "4.csv": "id,text\n7,b",
        "5.json": '{"text": "c"}',
        "6.json": '{"k": 1, "text": "d"}',
    }
    records = list(read_records(as_folder(tmp_path, files)))
    assert [record.text for record in records] == [SPORT, MONEY * 9000, *"abcd"]
    assert [list(record.fields) for record in records[2:]] == [
        ["file"],
        ["id", "text"],
        ["text"],
        ["k", "text"],
    ]
    assert records[-1].source.endswith("6.json, item 1")
