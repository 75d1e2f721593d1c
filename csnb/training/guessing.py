"""Learn from unlabelled text: its clearest cases join the training set under the labels guessed for them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from csnb.aliases import FloatArray, IntArray
from csnb.training.examples import places_in_class
from csnb.training.sample import Sample


@dataclass(frozen=True)
class Guessing:
    """How far to trust guesses."""

    shares: tuple[float, ...]  # of the texts guessed for each class, how many join in each round
    least_margin: float  # a text below this for every class is on another topic
    weight: Callable[[IntArray], FloatArray]  # of one guess of each class, from how many there are


def clearest(margins: FloatArray, share: float, least_margin: float) -> tuple[IntArray, IntArray]:
    """The texts furthest ahead of the runner-up, and their classes.

    Each class gives the same share of its texts, so classes that are unequal stay so.
    """
    second, first = np.partition(margins, -2, axis=1)[:, -2:].T
    ranked = np.argsort(second - first, kind="stable")
    ranked = ranked[first[ranked] > second[ranked]]
    guesses = margins.argmax(axis=1)[ranked]
    chosen = (places_in_class(guesses) + 1 <= share * np.bincount(guesses)[guesses]) & (
        first[ranked] > least_margin
    )
    return ranked[chosen], guesses[chosen]


def with_guesses(
    sample: Sample, pool: IntArray, margins: FloatArray, refit: Callable[[Sample], FloatArray], how: Guessing
) -> Sample:
    """`sample`, and the guesses of the last round.

    `margins` are the pool's under the first model, and `refit` gives them under a model of any sample.
    """
    grown, classes = sample, margins.shape[1]
    for share in how.shares:
        if grown is not sample:
            margins = refit(grown)
        chosen, guesses = clearest(margins, share, how.least_margin)
        if not len(chosen):
            break
        weights = how.weight(np.bincount(guesses, minlength=classes))[guesses]
        grown = sample + Sample.of(pool[chosen], guesses, classes, weights)
    return grown
