"""`plus` from labelled texts, top to bottom."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from csnb.aliases import Label
from csnb.model.model import Model
from csnb.training.bayes import priors
from csnb.training.calibration import head_starts
from csnb.training.crew import Crew
from csnb.training.examples import Examples
from csnb.training.plus.assembly import assemble
from csnb.training.plus.choosing import choose
from csnb.training.plus.recipe import Recipe
from csnb.training.plus.workshop import Workshop
from csnb.training.pool import as_headlines, drawn_from, pool_of
from csnb.training.sample import Sample
from csnb.training.settings import Settings
from csnb.training.several import several_labels
from csnb.training.teacher.lessons import Lesson
from csnb.training.teacher.teacher import Teacher

# With more, the rivals seldom win and take long.
_MOST_TEXTS_TO_SEARCH, _MOST_CELLS_TO_SEARCH = 2000, 200_000
_EVENING = 0.5  # more helps where classes are steeply skewed, and costs where they are mildly so


def telling_names(labels: list[Label]) -> dict[int, str]:
    """The names that are words, by class. A number or a lone Latin letter says nothing of its class."""
    letters = ("".join(filter(str.isalpha, str(label))) for label in labels)
    return {
        number: label
        for number, (label, word) in enumerate(zip(labels, letters, strict=True))
        if isinstance(label, str) and (len(word) > 1 or not word.isascii())
    }


def train_plus(
    examples: Examples, settings: Settings, recipe: Recipe, unlabelled: Iterable[str] = ()
) -> Model:
    distinct, classes = examples.shuffled(settings.seed), len(examples.labels)
    names = telling_names(examples.labels) if recipe.name_weight else {}
    drawn = drawn_from(unlabelled, settings)
    pool_texts = pool_of(
        as_headlines(drawn, distinct.real(), settings) if recipe.headlines else drawn, distinct
    )
    workshop = Workshop.of(distinct, [*names.values(), *pool_texts], settings, recipe)
    fitter, (name_rows, pool) = workshop.fitter, np.split(workshop.more_rows, [len(names)])
    texts, teacher = len(distinct.y), Teacher.of(settings, distinct, pool_texts, pool)
    named = Sample.of(name_rows, np.array(list(names), np.intp), classes, recipe.name_weight)
    sample = Sample(np.arange(texts), distinct.members(), np.ones(texts, np.float32)) + named
    sample = sample if examples.several else sample.evened(_EVENING)

    folds = distinct.held_out_folds(settings.seed) if settings.held_out else []
    searched = texts <= _MOST_TEXTS_TO_SEARCH and texts * classes <= _MOST_CELLS_TO_SEARCH
    recipes = [recipe, *(recipe.rivals(len(fitter.terms.spaces) > 1) if searched else [])]

    def chosen(crew: Crew) -> Any:
        return choose(fitter.quick().using(crew), sample, folds, pool, recipes)

    def fitted(crew: Crew, grown: Sample = sample, recipe: Recipe = recipe) -> Any:
        return assemble(fitter.using(crew).fit(grown, recipe), fitter.using(crew), recipe)

    # The choice is usually the first recipe, so a second thread fits that meanwhile.
    waits = len(pool) or fitter.crew.workers == 1
    jobs: list[Callable[[Crew], Any]] = [chosen] if waits else [fitted, chosen]
    *ready, choice = fitter.crew.map(lambda job, crew: job(crew), jobs)
    facts: dict[str, Any] = {}
    if teacher:
        choice, facts = Lesson(teacher, examples.several).given(fitter.quick(), sample, folds, pool, choice)
    grown = choice.grow(fitter.quick(), sample, pool, choice.recipe) if choice.uses_pool else sample
    scorer, clusters = (
        ready[0] if ready and choice.recipe is recipe else fitted(fitter.crew, grown, choice.recipe)
    )

    facts["unlabelled_used"] = len(grown.rows) - len(sample.rows)
    if examples.several:
        decision, scores = several_labels(distinct, choice.held_out)
        return workshop.model(scorer, clusters, decision, choice.recipe, facts | scores)
    offsets = head_starts(np.bincount(distinct.y), choice.held_out)
    held_out = choice.held_out.shifted(offsets)
    one = recipe.calibration.fitted(held_out).decision(examples.labels, priors(distinct.y, classes))
    return workshop.model(
        replace(scorer, bias=scorer.bias + offsets), clusters, one, choice.recipe, facts | held_out.facts()
    )
