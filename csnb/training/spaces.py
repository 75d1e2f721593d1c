"""Word vectors, lined up with a list of terms."""

from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np

from csnb.aliases import FloatArray, IntArray
from csnb.semantics.clusters import NO_ROW
from csnb.vectors.bundled import bundled_vectors, general_vectors
from csnb.vectors.geometry import whitened
from csnb.vectors.word_vectors import WordVectors

_SINGLE_CHARACTER_WEIGHT = 0.2  # most occurrences of one are parts of longer words
_MOST_USER_WORDS = 300_000


@dataclass(frozen=True, eq=False)
class Space:
    matrix: FloatArray
    rows: IntArray  # of each term, or NO_ROW
    word_rows: IntArray  # the same, with NO_ROW for single characters too
    ranks: IntArray  # of each term among the vectors' words, commonest first
    weights: FloatArray  # rarer words weigh more; 0 with no vector

    @classmethod
    def of(cls, vectors: WordVectors, terms: list[str]) -> "Space":
        rank_of = dict(zip(vectors.words, range(len(vectors.words)), strict=True))
        ranks = np.fromiter(map(rank_of.get, terms, repeat(-1)), np.intp, len(terms))
        single = np.fromiter(map(len, terms), np.intp, len(terms)) == 1
        weights = np.log(2 + ranks / 20) * np.where(single, _SINGLE_CHARACTER_WEIGHT, 1) * (ranks >= 0)
        rows = np.where(ranks >= 0, vectors.rows[ranks], NO_ROW)
        return cls(vectors.matrix, rows, np.where(single, NO_ROW, rows), ranks, weights.astype(np.float32))

    def first(self, terms: int) -> "Space":
        return Space(
            self.matrix, self.rows[:terms], self.word_rows[:terms], self.ranks[:terms], self.weights[:terms]
        )


def prepared_vectors(user: WordVectors | None, width: int, topic_words: bool = True) -> list[WordVectors]:
    """The bundled vectors, then the user's if there are any, on their first principal components."""
    bundled = bundled_vectors() if topic_words else general_vectors()
    prepared = [replace(bundled, matrix=np.ascontiguousarray(bundled.matrix[:, :width]))]
    if user is not None:
        rows, row_of_word = np.unique(user.rows[:_MOST_USER_WORDS], return_inverse=True)
        matrix = whitened(user.matrix[rows], width, power=0.5)
        prepared.append(WordVectors(user.words[:_MOST_USER_WORDS], row_of_word, matrix))
    return prepared
