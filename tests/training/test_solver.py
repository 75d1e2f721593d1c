import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from csnb.training.crew import Crew
from csnb.training.plus.solver import Design, Problem
from csnb.training.shelf import Shelf


@pytest.mark.parametrize("classes", [1, 5, 18])
def test_it_solves_as_liblinear_with_weights_and_several_labels_a_text(classes):
    random = np.random.default_rng(classes)
    dense = np.c_[np.ones(30), random.normal(size=(30, 4))].astype(np.float32) / 3
    sparse = (random.random((30, 12)) * (random.random((30, 12)) < random.random((30, 1)))).astype(np.float32)
    sparse[7] = 0
    targets = random.random((30, classes)) < 0.4
    costs = random.uniform(0.05, 0.5, 30).astype(np.float32)
    designs = Shelf(
        Design.size, [Design(dense[rows], csr_array(sparse[rows])) for rows in np.split(np.arange(30), [11])]
    )
    problem = Problem(designs, [11, 19], 17, csr_array(targets.astype(np.float32)), costs)

    coefficients = problem.solve(0, Crew(2), tolerance=1e-4)
    oracle = LinearSVC(fit_intercept=False, tol=1e-8)
    for column in range(classes):
        oracle.fit(np.hstack([dense, sparse]), targets[:, column], costs)
        np.testing.assert_allclose(coefficients[:, column], oracle.coef_[0], atol=2e-3)
