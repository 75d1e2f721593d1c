import pytest
from hypothesis import given
from hypothesis import strategies as st

from csnb.text.markup import blank_markup


def visible(text):
    return " ".join(blank_markup(text).replace("\0", "").split())


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ('<p class="a>b">股<b>市</b></p><P>上涨', "股市 上涨"),
        ("<script>if (a<b) 足球()</script>正文<STYLE type=x>p{}</STYLE>", "正文"),
        ("<!DOCTYPE html><!-- 足球 <p> -->正文<br/>", "正文"),
        ("甲&nbsp;&nbsp乙&amp;丙&#x4e01;&#25098;&amp;nbsp;己", "甲 乙&丙丁戊 己"),
        ('<div 属性="1">甲<a href="x"/ >乙<p style="a:"b";">丙', "甲乙 丙"),
        ("正文<script>var a = '足球", "正文"),
        ("<o:p>正文</o:p>", "正文"),
    ],
)
def test_markup_is_no_evidence(page, text):
    assert visible(page) == text


@pytest.mark.parametrize(
    "text",
    ["a<b 且 c>d", "PE<10 而 ROE>15%", "游戏<Halo>上市", "<红楼梦>", "AT&T 与 R&D", "别用<script>标签", "<3"],
)
def test_plain_text_stays(text):
    assert blank_markup(text) == text


@given(
    st.lists(
        st.sampled_from(
            [*"<>&;\"'= /中\n", "p", "<script>", "</script>", "<!--", "&nbsp", "&#x1f600;", "&nGt;"]
        )
    )
)
def test_positions_hold(pieces):
    assert len(blank_markup("".join(pieces))) == len("".join(pieces))
