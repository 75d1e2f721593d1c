"""Keyword selection: how much each term says about the class."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import add

import numpy as np
from scipy.sparse import csr_array

from csnb.aliases import FloatArray, IntArray
from csnb.errors import CsnbError
from csnb.vectors.geometry import membership

SELECTORS = ("mi", "mi-mean", "pmi", "pmi-mean", "chi2", "chi2-mean", "ig", "df", "tfidf")
FEWEST_TEXTS = 2
LARGEST_SHARE = 0.5
_CELLS_AT_ONCE, _TERMS_AT_ONCE = 1 << 16, 1 << 14


@dataclass(frozen=True, eq=False)
class TermStatistics:
    """All that selectors need to know of some texts. Those of two sets of texts add up."""

    by_class: csr_array  # how many texts of each class hold each term: (terms, classes)
    holding: IntArray  # how many texts hold each term
    occurrences: FloatArray
    class_sizes: IntArray
    texts: int

    @classmethod
    def of(cls, counts: csr_array, targets: csr_array) -> "TermStatistics":
        """From counts of shape (texts, terms), and (texts, classes) with 1 where a text is in a class."""
        holds = csr_array(((counts.data > 0).astype(np.int32), counts.indices, counts.indptr), counts.shape)
        members, texts = targets.T.tocsr().astype(np.int32), counts.shape[0]
        holding, occurrences = np.ones(texts, np.int32) @ holds, np.ones(texts, np.float32) @ counts
        return cls(
            (members @ holds).T.tocsr(), holding.astype(np.int64), occurrences, members.sum(axis=1), texts
        )

    def __add__(self, other: "TermStatistics") -> "TermStatistics":
        return TermStatistics(*map(add, vars(self).values(), vars(other).values()))


def _of_single_labels(counts: csr_array, y: IntArray, classes: int) -> TermStatistics:
    return TermStatistics.of(counts, membership(np.arange(len(y)), y, (len(y), classes)))


def document_counts(counts: csr_array, y: IntArray, classes: int) -> IntArray:
    """How many texts of each class hold each term: (terms, classes), from counts of (texts, terms)."""
    return _of_single_labels(counts, y, classes).by_class.toarray()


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


def mutual_information(inside: IntArray, class_sizes: IntArray, texts: int, holding: IntArray) -> FloatArray:
    """Between "the text holds the term" and "the text is in the class", in nats."""
    outside = _class_information(holding - inside, texts - class_sizes, texts, holding)
    return _class_information(inside, class_sizes, texts, holding) + outside


def _mutual_information_table(document_counts: IntArray, class_sizes: IntArray) -> FloatArray:
    holding = document_counts.sum(axis=1, keepdims=True)
    return mutual_information(document_counts, class_sizes, class_sizes.sum(), holding)


def _best_mutual_information(
    by_class: csr_array, sizes: IntArray, texts: int, holding: IntArray
) -> FloatArray:
    """Each term's maximum over classes, in time that does not grow with the classes that lack it.

    Among those, the largest class gives the most.
    """
    largest_first = np.argsort(-sizes, kind="stable")
    cells, sizes = by_class[:, largest_first].sorted_indices(), sizes[largest_first]
    starts, lengths = cells.indptr[:-1], np.diff(cells.indptr)
    present = mutual_information(cells.data, sizes[cells.indices], texts, holding.repeat(lengths))
    first_lacking = np.add.reduceat(cells.indices == np.arange(cells.nnz) - starts.repeat(lengths), starts)
    lacking = mutual_information(0 * holding, np.r_[sizes, 0][first_lacking], texts, holding)
    return np.maximum(np.maximum.reduceat(present, starts), lacking)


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
    "mi": _mutual_information_table,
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


def _scores(statistics: TermStatistics, selector: str) -> FloatArray:
    check_selector(selector)
    holding, sizes, texts = statistics.holding, statistics.class_sizes, statistics.texts
    if selector == "df":
        return document_frequency(holding, texts)
    if selector == "tfidf":
        return np.where(holding > 0, tf_idf(statistics.occurrences.astype(float), holding, texts), -np.inf)
    scores, present = np.full(len(holding), -np.inf), np.flatnonzero(np.diff(statistics.by_class.indptr))
    step = _TERMS_AT_ONCE if selector == "mi" else max(1, _CELLS_AT_ONCE // len(sizes))
    for start in range(0, len(present), step):
        terms = present[start : start + step]
        cells = statistics.by_class[terms]
        if selector == "mi":
            scores[terms] = _best_mutual_information(cells, sizes, texts, holding[terms])
        else:
            scores[terms] = _table_scores(cells.toarray()[:, sizes > 0], sizes[sizes > 0], selector)
    return scores


def term_scores(counts: csr_array, y: IntArray, selector: str = "mi") -> FloatArray:
    """A score for each term; -inf for one that no text holds, or that the selector cuts."""
    classes, y = np.unique(y, return_inverse=True)
    return _scores(_of_single_labels(counts, y, len(classes)), selector)


def highest(scores: FloatArray, how_many: int) -> IntArray:
    """The places of the best finite scores, best first. Of equal ones the earlier wins."""
    least = np.partition(scores, -how_many)[-how_many] if 0 < how_many < len(scores) else -np.inf
    contenders = np.flatnonzero((scores >= least) & np.isfinite(scores))
    return contenders[np.argsort(-scores[contenders], kind="stable")[:how_many]]


def best_terms(statistics: TermStatistics, how_many: int, selector: str = "mi") -> IntArray:
    return highest(_scores(statistics, selector), how_many)


def select_keywords(counts: csr_array, y: IntArray, how_many: int, selector: str = "mi") -> IntArray:
    """The columns of the best terms, best first."""
    return highest(term_scores(counts, y, selector), how_many)
