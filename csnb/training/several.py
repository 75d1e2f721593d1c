"""Each label's probability and threshold, from held-out margins, for texts that may have several labels."""

from dataclasses import replace
from typing import Any

import numpy as np

from csnb.aliases import BoolArray, FloatArray, Label
from csnb.model.several import SeveralLabels, logistic
from csnb.training.calibration import HeldOut, nothing_held_out
from csnb.training.examples import Examples
from csnb.training.metrics import Tallies

_TYPICAL = np.array([5.0, 1.0])  # slope and offset; they stand in where few texts are held out
# How firmly all labels together keep to those, and each label to all: the inverse of a variance.
_POOLED_PULL, _OWN_PULL = 0.3, 1.0
_NEWTON_STEPS, _LONGEST_STEP, _LEAST_SLOPE = 15, 1.0, 0.5
_IMAGINARY_TEXTS = 10  # with the F1 of all labels, added to each label's own
_SHIFTS = np.linspace(-1.5, 1.5, 13)  # of the thresholds' log-odds
_SHIFT_COST = 0.5  # in texts, so that a gain on one or two moves nothing
_MOST_CELLS = 2_000_000


def _platt(margins: FloatArray, truth: BoolArray, prior: FloatArray, pull: float) -> FloatArray:
    """Each column's slope and offset, by logistic regression with a Gaussian prior: (columns, 2)."""
    fitted, powers = np.tile(prior, (margins.shape[1], 1)), (margins**2, margins, 1)
    for _ in range(_NEWTON_STEPS):
        probabilities = logistic(margins * fitted[:, 0] + fitted[:, 1])
        errors, variances = probabilities - truth, probabilities * (1 - probabilities)
        gradient = np.column_stack([(errors * power).sum(axis=0) for power in powers[1:]])
        moments = np.column_stack([(variances * power).sum(axis=0) for power in powers])
        curvature = moments[:, [[0, 1], [1, 2]]] + pull * np.eye(2)
        step = np.linalg.solve(curvature, (gradient + pull * (fitted - prior))[..., None])[..., 0]
        fitted -= step / np.maximum(abs(step).max(axis=1, keepdims=True) / _LONGEST_STEP, 1)
        fitted[:, 0] = fitted[:, 0].clip(min=_LEAST_SLOPE)
    return fitted


def _tallies(decision: SeveralLabels, margins: FloatArray, truth: BoolArray) -> Tallies:
    named = np.zeros(truth.shape, bool)
    for row, columns in enumerate(decision.columns(margins)):
        named[row, columns] = True
    return Tallies.of(truth, named)


def _f1_scores(decision: SeveralLabels, margins: FloatArray, truth: BoolArray) -> tuple[float, float]:
    """Macro and micro, over the labels that some text has."""
    tallies = _tallies(decision, margins, truth)
    return tallies.held_out_f1(), float(tallies.micro_f1())


def calibrated(
    labels: list[Label], priors: FloatArray, margins: FloatArray, truth: BoolArray, open_set: bool
) -> SeveralLabels:
    """Every threshold is at a probability of one half."""
    step = 1 + margins.size // _MOST_CELLS
    margins, truth = margins[::step].astype(np.float64), truth[::step]
    [pooled] = _platt(margins.reshape(-1, 1), truth.reshape(-1, 1), _TYPICAL, _POOLED_PULL)
    slopes, offsets = _platt(margins, truth, pooled, _OWN_PULL).T.copy()
    return SeveralLabels(labels, priors.clip(0, 1), slopes, offsets, np.zeros(len(labels)), open_set=open_set)


def with_thresholds(decision: SeveralLabels, margins: FloatArray, truth: BoolArray) -> SeveralLabels:
    """For honest probabilities, a label's best threshold is half its F1. One shift mends the rest."""
    if not truth.any():
        return decision
    tallies = _tallies(decision, margins, truth)
    right, both, overall = 2 * tallies.right, tallies.true + tallies.predicted, tallies.micro_f1()
    halves = ((right + _IMAGINARY_TEXTS * overall) / (both + _IMAGINARY_TEXTS) / 2).clip(min=0.05)
    rivals = [replace(decision, cuts=np.log(halves / (1 - halves)) + shift) for shift in _SHIFTS]
    scores = np.array([np.mean(_f1_scores(rival, margins, truth)) for rival in rivals])
    return rivals[(scores - _SHIFT_COST * _SHIFTS**2 / len(truth)).argmax()]


def held_out_facts(decision: SeveralLabels, margins: FloatArray, truth: BoolArray) -> dict[str, Any]:
    if not truth.any():
        return nothing_held_out()
    macro, micro = _f1_scores(decision, margins, truth)
    return {"held_out_f1": macro, "held_out_micro_f1": micro, "held_out_texts": len(truth)}


def several_labels(examples: Examples, held_out: HeldOut) -> tuple[SeveralLabels, dict[str, Any]]:
    """The decision, and its held-out facts. If some example has no label, a new text need not get one."""
    members = examples.members()
    truth, some_have_none = members[held_out.rows].toarray() > 0, bool((np.diff(members.indptr) == 0).any())
    decision = calibrated(examples.labels, members.mean(axis=0), held_out.margins, truth, some_have_none)
    decision = with_thresholds(decision, held_out.margins, truth)
    return decision, held_out_facts(decision, held_out.margins, truth)
