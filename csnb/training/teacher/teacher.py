"""A second opinion on the pool: ridge regression on an encoder's vectors, blended with csnb's margins."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.errors import CsnbError
from csnb.threads import worker_count
from csnb.training.examples import Examples, places_in_class
from csnb.training.guessing import clearest
from csnb.training.sample import Sample
from csnb.training.settings import Settings
from csnb.training.teacher.encoders import encoder_for
from csnb.vectors.geometry import whitened

_FEWEST_UNLABELLED = 100
_MOST_LABELLED = 5000  # more take long to encode, and add little
_WIDEST, _WIDTH, _WHITENING = 1024, 256, 0.25
_PENALTY = 1.0  # for unit vectors
_WEIGHTS, _TYPICAL_WEIGHT = (0.2, 0.35, 0.5, 0.65, 0.8), 0.5
_SIGN_OF_HELP = 1.0  # in standard errors
_CLEAR_SHARE, _GUESS_WEIGHT = 0.3, 0.3  # of the guesses that stand in for labels
_LEAST_EXPLAINED = 0.05  # of the variance of csnb's own guesses


def _to_read(examples: Examples) -> IntArray:
    """The classes take turns, and a text's hash sets its place, so that a rerun finds most in the cache.

    Seed words are left out, since an encoder puts lone words far from any real text.
    """
    real = np.flatnonzero(examples.is_real())
    real = real[np.argsort(examples.digests[examples.rows[real]], kind="stable")]
    return np.sort(real[np.argsort(places_in_class(examples.y[real]), kind="stable")[:_MOST_LABELLED]])


def _narrowed(vectors: FloatArray) -> FloatArray:
    if vectors.shape[1] > _WIDEST:  # whitening takes the cube of the width
        vectors = vectors @ np.random.default_rng(0).standard_normal((vectors.shape[1], _WIDEST), np.float32)
    return whitened(vectors, _WIDTH, _WHITENING)


def _clear_guesses(pool: IntArray, margins: FloatArray) -> Sample:
    chosen, y = clearest(margins, _CLEAR_SHARE, -np.inf)
    return Sample.of(pool[chosen], y, margins.shape[1], _GUESS_WEIGHT)


@dataclass(frozen=True, eq=False)
class Teacher:
    name: str
    rows: IntArray  # those of the fitter's that it has read, in rising order
    vectors: FloatArray
    weight: float = 0.0  # of its margins in a blend
    is_checked: bool = False  # whether held-out labels set the weight

    @classmethod
    def of(
        cls, settings: Settings, examples: Examples, pool_texts: list[str], pool: IntArray
    ) -> "Teacher | None":
        """If the settings ask for one. The fitter's rows start with the examples."""
        if settings.teacher is None:
            return None
        if len(pool_texts) < _FEWEST_UNLABELLED:
            raise CsnbError(
                f"A teacher needs at least {_FEWEST_UNLABELLED} unlabelled texts that repeat neither "
                "each other nor the labelled ones. Thousands are better."
            )
        encoder, labelled = encoder_for(settings.teacher), _to_read(examples)
        texts, workers = [*examples.subset(labelled).texts(), *pool_texts], worker_count(settings.workers)
        with threadpool_limits(workers):  # training keeps BLAS to one thread
            vectors = encoder.encode(texts, workers, settings.progress)
        return cls(encoder.name, np.r_[labelled, pool], _narrowed(vectors))

    def has_read(self, rows: IntArray) -> BoolArray:
        return np.isin(rows, self.rows)

    def margins(self, sample: Sample, rows: IntArray, own: FloatArray) -> FloatArray:
        """Fitted to ±1, as the SVM is. `own` answers for a text that it has not read, or a class of such."""
        sample = sample[self.has_read(sample.rows)]
        if not len(sample.rows):
            return own
        known, asked = (
            self.vectors.take(self.rows.searchsorted(part), 0, mode="clip") for part in (sample.rows, rows)
        )
        centre = np.average(known, axis=0, weights=sample.weights)
        weighted = (known - centre) * sample.weights[:, None]
        gram = weighted.T @ (known - centre) + _PENALTY * np.eye(len(centre))
        coefficients = np.linalg.solve(gram, (sample.targets.T @ weighted).T).astype(np.float32)
        shares = (sample.class_weights() / sample.weights.sum()).astype(np.float32)
        margins = 2 * ((asked - centre) @ coefficients + shares) - 1
        return np.where(np.outer(self.has_read(rows), shares > 0), margins, own)

    def blended(self, sample: Sample, rows: IntArray, own: FloatArray) -> FloatArray:
        """`own` are csnb's margins for the rows, from a fit on the sample."""
        return own + self.weight * (self.margins(sample, rows, own) - own) if self.weight else own

    def first_opinion(self, pool: IntArray, own: FloatArray) -> FloatArray:
        """`blended` where there is no labelled text yet: it learns from csnb's clearest guesses."""
        return self.blended(_clear_guesses(pool, own), pool, own)

    def checked(
        self, own: FloatArray, its: FloatArray, losses: Callable[[FloatArray], FloatArray]
    ) -> "Teacher":
        """With the weight at which held-out margins lose least, or 0 if a little of it shows no gain."""
        alone, *blends = (losses(own + weight * (its - own)) for weight in (0, *_WEIGHTS))
        gains = alone - blends[0]
        helps = gains.sum() > _SIGN_OF_HELP * np.linalg.norm(gains)
        return replace(
            self, weight=_WEIGHTS[np.sum(blends, axis=1).argmin()] if helps else 0.0, is_checked=True
        )

    def unchecked(self, pool: IntArray, own: FloatArray) -> "Teacher":
        """With no labels to hold out, a typical weight, or 0 if it cannot even learn csnb's guesses."""
        guesses = _clear_guesses(pool, own)
        if len(guesses.rows) < 2:
            return self
        kept, held = (guesses[np.arange(start, len(guesses.rows), 2)] for start in (0, 1))
        signs = 2 * held.targets.toarray() - 1
        errors = self.margins(kept, held.rows, -np.ones_like(signs)) - signs
        learns = np.mean(errors**2) < (1 - _LEAST_EXPLAINED) * signs.var(axis=0).mean()
        return replace(self, weight=_TYPICAL_WEIGHT if learns else 0.0)

    def facts(self) -> dict[str, Any]:
        """For a model's `info`."""
        return {"teacher": self.name, "teacher_weight": self.weight, "teacher_checked": self.is_checked}
