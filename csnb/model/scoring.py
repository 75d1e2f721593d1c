"""Margins for `plus`: count a text's terms, then sum their rows of one table."""

from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from csnb.aliases import FloatArray, IntArray
from csnb.scan.kernel import Table
from csnb.scan.lexicon import Lexicon, Occurrences

LENGTH_POWER = 0.6


class Attribution(NamedTuple):
    """One text's margins, occurrence by occurrence. With the bias, they sum to the text's."""

    occurrences: Occurrences
    margins: FloatArray  # (occurrences, classes)


def damped(counts: IntArray | FloatArray) -> FloatArray:
    """The frequencies that `ScanScorer` gives these counts, for training."""
    return 1 + np.log(counts, dtype=np.float32)


def divisors(lengths: FloatArray, usual_length: float | None, power: float = LENGTH_POWER) -> FloatArray:
    """What `ScanScorer` divides a text's sums by, for training.

    Sums outgrow the length, which would make a model of headlines far too sure of articles.
    """
    return lengths if usual_length is None else lengths * np.maximum(lengths / usual_length, 1) ** power


@dataclass(frozen=True, eq=False)
class ScanScorer:
    lexicon: Lexicon
    table: FloatArray  # (terms, classes), in half precision
    weights: FloatArray  # what each term adds to a text's length
    bias: FloatArray
    usual_length: float | None = None  # for a model of headlines
    length_power: float = LENGTH_POWER

    @property
    def terms(self) -> list[str]:
        return self.lexicon.terms

    @cached_property
    def _table(self) -> Table:
        return Table(self.weights, self.table, self.bias, self.usual_length or inf, self.length_power)

    def margins(self, texts: tuple[str, ...]) -> FloatArray:
        """Shape (texts, classes), for one of `checked_runs`. A text with no evidence has NaN."""
        return self.lexicon.scanners.margins(texts, self._table)

    def attribute(self, text: str) -> Attribution:
        found = self.lexicon.occurrences(text)
        times = np.where(found.starts < self.lexicon.lead, self.lexicon.lead_weight, 1)
        counts, terms, _ = self.lexicon.count([text])
        order = terms.argsort()
        term_of = order[terms[order].searchsorted(found.terms)]
        frequencies = damped(counts)
        length = np.linalg.norm(frequencies * self.weights[terms], axis=0, keepdims=True)
        per_count = (
            frequencies / np.bincount(term_of, times) / divisors(length, self.usual_length, self.length_power)
        )
        return Attribution(found, self.table[found.terms] * (per_count[term_of] * times)[:, None])
