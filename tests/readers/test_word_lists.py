import pytest

from csnb import CsnbError
from csnb.readers import read_seed_words, read_synonyms, read_words


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *((name, ["的", "我们", "但是", "，", "#"]) for name in ("utf-8-sig", "gbk", "utf-16")),
        ("big5", ["的", "我們", "但是", "因為", "這個"]),
    ],
)
def test_a_word_a_line(write, encoding, words):
    assert read_words(write("words.txt", "\r\n\r\n".join(words), encoding)) == words


def test_jieba_entries_and_lists(write):
    content = "# 我的词表\n云计算 5\n创新办 3 i\n凯特琳 nz\nEdu Trust认证 2000\n甲，乙、丙 丁\n云计算\n"
    assert read_words(write("words.txt", content)) == [
        "云计算",
        "创新办",
        "凯特琳",
        "Edu Trust认证",
        *"甲乙丙丁",
    ]


def test_synonyms(write):
    cilin = "A 人\nAa01 人 人民\nAa01A01= 上涨 上升\nAa01A02# 苹果 香蕉\nAa01A03@ 独词\n"
    assert read_synonyms(write("cilin.txt", cilin, "gbk")) == [["上涨", "上升"]]
    assert read_synonyms(write("a.txt", "上涨,上升\n孤词\n下跌\u3000下滑")) == [
        ["上涨", "上升"],
        ["下跌", "下滑"],
    ]
    with pytest.raises(CsnbError, match="no synonyms"):
        read_synonyms(write("a.txt", "上涨\n上升"))


def test_seed_words(write):
    seeds = read_seed_words(write("seeds.txt", "体育：足球，篮球\n财经 股票\n体育\t排球 足球\n"))
    assert seeds == {"体育": ["足球", "篮球", "排球"], "财经": ["股票"]}
    with pytest.raises(CsnbError, match="财经 has no words"):
        read_seed_words(write("seeds.txt", "体育 足球\n财经\n"))


def test_an_undecodable_list_is_named(write):
    with pytest.raises(CsnbError, match=r"words\.txt.*--words-encoding"):
        read_words(write("words.txt", b"\xff\x81"))


def test_a_tag_without_a_frequency_is_no_word(write):
    content = "iPhone eng\nC++ nz\npython n\n哈利·波特\nthe a\nof to\n"
    assert read_words(write("words.txt", content)) == [
        "iPhone",
        "C++",
        "python",
        "哈利·波特",
        "the",
        "a",
        "of",
        "to",
    ]
