"""Class scores for `plus`: count a text's terms, then sum their rows of one table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import pairwise
from operator import getitem
from typing import NamedTuple

import numpy as np

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.model.lexicon import LEAD_WEIGHT, Counts, Lexicon, Occurrences
from csnb.model.trie import NO_TERM

_TERMS_WORTH_A_PRODUCT = 100  # for shorter texts, a matrix product each costs more than it saves
_ONE, _NO_LENGTH = np.array(1, np.float32), np.array(1e-9, np.float32)


class Attribution(NamedTuple):
    """One text's class scores, occurrence by occurrence."""

    origins: IntArray  # the text's positions that were read; occurrences count in these
    occurrences: Occurrences
    scores: FloatArray  # (occurrences, classes)


def damped(counts: FloatArray) -> FloatArray:
    return _ONE + np.log(counts)


def divisors(lengths: FloatArray, usual_length: float | None) -> FloatArray:
    """What a text's sums are divided by.

    Sums outgrow the length, which would make a model of headlines far too sure of articles.
    """
    return lengths if usual_length is None else lengths * np.maximum(lengths / usual_length, _ONE) ** 0.6


def _weighted_sums(rows: FloatArray, weights: FloatArray, bounds: IntArray) -> FloatArray:
    if len(bounds) == 2:
        return weights.dot(rows)[None]
    if len(rows) < _TERMS_WORTH_A_PRODUCT * len(bounds):
        repeated = (weights != _ONE).nonzero()[0]
        rows[repeated] *= weights[repeated, None]
        return np.add.reduceat(rows, bounds[:-1])
    return np.array([weights[start:end].dot(rows[start:end]) for start, end in pairwise(bounds.tolist())])


@dataclass(frozen=True, eq=False)
class ScanScorer:
    lexicon: Lexicon
    table: FloatArray  # (terms + 1, classes), in half precision
    weights: FloatArray  # what each term adds to a text's length
    usual_length: float | None  # for a model of headlines

    @cached_property
    def _table(self) -> FloatArray:
        return self.table.astype(np.float32)

    @cached_property
    def _weights(self) -> FloatArray:
        weights = self.weights.astype(np.float32)
        weights[NO_TERM] = 1e-12  # so that no length is 0
        return weights

    def _divisors(self, counts: Counts, frequencies: FloatArray) -> FloatArray:
        weighted = self._weights.take(counts.terms, mode="clip") * frequencies
        return divisors(np.sqrt(np.add.reduceat(weighted * weighted, counts.bounds[:-1])), self.usual_length)

    def scores(self, texts: Sequence[str]) -> tuple[FloatArray, BoolArray]:
        """For one of `batches`: scores of shape (texts, classes), and which texts held any evidence."""
        counts = self.lexicon.count(self.lexicon.encode(texts))
        frequencies = damped(counts.counts)
        lengths = self._divisors(counts, frequencies)
        sums = _weighted_sums(self._table.take(counts.terms, axis=0, mode="clip"), frequencies, counts.bounds)
        return sums / lengths[:, None], lengths > _NO_LENGTH

    def attribute(self, text: str) -> Attribution:
        symbols = self.lexicon.encode([text])
        counts, found = self.lexicon.count(symbols), self.lexicon.occurrences(symbols)
        frequencies = damped(counts.counts)
        per_count = frequencies / counts.counts / self._divisors(counts, frequencies)
        shares = per_count[counts.terms.searchsorted(found.terms)]
        shares[found.starts < self.lexicon.lead] *= LEAD_WEIGHT
        # The symbols open with a space of their own, hence the -1.
        origins = reduce(getitem, symbols.filters, np.arange(len(symbols.filters[0])) - 1)
        return Attribution(origins, found, self._table[found.terms] * shares[:, None])

    def word(self, term: int) -> str:
        return self.lexicon.word(term)

    def narrowed(self, columns: list[int]) -> "ScanScorer":
        return replace(self, table=np.ascontiguousarray(self.table[:, columns]))
