"""Cut a fit down to the terms worth keeping, in the order that scans fastest."""

import numpy as np

from csnb.aliases import IntArray
from csnb.model.clusters import NO_CLUSTER, TermClusters
from csnb.model.scoring import ScanScorer
from csnb.scan.lexicon import Lexicon
from csnb.training.bayes import class_totals, strengths
from csnb.training.margins import Fit, Sample
from csnb.training.recipe import Recipe
from csnb.training.spaces import Space
from csnb.training.terms import Terms
from csnb.vectors.geometry import membership

_COMMON_RANK = 5000  # Zipf's law, flattened at the top: a word's frequency goes as 1 / (rank + this)


def _similar_words(fit: Fit, spaces: list[Space], how_many: int) -> IntArray:
    """The words beyond the keywords that are likely to move scores most, commonest first."""
    frequency = np.max([(space.ranks >= 0) / (space.ranks + _COMMON_RANK) for space in spaces], axis=0)
    frequency[fit.features.keywords] = 0
    words = np.flatnonzero(frequency)
    worth = frequency[words] * fit.table[words].var(axis=1)
    words = words[np.argsort(-worth, kind="stable")[:how_many]]
    return words[np.argsort(-frequency[words], kind="stable")]


def assemble(
    fit: Fit, terms: Terms, spaces: list[Space], sample: Sample, recipe: Recipe
) -> tuple[ScanScorer, TermClusters]:
    keywords = fit.features.keywords
    totals = class_totals(terms.frequencies[sample.rows], sample.y, len(fit.bias))[keywords]
    commonest = np.argsort(-totals.sum(axis=1), kind="stable")
    keywords, totals = keywords[commonest], totals[commonest]
    kept = np.concatenate([keywords, _similar_words(fit, spaces, recipe.similar_words)])

    lexicon = Lexicon.of([terms.words[term] for term in kept.tolist()], terms.silenced, recipe.lead)
    table, weights = fit.table[kept].astype(np.float16), fit.features.weights[kept].astype(np.float16)
    of_term = fit.features.clusters[kept].astype(np.int16)

    clusters = fit.features.clusters[keywords]
    members = np.flatnonzero(clusters != NO_CLUSTER)
    summing = membership(clusters[members], members, (int(of_term.max()) + 1, len(keywords)))
    strength = summing @ strengths(totals, fit.table[keywords])
    return ScanScorer(lexicon, table, weights, fit.bias, fit.features.usual_length), TermClusters(
        of_term, len(keywords), strength.astype(np.float32)
    )
