"""Training with no labelled text: seed words stand in for it, then label the clearest unlabelled texts."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from csnb.aliases import FloatArray, IntArray, Label
from csnb.errors import CsnbError
from csnb.model.model import Model
from csnb.model.results import NO_LABEL
from csnb.text.labels import checked_label_sets
from csnb.training.bayes import priors
from csnb.training.calibration import Calibration, nothing_held_out
from csnb.training.examples import Examples
from csnb.training.guessing import Guessing, with_guesses
from csnb.training.plus.assembly import assemble
from csnb.training.plus.recipe import Recipe, recipe_for
from csnb.training.plus.workshop import Workshop
from csnb.training.pool import drawn_from, pool_of
from csnb.training.sample import Sample
from csnb.training.settings import Settings
from csnb.training.teacher.teacher import Teacher

# Real texts lie far closer to the boundaries than seed words do. Two classes' margins mirror each other.
_CALIBRATION, _PAIR_CALIBRATION = Calibration(sharpness=3.7), Calibration(sharpness=1.85)
_SHARES = (0.5, 0.8)
_GUESS_WEIGHT = 0.3


def seed_texts(
    seed_words: Iterable[tuple[Label, Iterable[str]]], given_labels: list[Any]
) -> tuple[list[str], list[Label]]:
    """Each word as a text, and each class's words together as one more.

    A file names its classes as text, so beside numbered labels its 3 is their 3.
    """
    first = next(chain.from_iterable(checked_label_sets(given_labels[:100], len(given_labels[:100]))), "")
    texts, labels = [], []
    for label, given in seed_words:
        label = int(label) if isinstance(first, int) and str(label).isdecimal() else label
        words = given.split() if isinstance(given, str) else list(given)
        if not words:
            raise CsnbError(f"The class {label} has no seed words. Give it at least one.")
        texts += [*words, "，".join(words)]
        labels += [label] * (len(words) + 1)
    return texts, labels


def recipe_for_pool(lengths: IntArray, classes: int, settings: Settings) -> Recipe:
    """Guesses are worth far less than labels, so the vectors keep the weight that they have with few."""
    recipe, few = (
        recipe_for(lengths, classes, settings.keywords),
        recipe_for(lengths[: 10 * classes], classes),
    )
    return replace(recipe.with_vectors(few.vector_weight / recipe.vector_weight), c=few.c)


def train_from_seeds(examples: Examples, settings: Settings, unlabelled: Iterable[str] = ()) -> Model:
    seeds, classes = examples.shuffled(settings.seed), len(examples.labels)
    pool_texts = pool_of(drawn_from(unlabelled, settings), seeds)
    recipe = recipe_for(seeds.lengths, classes, settings.keywords)
    if pool_texts:
        recipe = recipe_for_pool(np.array(list(map(len, pool_texts))), classes, settings)
    workshop = Workshop.of(seeds, pool_texts, settings, recipe)
    quick, pool = workshop.fitter.quick(), workshop.more_rows
    teacher = Teacher.of(settings, seeds, pool_texts, pool)
    # How many words a class was given says nothing of its size.
    sample = grown = Sample.of(np.arange(len(seeds.y)), seeds.y, classes).evened(1)

    def refit(sample: Sample) -> FloatArray:
        own = quick.margins(quick.fit(sample, recipe), pool)
        return teacher.blended(sample, pool, own) if teacher else own

    if pool_texts:
        alone = train_from_seeds(examples, replace(settings, teacher=None))
        margins = alone.decision_function(pool_texts, workers=settings.workers)
        margins[alone.verdicts(pool_texts, workers=settings.workers).columns == NO_LABEL] = 0  # no guess
        teacher = teacher and teacher.unchecked(pool, margins)
        how = Guessing(_SHARES, -np.inf, lambda guessed: np.full(classes, _GUESS_WEIGHT))
        opinion = teacher.first_opinion(pool, margins) if teacher else margins
        grown = with_guesses(sample, pool, opinion, refit, how)
        if grown is sample:
            return alone
    fit, calibration = workshop.fitter.fit(grown, recipe), _PAIR_CALIBRATION if classes == 2 else _CALIBRATION
    if pool_texts:
        # A model is sure of its own guesses, right or wrong. So it may be no surer than the seed words were.
        confidence = calibration.confidence(margins).mean()
        calibration = calibration.with_mean_confidence(workshop.fitter.margins(fit, pool), confidence)
    guesses = grown.targets[len(sample.rows) :].indices
    decision = calibration.decision(examples.labels, priors(guesses, classes))
    facts = {"unlabelled_used": len(guesses)} | nothing_held_out()
    facts |= teacher.facts() if teacher else {}
    return workshop.model(*assemble(fit, workshop.fitter, recipe), decision, recipe, facts)
