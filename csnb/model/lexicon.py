"""Find and count terms without segmenting: every occurrence counts, overlaps included."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.model.alphabet import END_OF_TEXT, UNKNOWN, Alphabet, Symbols
from csnb.model.trie import NO_TERM, Trie, build_trie
from csnb.text.folding import fold, from_code_points

LEAD_WEIGHT = 3
TERM_BITS = 21  # a count's key is text << TERM_BITS | term, in 32 bits
MAX_TERMS = 2**TERM_BITS - 1
_TERM_MASK = np.array(MAX_TERMS, np.uint32)
_BATCH_TEXTS = 2 ** (32 - TERM_BITS) - 1
_BATCH_CHARACTERS = 80_000  # the working arrays stay in cache
_TEXT_KEYS = np.arange(_BATCH_TEXTS + 1, dtype=np.uint32) << TERM_BITS


class Counts(NamedTuple):
    """Text i holds `terms[bounds[i]:bounds[i + 1]]`, in rising order. Each text's first is NO_TERM."""

    terms: IntArray
    counts: FloatArray
    bounds: IntArray


class Occurrences(NamedTuple):
    terms: IntArray
    starts: IntArray
    lengths: IntArray


def batches(texts: Sequence[str]) -> list[Sequence[str]]:
    """Runs of texts that `Lexicon.count` takes at once."""
    if len(texts) == 1:
        return [texts]
    ends = list(accumulate(map(len, texts)))
    runs, start = [], 0
    while start < len(texts):
        end = min(bisect(ends, ends[start] + _BATCH_CHARACTERS), start + _BATCH_TEXTS)
        runs.append(texts[start:end])
        start = end
    return runs


def _trie_of(terms: Sequence[str], alphabet: Alphabet) -> Trie:
    symbols = alphabet.spell(terms)
    lengths = np.fromiter(map(len, terms), np.intp, len(terms))
    if len(terms) > MAX_TERMS or np.count_nonzero(symbols == END_OF_TEXT) != len(terms) or UNKNOWN in symbols:
        raise AssertionError("too many terms, or terms outside the alphabet")
    return build_trie(symbols, (lengths + 1).cumsum() - lengths - 1, lengths, len(alphabet.characters))


def _occurrences(trie: Trie, ids: IntArray) -> Occurrences:
    terms, starts = trie.walk(ids)
    lengths = np.arange(1, len(starts) + 1).repeat([len(level) for level in starts])
    found = terms != NO_TERM
    return Occurrences(terms[found], np.concatenate(starts)[found], lengths[found])


def covered(starts: IntArray, lengths: IntArray) -> IntArray:
    """Every position within the spans, span by span."""
    return (starts - lengths.cumsum() + lengths).repeat(lengths) + np.arange(lengths.sum())


@dataclass(frozen=True, eq=False)
class Lexicon:
    alphabet: Alphabet
    trie: Trie
    silenced: Trie | None  # phrases in which nothing counts
    lead: int  # terms that start within so many symbols count LEAD_WEIGHT times

    @classmethod
    def of(
        cls, terms: Sequence[str], alphabet: Alphabet, silenced: Sequence[str] = (), lead: int = 0
    ) -> "Lexicon":
        """`terms` are folded and distinct; they are numbered from 1."""
        phrases = _trie_of(silenced, alphabet) if silenced else None
        return cls(alphabet, _trie_of(terms, alphabet), phrases, lead)

    def encode(self, texts: Sequence[str]) -> Symbols:
        return self.silence(self.alphabet.encode(texts))

    def silence(self, symbols: Symbols) -> Symbols:
        if self.silenced is not None:
            _, starts, lengths = _occurrences(self.silenced, symbols.ids)
            symbols.ids[covered(starts, lengths)] = UNKNOWN
        return symbols

    def occurrences(self, symbols: Symbols) -> Occurrences:
        return _occurrences(self.trie, symbols.ids)

    def _in_lead(self, sizes: IntArray) -> BoolArray:
        leads = np.minimum(sizes, self.lead)
        return np.tile([True, False], len(sizes)).repeat(np.column_stack([leads, sizes - leads]).ravel())

    def count(self, symbols: Symbols) -> Counts:
        text_keys = _TEXT_KEYS[: len(symbols.ends) + 1]
        keys, levels = self.trie.walk(symbols.ids)
        starts = np.concatenate(levels)
        if len(text_keys) == 2:  # the same in fewer calls, which is where one text's time goes
            leading = keys[starts < self.lead]
        else:
            sizes = np.diff(symbols.ends, prepend=-1)
            keys |= text_keys[:-1].repeat(sizes).take(starts, mode="clip")
            leading = keys[self._in_lead(sizes).take(starts, mode="clip")] if self.lead else keys[:0]
        # The text keys give each text a NO_TERM, and the last of them closes the last run of equal keys.
        keys = np.concatenate([keys, text_keys, *[leading] * (LEAD_WEIGHT - 1)])
        keys.sort()
        lasts = (keys[1:] != keys[:-1]).nonzero()[0]
        distinct, counts = keys.take(lasts, mode="clip"), lasts.astype(np.float32)
        counts[1:] = lasts[1:] - lasts[:-1]
        counts[0] += 1
        return Counts((distinct & _TERM_MASK).astype(np.intp), counts, distinct.searchsorted(text_keys))

    def word(self, term: int) -> str:
        return fold(from_code_points(self.alphabet.characters[self.trie.symbols_of(term)]))
