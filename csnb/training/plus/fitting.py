"""One fit of `plus`: choose keywords, make features, and solve for their coefficients."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import add

import numpy as np
from scipy.sparse import vstack

from csnb.aliases import FloatArray, IntArray
from csnb.errors import CsnbError
from csnb.semantics.clusters import NO_ROW, TIGHT, cluster_words
from csnb.semantics.keywords import TermStatistics, best_terms
from csnb.training.crew import Crew
from csnb.training.plus.features import Features
from csnb.training.plus.recipe import Recipe
from csnb.training.plus.solver import Design, Problem
from csnb.training.plus.terms import Terms
from csnb.training.sample import Sample
from csnb.training.settings import Settings
from csnb.training.shelf import Shelf

NO_KEYWORDS = "The texts hold no term that could be a keyword. Check the stop words and the selector."
_SKEWED = 10  # a class this many times smaller than the largest gets keywords of its own
_BALANCED_SAMPLE, _BALANCED_SHARE = 20, 0.1
_TYPICAL_TEXTS = 500


@dataclass(frozen=True, eq=False)
class Fit:
    features: Features
    coefficients: FloatArray  # (features, classes)
    statistics: TermStatistics
    clusters: IntArray | None  # of each term


@dataclass(frozen=True, eq=False)
class Fitter:
    terms: Terms
    settings: Settings
    crew: Crew
    threshold: float | None  # None leaves the clusters out

    def quick(self) -> "Fitter":
        """For scoring its own texts. Beside the vectors, clusters hardly move a margin."""
        return replace(self, terms=self.terms.counted(), threshold=None)

    def using(self, crew: Crew) -> "Fitter":
        return replace(self, crew=crew)

    def _parts(self, sample: Sample) -> int:
        return len(np.unique(np.searchsorted(self.terms.frequencies.bounds, sample.rows, "right")))

    def _statistics(self, sample: Sample) -> TermStatistics:
        parts = self.crew.steps(
            self.terms.frequencies.take(sample.rows), "Choosing keywords", self._parts(sample)
        )
        return reduce(add, (TermStatistics.of(part, sample.targets[place]) for place, part in parts))

    def _keywords(self, sample: Sample, statistics: TermStatistics, how_many: int) -> IntArray:
        chosen = [best_terms(statistics, how_many, self.settings.selector), self.terms.user_words]
        sizes = statistics.class_sizes
        if len(chosen[0]) == how_many and sizes.max() > _SKEWED * sizes.min():
            balanced = self._statistics(sample.first_of_each_class(_BALANCED_SAMPLE))
            chosen.append(best_terms(balanced, int(how_many * _BALANCED_SHARE), self.settings.selector))
        keywords = np.concatenate(chosen)
        if not len(keywords):
            raise CsnbError(NO_KEYWORDS)
        return keywords[np.sort(np.unique(keywords, return_index=True)[1])]

    def _clusters(self, keywords: IntArray, recipe: Recipe) -> IntArray | None:
        """They are formed in the last of the spaces: the user's, if there is one."""
        if self.threshold is None:
            return None
        space = self.terms.spaces[-1]
        rows = np.where(self.terms.is_similar, space.word_rows, NO_ROW)
        rows[keywords] = space.word_rows[keywords]
        founders = keywords[rows[keywords] != NO_ROW][: recipe.cluster_keywords]
        return cluster_words(founders, rows, space.matrix, self.threshold, TIGHT)

    def fits(self, sample: Sample, recipes: list[Recipe]) -> list[Fit]:
        """A fit for each recipe. All take the first one's keywords and clusters."""
        frequencies, statistics = self.terms.frequencies, self._statistics(sample)
        keywords = self._keywords(sample, statistics, recipes[0].keywords)
        clusters = self._clusters(keywords, recipes[0])
        some = sample.rows[:: 1 + len(sample.rows) // _TYPICAL_TEXTS]
        typical = vstack([part for _, part in self.crew.steps(frequencies.take(some))], format="csr")
        fits = []
        for recipe in recipes:
            features = Features.of(self.terms, keywords, statistics, clusters, typical, recipe)
            designs, sizes = Shelf(Design.size), []
            for _, part in self.crew.steps(
                frequencies.take(sample.rows), "Making features", self._parts(sample)
            ):
                designs.append(features.design(part))
                sizes.append(part.shape[0])
            problem = Problem(designs, sizes, features.width, sample.targets, recipe.c * sample.weights)
            fits.append(Fit(features, problem.solve(self.settings.seed, self.crew), statistics, clusters))
        return fits

    def fit(self, sample: Sample, recipe: Recipe) -> Fit:
        return self.fits(sample, [recipe])[0]

    def margins(self, fit: Fit, rows: IntArray) -> FloatArray:
        """For rising rows, of which there is at least one."""
        parts = self.crew.steps(self.terms.frequencies.take(rows))
        return np.vstack([fit.features.design(part).margins(fit.coefficients) for _, part in parts])
