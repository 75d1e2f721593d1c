"""The two ends of every `plus` training: from texts to a fitter, and from a fit to a model."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from csnb.aliases import IntArray
from csnb.errors import CsnbError
from csnb.model.clusters import TermClusters
from csnb.model.decision import Decision
from csnb.model.model import Model
from csnb.model.scoring import ScanScorer
from csnb.model.several import SeveralLabels
from csnb.text.segmenting import Segmenter
from csnb.training.examples import Examples, places_in_class
from csnb.training.plus.fitting import NO_KEYWORDS, Fitter
from csnb.training.plus.recipe import Recipe
from csnb.training.plus.spaces import vocabularies
from csnb.training.plus.terms import find_terms
from csnb.training.settings import Settings

DESCRIPTION = (
    "CSNB plus: keywords, their expanded clusters and mean word vectors, fitted by a linear SVM. "
    "Its probabilities are {}"
)


def _surveyed(examples: Examples, characters: int) -> Iterable[str]:
    """The classes take turns, so that a small one is never left out."""
    turns = np.argsort(places_in_class(examples.y), kind="stable")
    fitting = np.searchsorted(examples.lengths[turns].cumsum(), characters)
    return examples.subset(np.sort(turns[: fitting + 1])).texts()


@dataclass(frozen=True, eq=False)
class Workshop:
    fitter: Fitter
    segmenter: Segmenter
    threshold_source: str
    more_rows: IntArray  # of the texts after the examples

    @classmethod
    def of(cls, examples: Examples, more: list[str], settings: Settings, recipe: Recipe) -> "Workshop":
        """The fitter's rows are the examples, then `more`."""
        size = len(examples.y)
        crew = settings.crew()
        segmenter = settings.make_segmenter()
        known = vocabularies(settings.user_vectors(), recipe.width, recipe.topic_words)
        threshold, source = settings.choose_threshold(known[-1].vectors)
        texts = crew.steps(chain(examples.texts(), more), "Counting terms", size + len(more), "texts")
        terms = find_terms(
            texts, [*_surveyed(examples, recipe.surveyed), *more], known, segmenter, recipe, crew.workers
        )
        if not any(part.nnz for _, part in terms.frequencies.take(np.arange(size))):
            raise CsnbError(NO_KEYWORDS)
        return cls(Fitter(terms, settings, crew, threshold), segmenter, source, size + np.arange(len(more)))

    def model(
        self,
        scorer: ScanScorer,
        clusters: TermClusters,
        decision: Decision | SeveralLabels,
        recipe: Recipe,
        facts: dict[str, Any],
    ) -> Model:
        probabilities = (
            "calibrated on held-out texts" if facts["held_out_texts"] else "estimates: no text was held out"
        )
        info = {
            "method": "plus",
            "description": DESCRIPTION.format(probabilities),
            "keywords": clusters.keyword_count,
            "similar_words": len(clusters.of_term) - clusters.keyword_count,
            "clusters": len(clusters.strength),
            "threshold": self.fitter.threshold,
            "threshold_source": self.threshold_source,
            "c": recipe.c,
            "vector_weight": recipe.vector_weight,
        }
        if isinstance(decision, Decision):
            info["sharpness"] = decision.sharpness
        return Model(scorer, decision, clusters, self.segmenter, info | facts)
