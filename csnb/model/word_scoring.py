"""Margins for `paper`: segment a text, then sum the log-likelihoods of its words' clusters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from csnb.aliases import FloatArray, IntArray
from csnb.model.scoring import Attribution
from csnb.scan.lexicon import Occurrences
from csnb.text.folding import code_points, fold, fold_characters
from csnb.text.markup import blank_markup
from csnb.text.segmenting import Segmenter

_NO_TERM = -1


@dataclass(frozen=True, eq=False)
class WordScorer:
    segmenter: Segmenter
    terms: list[str]
    clusters: IntArray  # of each term
    log_likelihoods: FloatArray  # (clusters, classes)
    bias: FloatArray

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: term for term, word in enumerate(self.terms)}

    def _numbered(self, words: Sequence[str]) -> IntArray:
        return np.fromiter(map(self._numbers.get, words, repeat(_NO_TERM)), np.intp, len(words))

    def margins(self, texts: tuple[str, ...]) -> FloatArray:
        """Shape (texts, classes). A text with no evidence has NaN."""
        # Stop words and punctuation are no terms, so they need no filtering.
        return self.margins_of_words([self.segmenter.tokens(fold(blank_markup(text))) for text in texts])

    def margins_of_words(self, segmented: Sequence[Sequence[str]]) -> FloatArray:
        terms = self._numbered(list(chain.from_iterable(segmented)))
        known = terms != _NO_TERM
        owners = np.arange(len(segmented)).repeat([len(words) for words in segmented])[known]
        clusters = self.clusters[terms[known]]
        sums = [np.bincount(owners, column[clusters], len(segmented)) for column in self.log_likelihoods.T]
        margins = np.column_stack(sums) + self.bias
        margins[np.bincount(owners, minlength=len(segmented)) == 0] = np.nan
        # Against the best class, since long texts' sums are too large for single precision.
        return np.ascontiguousarray(margins - margins.max(axis=1, keepdims=True), np.float32)

    def attribute(self, text: str) -> Attribution:
        characters = fold_characters(blank_markup(text))
        read, origins = fold(characters), np.flatnonzero(code_points(characters))
        tokens = self.segmenter.tokens(read)
        terms, lengths = self._numbered(tokens), np.fromiter(map(len, tokens), np.intp, len(tokens))
        known = terms != _NO_TERM
        found = Occurrences(read, origins, terms[known], (lengths.cumsum() - lengths)[known], lengths[known])
        return Attribution(found, self.log_likelihoods[self.clusters[found.terms]])
