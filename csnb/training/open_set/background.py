"""Learn what is off topic from a stream, of which an unknown share is on topic.

Margins have a last column for off topic. A text's `on_topic` score is its best class's lead over that.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.model.several import logistic
from csnb.training.crew import Crew
from csnb.training.plus.fitting import Fitter
from csnb.training.plus.recipe import Recipe
from csnb.training.sample import Sample
from csnb.training.teacher.teacher import Teacher

FOLDS, NO_FOLD = 3, -1
_ROUNDS = 2
# Off-topic texts seldom score as high as these quantiles of the on-topic ones.
_QUANTILES = np.linspace(0.25, 0.65, 5)
SHARE_RANGE = 0.002, 0.95
_SHARE_KEYWORDS = 3  # times as many as the labels call for. With fewer, more off-topic texts score high
_CLEARLY_OFF, _CLEARLY_ON = 0.3, 0.8  # probabilities
# What each kind of guess weighs at most: all together, in labelled sets; and each, in labelled texts.
_OFF_TOPIC_WEIGHTS, _ON_TOPIC_WEIGHTS = (3.0, 1.0), (2.0, 0.5)
_KEPT_DEVIATIONS = 0.85  # with no real stream, a fifth of the on-topic texts is given up to keep others out
_FEWEST_OFF_TOPIC = 30  # labelled texts that can show by themselves how off-topic texts score
_FEWEST_TO_LIMIT = 10  # of those, that can show a boundary to be too lax
_LOG_ODDS_A_DEVIATION = 4.0  # of the on-topic texts' scores
_TYPICAL_DEVIATION, _IMAGINARY_TEXTS = 1.3, 3


class Scored(NamedTuple):
    """Margins from fits that had not seen the texts."""

    held: FloatArray  # of the labelled texts that are in a fold
    stream: FloatArray


class Finding(NamedTuple):
    sample: Sample  # to fit the model on
    scored: Scored
    truth: BoolArray  # (texts, classes + 1), of `scored.held`
    sharpness: float
    cut: float  # the score at which a text is as likely on topic as not
    share: float


def on_topic(margins: FloatArray) -> FloatArray:
    return margins[:, :-1].max(axis=1) - margins[:, -1]


def sharpness(scores: FloatArray) -> float:
    """From the scores of on-topic texts."""
    squares = ((scores - scores.mean()) ** 2).sum() if len(scores) else 0
    variance = (squares + _IMAGINARY_TEXTS * _TYPICAL_DEVIATION**2) / (len(scores) + _IMAGINARY_TEXTS)
    return float(_LOG_ODDS_A_DEVIATION / np.sqrt(variance))


def share_on_topic(known: FloatArray, stream: FloatArray) -> float:
    """If half the on-topic texts pass a score, and a tenth of the stream does, a fifth is on topic."""
    passing = (stream > np.quantile(known, _QUANTILES)[:, None]).mean(axis=1)
    return float(passing.sum() / (1 - _QUANTILES).sum())


def boundary(log_odds: FloatArray, share: float) -> float:
    """What to take from the log-odds, so that their probabilities have this mean."""
    low, high = log_odds.min() - 10, log_odds.max() + 10
    while high - low > 1e-3:
        middle = (low + high) / 2
        low, high = (middle, high) if logistic(log_odds - middle).mean() > share else (low, middle)
    return float(low)


@dataclass(frozen=True, eq=False)
class Sifter:
    """Sorts the rows of one stream into on and off topic."""

    fitter: Fitter
    recipe: Recipe
    labelled: Sample  # its rows come before the stream's
    folds: IntArray  # of each of those rows, or NO_FOLD
    stream: IntArray
    teacher: Teacher | None = None

    def _guesses(self, rows: IntArray, y: IntArray | int, weights: tuple[float, float]) -> Sample:
        weight = min(weights[0] * len(self.labelled.rows) / max(len(rows), 1), weights[1])
        return Sample.of(rows, np.broadcast_to(y, len(rows)), self.labelled.targets.shape[1], weight)

    def all_off_topic(self, rows: IntArray) -> Sample:
        """Rows of the stream, weighing so little that their on-topic texts do not hide the labelled ones."""
        return self._guesses(rows, self.labelled.targets.shape[1] - 1, (1.0, 1.0))

    def clearest(self, margins: FloatArray, probabilities: FloatArray) -> Sample:
        off, on = probabilities < _CLEARLY_OFF, probabilities > _CLEARLY_ON
        guesses = self._guesses(self.stream[off], margins.shape[1] - 1, _OFF_TOPIC_WEIGHTS)
        guesses += self._guesses(self.stream[on], margins[on, :-1].argmax(axis=1), _ON_TOPIC_WEIGHTS)
        return guesses[guesses.rows.argsort()]

    def scored(self, guesses: Sample) -> Scored:
        """A fit repeats its own guesses, so each third of the texts is scored by a fit on the others."""
        held = self.labelled.rows[self.folds != NO_FOLD]
        rows, folds = np.r_[held, self.stream], np.r_[self.folds[self.folds != NO_FOLD], self.stream % FOLDS]
        margins = np.empty((len(rows), self.labelled.targets.shape[1]), np.float32)

        def score(fold: int, crew: Crew) -> None:
            fitter, asked = self.fitter.using(crew), rows[folds == fold]
            sample = self.labelled[self.folds != fold] + guesses[guesses.rows % FOLDS != fold]
            own = fitter.margins(fitter.fit(sample, self.recipe), asked)
            margins[folds == fold] = self.teacher.blended(sample, asked, own) if self.teacher else own

        self.fitter.crew.map(score, range(FOLDS))
        return Scored(margins[: len(held)], margins[len(held) :])

    def held_truth(self) -> BoolArray:
        return self.labelled.targets[self.folds != NO_FOLD].toarray() > 0

    def _known(self, scored: Scored) -> FloatArray:
        """The scores of the held-out texts that are on topic."""
        return on_topic(scored.held)[~self.held_truth()[:, -1]]

    def _lowest_cut(self, scored: Scored, factor: float, share: float) -> float:
        """In log-odds, where off-topic examples put the boundary.

        Texts labelled for being hard, as `suggest` chooses them, score low and so overrate the share.
        """
        off = int(self.held_truth()[:, -1].sum())
        on = len(scored.held) - off
        if off < _FEWEST_TO_LIMIT:
            return -np.inf
        # A user may give far more off-topic examples than the stream's share of them.
        surplus = max(off / on * min(share / (1 - share), 1), 1)
        return boundary(factor * on_topic(scored.held), on / (on + off)) - float(np.log(surplus))

    def share(self, background: IntArray) -> tuple[Scored, float]:
        """Margins against these rows of the stream, and how much of all of it is on topic.

        Later rounds would misjudge the share, since their guesses lean towards the held-out texts.
        """
        wider = replace(self.recipe, keywords=_SHARE_KEYWORDS * self.recipe.keywords)
        scored = replace(self, recipe=wider).scored(self.all_off_topic(background))
        return scored, share_on_topic(self._known(scored), on_topic(scored.stream))

    def by_share(self, start: tuple[Scored, float], rounds: int = _ROUNDS, most: float = 1) -> Finding:
        """The boundary goes where that share of the stream is on topic, or `most` if that is less."""
        scored, share = start[0], float(np.clip(min(start[1], most), *SHARE_RANGE))
        sample = self.labelled
        for done in range(rounds + 1):
            factor = sharpness(self._known(scored))
            log_odds = factor * on_topic(scored.stream)
            cut = max(boundary(log_odds, share), self._lowest_cut(scored, factor, share))
            if done < rounds:
                guesses = self.clearest(scored.stream, logistic(log_odds - cut))
                # The last scores place the model's boundary, so they must be csnb's own.
                scorer = self if done + 1 < rounds else replace(self, teacher=None)
                sample, scored = self.labelled + guesses, scorer.scored(guesses)
        passing = float(logistic(log_odds - cut).mean())
        return Finding(sample, scored, self.held_truth(), factor, cut / factor, passing)

    def by_recall(self) -> Finding:
        """For an imagined stream, which lies further off than real texts, and cannot place the boundary."""
        found = self.by_share(self.share(self.stream), rounds=1)
        scores, is_off = on_topic(found.scored.held), found.truth[:, -1]
        if is_off.sum() < _FEWEST_OFF_TOPIC:
            cut = float(scores[~is_off].mean() - _KEPT_DEVIATIONS * scores[~is_off].std())
            lowest = self._lowest_cut(found.scored, found.sharpness, 0.5) / found.sharpness
            return found._replace(cut=max(cut, lowest))
        return found._replace(cut=boundary(found.sharpness * scores, 1 - is_off.mean()) / found.sharpness)
