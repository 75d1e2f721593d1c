import bz2
import gzip
import lzma
import pickle
import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csnb import CsnbError, load_vectors
from csnb.vectors.word_vectors import WordVectors

KeyedVectors = pytest.importorskip("gensim.models").KeyedVectors
Word2Vec = pytest.importorskip("gensim.models").Word2Vec

WORDS = ["股票", "足球", "nba", "2008"]
MATRIX = np.random.default_rng(0).normal(size=(4, 5)).astype("f4")
LINES = [f"{word} {' '.join(map(str, row))}" for word, row in zip(WORDS, MATRIX, strict=True)]
TEXT = "\n".join(["4 5", *LINES, ""]).encode()


def binary(words, matrix, end=b"\n"):
    entries = (
        word + b" " + struct.pack(f"<{len(row)}f", *row) + end
        for word, row in zip(words, matrix, strict=True)
    )
    return b"%d %d\n" % matrix.shape + b"".join(entries)


BINARY = binary([word.encode() for word in WORDS], MATRIX)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "vectors"

    def load(content, **options):
        path.write_bytes(content)
        return load_vectors(path, **options)

    return load


def assert_holds(vectors, words, matrix):
    assert vectors.words == words
    np.testing.assert_array_equal(vectors.matrix[vectors.rows], matrix)


