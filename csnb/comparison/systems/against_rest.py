"""One two-class classifier for each label: the texts that have it against the rest."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.comparison.systems.system import Tuned
from csnb.silencing import ignoring_warnings

# A label's few texts stand against many, and the usual regularisation is then often too strong.
SVM_TRIALS: list[Tuned] = [{"C": 1}, {"C": 10}, {"C": 1, "class_weight": "balanced"}]
BAYES_TRIALS: list[Tuned] = [{"alpha": 0.01}, {"alpha": 0.1}, {"alpha": 1}]


def _margins(classifier: Any, features: Any) -> FloatArray:
    if hasattr(classifier, "decision_function"):
        return classifier.decision_function(features)
    # Naive Bayes's probabilities round to 0 and 1, where no threshold can separate them.
    without, within = classifier.predict_joint_log_proba(features).T
    return within - without


class AgainstRest:
    def __init__(self, classifier: Any, features: Any, marks: BoolArray) -> None:
        """`marks` is of shape (texts, labels). A label that no text has, or that all have, needs no fit."""
        self.always = marks.all(axis=0)
        self.learnt: IntArray = np.flatnonzero(marks.any(axis=0) & ~self.always)
        with ignoring_warnings(ConvergenceWarning):
            self.classifiers = [clone(classifier).fit(features, marks[:, label]) for label in self.learnt]

    def scores(self, features: Any) -> FloatArray:
        scores = np.tile(np.where(self.always, np.inf, -np.inf), (features.shape[0], 1))
        for label, classifier in zip(self.learnt, self.classifiers, strict=True):
            scores[:, label] = _margins(classifier, features)
        return scores
