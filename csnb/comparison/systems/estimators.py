"""The two classifiers that scikit-learn lacks."""

from typing import Self

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.sparse import csr_array
from scipy.special import softmax, xlogy
from sklearn.base import BaseEstimator
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize

from csnb.aliases import FloatArray, IntArray


class NearestMahalanobis(BaseEstimator):
    """The class whose mean is nearest under that class's own covariance.

    The covariances are singular, so each is shrunk towards one diagonal that all share. Shrunk towards its
    own variance, the most scattered class would be near to everything.
    """

    def __init__(self, shrinkage: float = 0.9) -> None:
        self.shrinkage = shrinkage

    def fit(self, features: csr_array, y: IntArray) -> Self:
        self.classes_ = np.unique(y)
        self.means_ = [np.asarray(features[y == c].mean(axis=0)).ravel() for c in self.classes_]
        variance = features.power(2).mean() - np.mean(np.asarray(features.mean(axis=0)) ** 2)
        target = self.shrinkage * max(variance, 1e-9) * np.eye(features.shape[1])
        self.whiteners_ = []
        for c, mean in zip(self.classes_, self.means_, strict=True):
            members = features[y == c]
            covariance = (members.T @ members).toarray() / members.shape[0] - np.outer(mean, mean)
            root = cholesky((1 - self.shrinkage) * covariance + target, lower=True)
            self.whiteners_.append(solve_triangular(root, np.eye(len(mean)), lower=True).T.copy())
        return self

    def squared_distances(self, features: csr_array) -> FloatArray:
        """Of shape (texts, classes)."""
        whitened = (features @ by - mean @ by for mean, by in zip(self.means_, self.whiteners_, strict=True))
        return np.column_stack([np.square(offsets).sum(axis=1) for offsets in whitened])

    def predict(self, features: csr_array) -> IntArray:
        return self.classes_[self.squared_distances(features).argmin(axis=1)]


class LengthNormalisedNB(MultinomialNB):
    """Naive Bayes's winner, with scores that do not grow with the length of the text."""

    def scores(self, counts: csr_array) -> FloatArray:
        """log P(c)/n + Σ P(w|d)·log(P(w|c)/P(w|d)) for a text of n words: (texts, classes)."""
        lengths = np.maximum(counts.sum(axis=1), 1)[:, None]
        shares = csr_array(normalize(counts, "l1"))
        own = csr_array((xlogy(shares.data, shares.data), shares.indices, shares.indptr), shares.shape)
        return self.class_log_prior_ / lengths + shares @ self.feature_log_prob_.T - own.sum(axis=1)[:, None]

    def predict_proba(self, counts: csr_array) -> FloatArray:
        return softmax(self.scores(counts), axis=1)
