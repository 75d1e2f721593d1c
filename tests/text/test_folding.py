import pytest
from hypothesis import given
from hypothesis import strategies as st
from opencc import OpenCC

from csnb.text.folding import fold, fold_characters, fold_words


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("ＮＢＡ總決賽２０２４", "nba总决赛2024"),
        ("a\0b\u200bc\ud800d\ufeff", "abcd"),
        ("甲\u3000乙\xa0丙\t丁", "甲 乙 丙 丁"),
        ("什么著名俱乐部，覆盖乾隆", "什么著名俱乐部,覆盖乾隆"),
        ("什麼著名俱樂部，看著傢俱", "什么著名俱乐部,看着家具"),
    ],
)
def test_folds(text, folded):
    assert fold(text) == folded


@pytest.mark.parametrize("standard", ["s2t", "s2tw", "s2hk"])
def test_traditional_news_folds_like_its_simplified_form(news, standard):
    convert = OpenCC(standard).convert
    texts = [text for text in news[0] if "链" not in text]  # 鍊 stands for both 链 and 炼
    assert [fold(convert(text)) for text in texts] == [fold(text) for text in texts]


@given(st.text())
def test_folding_keeps_positions_and_settles_in_one_pass(text):
    assert len(fold_characters(text)) == len(text)
    assert fold(fold(text)) == fold(text)


def test_a_word_with_a_line_break_stays_one_word():
    assert fold_words(["Ａ\nB", " 國 "]) == ["a b", "国"]
