"""Turn margins into probabilities, and judge fits, on held-out scores."""

from typing import Any

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax

from csnb.aliases import FloatArray, IntArray
from csnb.training.metrics import confusion_matrix, macro_f1

TYPICAL_SHARPNESS = 4.0  # what held-out scores usually ask for; it stands in where there are few or none
_PRIOR_WEIGHT = 3.0
_EVEN_ENOUGH = 2  # the largest class, in multiples of the smallest


def losses(truth: IntArray, scores: FloatArray) -> FloatArray:
    """-log P(the true class), for each text."""
    return -log_softmax(scores, axis=1)[np.arange(len(truth)), truth]


def sharpness(truth: IntArray, margins: FloatArray, typical: float = TYPICAL_SHARPNESS) -> float:
    """The factor on margins that makes their softmax likeliest: an inverse temperature."""

    if not len(truth):
        return typical

    def cost(log_ratio: float) -> float:
        return float(
            losses(truth, margins * typical * np.exp(log_ratio)).sum() + _PRIOR_WEIGHT * log_ratio**2
        )

    return float(typical * np.exp(minimize_scalar(cost, bounds=(-5, 3), method="bounded").x))


def head_starts(sizes: IntArray, truth: IntArray, margins: FloatArray) -> FloatArray:
    """What to add to each class's margin where the classes are skewed.

    An SVM fits a small class's few texts exactly, and then hardly ever names that class for a new one.
    """
    if sizes.max() <= _EVEN_ENOUGH * sizes.min():
        return np.zeros(len(sizes))
    shortfall = 1 - (sizes / sizes.max()) ** 0.25
    typical = 2.0 if len(sizes) == 2 else 0.8  # two classes' margins mirror each other, which doubles gaps
    weights = sizes[truth] ** -0.6  # between even and as given, which suits macro-F1 on either mix
    weights *= weights.sum() / max(np.sum(weights**2), 1e-12)

    def cost(point: FloatArray) -> float:
        log_ratio, extra = point
        scores = (margins + (typical + extra) * shortfall) * TYPICAL_SHARPNESS * np.exp(log_ratio)
        return float(weights @ losses(truth, scores) + _PRIOR_WEIGHT * point @ point)

    return (typical + minimize(cost, np.zeros(2)).x[1]) * shortfall


def advantage(truth: IntArray, margins: FloatArray, rival: FloatArray) -> float:
    """How much less `margins` lose than `rival`, once both are calibrated, in standard errors."""
    gains = losses(truth, rival * sharpness(truth, rival)) - losses(
        truth, margins * sharpness(truth, margins)
    )
    return float(gains.sum() / np.sqrt(np.sum(gains**2) + 1e-12))


def held_out_facts(truth: list[IntArray], scores: list[FloatArray]) -> dict[str, Any]:
    """For a model's `info`, from an array of each for each fold."""
    if not sum(map(len, truth)):
        return {"held_out_f1": None, "held_out_texts": 0}
    confusion = confusion_matrix(np.concatenate(truth), np.vstack(scores).argmax(axis=1), scores[0].shape[1])
    return {"held_out_f1": macro_f1(confusion), "held_out_texts": int(confusion.sum())}
