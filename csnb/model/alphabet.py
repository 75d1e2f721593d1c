"""Texts to small symbol numbers, with folding and spacing settled on the way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from csnb.aliases import BoolArray, IntArray
from csnb.text.folding import CODE_POINTS, IGNORED, code_points, folded_forms, from_code_points
from csnb.text.markup import blank_markup
from csnb.text.spacing import blank_inserted_spaces

LATIN = "0123456789abcdefghijklmnopqrstuvwxyz"
BREAK, _STRANGER = "\uffff", "\ufffe"  # no term holds either, so no match crosses one
SPACE, FIRST_LATIN = 1, 2
# A Latin character has four symbols, by whether its run goes on before and after it. So runs match whole.
END_OF_LONE_LATIN = FIRST_LATIN + len(LATIN)
END_OF_TEXT = FIRST_LATIN + 4 * len(LATIN)
UNKNOWN = END_OF_TEXT + 1
_FIXED = f"{chr(IGNORED)} {LATIN * 4}{BREAK}{_STRANGER}"
MAX_SYMBOLS = 2**16
# NumPy takes twice as long over a plain number, and one text's time is mostly such overhead.
_SPACE, _END_OF_TEXT, _FIRST_LATIN, _GOES_ON, _CONTINUES = (
    np.array(number, np.uint16) for number in (SPACE, END_OF_TEXT, FIRST_LATIN, len(LATIN), 2 * len(LATIN))
)


class Symbols(NamedTuple):
    """Several texts in a row. Each opens with a space, and closes with a space and END_OF_TEXT."""

    ids: IntArray
    ends: IntArray  # where each END_OF_TEXT stands
    filters: list[BoolArray]  # what each step kept of the joined texts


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

    def spellable(self, terms: Iterable[str]) -> list[str]:
        """Those of the terms that hold only the alphabet's characters."""
        letters = set(
            from_code_points(self.points[(self.symbols != END_OF_TEXT) & (self.symbols != IGNORED)])
        )
        return list(filter(letters.issuperset, terms))

    def spell(self, terms: Sequence[str]) -> IntArray:
        """The symbols of folded terms, each followed by a break."""
        return _mark_latin_runs(self._table.take(code_points(BREAK.join([*terms, ""]))))

    def encode(self, texts: Sequence[str]) -> Symbols:
        """Markup and ignored characters go, and each run of white space becomes one space."""
        joined = f" {BREAK} ".join(map(blank_inserted_spaces, map(blank_markup, texts)))
        ids, filters = self._table.take(code_points(f" {joined} {BREAK}"), mode="clip"), []
        if np.count_nonzero(ids) < len(ids):
            filters.append(ids != IGNORED)
            ids = ids[filters[-1]]
        solid = ids != _SPACE
        solid[:-1] |= solid[1:]
        ids = ids[solid]
        ends = (ids == _END_OF_TEXT).nonzero()[0]
        if len(ends) > len(texts):
            return self.encode([text.replace(BREAK, _STRANGER) for text in texts])
        return Symbols(_mark_latin_runs(ids), ends, [*filters, solid])


def _mark_latin_runs(ids: IntArray) -> IntArray:
    latin = ids - _FIRST_LATIN < _GOES_ON
    joins, before, after = latin[1:] & latin[:-1], ids[:-1], ids[1:]
    before += joins * _GOES_ON
    after += joins * _CONTINUES
    return ids
