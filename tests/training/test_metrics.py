import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_recall_fscore_support

from csnb.training.metrics import Tallies, calibration_error


def test_scores_agree_with_scikit_learn_and_no_label_is_wrong():
    random = np.random.default_rng(0)
    truth, predicted = random.integers(0, 4, 200), random.integers(-1, 4, 200)
    expected = precision_recall_fscore_support(truth, predicted, labels=range(4))[:3]
    indicators = (numbers[:, None] == np.arange(4) for numbers in (truth, predicted))
    for found in Tallies.of_numbers(truth, predicted, 4), Tallies.of(*indicators):
        np.testing.assert_allclose([found.precision(), found.recall(), found.f1()], expected)
        for average, score in ("macro", found.macro_f1()), ("micro", found.micro_f1()):
            assert score == pytest.approx(f1_score(truth, predicted, labels=range(4), average=average))


def test_a_worked_calibration_error():
    confidence, correct = np.array([0.9, 0.9, 0.5, 1.0]), np.array([True, False, True, True])
    assert calibration_error(confidence, correct) == pytest.approx(2 / 4 * 0.4 + 1 / 4 * 0.5)
