"""Floors on public data, for the tasks that are quick. docs/benchmarks.md has the figures."""

import numpy as np
import pytest
from tasks import draws, metric

import csnb

FLOORS = {
    "sogou9": 92.9,
    "sogou9@10": 81.5,
    "titles10": 89.3,
    "titles10@10": 81.3,
    "toutiao": 75.7,
    "tnews": 54.5,
    "csldcp": 61.3,
    "csldcp@few": 51.5,
    "eprstmt": 77.5,
}


@pytest.mark.parametrize("task", FLOORS)
def test_score_and_calibration(shared_data, task):
    found = [
        csnb.evaluate(csnb.train(texts, labels), *test) for texts, labels, *test in draws(shared_data, task)
    ]
    assert 100 * np.mean([getattr(each, metric(task)) for each in found]) >= FLOORS[task]
    has_few_labels = "@" in task or task in ("tnews", "csldcp", "eprstmt")
    assert np.mean([each.calibration_error for each in found]) <= (0.08 if has_few_labels else 0.03)


def test_the_starter_model(shared_data):
    [(_, _, texts, labels)] = draws(shared_data, "titles10")
    assert csnb.evaluate(csnb.load().narrowed(set(labels)), texts, labels).macro_f1 >= 0.839
