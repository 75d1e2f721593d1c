from math import log

import numpy as np
import pytest
from scipy.sparse import csr_array, csr_matrix
from scipy.stats import chi2_contingency
from sklearn.metrics import mutual_info_score

from csnb.errors import CsnbError
from csnb.semantics import keywords
from csnb.semantics.keywords import SELECTORS, document_counts, select_keywords, term_scores

# Terms: only in class 0, everywhere, once, nowhere, in both classes.
TABLE = csr_array(
    [[2, 1, 0, 0, 1], [1, 1, 0, 0, 0], [3, 1, 0, 0, 0], [0, 1, 0, 0, 0], [0, 1, 1, 0, 0], [0, 1, 0, 0, 1]]
)
CLASSES = np.array([0, 0, 0, 0, 1, 1])


@pytest.fixture(scope="module")
def sample():
    random = np.random.default_rng(0)
    y = random.choice(3, 90, p=[0.6, 0.3, 0.1])
    return random.poisson(random.uniform(0.1, 1, (3, 25))[y]), y


def chi2(holds, member):
    table = [[np.sum((holds == a) & (member == b)) for a in (0, 1)] for b in (0, 1)]
    return chi2_contingency(table, correction=False).statistic


def test_document_counts_count_a_text_once():
    assert document_counts(TABLE, CLASSES, 3).tolist() == [
        [3, 0, 0],
        [4, 2, 0],
        [0, 1, 0],
        [0, 0, 0],
        [1, 1, 0],
    ]


@pytest.mark.parametrize(("name", "oracle"), [("mi", mutual_info_score), ("chi2", chi2)])
def test_two_by_two_scores_match_the_libraries(sample, name, oracle, monkeypatch):
    monkeypatch.setattr(keywords, "_CELLS_AT_ONCE", 12)
    counts, y = sample
    by_class = np.array([[oracle(column > 0, y == c) for c in range(3)] for column in counts.T])
    assert term_scores(csr_matrix(counts), y, name) == pytest.approx(by_class.max(axis=1))
    assert term_scores(csr_array(counts), y, f"{name}-mean") == pytest.approx(by_class @ np.bincount(y) / 90)


def test_information_gain_matches_scikit_learn(sample):
    counts, y = sample
    expected = [mutual_info_score(column > 0, y) for column in counts.T]
    assert term_scores(csr_array(counts), y, "ig") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("pmi", [log(11 / 8), 0, log(2), -np.inf, log(4 / 3)]),
        ("pmi-mean", [log(11 / 8) * 2 / 3, 0, log(2) / 3, -np.inf, log(4 / 3) / 3]),
        ("df", [3, -np.inf, -np.inf, -np.inf, 2]),
        ("tfidf", [6 * log(2), 0, log(6), -np.inf, 2 * log(3)]),
    ],
)
def test_worked_table(selector, expected):
    assert term_scores(TABLE, CLASSES, selector) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("selector", SELECTORS)
def test_an_absent_term_or_class_is_ignored(selector):
    chosen = select_keywords(TABLE, CLASSES * 2, 10, selector).tolist()
    assert 3 not in chosen
    assert chosen == select_keywords(TABLE, CLASSES, 10, selector).tolist()


def test_best_first_and_ties_in_order():
    assert select_keywords(TABLE[:, [1, 0, 4, 0]], CLASSES, 3).tolist() == [1, 3, 2]


def test_unknown_selector():
    with pytest.raises(CsnbError, match="chi2-mean"):
        term_scores(TABLE, CLASSES, "gini")
