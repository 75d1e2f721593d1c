"""What the held-out texts decide: the recipe, and whether unlabelled text helps."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.training.calibration import HeldOut, advantage
from csnb.training.crew import Crew
from csnb.training.guessing import Guessing, with_guesses
from csnb.training.plus.fitting import Fitter
from csnb.training.plus.recipe import Recipe
from csnb.training.sample import Sample

_CLEAR_ADVANTAGE = 2.5  # in standard errors
_SHARES = (0.5, 0.8)
_LEAST_MARGIN = -0.5  # with few labels, even a clear text of a class scores below 0
_HEAVIEST_GUESS = 0.3  # in labelled texts


Grow = Callable[[Fitter, Sample, IntArray, Recipe], Sample]  # adds guesses from a pool


def with_pool(fitter: Fitter, sample: Sample, pool: IntArray, recipe: Recipe) -> Sample:
    """The labels say how large each class is, so a class's guesses together weigh no more than its labels."""

    def refit(grown: Sample) -> FloatArray:
        return fitter.margins(fitter.fit(grown, recipe), pool)

    def weight(guessed: IntArray) -> FloatArray:
        return np.minimum(sample.class_weights() / np.maximum(guessed, 1), _HEAVIEST_GUESS)

    return with_guesses(sample, pool, refit(sample), refit, Guessing(_SHARES, _LEAST_MARGIN, weight))


@dataclass(frozen=True, eq=False)
class Choice:
    recipe: Recipe
    uses_pool: bool
    held_out: HeldOut
    grow: Grow = with_pool


def held_out_margins(
    fitter: Fitter,
    sample: Sample,
    folds: list[BoolArray],
    recipes: list[Recipe],
    pool: IntArray | None = None,
    grow: Grow = with_pool,
) -> list[HeldOut]:
    """For each recipe. The folds cover the sample's first texts; any others are always trained on."""

    def margins(held: BoolArray, crew: Crew) -> list[FloatArray]:
        mine, kept = fitter.using(crew), sample[~np.pad(held, (0, len(sample.rows) - len(held)))]
        fits = mine.fits(kept if pool is None else grow(mine, kept, pool, recipes[0]), recipes)
        return [mine.margins(fit, sample.rows[np.flatnonzero(held)]) for fit in fits]

    places = np.concatenate([np.flatnonzero(held) for held in folds])
    rows, truth = sample.rows[places], sample.targets[places].argmax(axis=1)
    return [
        HeldOut(rows, truth, np.vstack(parts)) for parts in zip(*fitter.crew.map(margins, folds), strict=True)
    ]


def choose(
    fitter: Fitter, sample: Sample, folds: list[BoolArray], pool: IntArray, recipes: list[Recipe]
) -> Choice:
    """Depart from the first recipe only for a clear gain; use the pool only for some gain."""
    if not folds:
        nothing = HeldOut(
            sample.rows[:0], sample.rows[:0], np.empty((0, sample.targets.shape[1]), np.float32)
        )
        return Choice(recipes[0], len(pool) > 0, nothing)
    results, best = held_out_margins(fitter, sample, folds, recipes), 0
    for rival in range(1, len(recipes)):
        if advantage(results[rival], results[best]) > _CLEAR_ADVANTAGE:
            best = rival
    if len(pool):
        [grown] = held_out_margins(fitter, sample, folds, [recipes[best]], pool)
        if advantage(grown, results[best]) > 0:
            return Choice(recipes[best], True, grown)
    return Choice(recipes[best], False, results[best])
