import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_recall_fscore_support

from csnb.training.metrics import calibration_error, confusion_matrix, macro_f1, precision_recall_f1


def test_scores_agree_with_scikit_learn_and_no_label_is_wrong():
    random = np.random.default_rng(0)
    truth, predicted = random.integers(0, 4, 200), random.integers(-1, 4, 200)
    confusion = confusion_matrix(truth, predicted, 4)
    expected = precision_recall_fscore_support(truth, predicted, labels=range(4))[:3]
    np.testing.assert_allclose(precision_recall_f1(confusion), expected)
    assert macro_f1(confusion) == pytest.approx(f1_score(truth, predicted, labels=range(4), average="macro"))


def test_a_worked_calibration_error():
    confidence, correct = np.array([0.9, 0.9, 0.5, 1.0]), np.array([True, False, True, True])
    assert calibration_error(confidence, correct) == pytest.approx(2 / 4 * 0.4 + 1 / 4 * 0.5)
