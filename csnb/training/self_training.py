"""Learn from unlabelled text: its clearest cases join the training set, with little weight each."""

from collections.abc import Iterable, Iterator
from heapq import nsmallest
from random import Random

import numpy as np

from csnb.aliases import FloatArray, IntArray
from csnb.text.inputs import checked_text, checked_texts
from csnb.text.markup import blank_markup
from csnb.text.repeats import repeat_groups
from csnb.training.margins import Fit, Fitter, Sample
from csnb.training.recipe import Recipe

_MOST_ARTICLES, _MOST_HEADLINES, _LONGEST_TEXT = 10_000, 60_000, 5000
QUOTAS = (30, 100)  # texts a class in each round, for articles; headlines take several times as many
HEADLINES_AN_ARTICLE = 5
LEAST_MARGIN = -0.1  # text on another topic is outside every class's margin
TOTAL_WEIGHT = 1.0


def drawn_from(unlabelled: Iterable[str], seed: int) -> list[str]:
    """A random sample of the texts' beginnings, so that a corpus of any size fits in memory."""
    stream = unlabelled if isinstance(unlabelled, Iterator) else checked_texts(unlabelled)
    draw = Random(seed).random
    beginnings = (checked_text(text)[:_LONGEST_TEXT] for text in stream)
    return nsmallest(_MOST_HEADLINES, beginnings, key=lambda _: draw())


def unlabelled_pool(texts: list[str], labelled: list[str], recipe: Recipe) -> list[str]:
    """Texts in random order, cut to the shape of the labelled ones, with no repeats of those or each other."""
    if not texts:
        return []
    if recipe.headlines:
        longest = max(2 * int(np.median([len(text) for text in labelled])), 40)
        plain = (blank_markup(text).replace("\0", "").strip() for text in texts)
        pool = [text[:longest].partition("\n")[0] for text in plain]
    else:
        pool = texts[:_MOST_ARTICLES]
    firsts = np.unique(repeat_groups(["", *labelled, *pool]), return_index=True)[1] - 1 - len(labelled)
    return [pool[index] for index in firsts[firsts >= 0]]


def clearest(margins: FloatArray, quotas: IntArray) -> tuple[IntArray, IntArray]:
    """Up to its quota of texts for each class, and their classes. The quota keeps a skewed pool from skewing the fit."""
    second, first = np.sort(margins, axis=1)[:, -2:].T
    ranked = np.argsort(second - first, kind="stable")
    ranked = ranked[first[ranked] > LEAST_MARGIN]
    guesses = margins.argmax(axis=1)
    chosen = np.concatenate([ranked[guesses[ranked] == c][:quota] for c, quota in enumerate(quotas)])
    return chosen, guesses[chosen]


def with_guesses(fitter: Fitter, sample: Sample, pool: IntArray, recipe: Recipe, fit: Fit) -> Sample:
    """`sample`, which gave `fit`, and the pool's clearest texts under the labels guessed for them."""
    frequencies, per_class = fitter.frequencies[pool], len(sample.rows) // len(fit.bias)
    for number, quota in enumerate(QUOTAS, 1):
        quota = quota * (HEADLINES_AN_ARTICLE if recipe.headlines else 1) + per_class
        chosen, guesses = clearest(fit.margins(frequencies), np.full(len(fit.bias), quota))
        grown = sample + Sample(pool[chosen], guesses, np.full(len(chosen), TOTAL_WEIGHT * per_class / quota))
        if number < len(QUOTAS):
            [fit] = fitter.fit(grown, [recipe])
    return grown
