"""csnb as a scikit-learn estimator over raw strings."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from csnb.aliases import FloatArray, StrPath
from csnb.errors import CsnbError
from csnb.evaluation.evaluate import evaluate
from csnb.model.results import NO_LABEL
from csnb.text.inputs import checked_label
from csnb.text.labels import are_lists, listed_labels
from csnb.training.settings import Settings
from csnb.training.teacher.encoders import TeacherChoice
from csnb.training.train import SeedWords, train
from csnb.vectors.word_vectors import WordVectors


def _rows_as_lists(table: np.ndarray[Any, Any]) -> list[list[int]]:
    if table.shape[1] < 2 or not np.isin(table, (0, 1)).all():
        raise CsnbError(f"Expected a column of labels, or a table of 0 and 1, not shape {table.shape}.")
    return [np.flatnonzero(row).tolist() for row in table]


class CSNBClassifier(ClassifierMixin, BaseEstimator):
    """The parameters are those of `csnb.train`. After `fit`, `model_` is the model, to explain or save."""

    def __init__(
        self,
        *,
        method: str = Settings.method,
        vectors: StrPath | WordVectors | None = None,
        synonyms: StrPath | Sequence[Sequence[str]] | None = None,
        seed_words: SeedWords | None = None,
        unlabelled: Sequence[str] | None = None,
        threshold: float | None = None,
        keywords: int | None = None,
        selector: str = Settings.selector,
        stop_words: Sequence[str] | None = None,
        user_words: Sequence[str] | None = None,
        segmenter: str = Settings.segmenter,
        seed: int = Settings.seed,
        workers: int | None = None,
        open_set: bool = Settings.open_set,
        teacher: TeacherChoice | None = None,
        held_out: bool = Settings.held_out,
        progress: bool = Settings.progress,
    ) -> None:
        self.method = method
        self.vectors = vectors
        self.synonyms = synonyms
        self.seed_words = seed_words
        self.unlabelled = unlabelled
        self.threshold = threshold
        self.keywords = keywords
        self.selector = selector
        self.stop_words = stop_words
        self.user_words = user_words
        self.segmenter = segmenter
        self.seed = seed
        self.workers = workers
        self.open_set = open_set
        self.teacher = teacher
        self.held_out = held_out
        self.progress = progress

    def fit(self, X: Iterable[str], y: Sequence[Any]) -> Self:
        """`y` may also hold a list of labels for each text, or be a table of 0 and 1: (texts, classes)."""
        self._is_table = getattr(y, "ndim", 1) == 2
        given = _rows_as_lists(np.asarray(y)) if self._is_table else listed_labels(y)
        self.model_ = train(X, given, **self.get_params(deep=False))
        labels = self.model_.labels
        if self._is_table and len(labels) < np.shape(y)[1]:
            raise CsnbError("A column of y has no text. Drop it first.")
        # Scorers compare with `y` as it was given, so classes_ keeps what the model trims.
        spellings = () if are_lists(given) else set(given) - {None}
        spelled = {checked_label(0, spelling): spelling for spelling in spellings}
        if len(spelled) < len(spellings):
            raise CsnbError("Some labels differ only by the spaces around them. Trim them first.")
        self.classes_, self._columns = np.unique(
            [spelled.get(label, label) for label in labels], return_index=True
        )
        return self

    def predict_proba(self, X: Iterable[str]) -> FloatArray:
        """Shape (texts, classes), in the order of `classes_`. A text with no evidence gets the prior."""
        check_is_fitted(self)
        return self.model_.predict_proba(X, workers=self.workers)[:, self._columns]

    def predict(self, X: Iterable[str]) -> np.ndarray[Any, Any]:
        """An estimator must name a class, so a text with no evidence gets the commonest.

        With `open_set`, that and an off-topic text get None. Several labels come as `y` gave them.
        """
        check_is_fitted(self)
        if self.model_.is_multi_label:
            return self._several(self.model_.predict(X, workers=self.workers))
        columns = self.model_.verdicts(X, workers=self.workers).columns
        names = self.classes_[np.argsort(self._columns)]
        if self.model_.decision.open_set:
            return np.array([*names.tolist(), None], object)[columns]
        return names[np.where(columns == NO_LABEL, self.model_.decision.priors.argmax(), columns)]

    def _several(self, label_lists: list[list[Any]]) -> np.ndarray[Any, Any]:
        if self._is_table:
            return np.array([np.isin(self.classes_, labels) for labels in label_lists], int)
        return np.fromiter(label_lists, object)

    def score(self, X: Iterable[str], y: Sequence[Any], sample_weight: Any = None) -> float:
        """The share of texts whose labels are exactly right, as `csnb.evaluate` counts it."""
        check_is_fitted(self)
        if self._is_table or not (self.model_.is_multi_label or self.open_set):
            return float(super().score(X, y, sample_weight))
        if sample_weight is not None:
            raise CsnbError("Weights need one label a text, or a table of labels.")
        return evaluate(self.model_, X, y, workers=self.workers).accuracy

    def decision_function(self, X: Iterable[str]) -> FloatArray:
        """Raw margins, as `predict_proba` is laid out. For two classes, the second's minus the first's."""
        check_is_fitted(self)
        margins = self.model_.decision_function(X, workers=self.workers)[:, self._columns]
        is_binary = len(self.classes_) == 2 and not (self.model_.is_multi_label or self.open_set)
        return margins[:, 1] - margins[:, 0] if is_binary else margins

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags
