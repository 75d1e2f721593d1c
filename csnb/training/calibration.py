"""Turn margins into probabilities, and judge fits, on held-out scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import exp, log
from typing import Any

import numpy as np

from csnb.aliases import FloatArray, IntArray, Label
from csnb.model.decision import Decision
from csnb.training.metrics import Tallies

_HEAD_START = 0.6  # where few texts are held out: the most, as a share of the usual lead over the runner-up
_USUAL_LEAD = 1.0  # where none are
_PRIOR_WEIGHT = 3.0  # how firmly the usual constants hold against held-out texts
_EVEN_ENOUGH = 1.5  # the largest class, in multiples of the smallest
_MOST_CELLS = 300_000  # enough to fit two numbers
_LARGEST_POWER = 0.9  # at 1, faint evidence would be as convincing as strong
_USUAL_CLASSES, _POWER_GROWS, _MIRRORED = 16, 0.145, 2.65
_CAUTION = 0.5  # over the root of the held-out texts' number: the fewer they are, the duller the model
_NEARLY_HARD = 9.0  # a sharpness
_GOLDEN = (5**0.5 - 1) / 2


def nothing_held_out() -> dict[str, Any]:
    """For the `info` of a model that no labelled text has judged."""
    return {"held_out_f1": None, "held_out_texts": 0}


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Texts that were scored by fits that had not seen them."""

    rows: IntArray
    truth: IntArray
    margins: FloatArray

    def shifted(self, offsets: FloatArray) -> "HeldOut":
        return replace(self, margins=self.margins + offsets.astype(np.float32))

    def thinned(self) -> "HeldOut":
        step = 1 + self.margins.size // _MOST_CELLS
        return HeldOut(self.rows[::step], self.truth[::step], self.margins[::step])

    def facts(self) -> dict[str, Any]:
        """For a model's `info`."""
        if not len(self.truth):
            return nothing_held_out()
        tallies = Tallies.of_numbers(self.truth, self.margins.argmax(axis=1), self.margins.shape[1])
        return {"held_out_f1": tallies.held_out_f1(), "held_out_texts": len(self.truth)}


def _minimum(cost: Callable[[float], float], low: float, high: float) -> float:
    """By golden section. Importing scipy.optimize takes longer than fitting a small model."""
    left, right = high - _GOLDEN * (high - low), low + _GOLDEN * (high - low)
    at_left, at_right = cost(left), cost(right)
    while high - low > 0.02:
        if at_left < at_right:
            high, right, at_right = right, left, at_left
            left = high - _GOLDEN * (high - low)
            at_left = cost(left)
        else:
            low, left, at_left = left, right, at_right
            right = low + _GOLDEN * (high - low)
            at_right = cost(right)
    return (low + high) / 2


@dataclass(frozen=True)
class Calibration:
    """The constants of a `Decision`. The defaults are what the held-out margins of `plus` usually ask for."""

    sharpness: float = 4.5
    spread_power: float = 0.55

    def for_classes(self, classes: int) -> "Calibration":
        """The more classes there are, the more a text's spread is mere length rather than evidence.

        Two classes' margins mirror each other, which more than doubles the gap to the runner-up.
        """
        power = min(self.spread_power + _POWER_GROWS * log(classes / _USUAL_CLASSES), _LARGEST_POWER)
        return Calibration(self.sharpness / (_MIRRORED if classes == 2 else 1), power)

    def decision(self, labels: list[Label], priors: FloatArray) -> Decision:
        return Decision(labels, priors, self.sharpness, self.spread_power)

    def probabilities(self, margins: FloatArray) -> FloatArray:
        classes = margins.shape[1]
        decision = self.decision(list(range(classes)), np.full(classes, 1 / classes))
        return decision.probabilities(np.ascontiguousarray(margins, np.float32))

    def confidence(self, margins: FloatArray) -> FloatArray:
        return self.probabilities(margins).max(axis=1)

    def sharpened(self, log_ratio: float) -> "Calibration":
        return replace(self, sharpness=self.sharpness * exp(log_ratio))

    def fitted(self, held_out: HeldOut) -> "Calibration":
        """Moved until the top label's probability is honest, as far as there are texts to show it.

        The loss is Brier's, since under the log loss a few wrongly labelled texts would dull all the others.
        """
        held_out = held_out.thinned()
        if not len(held_out.truth):
            return self
        margins = held_out.margins
        is_right = margins.argmax(axis=1) == held_out.truth
        # The power turns about the texts that are in doubt, so that it can be fitted apart from the factor.
        spreads = np.maximum(margins.max(axis=1) - margins.mean(axis=1), 1e-3)
        pivot = log(np.quantile(spreads, (1 - is_right.mean()).clip(0.1, 0.5)))

        def moved(log_ratio: float, power: float) -> "Calibration":
            return replace(self, spread_power=power).sharpened(
                log_ratio + pivot * (power - self.spread_power)
            )

        def cost(log_ratio: float, power: float) -> float:
            errors = moved(log_ratio, power).confidence(margins) - is_right
            return float(
                errors @ errors + _PRIOR_WEIGHT * (log_ratio**2 / 4 + (power - self.spread_power) ** 2)
            )

        log_ratio, power = _minimum(partial(cost, power=self.spread_power), -5, 3), self.spread_power
        for _ in range(2):
            power = _minimum(partial(cost, log_ratio), 0, _LARGEST_POWER)
            log_ratio = _minimum(partial(cost, power=power), log_ratio - 0.3, log_ratio + 0.3)
        # Luck in a few texts misleads, and the final fit's margins are a little wider than the folds'.
        return moved(log_ratio - _CAUTION / len(is_right) ** 0.5, power)

    def with_mean_confidence(self, margins: FloatArray, confidence: float) -> "Calibration":
        margins = margins[:: 1 + margins.size // _MOST_CELLS]
        return self.sharpened(
            _minimum(
                lambda log_ratio: abs(self.sharpened(log_ratio).confidence(margins).mean() - confidence),
                -4,
                2,
            )
        )


def head_starts(sizes: IntArray, held_out: HeldOut) -> FloatArray:
    """What to add to each class's margin where the classes are skewed.

    An SVM fits a small class's few texts exactly, and then hardly ever names that class for a new one.
    """
    if sizes.max() <= _EVEN_ENOUGH * sizes.min():
        return np.zeros(len(sizes))
    shortfall = (1 - (sizes / sizes.max()) ** 0.25).astype(np.float32)
    held_out = held_out.thinned()
    truth, true = held_out.truth, np.bincount(held_out.truth, minlength=len(sizes))
    if not len(truth):
        return _HEAD_START * _USUAL_LEAD * shortfall
    # The further apart the classes lie, the more room there is to give.
    second, first = np.partition(held_out.margins, -2, axis=1)[:, -2:].T
    lead = max(float(np.mean(first - second)), 1e-3)

    def cost(start: float) -> float:
        """Minus the mean of accuracy and macro-F1, with soft decisions so that it is smooth."""
        named = Calibration(_NEARLY_HARD, 0).probabilities(held_out.margins + start * shortfall)
        right = np.bincount(truth, named[np.arange(len(truth)), truth], len(sizes))
        macro_f1 = Tallies(right.astype(float), true.astype(float), named.sum(axis=0)).held_out_f1()
        weight = 1 / np.mean(1 / true[true > 0]) * np.count_nonzero(true)  # the texts that macro-F1 rests on
        return float(
            2 * (start / lead - _HEAD_START) ** 2 / weight - (right.sum() / len(truth) + macro_f1) / 2
        )

    return _minimum(cost, 0, 2 * lead) * shortfall


def _losses(held_out: HeldOut) -> FloatArray:
    """-log P(the true class) for each text, once calibrated."""
    probabilities = Calibration().fitted(held_out).probabilities(held_out.margins)
    return -np.log(probabilities[np.arange(len(probabilities)), held_out.truth] + 1e-3)


def advantage(held_out: HeldOut, rival: HeldOut) -> float:
    """How much less `held_out` loses than `rival` on the same texts, in standard errors."""
    gains = _losses(rival) - _losses(held_out)
    return float(gains.sum() / np.sqrt(np.sum(gains**2) + 1e-12))
