import numpy as np
import pytest
from scipy.stats import bootstrap

from csnb.comparison.class_sets import as_classes
from csnb.comparison.intervals import bootstrap_interval, corrected_interval, widened


def test_the_corrected_interval_worked_by_hand():
    # Mean 2, variance 1, t(0.975, 2) = 4.303, and 1/3 + 40/60 = 1.
    assert corrected_interval(np.array([1.0, 2, 3]), 40, 60) == pytest.approx((-2.303, 6.303), abs=1e-3)


def test_training_draws_widen_an_interval():
    # The runs alone give ±4.303 / √3 = ±2.484 around 2, and the test set gives -1 and +2.
    assert widened((1, 4), np.array([1.0, 2, 3])) == pytest.approx((2 - 2.678, 2 + 3.189), abs=1e-3)


def test_the_bootstrap_agrees_with_resampling_texts_one_by_one():
    random = np.random.default_rng(0)
    truth = random.integers(3, size=600)
    good = np.where(random.random(600) < 0.9, truth, random.integers(-1, 3, size=600))
    worse = np.where(random.random(600) < 0.9, good, random.integers(3, size=600))

    def f1(truth, said):
        return np.mean(
            [2 * np.sum((truth == c) & (said == c)) / np.sum([truth == c, said == c]) for c in range(3)]
        )

    def gap(truth, a, b):
        return f1(truth, a) - f1(truth, b)

    expected = bootstrap(
        (truth, worse, good), gap, paired=True, n_resamples=1500, method="percentile", random_state=0
    )
    truth, worse, good = (as_classes(run.tolist()) for run in (truth, worse, good))
    assert bootstrap_interval(truth, [worse], [good], 3) == pytest.approx(
        expected.confidence_interval, abs=0.004
    )
    assert bootstrap_interval(truth, [good, worse], [worse, good], 3) == (0, 0)
