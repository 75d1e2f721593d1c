"""csnb as a scikit-learn estimator over raw strings."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from csnb.aliases import FloatArray, StrPath
from csnb.errors import CsnbError
from csnb.model.results import NO_LABEL
from csnb.text.inputs import checked_labels, checked_texts
from csnb.training.settings import Settings
from csnb.training.train import train
from csnb.vectors.word_vectors import WordVectors


class CSNBClassifier(ClassifierMixin, BaseEstimator):
    """The parameters are those of `csnb.train`. After `fit`, `model_` is the model, to explain or save."""

    def __init__(
        self,
        *,
        method: str = Settings.method,
        vectors: StrPath | WordVectors | None = None,
        synonyms: StrPath | Sequence[Sequence[str]] | None = None,
        unlabelled: Sequence[str] | None = None,
        threshold: float | None = None,
        keywords: int | None = None,
        selector: str = Settings.selector,
        stop_words: Sequence[str] | None = None,
        user_words: Sequence[str] | None = None,
        segmenter: str = Settings.segmenter,
        seed: int = Settings.seed,
        workers: int | None = None,
        held_out: bool = Settings.held_out,
        progress: bool = Settings.progress,
    ) -> None:
        self.method = method
        self.vectors = vectors
        self.synonyms = synonyms
        self.unlabelled = unlabelled
        self.threshold = threshold
        self.keywords = keywords
        self.selector = selector
        self.stop_words = stop_words
        self.user_words = user_words
        self.segmenter = segmenter
        self.seed = seed
        self.workers = workers
        self.held_out = held_out
        self.progress = progress

    def fit(self, X: Iterable[str], y: Sequence[Any]) -> Self:
        texts = checked_texts(X)
        labels = checked_labels(y, len(texts))
        # Scorers compare with `y` as it was given, so classes_ keeps what the model trims.
        classes, first_rows = np.unique(np.asarray(y), return_index=True)
        if len(classes) != len(set(labels)):
            raise CsnbError("Some labels differ only by the spaces around them. Trim them first.")
        self.model_ = train(texts, labels, **self.get_params(deep=False))
        self.classes_ = classes
        self._columns = [self.model_.labels.index(labels[row]) for row in first_rows]
        return self

    def predict_proba(self, X: Iterable[str]) -> FloatArray:
        """Shape (texts, classes), in the order of `classes_`. A text with no evidence gets the prior."""
        check_is_fitted(self)
        return self.model_.predict_proba(X, workers=self.workers)[:, self._columns]

    def predict(self, X: Iterable[str]) -> np.ndarray[Any, Any]:
        """An estimator must name a class, so a text with no evidence gets the commonest."""
        check_is_fitted(self)
        columns = self.model_.verdicts(X, workers=self.workers).columns
        columns[columns == NO_LABEL] = self.model_.decision.priors.argmax()
        return self.classes_[np.argsort(self._columns)[columns]]

    def decision_function(self, X: Iterable[str]) -> FloatArray:
        """Raw margins, as `predict_proba` is laid out. For two classes, the second's minus the first's."""
        check_is_fitted(self)
        margins = self.model_.decision_function(X, workers=self.workers)[:, self._columns]
        return margins[:, 1] - margins[:, 0] if len(self.classes_) == 2 else margins

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags
