import pytest

from csnb.text import spacing


def blank_inserted_spaces(text):
    points = bytearray(text, "utf-32-le")
    spacing.blank_inserted_spaces(memoryview(points).cast("I"), 0, len(text))
    return points.decode("utf-32-le")


def test_a_segmenters_spaces_go_but_not_those_of_the_raw_text():
    joined = blank_inserted_spaces("苹果 发布 新 款 iPad Pro   售价 不 变")
    assert joined.replace("\0", "").split() == ["苹果发布新款iPad", "Pro", "售价不变"]


@pytest.mark.parametrize(
    "text",
    ["央行降息 股市大涨 楼市回暖", "央行 降息", "Stocks rise after the rate cut", "标题" + " " * 30 + "正文"],
)
def test_other_text_stays(text):
    assert blank_inserted_spaces(text) == text
