"""The default method: keywords, clusters and vectors side by side, refitted by an SVM and calibrated."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.model.decision import Decision
from csnb.model.model import Model
from csnb.text.folding import fold_words
from csnb.training.assembly import assemble
from csnb.training.bayes import priors
from csnb.training.calibration import advantage, head_starts, held_out_facts, sharpness
from csnb.training.examples import Examples
from csnb.training.margins import Fit, Fitter, Sample
from csnb.training.recipe import Recipe
from csnb.training.self_training import drawn_from, unlabelled_pool, with_guesses
from csnb.training.settings import Settings
from csnb.training.spaces import Space, prepared_vectors
from csnb.training.terms import find_terms

DESCRIPTION = (
    "CSNB plus: Bayes-weighted keywords, their expanded clusters and mean word vectors, "
    "refitted by a linear SVM and calibrated on held-out texts"
)
_MOST_TEXTS_TO_SEARCH = 2000
_CLEAR_ADVANTAGE, _SIGN_OF_HARM = 2.5, -1.0  # in standard errors


@dataclass(frozen=True, eq=False)
class Choice:
    """What the held-out texts decided."""

    recipe: Recipe
    uses_pool: bool
    truth: IntArray
    margins: FloatArray


def _choose(fitter: Fitter, sample: Sample, folds: list[BoolArray], pool: IntArray, recipe: Recipe) -> Choice:
    """Depart from the recipe only for a clear gain on held-out texts; drop the pool at a sign of harm."""
    if not folds:
        return Choice(recipe, len(pool) > 0, np.empty(0, np.intp), np.empty((0, sample.y.max() + 1)))
    searched = len(sample.rows) <= _MOST_TEXTS_TO_SEARCH
    recipes = [recipe, *(recipe.rivals(len(fitter.spaces) > 1) if searched else [])]
    folds = [np.pad(held, (0, len(sample.rows) - len(held))) for held in folds]
    kept = [Sample(sample.rows[~held], sample.y[~held], sample.weights[~held]) for held in folds]
    held_out = [fitter.frequencies[sample.rows[held]] for held in folds]
    truth = np.concatenate([sample.y[held] for held in folds])

    def margins_of(fits: Iterable[Fit]) -> FloatArray:
        return np.vstack([fit.margins(texts) for fit, texts in zip(fits, held_out, strict=True)])

    by_recipe = list(zip(*(fitter.fit(part, recipes) for part in kept), strict=True))
    margins = [margins_of(fits) for fits in by_recipe]
    best = 0
    for rival in range(1, len(recipes)):
        if advantage(truth, margins[rival], margins[best]) > _CLEAR_ADVANTAGE:
            best = rival
    choice = Choice(recipes[best], False, truth, margins[best])
    if len(pool):
        grown = (
            with_guesses(fitter, part, pool, choice.recipe, fit)
            for part, fit in zip(kept, by_recipe[best], strict=True)
        )
        with_pool = margins_of(fitter.fit(part, [choice.recipe])[0] for part in grown)
        if advantage(truth, with_pool, choice.margins) > _SIGN_OF_HARM:
            return replace(choice, uses_pool=True, margins=with_pool)
    return choice


def train_plus(
    examples: Examples, settings: Settings, recipe: Recipe, unlabelled: Iterable[str] = ()
) -> Model:
    distinct, classes = examples.subset(examples.distinct()), len(examples.labels)
    segmenter = settings.make_segmenter()
    vectors = prepared_vectors(settings.user_vectors(), recipe.width, recipe.topic_words)
    threshold, threshold_source = settings.choose_threshold(vectors[-1])

    # A class's name is one more text of that class, where every name is a known word.
    names = fold_words([str(label) for label in examples.labels])
    named = recipe.class_names and all(len(name) > 1 and name in vectors[0].row_of for name in names)
    texts = [*distinct.texts, *(names if named else [])]
    y = np.r_[distinct.y, np.arange(classes if named else 0)]
    sample = Sample(np.arange(len(y)), y, np.ones(len(y)))
    pool_texts = unlabelled_pool(drawn_from(unlabelled, settings.seed), distinct.texts, recipe)
    pool = len(texts) + np.arange(len(pool_texts))

    words = list(chain.from_iterable(space.words for space in vectors))
    terms = find_terms([*texts, *pool_texts], words, segmenter, recipe, settings.workers)
    user_terms = np.flatnonzero(
        np.fromiter(map(segmenter.user_words.__contains__, terms.words), bool, terms.frequencies.shape[1])
    )
    spaces = [Space.of(space, terms.words) for space in vectors]
    fitter = Fitter(terms.frequencies, spaces, threshold, user_terms, settings)
    quick = fitter.for_counted_terms()

    choice = _choose(
        quick, sample, distinct.held_out_folds(settings.seed) if settings.held_out else [], pool, recipe
    )
    if choice.uses_pool:
        sample = with_guesses(quick, sample, pool, choice.recipe, quick.fit(sample, [choice.recipe])[0])
    [fit] = fitter.fit(sample, [choice.recipe])
    offsets = head_starts(np.bincount(distinct.y), choice.truth, choice.margins)
    factor = sharpness(choice.truth, choice.margins + offsets, recipe.sharpness)
    scorer, clusters = assemble(replace(fit, bias=fit.bias + offsets), terms, spaces, sample, choice.recipe)
    info = {
        "method": "plus",
        "description": DESCRIPTION,
        "keywords": clusters.keyword_count,
        "similar_words": len(clusters.of_term) - clusters.keyword_count,
        "clusters": len(clusters.strength),
        "threshold": threshold,
        "threshold_source": threshold_source,
        "unlabelled_used": len(sample.rows) - len(texts),
        "c": choice.recipe.c,
        "vector_weight": choice.recipe.vector_weight,
        "sharpness": factor,
        **held_out_facts([choice.truth], [choice.margins + offsets]),
    }
    return Model(
        scorer, Decision(examples.labels, priors(examples.y, classes), factor), clusters, segmenter, info
    )
