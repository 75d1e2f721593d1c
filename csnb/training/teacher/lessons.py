"""A teacher beside labelled texts: how far to trust it, and the guesses that csnb then learns from."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.training.calibration import HeldOut
from csnb.training.examples import places_in_class
from csnb.training.guessing import clearest
from csnb.training.plus.choosing import Choice, held_out_margins
from csnb.training.plus.fitting import Fitter
from csnb.training.plus.recipe import Recipe
from csnb.training.sample import Sample
from csnb.training.teacher.teacher import Teacher

_SHARE = 0.7  # of the pool, that gets a label
_CLASS_WEIGHT, _HEAVIEST_GUESS = 8.0, 0.3  # of a class's guesses, in its labels; of one, in labelled texts
_SIGN_OF_HARM = -1.0  # in standard errors
_SHARPNESSES = np.geomspace(0.5, 30, 25)
_MOST_CELLS = 300_000  # enough to choose one number


def _losses(margins: FloatArray, truth: BoolArray) -> FloatArray:
    """The mean of -log P over each text's labels, at the sharpness that suits these margins best."""
    behind = margins - margins.max(axis=1, keepdims=True)

    def at(sharpness: float) -> FloatArray:
        odds = np.exp(sharpness * behind)
        surprises = -np.log(odds / odds.sum(axis=1, keepdims=True) + 1e-3)
        return (surprises * truth).sum(axis=1) / truth.sum(axis=1).clip(min=1)

    return min(map(at, _SHARPNESSES), key=np.sum)


def _is_worse(pupil: HeldOut, rival: HeldOut, sample: Sample) -> bool:
    """By mistakes. Guessed labels hide the runners-up, so the log loss would reject a more accurate pupil."""
    ours, theirs = (sample.targets[pupil.rows, held.margins.argmax(axis=1)] for held in (pupil, rival))
    return bool((ours - theirs).sum() < _SIGN_OF_HARM * np.linalg.norm(ours - theirs))


def _clearest_sets(margins: FloatArray, labels_a_text: float) -> tuple[IntArray, BoolArray]:
    """The texts whose margins all lie far from a cut that gives as many labels as labelled texts have."""
    cut = np.quantile(margins, 1 - labels_a_text / margins.shape[1])
    ranked = np.argsort(-abs(margins - cut).min(axis=1), kind="stable")
    ranked = ranked[margins[ranked].max(axis=1) > cut]
    firsts = margins[ranked].argmax(axis=1)
    chosen = np.sort(ranked[places_in_class(firsts) + 1 <= _SHARE * np.bincount(firsts)[firsts]])
    return chosen, margins[chosen] > cut


@dataclass(frozen=True, eq=False)
class Lesson:
    teacher: Teacher
    several: bool  # labels a text

    def with_pool(self, fitter: Fitter, sample: Sample, pool: IntArray, recipe: Recipe) -> Sample:
        """In one round, since further ones drift back to csnb's own opinion."""
        margins = self.teacher.blended(sample, pool, fitter.margins(fitter.fit(sample, recipe), pool))
        if self.several:
            labelled = sample[self.teacher.has_read(sample.rows)].targets
            chosen, sets = _clearest_sets(margins, labelled.nnz / labelled.shape[0])
            guesses = Sample(
                pool[chosen], csr_array(sets, dtype=np.float32), np.ones(len(chosen), np.float32)
            )
        else:
            chosen, y = clearest(margins, _SHARE, -np.inf)
            guesses = Sample.of(pool[chosen], y, margins.shape[1])
        by_class = _CLASS_WEIGHT * sample.class_weights() / guesses.class_weights().clip(min=1)
        weights = guesses.targets @ by_class.clip(max=_HEAVIEST_GUESS) / guesses.targets.sum(axis=1)
        return sample + replace(guesses, weights=weights.astype(np.float32))

    def _weighed(self, fitter: Fitter, sample: Sample, folds: list[BoolArray], recipe: Recipe) -> Teacher:
        parts = []
        for held in folds:
            is_held = np.pad(held, (0, len(sample.rows) - len(held)))
            kept, asked = sample[~is_held], sample[is_held & self.teacher.has_read(sample.rows)]
            if len(asked.rows):
                own = fitter.margins(fitter.fit(kept, recipe), asked.rows)
                parts.append((own, self.teacher.margins(kept, asked.rows, own), asked.targets.toarray() > 0))
        if not parts:
            return self.teacher
        most = _MOST_CELLS // sample.targets.shape[1]
        own, its, truth = (np.vstack(part)[:most] for part in zip(*parts, strict=True))
        return self.teacher.checked(own, its, partial(_losses, truth=truth))

    def given(
        self, fitter: Fitter, sample: Sample, folds: list[BoolArray], pool: IntArray, untaught: Choice
    ) -> tuple[Choice, dict[str, Any]]:
        """The choice, and facts for `info`. The blend must beat csnb, and its pupil must be no worse."""
        recipe = untaught.recipe
        teacher = self._weighed(fitter, sample, folds, recipe)
        if not teacher.is_checked:
            teacher = teacher.unchecked(pool, fitter.margins(fitter.fit(sample, recipe), pool))
        if not teacher.weight:
            return untaught, teacher.facts()
        grow, held_out = replace(self, teacher=teacher).with_pool, untaught.held_out
        if folds:
            [held_out] = held_out_margins(fitter, sample, folds, [recipe], pool, grow)
            if _is_worse(held_out, untaught.held_out, sample):
                return untaught, replace(teacher, weight=0.0).facts()
        return Choice(recipe, True, held_out, grow), teacher.facts()
