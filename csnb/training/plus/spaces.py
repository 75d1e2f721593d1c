"""Word vectors, lined up with a list of terms."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import repeat

import numpy as np

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.semantics.clusters import NO_ROW
from csnb.vectors.bundled import bundled_vectors, general_vectors
from csnb.vectors.geometry import whitened
from csnb.vectors.word_vectors import WordVectors

NO_RANK = -1
_LONGEST_WORD = 40
_SINGLE_CHARACTER_WEIGHT = 0.2  # most occurrences of one are parts of longer words
_COMMON_RANK = 5000
_MOST_USER_WORDS = 300_000


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Vectors, and what is slow to find out about their words. The bundled one is made once a process."""

    vectors: WordVectors

    @cached_property
    def _rank_of(self) -> dict[str, int]:
        return dict(zip(self.vectors.words, range(len(self.vectors.words)), strict=True))

    @cached_property
    def words(self) -> np.ndarray[tuple[int], np.dtype[np.object_]]:
        return np.array(self.vectors.words, object)

    @cached_property
    def lengths(self) -> IntArray:
        return np.fromiter(map(len, self.vectors.words), np.int32, len(self.vectors.words))

    @cached_property
    def can_be_term(self) -> BoolArray:
        return np.fromiter(map(str.isalnum, self.vectors.words), bool) & (self.lengths <= _LONGEST_WORD)

    def ranks(self, words: list[str]) -> IntArray:
        """Each word's place, commonest first, or NO_RANK."""
        return np.fromiter(map(self._rank_of.get, words, repeat(NO_RANK)), np.int32, len(words))


@dataclass(frozen=True, eq=False)
class Space:
    matrix: FloatArray
    rows: IntArray  # of each term, or NO_ROW
    word_rows: IntArray  # the same, with NO_ROW for single characters too
    ranks: IntArray
    weights: FloatArray  # rarer words weigh more; 0 with no vector

    @classmethod
    def of(cls, vocabulary: Vocabulary, ranks: IntArray) -> "Space":
        known, single = ranks != NO_RANK, vocabulary.lengths[ranks] == 1
        weights = np.log(2 + ranks / 20, dtype=np.float32) * known
        weights[single] *= _SINGLE_CHARACTER_WEIGHT
        rows = np.where(known, vocabulary.vectors.rows[ranks], NO_ROW)
        return cls(vocabulary.vectors.matrix, rows, np.where(single, NO_ROW, rows), ranks, weights)

    def commonness(self) -> FloatArray:
        """By Zipf's law, flattened at the top; 0 with no vector."""
        return (self.ranks != NO_RANK) / (self.ranks + np.float32(_COMMON_RANK))

    def squared_lengths(self) -> FloatArray:
        """Of what each term adds to a text's vector."""
        return np.einsum("ij,ij->i", self.matrix, self.matrix)[self.rows] * self.weights**2

    def first(self, terms: int) -> "Space":
        return Space(
            self.matrix, self.rows[:terms], self.word_rows[:terms], self.ranks[:terms], self.weights[:terms]
        )


@cache
def _bundled(width: int, topic_words: bool) -> Vocabulary:
    vectors = bundled_vectors() if topic_words else general_vectors()
    return Vocabulary(replace(vectors, matrix=np.ascontiguousarray(vectors.matrix[:, :width], np.float32)))


def vocabularies(user: WordVectors | None, width: int, topic_words: bool = True) -> list[Vocabulary]:
    """The bundled vectors, then the user's if there are any, on their first principal components."""
    if user is None:
        return [_bundled(width, topic_words)]
    rows, row_of_word = np.unique(user.rows[:_MOST_USER_WORDS], return_inverse=True)
    matrix = whitened(user.matrix[rows], width, power=0.5)
    return [
        _bundled(width, topic_words),
        Vocabulary(WordVectors(user.words[:_MOST_USER_WORDS], row_of_word, matrix)),
    ]
