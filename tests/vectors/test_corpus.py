import json
import os

import jieba
import pytest

from csnb import CsnbError
from csnb.readers import ReadOptions
from csnb.vectors import corpus
from csnb.vectors.corpus import corpus_folder, segment_files, segment_texts
from csnb.vectors.settings import EmbedSettings

SETTINGS = EmbedSettings(stop_words=["的"])


@pytest.fixture
def work(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


@pytest.fixture
def raw(tmp_path, monkeypatch):
    """Three files, each a shard."""
    monkeypatch.setattr(corpus, "SHARD_BYTES", 1)
    paths = [tmp_path / f"{name}.txt" for name in "abc"]
    for path, text in zip(paths, ["股票的价格", "足球的比赛", "大学的教授"], strict=True):
        path.write_text(text, "utf-8")
    return paths


def test_sentences_are_jiebas_words_on_any_number_of_threads(news, work, monkeypatch):
    monkeypatch.setattr(corpus, "_BATCH_CHARACTERS", 200)
    monkeypatch.setattr(jieba.dt, "tmp_dir", str(work))
    texts = [text for text in news[0] if all("\u4e00" <= char <= "\u9fff" or char in " ，" for char in text)]
    expected = [[word for word in jieba.lcut(text) if word not in "的 ，"] for text in texts]
    assert len(expected) > 50
    for workers in (1, 4):
        assert list(segment_texts(texts, work, EmbedSettings(stop_words=["的"], workers=workers))) == expected


def test_a_long_article_loses_no_word(work):
    words = [f"w{number}" for number in range(25_000)]
    sentences = list(segment_texts([" ".join(words)], work, SETTINGS))
    assert [len(sentence) for sentence in sentences] == [10_000, 10_000, 5_000]
    assert [word for sentence in sentences for word in sentence] == words


def test_counts_stay_bounded_and_keep_the_common_words(work, monkeypatch):
    monkeypatch.setattr(corpus, "MAX_DISTINCT_WORDS", 50)
    pytest.importorskip("gensim")
    counts = segment_texts([f"股票 w{number}" for number in range(500)], work, SETTINGS).word_counts
    assert len(counts) <= 50
    assert counts["股票"] == 500


def test_files_in_a_folder_are_articles_and_an_unreadable_one_is_named(tmp_path, work):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw" / "1.txt").write_bytes("股票的价格\n足球的比赛".encode("gb18030"))
    (tmp_path / "raw" / "2.txt").write_bytes(b"\xff\x00\x81\xff\xd8\xd8\xd8\xd8\xff")
    (tmp_path / "raw" / "3.jsonl").write_text(json.dumps({"text": "大学的教授"}))
    with pytest.warns(UserWarning, match=r"2\.txt"):
        sentences = list(segment_files([tmp_path / "raw"], work, SETTINGS))
    assert sentences == [["股票", "价格", "足球", "比赛"], ["大学", "教授"]]


def test_an_interrupted_run_resumes(raw, work):
    def interrupted(write, shards):
        yield write(shards[0])
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        segment_files(raw, work, SETTINGS, interrupted)
    resumed = segment_files(raw, work, SETTINGS)
    assert resumed.reused == 1
    assert list(resumed) == [["股票", "价格"], ["足球", "比赛"], ["大学", "教授"]]


def test_a_changed_file_is_segmented_again_although_its_size_and_date_are_the_same(raw, work):
    segment_files(raw, work, SETTINGS)
    before = raw[0].stat()
    raw[0].write_text("基金的收益", "utf-8")
    os.utime(raw[0], ns=(before.st_atime_ns, before.st_mtime_ns))
    again = segment_files(raw, work, SETTINGS)
    assert (again.reused, next(iter(again))) == (2, ["基金", "收益"])
    assert len(list(work.iterdir())) == 3


@pytest.mark.parametrize(
    ("change", "reused"),
    [
        ({"stop_words": []}, 0),
        ({"user_words": ["股票的"]}, 0),
        ({"reading": ReadOptions(encoding="utf-8")}, 0),
        ({"preset": "paper", "workers": 1}, 3),
    ],
)
def test_only_the_settings_of_segmenting_make_shards_stale(raw, work, change, reused):
    segment_files(raw, work, SETTINGS)
    assert segment_files(raw, work, EmbedSettings(**{"stop_words": ["的"]} | change)).reused == reused


def test_the_folder_is_private_and_stays_only_while_it_holds_unfinished_work(tmp_path):
    with pytest.raises(CsnbError), corpus_folder(tmp_path / "v.bin"):
        raise CsnbError
    assert not list(tmp_path.iterdir())
    with pytest.raises(CsnbError), corpus_folder(tmp_path / "v.bin") as folder:
        (folder / "shard").touch()
        raise CsnbError
    assert folder.stat().st_mode & 0o077 == 0
    with corpus_folder(tmp_path / "v.bin") as folder:
        assert (folder / "shard").exists()
    assert not list(tmp_path.iterdir())


def test_a_second_run_leaves_the_firsts_folder_alone(tmp_path):
    with corpus_folder(tmp_path / "v.bin") as folder:
        with (
            pytest.raises(CsnbError, match=r"Another csnb run is writing .*v\.bin"),
            corpus_folder(tmp_path / "v.bin"),
        ):
            pass
        assert folder.is_dir()
    assert not list(tmp_path.iterdir())


def test_a_user_word_with_a_space_stays_one_word(work):
    settings = EmbedSettings(user_words=["New York", "哈利·波特"])
    assert list(segment_texts(["哈利·波特 new york"], work, settings)) == [["哈利·波特", "new york"]]
