"""Class scores for `paper`: segment a text, then sum the log-likelihoods of its words' clusters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.model.lexicon import Occurrences
from csnb.model.scoring import Attribution
from csnb.model.trie import NO_TERM
from csnb.text.folding import code_points, fold, fold_characters
from csnb.text.markup import blank_markup
from csnb.text.segmenting import Segmenter


@dataclass(frozen=True, eq=False)
class WordScorer:
    segmenter: Segmenter
    words: list[str]  # terms 1, 2, ...
    clusters: IntArray  # of each term; NO_TERM's is not read
    log_likelihoods: FloatArray  # (clusters, classes)

    @cached_property
    def _term_of(self) -> dict[str, int]:
        return {word: term for term, word in enumerate(self.words, 1)}

    def _terms(self, words: Sequence[str]) -> IntArray:
        return np.fromiter(map(self._term_of.get, words, repeat(NO_TERM)), np.intp, len(words))

    def scores(self, texts: Sequence[str]) -> tuple[FloatArray, BoolArray]:
        # Stop words and punctuation are no terms, so they need no filtering.
        return self.scores_of_words([self.segmenter.tokens(fold(blank_markup(text))) for text in texts])

    def scores_of_words(self, segmented: Sequence[Sequence[str]]) -> tuple[FloatArray, BoolArray]:
        terms = self._terms(list(chain.from_iterable(segmented)))
        known = terms != NO_TERM
        owners = np.arange(len(segmented)).repeat([len(words) for words in segmented])[known]
        clusters = self.clusters[terms[known]]
        sums = [np.bincount(owners, column[clusters], len(segmented)) for column in self.log_likelihoods.T]
        return np.column_stack(sums), np.bincount(owners, minlength=len(segmented)) > 0

    def attribute(self, text: str) -> Attribution:
        characters = fold_characters(blank_markup(text))
        tokens = self.segmenter.tokens(fold(characters))
        terms, lengths = self._terms(tokens), np.fromiter(map(len, tokens), np.intp, len(tokens))
        known = terms != NO_TERM
        found = Occurrences(terms[known], (lengths.cumsum() - lengths)[known], lengths[known])
        origins = np.flatnonzero(code_points(characters))
        return Attribution(origins, found, self.log_likelihoods[self.clusters[found.terms]])

    def word(self, term: int) -> str:
        return self.words[term - 1]

    def narrowed(self, columns: list[int]) -> "WordScorer":
        return replace(self, log_likelihoods=self.log_likelihoods[:, columns])