FORMS = {
    "text": TEXT,
    "no header": "\n".join(LINES).encode(),
    "fastText's trailing spaces": TEXT.replace(b"\n", b" \n"),
    "Windows": b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n") + b"\r\n",
    "tabs": TEXT.replace(b" ", b"\t"),
    "binary": BINARY,
    "binary without newlines": binary([word.encode() for word in WORDS], MATRIX, end=b""),
    "gzip": gzip.compress(BINARY),
    "bzip2": bz2.compress(TEXT),
    "xz": lzma.compress(BINARY),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_alike_whole_or_capped(load, form):
    assert_holds(load(FORMS[form]), WORDS, MATRIX)
    assert_holds(load(FORMS[form], max_words=2), WORDS[:2], MATRIX[:2])
    assert_holds(load(FORMS[form], max_words=99), WORDS, MATRIX)


@pytest.mark.parametrize("is_binary", [True, False])
def test_reads_what_gensim_writes_across_many_blocks(tmp_path, is_binary):
    words = [f"词{number}" for number in range(9000)]
    matrix = np.random.default_rng(1).normal(size=(9000, 40)).astype("f4")
    keyed = KeyedVectors(40)
    keyed.add_vectors(words, matrix)
    keyed.save_word2vec_format(str(tmp_path / "v"), binary=is_binary)
    assert_holds(load_vectors(tmp_path / "v"), words, matrix)


@pytest.mark.parametrize(("name", "is_binary"), [("v.bin", 1), ("v.vec", 0), ("v.vec.gz", 0), ("v.bz2", 1)])
def test_gensim_reads_what_is_saved(tmp_path, name, is_binary):
    WordVectors(["股票", "new york", "股份"], np.array([1, 0, 1]), MATRIX).save(tmp_path / name)
    keyed = KeyedVectors.load_word2vec_format(str(tmp_path / name), binary=is_binary)
    assert keyed.index_to_key == ["股票", "new\u3000york", "股份"]
    np.testing.assert_array_equal(keyed.vectors, MATRIX[[1, 0, 1]])
    assert_holds(load_vectors(tmp_path / name), ["股票", "new york", "股份"], MATRIX[[1, 0, 1]])


def test_words_fold_and_the_first_wins(load):
    vectors = load("ＮＢＡ 1 2\nnba 3 4\n體育 5 6\n\u3000 7 8\n张\u3000三 9 0\nnew york 1 1\n".encode())
    assert_holds(vectors, ["nba", "体育", "张 三", "new york"], [[1, 2], [5, 6], [9, 0], [1, 1]])


def test_a_cut_off_word_does_not_take_the_place_of_a_whole_one(load):
    words = ["股票".encode()[:-1], "股".encode(), b"a", b"b"]
    assert_holds(load(binary(words, MATRIX)), ["股", "a", "b"], MATRIX[1:])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a file of word vectors"),
        ("今天 天气 很好\n".encode(), "not a file of word vectors"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a file of word vectors"),
        (b"5 99999999\n", "not a file of word vectors"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "whole fastText model"),
        (BINARY[:-9], "promises 4 vectors"),
        (BINARY[:30] + bytes(1000), "promises 4 vectors"),
        (BINARY.replace(b"4 5\n", b"3 5\n"), "promises 3 vectors"),
        (BINARY.replace(b"4 5\n", b"999999999999 5\n"), "promises 999,999,999,999 vectors"),
        (TEXT.replace(b"4 5\n", b"3 5\n"), "but 4 follow"),
        (TEXT[:-30], "vector 4 has 3 numbers, not 5"),
        (TEXT.replace(b"4 5\n", b"4 4\n"), "vector 1 has 5 numbers, not 4"),
        (TEXT.replace(b"4 5\n", b"999999999999 5\n"), "but 4 follow"),
        (gzip.compress(BINARY)[:-20], "cut off|damaged|truncated"),
        (b"a 1 2\nb 1 x\n", "other than numbers"),
        (b"a 1 2\nb nan 2\n", "'b' holds NaN"),
        (binary([b"a"], np.array([[1, np.inf]])), "'a' holds NaN or infinity"),
        (TEXT.decode().encode("gbk"), "not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_named(load, content, message):
    with pytest.raises(CsnbError, match=f"vectors: .*({message})"):
        load(content)


@given(st.integers(0, len(BINARY) - 2))
def test_a_binary_file_cut_anywhere_is_refused(load, length):
    with pytest.raises(CsnbError):
        load(BINARY[:length])


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_a_pickle_is_not_opened_unasked(load, tmp_path):
    with pytest.raises(CsnbError, match="--allow-pickle"):
        load(pickle.dumps(Touches(tmp_path / "ran")))
    assert not (tmp_path / "ran").exists()


def test_gensims_own_files_open_on_request(load, tmp_path):
    model = Word2Vec([WORDS], vector_size=4, min_count=1, workers=1)
    for saved in (model, model.wv):
        saved.save(str(tmp_path / "own"))
        vectors = load_vectors(tmp_path / "own", allow_pickle=True, max_words=3)
        assert_holds(vectors, model.wv.index_to_key[:3], model.wv.vectors[:3])
    with pytest.raises(CsnbError, match="no word vectors in this pickle"):
        load(pickle.dumps([1]), allow_pickle=True)


@pytest.mark.parametrize("is_binary", [True, False])
@pytest.mark.parametrize(
    "blanks", [[" "], ["\n"], ["\t"], ["\r\n"], ["\u3000"], ["\xa0"], ["\n", "\t", "\x0c"]]
)
@pytest.mark.parametrize("position", [0, 1, 4])
def test_a_word_of_white_space_is_left_out_and_harms_no_other(tmp_path, is_binary, blanks, position):
    keyed = KeyedVectors(5)
    words = [*WORDS[:position], *blanks, *WORDS[position:]]
    keyed.add_vectors(words, np.insert(MATRIX, [position] * len(blanks), 0.25, axis=0))
    keyed.save_word2vec_format(str(tmp_path / "v"), binary=is_binary)
    assert_holds(load_vectors(tmp_path / "v"), WORDS, MATRIX)


@pytest.mark.parametrize("name", ["v.bin", "v.vec", "v.bin.xz", "v.vec.gz"])
def test_files_saved_by_the_first_release_open_whole(name):
    matrix = np.array([[0.1, -2.5e-7, 3], [1 / 3, 4, 5], [6, 7, 8e20]], "f4")
    assert_holds(load_vectors(Path(__file__).parent / "saved" / name), ["股票", "new york", "2008"], matrix)


@pytest.mark.parametrize("name", ["file:v.bin", "v?a#b.bin", "~", "v.zst", "V.VEC.XZ"])
def test_a_name_is_only_a_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    WordVectors(WORDS, np.arange(4), MATRIX).save(name)
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert (tmp_path / name).read_bytes().startswith(b"\xfd7zXZ" if name.endswith("XZ") else b"4 5\n")
    assert_holds(load_vectors(name), WORDS, MATRIX)
