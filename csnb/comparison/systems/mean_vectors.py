"""The simplest use of word vectors, to show what they give without csnb's method."""

import pickle

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from csnb.aliases import FloatArray, IntArray
from csnb.comparison.corpus import Corpus
from csnb.comparison.systems.classic import version
from csnb.comparison.systems.system import SEGMENTING, Fitted, System, word_vectors
from csnb.errors import CsnbError
from csnb.training.settings import Settings


def _fit(corpus: Corpus, rows: IntArray, settings: Settings) -> Fitted:
    words, vectors = corpus.words(), word_vectors(settings)
    found = np.array([vectors.row_of.get(word, -1) for word in words.vocabulary])
    known = np.flatnonzero(found >= 0)
    if not len(known):
        raise CsnbError("svm-vectors: no word of the texts has a vector. Give other vectors.")
    table = normalize(vectors.matrix[found[known]])
    weights = TfidfTransformer(sublinear_tf=True).fit(words.matrix[rows][:, known])

    def means(some: IntArray) -> FloatArray:
        return normalize(weights.transform(words.matrix[some][:, known]) @ table)

    train = means(rows)
    centre = train.mean(axis=0)
    svm = LinearSVC(random_state=settings.seed).fit(normalize(train - centre), corpus.y[rows])
    return Fitted(
        lambda test: (svm.predict(normalize(means(test) - centre)), None),
        lambda: len(pickle.dumps((svm, weights, table, " ".join(words.vocabulary[known])))),
    )


SVM_VECTORS = System(
    "A linear SVM on the TF-IDF-weighted mean of the word vectors that csnb uses.",
    _fit,
    "words",
    "words",
    (*SEGMENTING, "vectors"),
    version,
)
