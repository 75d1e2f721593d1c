"""Texts to small symbol numbers, with folding and spacing settled on the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from csnb.aliases import IntArray
from csnb.text.folding import CODE_POINTS, IGNORED, code_points, folded_forms
from csnb.text.markup import blank_markup

LATIN = "0123456789abcdefghijklmnopqrstuvwxyz"
BREAK = "\uffff"  # stands between texts; it is in no term, so no match crosses it
SPACE, FIRST_LATIN = 1, 2
# A Latin character has four symbols, by whether its run goes on before and after it. So runs match whole.
GOES_ON, CONTINUES = len(LATIN), 2 * len(LATIN)
END_OF_LONE_LATIN = FIRST_LATIN + len(LATIN)
UNKNOWN = FIRST_LATIN + 4 * len(LATIN)
_FIXED = f"{chr(IGNORED)} {LATIN * 4}{BREAK}"
MAX_SYMBOLS = 2**16


class Symbols(NamedTuple):
    """Several texts in a row. Each opens with a space, and closes with a space and a break."""

    ids: IntArray
    starts: IntArray  # of each text, then the end
    dropped: IntArray  # positions in the joined texts that have no symbol


@dataclass(frozen=True, eq=False)
class Alphabet:
    characters: IntArray  # the code point of each symbol
    points: IntArray  # every code point that folds to one of them
    symbols: IntArray  # and its symbol

    @classmethod
    def of(cls, frequencies: IntArray) -> "Alphabet":
        """From a count for each folded code point. Common characters come first, to share cache lines."""
        seen = np.setdiff1d(np.flatnonzero(frequencies), code_points(_FIXED + "\n"))
        ranked = seen[np.argsort(-frequencies[seen], kind="stable")]
        characters = np.concatenate([code_points(_FIXED), ranked]).astype(np.uint32)[:MAX_SYMBOLS]
        table = np.full(CODE_POINTS, UNKNOWN, np.uint16)
        distinct, first = np.unique(characters, return_index=True)
        table[distinct] = first
        table[ord("\n")] = SPACE
        table[folded_forms()[:, 0]] = table[folded_forms()[:, 1]]
        points = np.flatnonzero(table != UNKNOWN).astype(np.uint32)
        return cls(characters, points, table[points])

    @cached_property
    def _table(self) -> IntArray:
        table = np.full(CODE_POINTS, UNKNOWN, np.uint16)
        table[self.points] = self.symbols
        return table

    def spell(self, terms: Sequence[str]) -> IntArray:
        """The symbols of folded terms, each followed by a break."""
        return _mark_latin_runs(self._table.take(code_points(BREAK.join([*terms, ""]))))

    def encode(self, texts: Sequence[str]) -> Symbols:
        between = f" {BREAK} "
        joined = f" {between.join(texts)} {BREAK}"
        if "<" in joined or "&" in joined:
            joined = f" {between.join(map(blank_markup, texts))} {BREAK}"
        ids = self._table.take(code_points(joined), mode="clip")
        starts = np.array([0, *accumulate([len(text) + len(between) for text in texts])])
        dropped = _needless_blanks(ids, starts)
        if len(dropped):
            ids, starts = _without(ids, dropped), starts - dropped.searchsorted(starts)
        return Symbols(_mark_latin_runs(ids), starts, dropped)


def _mark_latin_runs(ids: IntArray) -> IntArray:
    """For symbols with no ignored ones among them."""
    latin = ((ids < END_OF_LONE_LATIN) & (ids != SPACE)).nonzero()[0]
    joins = latin[1:][latin[1:] - latin[:-1] == 1]
    ids[joins - 1] += GOES_ON
    ids[joins] += CONTINUES
    return ids


def _needless_blanks(ids: IntArray, starts: IntArray) -> IntArray:
    """Ignored characters, each space after a run's first, and the spaces that a segmenter put in."""
    blanks = (ids <= SPACE).nonzero()[0]
    spaces = ids[blanks].nonzero()[0]  # as places in `blanks`
    letters_before = blanks[spaces] - spaces
    firsts = np.concatenate([[True], letters_before[1:] != letters_before[:-1]])
    spaces, letters_before = spaces[firsts], letters_before[firsts]

    opening = blanks[spaces].searchsorted(starts)  # each text's opening space
    closing, opening = opening[1:] - 1, opening[:-1]
    gaps = closing - opening
    # Segmented Chinese has under two letters a word; headlines and English have far more between spaces.
    segmented = letters_before[closing] - letters_before[opening] < 3 * gaps
    if np.count_nonzero(segmented):
        latin = ids[ids > SPACE] < END_OF_LONE_LATIN
        inserted = (segmented & (gaps > 2)).repeat(gaps + 1) & ~(
            latin[letters_before - 1] & latin[letters_before]
        )
        inserted[opening] = inserted[closing] = False
        spaces = spaces[~inserted]
    return _without(blanks, spaces)


def _without(values: IntArray, places: IntArray) -> IntArray:
    """`np.delete`, less its checks, which take longer than the work on one text."""
    dropped = np.zeros(len(values), bool)
    dropped[places] = True
    return values[~dropped]
