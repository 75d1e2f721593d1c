"""Training with no labelled text: seed words stand in for it, then label the clearest unlabelled texts."""

from collections.abc import Iterable

import numpy as np

from csnb.aliases import Label
from csnb.errors import CsnbError
from csnb.model.model import Model
from csnb.model.results import NO_LABEL
from csnb.training.self_training import clearest

QUOTAS = (50, 300)  # texts a class in each round
CLEAR_SHARE = 0.6


def seed_texts(seed_words: Iterable[tuple[Label, Iterable[str]]]) -> tuple[list[str], list[Label]]:
    """Each word as a text, and each class's words together as one more."""
    texts, labels = [], []
    for label, given in seed_words:
        words = given.split() if isinstance(given, str) else list(given)
        if not words:
            raise CsnbError(f"The class {label} has no seed words. Give it at least one.")
        texts += [*words, "，".join(words)]
        labels += [label] * (len(words) + 1)
    return texts, labels


def guessed_texts(
    model: Model, pool: list[str], quota: int, workers: int | None
) -> tuple[list[str], list[Label]]:
    """The pool's clearest texts, and the labels that the model gives them."""
    columns, _, probabilities = model.verdicts(pool, workers=workers)
    rows = np.flatnonzero(columns != NO_LABEL)
    guessed = np.bincount(columns[rows], minlength=len(model.labels))
    chosen, classes = clearest(probabilities[rows], np.minimum(quota, (guessed * CLEAR_SHARE).astype(int)))
    return [pool[row] for row in rows[chosen]], [model.labels[c] for c in classes]
