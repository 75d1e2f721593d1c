"""One form for each character: width, case, Traditional forms and white space fold away."""

import re
from functools import cache

import numpy as np

from csnb.aliases import IntArray
from csnb.files import DATA

IGNORED = 0  # what NULs, zero-width characters and lone surrogates fold to
CODE_POINTS = 0x110000

# 著, 乾 and a few more are Traditional in most words, yet Simplified in these.
_SPELLINGS = (
    "著名 著作 著称 显著 名著 原著 巨著 专著 土著 卓著 昭著 编著 论著 乾隆 乾坤 俱乐部 俱全 俱进 俱佳 俱来 "
    "覆盖 颠覆 覆没 覆灭 覆辙 倾覆 彷徨 狼藉 慰藉 瞭望 薰衣草"
)


@cache
def folded_forms() -> IntArray:
    """Rows of (code point, its folded form), for each code point that folding changes."""
    return np.fromfile(DATA / "folding.bin", "<u4").reshape(-1, 2)


@cache
def _table() -> IntArray:
    table = np.arange(CODE_POINTS, dtype="<u4")
    table[folded_forms()[:, 0]] = folded_forms()[:, 1]
    return table


def code_points(text: str) -> IntArray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def from_code_points(points: IntArray) -> str:
    return str(points.astype("<u4", copy=False).tobytes(), "utf-32-le")


def fold_characters(text: str) -> str:
    """Each character's folded form. Ignored ones become NUL, so positions hold."""
    return from_code_points(_table().take(code_points(text)))


@cache
def _spellings() -> tuple[re.Pattern[str], dict[str, str]]:
    spellings = {fold_characters(word): word for word in _SPELLINGS.split()}
    return re.compile("|".join(spellings)), spellings


def respelled(folded: str) -> str:
    """Folded characters, with the words that folding misspells put right."""
    pattern, spellings = _spellings()
    return pattern.sub(lambda match: spellings[match[0]], folded)


def fold(text: str) -> str:
    return respelled(fold_characters(text).replace("\0", ""))


def fold_words(words: list[str]) -> list[str]:
    """`fold` for each word, in one pass."""
    folded = fold("\n".join(" ".join(word.split()) for word in words))
    return folded.split("\n") if words else []
