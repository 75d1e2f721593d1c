"""Find and count terms without segmenting: every occurrence counts, overlaps included."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from csnb.aliases import IntArray
from csnb.model.alphabet import UNKNOWN, Alphabet, Symbols
from csnb.model.trie import NO_TERM, Trie, build_trie
from csnb.text.folding import fold, from_code_points

TERM_BITS = 21  # a count's key is text << TERM_BITS | term, in 32 bits
MAX_TERMS = 2**TERM_BITS - 1
_BATCH_TEXTS = 2 ** (32 - TERM_BITS) - 1
_BATCH_CHARACTERS = 60_000  # the working arrays stay in cache
_TEXT_KEYS = np.arange(_BATCH_TEXTS + 1, dtype=np.uint32) << TERM_BITS


class Counts(NamedTuple):
    """Text i holds `terms[bounds[i]:bounds[i + 1]]`, in rising order. Each text's first is NO_TERM."""

    terms: IntArray
    counts: IntArray
    bounds: IntArray


class Occurrences(NamedTuple):
    terms: IntArray
    starts: IntArray
    lengths: IntArray


def batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    """Runs of texts that `Lexicon.count` takes at once."""
    ends = np.fromiter(map(len, texts), np.intp, len(texts)).cumsum()
    start = 0
    while start < len(texts):
        full = int(ends.searchsorted(ends[start] + _BATCH_CHARACTERS, "right"))
        end = min(full, start + _BATCH_TEXTS)
        yield texts[start:end]
        start = end


def _trie_of(terms: Sequence[str], alphabet: Alphabet) -> Trie:
    symbols = alphabet.spell(terms)
    lengths = np.fromiter(map(len, terms), np.intp, len(terms))
    if len(terms) > MAX_TERMS or np.count_nonzero(symbols == UNKNOWN) != len(terms):
        raise AssertionError("too many terms, or terms outside the alphabet")
    return build_trie(symbols, (lengths + 1).cumsum() - lengths - 1, lengths, len(alphabet.characters))


def _occurrences(trie: Trie, ids: IntArray) -> Occurrences:
    nodes, starts = trie.walk(ids)
    terms = trie.term[np.concatenate(nodes)]
    lengths = np.arange(1, len(nodes) + 1).repeat([len(level) for level in nodes])
    found = terms != NO_TERM
    return Occurrences(terms[found], np.concatenate([np.arange(len(ids)), *starts])[found], lengths[found])


def covered(starts: IntArray, lengths: IntArray) -> IntArray:
    """Every position within the spans, span by span."""
    return (starts - lengths.cumsum() + lengths).repeat(lengths) + np.arange(lengths.sum())


@dataclass(frozen=True, eq=False)
class Lexicon:
    alphabet: Alphabet
    trie: Trie
    silenced: Trie | None = None  # phrases in which nothing counts

    @classmethod
    def of(cls, terms: Sequence[str], alphabet: Alphabet, silenced: Sequence[str] = ()) -> "Lexicon":
        """`terms` are folded and distinct; they are numbered from 1."""
        return cls(alphabet, _trie_of(terms, alphabet), _trie_of(silenced, alphabet) if silenced else None)

    def encode(self, texts: Sequence[str]) -> Symbols:
        symbols = self.alphabet.encode(texts)
        if self.silenced is not None:
            _, starts, lengths = _occurrences(self.silenced, symbols.ids)
            symbols.ids[covered(starts, lengths)] = UNKNOWN
        return symbols

    def occurrences(self, symbols: Symbols) -> Occurrences:
        return _occurrences(self.trie, symbols.ids)

    def count(self, symbols: Symbols) -> Counts:
        text_keys = _TEXT_KEYS[: len(symbols.starts)]
        owners = text_keys[:-1].repeat(symbols.starts[1:] - symbols.starts[:-1])
        nodes, starts = self.trie.walk(symbols.ids)
        keys = self.trie.term.take(np.concatenate(nodes), mode="clip")
        keys[: len(owners)] |= owners
        if starts and len(text_keys) > 2:
            keys[len(owners) :] |= owners.take(np.concatenate(starts), mode="clip")
        keys.sort()

        changes = np.empty(len(keys) + 1, bool)
        changes[0] = changes[-1] = True
        np.not_equal(keys[1:], keys[:-1], out=changes[1:-1])
        runs = changes.nonzero()[0]
        distinct = keys.take(runs[:-1], mode="clip")
        return Counts(distinct & MAX_TERMS, runs[1:] - runs[:-1], distinct.searchsorted(text_keys))

    @cached_property
    def _nodes(self) -> IntArray:
        nodes = np.zeros(int(self.trie.term.max()) + 1, np.intp)
        nodes[self.trie.term] = np.arange(len(self.trie.term))
        return nodes

    def word(self, term: int) -> str:
        return fold(from_code_points(self.alphabet.characters[self.trie.path(int(self._nodes[term]))]))
