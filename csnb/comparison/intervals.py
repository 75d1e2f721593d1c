"""95% intervals for the paired difference between two systems."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from csnb.aliases import FloatArray, IntArray
from csnb.training.metrics import macro_f1

CONFIDENCE = 0.95
_RESAMPLES = 1000


def corrected_interval(differences: FloatArray, test_size: float, train_size: float) -> tuple[float, float]:
    """Nadeau and Bengio's t interval. Runs that share texts are not independent, so it stays wider."""
    runs = len(differences)
    error = np.sqrt((1 / runs + test_size / train_size) * differences.var(ddof=1))
    reach = stats.t.ppf((1 + CONFIDENCE) / 2, runs - 1) * error
    return float(differences.mean() - reach), float(differences.mean() + reach)


def bootstrap_interval(
    truth: IntArray, first: Sequence[IntArray], second: Sequence[IntArray], classes: int
) -> tuple[float, float]:
    """For first's mean macro-F1 less second's, where all runs share one test set: resample its texts."""
    # Texts that every run treats alike are interchangeable, so it is enough to draw how many of each kind.
    kinds, sizes = np.unique([truth, *first, *second], axis=1, return_counts=True)
    cells = kinds[0] * (classes + 1) + kinds[1:] % (classes + 1)

    def difference(drawn: IntArray) -> float:
        confusions = (np.bincount(run, drawn, classes * (classes + 1)).reshape(classes, -1) for run in cells)
        scores = [macro_f1(confusion) for confusion in confusions]
        return float(np.mean(scores[: len(first)]) - np.mean(scores[len(first) :]))

    draws = np.random.default_rng(0).multinomial(len(truth), sizes / len(truth), _RESAMPLES)
    low, high = np.quantile(list(map(difference, draws)), [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)
