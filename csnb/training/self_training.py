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
_QUOTAS = (30, 100)  # texts a class in each round, for articles
_HEADLINES_AN_ARTICLE = 5
_LEAST_MARGIN = 0.0  # text on another topic is outside every class's margin
_FEWEST = 5  # a class


def drawn_from(unlabelled: Iterable[str], seed: int) -> list[str]:
    """A random sample of the texts' beginnings, so that a corpus of any size fits in memory."""
    stream = unlabelled if isinstance(unlabelled, Iterator) else checked_texts(unlabelled)
    draw = Random(seed).random
    beginnings = (checked_text(text)[:_LONGEST_TEXT] for text in stream)
    return nsmallest(_MOST_HEADLINES, beginnings, key=lambda _: draw())


def unlabelled_pool(texts: list[str], labelled: list[str], recipe: Recipe) -> list[str]:
    """Cut to the shape of the labelled texts, with no repeats of those or of each other."""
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


def clearest(scores: FloatArray, quotas: IntArray) -> tuple[IntArray, IntArray]:
    """For each class up to its quota of texts, those furthest ahead of the runner-up, and their classes."""
    second, first = np.sort(scores, axis=1)[:, -2:].T
    ranked, guesses = np.argsort(second - first, kind="stable"), scores.argmax(axis=1)
    chosen = np.concatenate([ranked[guesses[ranked] == c][:quota] for c, quota in enumerate(quotas)])
    return chosen, guesses[chosen]


def with_guesses(fitter: Fitter, sample: Sample, pool: IntArray, recipe: Recipe, fit: Fit) -> Sample:
    """`sample`, which gave `fit`, and the pool's clearest texts under the labels guessed for them.

    Together they weigh no more than `sample`. No class takes more texts than the scarcer classes find,
    so a pool that is skewed or off topic adds little or nothing.
    """
    frequencies, classes = fitter.frequencies[pool], len(fit.bias)
    per_class, grown = len(sample.rows) // classes, sample
    for base in _QUOTAS:
        if grown is not sample:
            [fit] = fitter.fit(grown, [recipe])
        margins = fit.margins(frequencies)
        inside = np.flatnonzero(margins.max(axis=1) > _LEAST_MARGIN)
        found = np.bincount(margins[inside].argmax(axis=1), minlength=classes)
        scarce = int(np.quantile(found, 0.25, method="lower"))
        if scarce < _FEWEST:
            break
        quota = base * (_HEADLINES_AN_ARTICLE if recipe.headlines else 1) + per_class
        chosen, guesses = clearest(margins[inside], np.full(classes, min(quota, scarce)))
        grown = sample + Sample(pool[inside[chosen]], guesses, np.full(len(chosen), per_class / quota))
    return grown
