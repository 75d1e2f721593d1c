"""Fold a fit into one table of the terms worth keeping, in the order that scans fastest."""

import numpy as np

from csnb.aliases import IntArray
from csnb.model.clusters import NO_CLUSTER, TermClusters
from csnb.model.scoring import ScanScorer
from csnb.scan.lexicon import Lexicon
from csnb.semantics.sketches import sketches
from csnb.training.bayes import strengths
from csnb.training.plus.fitting import Fit, Fitter
from csnb.training.plus.recipe import Recipe
from csnb.training.plus.terms import Terms
from csnb.vectors.geometry import membership

_CLASSES_AT_ONCE = 64


def _similar_words(terms: Terms, keywords: IntArray) -> IntArray:
    """Those that are no keywords, commonest first."""
    words = np.setdiff1d(np.flatnonzero(terms.is_similar), keywords, assume_unique=True)
    commonness = np.max([space.commonness()[words] for space in terms.spaces], axis=0)
    return words[np.argsort(-commonness, kind="stable")]


def assemble(fit: Fit, fitter: Fitter, recipe: Recipe) -> tuple[ScanScorer, TermClusters]:
    assert fit.clusters is not None
    terms, keywords, classes = fitter.terms, fit.features.keywords, fit.coefficients.shape[1]
    keywords = keywords[np.argsort(-fit.statistics.holding[keywords], kind="stable")]
    kept = np.concatenate([keywords, _similar_words(terms, keywords)])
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
