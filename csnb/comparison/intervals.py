"""95% intervals for a system's score, or for the paired difference between two systems."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from scipy import stats

from csnb.aliases import FloatArray
from csnb.comparison.class_sets import Classes, indicators
from csnb.training.metrics import Tallies

CONFIDENCE = 0.95
_RESAMPLES = 1000
_RESAMPLES_AT_ONCE = 100  # bounds the memory

Run = Sequence[Classes]


def corrected_interval(values: FloatArray, test_size: float, train_size: float) -> tuple[float, float]:
    """Nadeau and Bengio's t interval. Runs that share texts are not independent, so it stays wider."""
    runs = len(values)
    error = np.sqrt((1 / runs + test_size / train_size) * values.var(ddof=1))
    reach = stats.t.ppf((1 + CONFIDENCE) / 2, runs - 1) * error
    return float(values.mean() - reach), float(values.mean() + reach)


def bootstrap_interval(
    truth: Run,
    first: Sequence[Run],
    second: Sequence[Run],
    classes: int,
    score: Callable[[Tallies], FloatArray] = Tallies.macro_f1,
) -> tuple[float, float]:
    """For first's mean score minus second's, if any, where all runs share a test set: resample its texts."""
    # Texts that every run treats alike are interchangeable, so it is enough to draw how many of each kind.
    kinds = Counter(zip(truth, *first, *second, strict=True))
    true, *runs = (indicators(column, classes) for column in zip(*kinds, strict=True))
    shares, random = np.array(list(kinds.values())) / len(truth), np.random.default_rng(0)

    def resampled() -> FloatArray:
        drawn = random.multinomial(len(truth), shares, _RESAMPLES_AT_ONCE)
        scores = np.array([score(Tallies.of(true, run, drawn)) for run in runs])
        return scores[: len(first)].mean(axis=0) - (scores[len(first) :].mean(axis=0) if second else 0)

    values = [resampled() for _ in range(_RESAMPLES // _RESAMPLES_AT_ONCE)]
    low, high = np.quantile(values, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)


def widened(interval: tuple[float, float], values: FloatArray) -> tuple[float, float]:
    """Add the doubt that comes from the draw of training texts to that which comes from the test set."""
    mean = float(values.mean())
    reach = corrected_interval(values, 0, 1)[1] - mean
    below, above = np.hypot(np.subtract(interval, mean), reach).tolist()
    return mean - below, mean + above
