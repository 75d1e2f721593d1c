import re

import pytest

from csnb import CsnbError
from csnb.text.repeats import repeat_groups
from csnb.text.segmenting import ENGINES, Segmenter, word_set
from csnb.training.settings import Settings
from csnb.vectors.settings import EmbedSettings


def test_rjieba_finds_the_han_words_that_jieba_finds(news):
    def han_words(engine):
        return [
            word
            for text in news[0]
            for word in Segmenter(engine).words(text)
            if re.fullmatch("[一-鿿]+", word)
        ]

    assert han_words("rjieba") == han_words("jieba")


def test_words_are_folded_and_free_of_markup_punctuation_and_stop_words():
    assert Segmenter().words("<p>ＮＢＡ的總決賽，\ud800开始了！</p>")[:2] == ["nba", "总决赛"]


@pytest.mark.parametrize("engine", ENGINES)
def test_user_words_stay_whole_for_that_segmenter_only(engine):
    assert "云原生" in Segmenter(engine, user_words=word_set(["雲原生"])).words("云原生技术")
    assert "云原生" not in Segmenter(engine).words("云原生技术")


def test_a_lone_string_is_no_list_of_words():
    with pytest.raises(CsnbError, match="list of words"):
        word_set("stop_words.txt")


def test_repeats_differ_only_in_spacing_punctuation_and_form():
    texts = ["股市大涨，A股收红", "股市 大漲 ａ股收红！", "股市大跌，A股收红", "<p>股市大涨A股收红</p>"]
    assert repeat_groups(texts).tolist() == [0, 0, 1, 0]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("word", ["哈利·波特", "二〇二四年", "β受体", "machine learning", "a/b测试", "c++"])
def test_user_words_stay_whole_whatever_they_hold(engine, word):
    segmenter = Segmenter.of(
        engine, [], ["哈利·波特", "二〇二四年", "β受体", "machine learning", "A/B测试", "C++"]
    )
    assert segmenter.tokens(f"{word}很好，关注{word}") == [word, "很", "好", "，", "关注", word]


def test_a_user_word_is_not_found_inside_latin_words_and_the_longest_wins():
    segmenter = Segmenter.of("rjieba", [], ["a b", "哈利·波特", "哈利·波特与魔法石"])
    assert segmenter.words("data base哈利·波特与魔法石") == ["data", "base", "哈利·波特与魔法石"]


@pytest.mark.parametrize(("stop_words", "words"), [(None, ["我们", "比赛"]), (["我们"], ["的", "比赛"])])
def test_embed_and_train_keep_the_same_words(stop_words, words):
    lists = {"stop_words": stop_words, "user_words": ["我們"]}
    assert Settings(**lists).make_segmenter().words("我们的比赛") == words
    assert EmbedSettings(**lists).build_segmenter().words("我们的比赛") == words
