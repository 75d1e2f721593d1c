from html.parser import HTMLParser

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
        ('<div><nav class="a">首页</div>正文', "正文"),
        ("<nav>首页<nav>体育</nav>财经</nav>正文", "正文"),
        ("<div><nav><div>首页</div></span></nav>正文</div>", "正文"),
        ("<svg><title>图标</title></svg><svg/>正文", "正文"),
        ("<nav><script>'</nav>'</script>首页</nav>正文", "正文"),
        ("<!-->正文<!--->完", "正文完"),
        ("<!-- a --!>正文", "正文"),
        ("<!--!>注释-->正文", "正文"),
        ("<script>x=1</script foo>正文", "正文"),
        ("<script>'</scripts>'</SCRIPT\n>正文", "正文"),
        ('<a title="<b>国足</b>" href="x">正文</a>', "正文"),
        ("<a href=/a?b=1&c='2>正文</a>", "正文"),
        ("<?xml version='1.0'?><![CDATA[正文<![endif]>", "正文"),
    ],
)
def test_markup_is_no_evidence(page, text):
    assert visible(page) == text


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("快讯<!-- 正文", "快讯 正文"),
        ('<script src="a.js">正文 x=1', "正文 x=1"),
        ('<script src="a.js"/>正文<script></script>', "正文"),
        ("<style>p{color:red}正文", "正文"),
        ("<script>x=1;<p>正文", "正文"),
        ("<noscript><img src=a>正文", "<noscript>正文"),
        ("<nav>正文", "正文"),
        ("<body><nav>正文</body>", "正文"),
        ("<body><nav>首页<p>正文</p></body>", "正文"),
        ("<div><svg><path d='M1'><p>正文</p></div>", "正文"),
        ('<a href="x>正文<a href="y">链接', "正文链接"),
        ('<a href="x>他说"好"', '他说"好"'),
        ("<a href='x>正文", "正文"),
        ("正文<script", "正文<script"),
    ],
)
def test_what_is_never_closed_takes_no_prose_with_it(page, text):
    assert visible(page) == text


@pytest.mark.parametrize(
    "text",
    [
        "if a<b and c>d",
        "Avoid <script> tags; they're slow",
        "真的<!好>",
        "a<b 且 c>d",
        "PE<10 而 ROE>15%",
        "游戏<Halo>上市",
        "<红楼梦>",
        "AT&T 与 R&D",
        "别用<script>标签",
        "<3",
    ],
)
def test_plain_text_stays(text):
    assert blank_markup(text) == text


@given(
    st.lists(
        st.sampled_from(
            [
                *"<>&;\"'= /中\n",
                "p",
                "<script>",
                "</script>",
                "<!--",
                "<nav>",
                "</nav>",
                "<a ",
                "&nbsp",
                "&#x1f600;",
                "&nGt;",
            ]
        )
    )
)
def test_positions_hold(pieces):
    assert len(blank_markup("".join(pieces))) == len("".join(pieces))


class Parsed(HTMLParser):
    """The oracle for well-formed pages."""

    def __init__(self, page):
        super().__init__()
        self.text, self.hidden = "", 0
        self.feed(page)
        self.close()

    def handle_starttag(self, tag, _):
        self.hidden += tag in HIDDEN

    def handle_endtag(self, tag):
        self.hidden -= tag in HIDDEN

    def handle_data(self, data):
        self.text += "" if self.hidden else data


def element(name, attributes, content):
    return f"<{name}{attributes}>{''.join(content)}</{name}>"


HIDDEN = ("script", "style", "nav", "svg", "template")
leaves = st.sampled_from(
    ["正文", "a", "1<2", "&lt;p&gt;", "&#x4e01;", "<!-- <p>注释 -->", "<br>", "<script>if(a<b)'<p>'</script>"]
)
attributes = st.sampled_from(["", ' title="<b>标题</b>"', " x='\">' y=1", " data-v-1", "\nclass = 'a'"])
names = st.sampled_from(["p", "DIV", "b", "span", "nav", "svg", "template"])


@given(st.recursive(leaves, lambda inner: st.builds(element, names, attributes, st.lists(inner, max_size=4))))
def test_well_formed_pages_read_as_a_parser_reads_them(page):
    assert visible(page).replace(" ", "") == Parsed(page).text
