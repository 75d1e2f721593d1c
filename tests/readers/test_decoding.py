import bz2
import gzip
import lzma
import re
import subprocess
import sys
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from csnb import CsnbError
from csnb.readers import ReadOptions, read_texts
from csnb.readers.sources import decoding

SIMPLIFIED = "央行宣布下调存款准备金率，银行股今天全线上涨"
TRADITIONAL = "央行宣布調降存款準備率，銀行股今天全面上漲"


def lines_of(path, **options):
    return list(read_texts(path, ReadOptions(input_format="lines", **options)))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((name, SIMPLIFIED) for name in ("utf-8", "utf-8-sig", "gbk", "utf-16")),
        ("utf-16-be", "\ufeff" + SIMPLIFIED),
        ("gb18030", SIMPLIFIED + "𠮷€"),
        ("big5", TRADITIONAL),
        ("gbk", TRADITIONAL),
        ("gbk", "体育"),
        *(("utf-8", text) for text in ("★★★★", "ＡＢ１２", "体育\0\0\0\0新闻", "→→→→好！！！")),
    ],
)
@pytest.mark.parametrize("ending", ["", "\n", "\r\n", "\r"])
def test_encodings_need_no_option(write, encoding, text, ending):
    assert lines_of(write("a.txt", text + ending, encoding)) == [text.lstrip("\ufeff")]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_a_long_ascii_start_decides_nothing(write, encoding):
    padding = "x" * (2 * decoding.BLOCK_SIZE - 2)  # the first Chinese character straddles two blocks
    assert lines_of(write("a.txt", f"{padding}\n{SIMPLIFIED}", encoding)) == [padding, SIMPLIFIED]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_one_long_line_of_chinese(write, encoding):
    text = "a" + SIMPLIFIED * 40_000
    assert lines_of(write("a.txt", text, encoding)) == [text]


@given(
    st.text(st.sampled_from("体育a ,\n\r\0\x0b\x0c\x1c\x85\u2028😊")),
    st.sampled_from(["utf-8", "gb18030", "utf-16"]),
    st.integers(32, 48),
)
def test_lines_agree_with_a_plain_split_wherever_blocks_end(write, tail, encoding, half_block):
    text = SIMPLIFIED * 2 + "\n" + tail * 3
    lines = re.split("\r\n|\r|\n", text)
    with patch.object(decoding, "BLOCK_SIZE", 2 * half_block):
        assert lines_of(write("a.txt", text, encoding)) == (lines if lines[-1] else lines[:-1])


def test_a_stray_byte_is_named_and_the_option_settles_it(write):
    path = write("a.txt", SIMPLIFIED.encode("gbk") + b"\xff" + SIMPLIFIED.encode("gbk"))
    with pytest.raises(CsnbError, match=r"a\.txt.*--encoding"):
        lines_of(path)
    assert lines_of(path, encoding="gbk") == [f"{SIMPLIFIED}\ufffd{SIMPLIFIED}"]


def test_a_change_of_encoding_far_into_a_file_is_refused(write):
    path = write("a.txt", f"{SIMPLIFIED}\n".encode() * 20_000 + f"{SIMPLIFIED}\n".encode("gbk") * 20_000)
    with pytest.raises(CsnbError, match="after line"):
        lines_of(path)
    with pytest.raises(CsnbError, match="is not utf-8"):
        lines_of(path, encoding="utf-8")


@pytest.mark.parametrize("actual", ["utf-8", "gb18030", "big5", "utf-16"])
@pytest.mark.parametrize("named", ["utf-8", "big5", "utf-16"])
def test_an_encoding_that_the_bytes_break_is_refused(write, actual, named):
    text = (TRADITIONAL if actual == "big5" else SIMPLIFIED) * 2
    path = write("a.txt", text, actual)
    if actual == named:
        assert lines_of(path, encoding=named) == [text]
    else:
        with pytest.raises(CsnbError, match="--encoding"):
            lines_of(path, encoding=named)


