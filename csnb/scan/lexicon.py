"""Find and count terms without segmenting: every occurrence counts, overlaps included."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from csnb.aliases import IntArray
from csnb.scan.kernel import Scanners, Trie
from csnb.scan.symbols import spelled

LEAD_WEIGHT = 3


class Counts(NamedTuple):
    """Text i holds `terms[bounds[i]:bounds[i + 1]]`, in no set order: the parts of a CSR matrix."""

    counts: IntArray
    terms: IntArray
    bounds: IntArray


class Occurrences(NamedTuple):
    """The terms in one text. `starts` and `lengths` count in `read`."""

    read: str  # the text as it was scanned: folded, and without markup and what is ignored
    origins: IntArray  # where each of those characters stood in the text
    terms: IntArray
    starts: IntArray
    lengths: IntArray


def one_a_line(terms: Iterable[str]) -> str:
    return "\n".join([*terms, ""])


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Terms are numbered from 0. They stay one string, since predicting never needs them apart."""

    spelling: str  # each term, followed by a line feed
    silenced: tuple[str, ...] = ()  # phrases in which nothing counts
    lead: int = 0  # terms that start within so many characters count `lead_weight` times
    lead_weight: int = LEAD_WEIGHT
    counts_one_copy: bool = True  # a text that is pasted several times counts as it would once

    @classmethod
    def of(cls, terms: Iterable[str], silenced: Iterable[str] = (), lead: int = 0) -> "Lexicon":
        """`terms` are folded, and quickest with the commonest first. Of two alike, the first counts."""
        return cls(one_a_line(terms), tuple(silenced), lead)

    def __len__(self) -> int:
        return self.spelling.count("\n")

    @cached_property
    def terms(self) -> list[str]:
        return self.spelling.split("\n")[:-1]

    @cached_property
    def scanners(self) -> Scanners:
        tries = Trie(self.spelling), Trie(one_a_line(self.silenced))
        return Scanners(*tries, self.lead, self.lead_weight, self.counts_one_copy)

    def count(self, texts: Sequence[str]) -> Counts:
        """For one of `checked_runs`. The GIL is released, and threads may call it at once."""
        return Counts(*(part.view(np.int32) for part in self.scanners.count(tuple(texts))))

    def read(self, texts: Sequence[str]) -> str:
        """The texts as they are scanned, with a NUL after each and for each silenced character."""
        return spelled(self.scanners.read(tuple(texts)))

    def occurrences(self, text: str) -> Occurrences:
        symbols, origins, found = self.scanners.locate(text)
        return Occurrences(spelled(symbols), origins, *np.array(found, np.intp).reshape(-1, 3).T)
