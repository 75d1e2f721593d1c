"""Which texts are the same but for spacing, punctuation, markup and folding."""

from collections.abc import Iterable
from functools import cache
from hashlib import sha1

import numpy as np

from csnb.aliases import IntArray
from csnb.text.folding import code_points, fold_characters, from_code_points
from csnb.text.markup import blank_markup

NO_LETTERS = 0  # the digest of a text that has none
_LETTER_POINTS = 0x40000  # later planes hold no letters


@cache
def _letters() -> IntArray:
    """Each code point's folded form where that is a letter or a digit, else 0."""
    every = np.arange(_LETTER_POINTS, dtype="<u4")
    every[0xD800:0xE000] = 0
    folded = code_points(fold_characters(from_code_points(every)))
    return folded * np.strings.isalnum(folded.view("<U1"))


def letters(text: str) -> IntArray:
    """The code points by which texts are compared."""
    folded = _letters().take(code_points(blank_markup(text)), mode="clip")
    return folded[folded != 0]


def repeat_digests(texts: Iterable[str]) -> IntArray:
    """64 bits for each text, which its repeats share. Saved models hold these, so they must not change."""

    def digest(text: str) -> bytes:
        found = letters(text)
        return sha1(found.data, usedforsecurity=False).digest()[:8] if len(found) else bytes(8)

    return np.fromiter(map(digest, texts), "S8").view("<u8")


def groups_of(digests: IntArray) -> IntArray:
    """A group number for each text, counted from 0 in order of first appearance."""
    _, firsts, groups = np.unique(digests, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[groups]


def repeat_groups(texts: Iterable[str]) -> IntArray:
    return groups_of(repeat_digests(texts))
