"""The simplest use of word vectors, to show what they give without csnb's method."""

import pickle
from functools import partial
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from csnb.aliases import FloatArray, IntArray
from csnb.comparison.corpus import Corpus
from csnb.comparison.systems.against_rest import SVM_TRIALS, AgainstRest
from csnb.comparison.systems.system import SEGMENTING, Fitted, System, Tuned, word_vectors
from csnb.comparison.systems.thresholds import Scorer, best_trial, thresholded
from csnb.errors import CsnbError
from csnb.training.settings import Settings


class _Means:
    """Texts as centred means of their words' vectors. The weights and the centre come from `rows`."""

    def __init__(self, corpus: Corpus, rows: IntArray, settings: Settings) -> None:
        self.words, vectors = corpus.words(), word_vectors(settings)
        found = np.array([vectors.row_of.get(word, -1) for word in self.words.vocabulary])
        self.known = np.flatnonzero(found >= 0)
        if not len(self.known):
            raise CsnbError("svm-vectors: no word of the texts has a vector. Give other vectors.")
        self.table = normalize(vectors.matrix[found[self.known]])
        self.weights = TfidfTransformer(sublinear_tf=True).fit(self.words.matrix[rows][:, self.known])
        train = self._plain(rows)
        self.centre = train.mean(axis=0)
        self.train = normalize(train - self.centre)

    def _plain(self, rows: IntArray) -> FloatArray:
        return normalize(self.weights.transform(self.words.matrix[rows][:, self.known]) @ self.table)

    def of(self, rows: IntArray) -> FloatArray:
        return normalize(self._plain(rows) - self.centre)

    def size_with(self, classifier: object) -> int:
        words = " ".join(self.words.vocabulary[self.known])
        return len(pickle.dumps((classifier, self.weights, self.table, words)))


def _against_rest(corpus: Corpus, settings: Settings, tuned: Tuned, rows: IntArray) -> Scorer:
    means = _Means(corpus, rows, settings)
    each = AgainstRest(LinearSVC(random_state=settings.seed, **tuned), means.train, corpus.marks(rows))
    return Scorer(lambda test: each.scores(means.of(test)), lambda: means.size_with(each))


def _tune(corpus: Corpus, rows: IntArray, settings: Settings) -> Tuned:
    return best_trial(corpus, rows, partial(_against_rest, corpus, settings), SVM_TRIALS)


def _fit(corpus: Corpus, rows: IntArray, settings: Settings, **tuned: Any) -> Fitted:
    if corpus.is_multi_label:
        return thresholded(corpus, rows, partial(_against_rest, corpus, settings, tuned))
    means = _Means(corpus, rows, settings)
    svm = LinearSVC(random_state=settings.seed).fit(means.train, corpus.y[rows])
    return Fitted(lambda test: (svm.predict(means.of(test)), None), lambda: means.size_with(svm))


SVM_VECTORS = System(
    "A linear SVM on the TF-IDF-weighted mean of the word vectors that csnb uses.",
    _fit,
    "words",
    "words",
    (*SEGMENTING, "vectors"),
    tune=_tune,
    gives_several=True,
)
