"""Which texts are the same but for spacing, punctuation, markup and folding."""

from collections.abc import Iterable
from functools import cache
from hashlib import sha1

import numpy as np

from csnb.aliases import IntArray
from csnb.text.folding import CODE_POINTS, code_points, fold_characters, from_code_points
from csnb.text.markup import blank_markup


@cache
def _letters() -> IntArray:
    """Each code point's folded form where that is a letter or a digit, else 0."""
    every = np.arange(CODE_POINTS, dtype="<u4")
    every[0xD800:0xE000] = 0
    folded = code_points(fold_characters(from_code_points(every)))
    return folded * np.strings.isalnum(folded.view("<U1"))


def repeat_groups(texts: Iterable[str]) -> IntArray:
    """A group number for each text, counted from 0 in order of first appearance."""
    groups: dict[bytes, int] = {}

    def group(text: str) -> int:
        letters = _letters().take(code_points(blank_markup(text)))
        digest = sha1(letters[letters != 0].data, usedforsecurity=False).digest()
        return groups.setdefault(digest, len(groups))

    return np.fromiter(map(group, texts), np.intp)
