"""Which of a header's names hold the text, and which the label."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple
from unicodedata import normalize

from csnb.errors import CsnbError
from csnb.readers.cells import trimmed
from csnb.readers.labels import NoLabel
from csnb.readers.options import ReadOptions
from csnb.readers.tables.predictions import is_reviewers, predicted_columns, predictions_only
from csnb.readers.tables.sheets import continuations

# Each role has its sure names, then those that count only in the absence of a sure one.
_TITLES = ("title headline contenttitle 标题 標題 题目 題目",)
_BODIES = (
    "text content body sentence 正文 内容 內容 文本 內文 全文 句子 正文内容 文本内容",
    "article document doc news html review comment description desc summary abstract "
    "文章 新闻 新聞 摘要 简介 评论",
)
_LABELS = (
    "label",
    "category class 类别 類別 分类 分類 标签 標籤",
    "labelname categoryname classname 类别名称 分类名称",
    "topic channel section cat target tag type labelid categoryid classid y "
    "栏目 欄目 频道 頻道 类型 類型 主题 主題 类目 版块 板块",
)
_KNOWN = frozenset(" ".join(_TITLES + _BODIES + _LABELS).split())
_TEXT_ENDING = r"(?i).(?:正文|内容|內容|文本|标题|標題|[\s_-](?:text|content|body|title))$"  # as in 微博正文


class Columns(NamedTuple):
    text: tuple[int, ...]
    label: int | NoLabel


def _spelling(name: str) -> str:
    return re.sub(r"[\s_*:-]", "", normalize("NFKC", trimmed(name)).casefold()).removeprefix("#")


def _meaning(name: str) -> str:
    """Lets "News Titles" and 新闻标题（必填） count as "title" and 标题."""
    name = re.sub(r"\(.*\)$", "", _spelling(name))
    bare = re.sub("^(?:news|article|新闻|新聞|文章|所属)", "", name)
    return next((form for form in (name, bare, bare.removesuffix("s")) if form in _KNOWN), name)


def split_names(wanted: str) -> list[str]:
    return [name.strip() for name in re.split("[,，]", wanted)]


def is_column_name(cell: str, options: ReadOptions) -> bool:
    if not 0 < len(cell) < 100:
        return False
    wanted = split_names(f"{options.text_column or ''},{options.label_column or ''}")
    names = {_spelling(name) for name in wanted if name and not name.isdecimal()}
    return _meaning(cell) in _KNOWN or _spelling(cell) in names


def could_be_a_label(cell: str, options: ReadOptions) -> bool:
    """Whether a column name is also what a class might be called, as 新闻 and "reviews" are."""
    return _meaning(cell) in _BODIES[1].split() and cell != options.text_column


def ends_as_text_column(name: str) -> bool:
    return bool(re.search(_TEXT_ENDING, name))


def listed(names: Sequence[str]) -> str:
    return ", ".join(f"{name!r:.32}".strip("'") for name in names[:20]) or "no columns"


def _having_role(names: Sequence[str], role: Sequence[str]) -> list[int]:
    meanings = [_meaning(name) for name in names]
    tiers = ([index for index, name in enumerate(meanings) if name in tier.split()] for tier in role)
    return next(filter(None, tiers), [])


def find_column(names: Sequence[str], wanted: str) -> int | None:
    if wanted in names:
        return names.index(wanted)
    if _spelling(wanted) in (spellings := [_spelling(name) for name in names]):
        return spellings.index(_spelling(wanted))
    return int(wanted) - 1 if wanted.isdecimal() and 0 < int(wanted) <= len(names) else None


def _labels_beside(predicted: list[int], names: Sequence[str]) -> list[int]:
    """In csnb's own output: the label that its input had, and any that a reviewer has added."""
    others = [
        "" if index in predicted else re.sub("(?i)^(?:input[_ ])+", "", name)
        for index, name in enumerate(names)
    ]
    return [
        *_having_role(others, _LABELS),
        *(index for index, name in enumerate(others) if is_reviewers(name)),
    ]


def label_column(names: Sequence[str], options: ReadOptions) -> int | NoLabel:
    if options.label_column is None and (predicted := predicted_columns(names)):
        found, missing = _labels_beside(predicted, names), ""
        if not found:
            return predictions_only(listed([names[index] for index in predicted]), listed(names))
    elif options.label_column is None:
        found, missing = _having_role(names, _LABELS), "no label column"
    else:
        index = find_column(names, str(options.label_column))
        found, missing = [] if index is None else [index], f"no column {options.label_column}"
    if len(found) > 1:
        rivals = listed([names[index] for index in found])
        return NoLabel(
            f"several columns could be the label: {rivals}", "Name one with --label-column.", in_doubt=True
        )
    if found:
        return found[0]
    return NoLabel(
        f"{missing} among {listed(names)}", "Name it with --label-column.", may_be_in_several_columns=True
    )


def named_text_columns(names: Sequence[str], wanted: str, where: str) -> tuple[int, ...]:
    parts = [wanted] if wanted in names else split_names(wanted)
    found = tuple(index for part in parts if (index := find_column(names, part)) is not None)
    if len(found) < len(parts):
        raise CsnbError(f"{where}: no column {wanted} among {listed(names)}. Correct --text-column.")
    return found


def choose_columns(names: Sequence[str], options: ReadOptions, where: str) -> Columns:
    label = label_column(names, options)
    if options.text_column is not None:
        return Columns(named_text_columns(names, str(options.text_column), where), label)
    claimed = {label, *chain.from_iterable(continuations(names).values())}
    unclaimed = ["" if index in claimed else name for index, name in enumerate(names)]
    titles, bodies = _having_role(unclaimed, _TITLES), _having_role(unclaimed, _BODIES)
    if not titles + bodies:
        bodies = [index for index, name in enumerate(unclaimed) if ends_as_text_column(name)]
    if len(titles) > 1 or len(bodies) > 1:
        rivals = listed([names[index] for index in titles + bodies])
        raise CsnbError(
            f"{where}: several columns could be the text: {rivals}. "
            "Name one, or several joined by commas, with --text-column."
        )
    if not titles + bodies:
        raise CsnbError(f"{where}: no text column among {listed(names)}. Name it with --text-column.")
    return Columns((*titles, *bodies), label)
