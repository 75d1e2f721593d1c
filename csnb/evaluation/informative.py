"""Rank texts by how much a label for each would teach a model. It is greedy experimental design.

A label removes the doubt along its text's direction in the space of mean word vectors. The next text is the
one that removes most from the uncertain texts, so it is typical of them. That doubt is then gone, so the
texts vary.
"""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from csnb.aliases import FloatArray
from csnb.evaluation.chances import log_chances
from csnb.model.model import Model
from csnb.model.scoring import damped
from csnb.scan.lexicon import Lexicon
from csnb.text.runs import checked_runs
from csnb.training.plus.spaces import Space, vocabularies
from csnb.vectors.geometry import unit, whitening

_WIDTH = 192
_WHITENING = 0.5  # more favours rare subjects over large ones
_NOISE = 0.3  # the doubt that a label leaves along its own text; less makes the texts vary more
_OWN_POWER, _OTHERS_POWER = 3, 2  # on the uncertainty of the text chosen, and of those that it speaks for
_UNCERTAIN_SHARE = 0.25  # about the part of a pool that those powers choose from
_RAREST_TOPIC = 0.01


@cache
def _bundled() -> tuple[Lexicon, Space]:
    [known] = vocabularies(None, _WIDTH)
    return Lexicon.of(known.vectors.words), Space.of(known, np.arange(len(known.vectors.words)))


def _mean_vectors(texts: tuple[str, ...]) -> FloatArray:
    lexicon, space = _bundled()
    counts, words, bounds = lexicon.count(texts)
    weighted = damped(counts) * space.weights[words], space.rows[words], bounds
    return unit(csr_array(weighted, (len(texts), len(space.matrix))) @ space.matrix)


def directions(texts: list[str]) -> FloatArray:
    """Unit rows, apart from the zeros of a text with no known word."""
    means = np.vstack(list(map(_mean_vectors, checked_runs(texts))))
    centred = (means - means.mean(axis=0)) * means.any(axis=1, keepdims=True)
    axes, scales = whitening(unit(centred), _WHITENING)
    return unit(centred @ (axes * scales))


def _closeness(model: Model, texts: list[str]) -> FloatArray:
    """The log-odds against each text's answer. With several labels, against the least sure one."""
    chances = log_chances(model, texts)
    if model.is_multi_label:
        return -abs(chances).min(axis=1)
    rising = np.sort(chances, axis=1)
    return np.log(np.exp(rising[:, :-1]).sum(axis=1)) - rising[:, -1]


def uncertainties(model: Model, texts: list[str]) -> FloatArray:
    """From near 0 to 1, by rank, since a model of few labels knows their order better than their size."""
    closeness = np.concatenate([_closeness(model, list(run)) for run in checked_runs(texts)])
    ranks = (np.sort(closeness).searchsorted(closeness, "right") / len(texts)).astype(np.float32)
    if not model.decision.open_set:
        return ranks
    # Where few texts are on topic, as few are near the boundary, and the rest are plainly off topic.
    on_topic = sum(label not in (None, []) for label in model.predict(texts)) / len(texts)
    return ranks ** max(_UNCERTAIN_SHARE / max(on_topic, _RAREST_TOPIC), 1)


def greedy_design(
    points: FloatArray, uncertainty: FloatArray, admits: Callable[[int], bool]
) -> Iterator[int]:
    """Each row that `admits` lets pass, by what its label removes from the posterior variance of all rows."""
    spread = (points.T * uncertainty**_OTHERS_POWER) @ points
    covariance = np.eye(points.shape[1], dtype=points.dtype)
    removed = np.einsum("ij,ij->i", points @ spread, points)
    variance = np.einsum("ij,ij->i", points, points) + _NOISE
    own, is_open = uncertainty**_OWN_POWER, np.ones(len(points), bool)
    while is_open.any():
        worth = np.where(is_open, own * np.maximum(removed, 1e-9) / variance, -1)
        while worth[row := int(worth.argmax())] >= 0 and not admits(row):
            worth[row], is_open[row] = -1, False
        if not is_open[row]:
            return
        is_open[row] = False
        yield row
        step = covariance @ points[row] / np.sqrt(variance[row])
        pull = spread @ step
        along = points @ step
        removed += along * (along * (step @ pull) - 2 * (points @ (covariance @ pull)))
        variance -= along**2
        covariance -= np.outer(step, step)


def most_informative(model: Model, texts: list[str], admits: Callable[[int], bool]) -> Iterator[int]:
    return greedy_design(directions(texts), uncertainties(model, texts), admits)
