"""Several labels per text, for systems that only score each label: a threshold from held-out texts."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.comparison.corpus import Corpus
from csnb.comparison.systems.system import Answers, Fitted, Tuned

_FOLDS = 5
_ENOUGH_HELD_OUT = 300


class Scorer(NamedTuple):
    scores: Callable[[IntArray], FloatArray]  # rows to (texts, labels)
    size: Callable[[], int]


def _with_best_forced(scores: FloatArray) -> FloatArray:
    return np.where(np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None], np.inf, scores)


def best_threshold(scores: FloatArray, truth: BoolArray) -> tuple[float, float]:
    """The threshold with the best micro-F1, and that F1. An infinite score is always, or never, above it."""
    order = np.argsort(-scores, axis=None, kind="stable")
    ranked, right = scores.ravel()[order], truth.ravel()[order].cumsum()
    f1 = 2 * right / (np.arange(1, len(order) + 1) + truth.sum())
    finite = ranked[np.isfinite(ranked)]
    cuts = np.flatnonzero(ranked[:-1] > ranked[1:])  # no threshold separates equal scores
    if not len(finite) or not len(cuts):
        return 0.0, 0.0
    best = cuts[f1[cuts].argmax()]
    return float(ranked[best : best + 2].clip(finite[-1] - 1, finite[0] + 1).mean()), float(f1[best])


def _as_decided(corpus: Corpus, rows: IntArray) -> Callable[[FloatArray], FloatArray]:
    """Where every training text has a label, a text always gets its best one."""
    return _with_best_forced if all(corpus.classes_of(rows)) else np.asarray


def held_out_threshold(
    corpus: Corpus, rows: IntArray, fit: Callable[[IntArray], Scorer]
) -> tuple[float, float]:
    """`best_threshold` on as many folds of `rows` as it takes to hold out enough texts."""
    folds = np.argsort(np.argsort(corpus.y[rows], kind="stable")) % _FOLDS
    count = min(_FOLDS, len(rows), -(-_ENOUGH_HELD_OUT * _FOLDS // len(rows)))
    scores = np.vstack([fit(rows[folds != fold]).scores(rows[folds == fold]) for fold in range(count)])
    held = np.concatenate([rows[folds == fold] for fold in range(count)])
    return best_threshold(_as_decided(corpus, rows)(scores), corpus.marks(held))


def best_trial(
    corpus: Corpus, rows: IntArray, fit: Callable[[Tuned, IntArray], Scorer], trials: Sequence[Tuned]
) -> Tuned:
    """The settings with the best held-out micro-F1. With one label per text, nothing is tuned."""
    if not corpus.is_multi_label or len(rows) < _FOLDS:
        return {}
    return max(trials, key=lambda trial: held_out_threshold(corpus, rows, partial(fit, trial))[1])


def thresholded(corpus: Corpus, rows: IntArray, fit: Callable[[IntArray], Scorer]) -> Fitted:
    threshold, _ = held_out_threshold(corpus, rows, fit)
    scorer, decided = fit(rows), _as_decided(corpus, rows)

    def predict(test: IntArray) -> Answers:
        return [np.flatnonzero(marks).tolist() for marks in decided(scorer.scores(test)) > threshold], None

    return Fitted(predict, scorer.size, {"threshold": float(f"{threshold:.3g}")})
