"""Fold a fit into one table of the terms worth keeping, in the order that scans fastest."""

import numpy as np

from csnb.aliases import FloatArray, IntArray
from csnb.model.clusters import NO_CLUSTER, TermClusters
from csnb.model.scoring import ScanScorer
from csnb.scan.lexicon import Lexicon
from csnb.semantics.keywords import highest
from csnb.semantics.sketches import sketches
from csnb.training.bayes import strengths
from csnb.training.plus.fitting import Fit, Fitter
from csnb.training.plus.recipe import Recipe
from csnb.training.plus.spaces import NO_RANK, Space
from csnb.vectors.geometry import membership

_COMMON_RANK = 5000  # Zipf's law, flattened at the top: a word's frequency goes as 1 / (rank + this)
_CLASSES_AT_ONCE = 64


def _spreads(fit: Fit) -> FloatArray:
    """How far each term's vectors set the classes' scores apart, squared."""
    spreads = np.zeros(len(fit.features.weights), np.float32)
    for rows, vectors, coefficients in fit.features.by_space(fit.coefficients):
        centred = coefficients - coefficients.mean(axis=1, keepdims=True)
        scores = vectors @ np.linalg.qr(centred.T).R.T  # as long as with every class, and narrower
        spreads += rows.power(2) @ np.einsum("ij,ij->i", scores, scores)
    return spreads


def _similar_words(fit: Fit, spaces: list[Space], how_many: int) -> IntArray:
    """The words beyond the keywords that are likely to move scores most, commonest first."""
    frequency = np.max([(space.ranks != NO_RANK) / (space.ranks + _COMMON_RANK) for space in spaces], axis=0)
    frequency[fit.features.keywords] = 0
    worth = frequency * (_spreads(fit) + 1e-9)
    words = np.flatnonzero(frequency)
    if len(words) > how_many:
        words = words[np.sort(highest(worth[words], how_many))]
    return words[np.argsort(-frequency[words], kind="stable")]


def assemble(fit: Fit, fitter: Fitter, recipe: Recipe) -> tuple[ScanScorer, TermClusters]:
    assert fit.clusters is not None
    terms, keywords, classes = fitter.terms, fit.features.keywords, fit.coefficients.shape[1]
    keywords = keywords[np.argsort(-fit.statistics.holding[keywords], kind="stable")]
    kept = np.concatenate([keywords, _similar_words(fit, terms.spaces, recipe.similar_words)])
    features, table = fit.features.only(kept), np.empty((len(kept), classes), np.float16)
    for first in fitter.crew.steps(range(0, classes, _CLASSES_AT_ONCE)):
        some = slice(first, first + _CLASSES_AT_ONCE)
        table[:, some] = features.table(fit.coefficients[:, some])
    lexicon = Lexicon.of(terms.words[kept].tolist(), terms.silenced, recipe.lead)
    weights, bias = features.weights.astype(np.float16), fit.coefficients[0].copy()

    of_term = fit.clusters[kept].astype(np.int16)
    members = np.flatnonzero(of_term[: len(keywords)] != NO_CLUSTER)
    summing = membership(of_term[members], np.arange(len(members)), (int(of_term.max()) + 1, len(members)))
    strength = summing @ strengths(fit.statistics.by_class[keywords[members]], table[members])
    scorer = ScanScorer(lexicon, table, weights, bias, features.usual_length)
    sketched = sketches(of_term, terms.spaces[-1].word_rows[kept], terms.spaces[-1].matrix)
    return scorer, TermClusters(of_term, len(keywords), strength.toarray(), sketched)