@pytest.mark.parametrize(("encoding", "text"), [("gbk", "联通"), ("big5", "攀升"), ("utf-16-le", SIMPLIFIED)])
def test_the_option_overrides_a_poor_guess(write, encoding, text):
    assert lines_of(write("a.txt", text, encoding), encoding=encoding) == [text]


@pytest.mark.parametrize("name", ["klingon", "hex", "idna"])
def test_unknown_encoding(write, name):
    with pytest.raises(CsnbError, match="no known encoding"):
        lines_of(write("a.txt", "a"), encoding=name)


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_compression_is_told_by_content_and_damage_is_named(write, compress):
    packed = compress(SIMPLIFIED.encode("gbk"))
    assert lines_of(write("a.txt", packed)) == [SIMPLIFIED]
    with pytest.raises(CsnbError, match=r"a\.txt is damaged or cut short"):
        lines_of(write("a.txt", packed[:-9]))


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_standard_input_is_answered_line_by_line(encoding):
    echo = "import csnb.readers as r\nfor b in r.read_batches('-'): print(ascii(b.texts[0]), flush=True)"
    with subprocess.Popen(
        [sys.executable, "-c", echo], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        for line in ("a", SIMPLIFIED, "", "体育\t国足"):
            child.stdin.write(f"{line}\n".encode(encoding))
            child.stdin.flush()
            assert child.stdout.readline().decode().strip() == ascii(line)


def test_gbk_that_is_valid_utf8_is_shown_both_ways(write):
    path = write("a.txt", "学校\n小说", "gbk")
    with pytest.raises(
        CsnbError, match="'ѧУ С˵' with --encoding utf-8, and as '学校 小说' with --encoding gb18030"
    ):
        lines_of(path)
    assert lines_of(path, encoding="gb18030") == ["学校", "小说"]


@pytest.mark.parametrize(
    ("encoding", "text"), [("gbk", SIMPLIFIED), ("big5", TRADITIONAL), ("utf-8", SIMPLIFIED)]
)
def test_no_piece_of_a_sentence_is_misread(write, encoding, text):
    pieces = [text[start : start + size] for size in (2, 3, 6) for start in range(len(text) - size)]
    refused = []
    for piece in pieces:
        try:
            assert lines_of(write("a.txt", piece, encoding)) == [piece]
        except CsnbError as error:
            assert f"'{piece}' with --encoding" in str(error)
            refused.append(piece)
    assert len(refused) < len(pieces) / 5


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8", "café 25°C"),
        ("utf-8", "Привет, мир"),
        ("gbk", "\u3000\u3000English only"),
        ("big5", "<p>a</p>" * 99 + TRADITIONAL),
    ],
    ids=ascii,
)
def test_files_with_little_chinese(write, encoding, text):
    assert lines_of(write("a.txt", text, encoding)) == [text]


def test_cut_utf8_is_not_taken_for_gbk(write):
    for end in range(20, len(SIMPLIFIED.encode()), 3):
        with pytest.raises(CsnbError, match="--encoding"):
            lines_of(write("a.txt", SIMPLIFIED.encode()[:end]))


@pytest.mark.parametrize("encoding", [None, "gbk", "cp936"])
@pytest.mark.parametrize("before", [1, 20_000])
def test_the_euro_of_windows(write, encoding, before):
    content = f"{SIMPLIFIED}\n".encode("gbk") * before + b"\x803 \x80" + "亐".encode("gbk") + b"\x80"
    assert lines_of(write("a.txt", content), encoding=encoding)[-2:] == [SIMPLIFIED, "€3 €亐€"]


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_every_stream_of_a_joined_file_counts(write, compress):
    first, second = compress(b"a\n" * 20), compress(b"b\n" * 20)
    for padding in (b"", bytes(4), bytes(200_000)):
        assert lines_of(write("a.txt", first + padding + second + padding)) == ["a"] * 20 + ["b"] * 20
    for position in (0, 2, len(second) // 2 + 1):
        damaged = bytearray(second)
        damaged[position] ^= 0x55
        with pytest.raises(CsnbError, match="damaged"):
            lines_of(write("a.txt", first + damaged))
