"""Keyword selection: how much each term says about the class."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from csnb.aliases import FloatArray, IntArray
from csnb.errors import CsnbError

SELECTORS = ("mi", "mi-mean", "pmi", "pmi-mean", "chi2", "chi2-mean", "ig", "df", "tfidf")
FEWEST_TEXTS = 2
LARGEST_SHARE = 0.5
_CELLS_AT_ONCE = 1 << 16


def _sparse_document_counts(counts: csr_array, y: IntArray, classes: int) -> csr_array:
    holds = csr_array(((counts.data > 0).astype(np.int32), counts.indices, counts.indptr), counts.shape)
    members = csr_array((np.ones(len(y), np.int32), (y, np.arange(len(y)))), (classes, len(y)))
    return (members @ holds).T.tocsr()


def document_counts(counts: csr_array, y: IntArray, classes: int) -> IntArray:
    """How many texts of each class hold each term: (terms, classes), from counts of (texts, terms)."""
    return _sparse_document_counts(counts, y, classes).toarray()


def _information(joint: IntArray, term_total: IntArray, class_total: IntArray, texts: int) -> FloatArray:
    """One cell's part of a mutual information, in nats."""
    expected = np.multiply(term_total, class_total, dtype=float) / texts
    return joint / texts * np.log(np.divide(joint, expected, out=np.ones(joint.shape), where=joint > 0))


def _class_information(
    document_counts: IntArray, class_sizes: IntArray, texts: int, holding: IntArray
) -> FloatArray:
    """The two cells of each class: its texts with the term, and those without."""
    with_term = _information(document_counts, holding, class_sizes, texts)
    return with_term + _information(class_sizes - document_counts, texts - holding, class_sizes, texts)


def mutual_information(document_counts: IntArray, class_sizes: IntArray) -> FloatArray:
    """Between "the text holds the term" and "the text is in the class": (terms, classes), in nats."""
    texts, holding = class_sizes.sum(), document_counts.sum(axis=1, keepdims=True)
    inside = _class_information(document_counts, class_sizes, texts, holding)
    return inside + _class_information(holding - document_counts, texts - class_sizes, texts, holding)


def information_gain(document_counts: IntArray, class_sizes: IntArray) -> FloatArray:
    """H(class) - H(class | the text holds the term), for each term, in nats."""
    holding = document_counts.sum(axis=1, keepdims=True)
    return _class_information(document_counts, class_sizes, class_sizes.sum(), holding).sum(axis=1)


def pointwise_mutual_information(document_counts: IntArray, class_sizes: IntArray) -> FloatArray:
    """log P(class | term) / P(class), where that is positive: (terms, classes).

    One imaginary text, shared out by the priors, keeps a term seen once from tying with the best. With
    the negative values kept, the mean over classes would be highest for the terms that say nothing.
    """
    priors = class_sizes / class_sizes.sum()
    posteriors = (document_counts + priors) / (document_counts.sum(axis=1, keepdims=True) + 1)
    return np.log(np.maximum(posteriors / priors, 1))


def chi_square(document_counts: IntArray, class_sizes: IntArray) -> FloatArray:
    """Pearson's statistic of each 2×2 table: (terms, classes)."""
    texts, holding = float(class_sizes.sum()), document_counts.sum(axis=1, keepdims=True).astype(float)
    margins = holding * (texts - holding) * class_sizes * (texts - class_sizes)
    return texts * (texts * document_counts - holding * class_sizes) ** 2 / np.maximum(margins, 1)


def document_frequency(holding: IntArray, texts: int) -> FloatArray:
    """The number of texts that hold each term, or -inf for a term too rare or too common."""
    return np.where((holding >= FEWEST_TEXTS) & (holding <= LARGEST_SHARE * texts), holding, -np.inf)


def tf_idf(occurrences: FloatArray, holding: IntArray, texts: int) -> FloatArray:
    return occurrences * np.log(texts / np.maximum(holding, 1))


_BY_CLASS: dict[str, Callable[[IntArray, IntArray], FloatArray]] = {
    "mi": mutual_information,
    "pmi": pointwise_mutual_information,
    "chi2": chi_square,
}


def _table_scores(document_counts: IntArray, class_sizes: IntArray, selector: str) -> FloatArray:
    if selector == "ig":
        return information_gain(document_counts, class_sizes)
    measure, _, mean = selector.partition("-")
    scores = _BY_CLASS[measure](document_counts, class_sizes)
    return (scores * class_sizes).sum(axis=1) / class_sizes.sum() if mean else scores.max(axis=1)


def check_selector(selector: str) -> None:
    if selector not in SELECTORS:
        raise CsnbError(f"Unknown selector {selector!r}. Choose from {', '.join(SELECTORS)}.")


def term_scores(counts: csr_array, y: IntArray, selector: str = "mi") -> FloatArray:
    """A score for each term; -inf for one that no text holds, or that the selector cuts."""
    check_selector(selector)
    _, y, class_sizes = np.unique(y, return_inverse=True, return_counts=True)
    by_class = _sparse_document_counts(counts, y, len(class_sizes))
    holding = by_class.sum(axis=1)
    if selector == "df":
        return document_frequency(holding, len(y))
    if selector == "tfidf":
        occurrences = np.bincount(counts.indices, counts.data, counts.shape[1]).astype(float)
        return np.where(holding > 0, tf_idf(occurrences, holding, len(y)), -np.inf)
    scores = np.full(len(holding), -np.inf)
    present, step = np.flatnonzero(holding), max(1, _CELLS_AT_ONCE // len(class_sizes))
    for start in range(0, len(present), step):
        terms = present[start : start + step]
        scores[terms] = _table_scores(by_class[terms].toarray(), class_sizes, selector)
    return scores


def select_keywords(counts: csr_array, y: IntArray, how_many: int, selector: str = "mi") -> IntArray:
    """The columns of the best terms, best first. Of equal terms the earlier wins."""
    scores = term_scores(counts, y, selector)
    best = np.argsort(-scores, kind="stable")[:how_many]
    return best[np.isfinite(scores[best])]
