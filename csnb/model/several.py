"""Margins to any number of labels, each with a probability and a threshold of its own."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from csnb.aliases import FloatArray, Label
from csnb.model.choices import Choices, check_choices
from csnb.model.picking import Picker
from csnb.model.results import NO_KNOWN_WORD, OFF_TOPIC, UNSURE, Ranking, Subject
from csnb.text.levels import lineage


def logistic(log_odds: FloatArray) -> FloatArray:
    return 1 / (1 + np.exp(np.minimum(-log_odds, 700)))


@dataclass(frozen=True, eq=False)
class SeveralLabels(Choices):
    """A class's log-odds are `slope * margin + offset`. Without `open_set`, a text gets a label or more."""

    slopes: FloatArray
    offsets: FloatArray
    cuts: FloatArray  # the thresholds, as log-odds

    @property
    def width(self) -> int:
        return len(self.classes)

    @cached_property
    def _picker(self) -> Picker:
        implied = [
            (child, column)
            for column in self.offered
            for child in self.below[self.classes[column]]
            if child != column
        ]
        return Picker([self.slopes, self.offsets, self.cuts], self.offered, implied, not self.open_set)

    @cached_property
    def _names(self) -> tuple[Label, ...]:
        return tuple(self.classes)

    def probabilities(self, margins: FloatArray) -> FloatArray:
        log_odds = self._picker.log_odds(margins)
        return np.where(np.isnan(log_odds), self.priors, logistic(log_odds))[:, self.offered]

    def columns(self, margins: FloatArray) -> list[list[int]]:
        """`predict`, as the classes' numbers."""
        return self._picker.pick(margins, tuple(range(self.width)), False)[0]

    def predict(self, margins: FloatArray, min_probability: float = 0.0) -> list[Any]:
        if min_probability:
            return self.rank(margins, 1, min_probability).details["labels"]
        return self._picker.pick(margins, self._names, False)[0]

    def rank(self, margins: FloatArray, top_k: int = 1, min_probability: float = 0.0) -> Ranking:
        """A text's one `label` is the likeliest of its `labels`."""
        check_choices(top_k, min_probability)
        picked, chances = self._picker.pick(margins, self._names, True)
        labels, confidence, reasons = [], [], []
        for row, (names, shares) in enumerate(zip(picked, chances, strict=True)):
            if names:
                reason, probability = UNSURE, shares[0]
            elif np.isnan(margins[row, 0]):
                reason, probability = NO_KNOWN_WORD, 0.0
            else:
                probability = self._probability(margins[row : row + 1], None)
                reason = OFF_TOPIC if probability >= min_probability else UNSURE
            if names and shares[-1] < min_probability:
                sure = self._sure(
                    margins[row : row + 1], dict(zip(names, shares, strict=True)), min_probability
                )
                names[:], shares[:] = sure, sure.values()
            labels.append(names[0] if names else None)
            confidence.append(shares[0] if names else probability)
            reasons.append(None if names else reason)
        details = {"labels": picked, "probabilities": chances, "reason": reasons}
        if top_k == 1:
            return Ranking(labels, confidence, details, [], [])
        log_odds = self._picker.log_odds(margins)[:, self.offered]
        return Ranking(labels, confidence, details, *self._likeliest(log_odds, logistic(log_odds), top_k))

    def _sure(self, margins: FloatArray, picked: dict[Label, float], least: float) -> dict[Label, float]:
        """An unsure label gives way to its nearest sure ancestor, unless a sure label implies that."""
        sure = {name: share for name, share in picked.items() if share >= least}
        for unsure in [name for name in picked if name not in sure]:
            for name in reversed(lineage(unsure)[:-1]):
                if any(name in lineage(other) for other in sure):
                    break
                if (share := self._probability(margins, name)) >= least:
                    sure[name] = share
                    break
        return dict(sorted(sure.items(), key=lambda pair: -pair[1]))

    def _tops(self, label: Label | None) -> list[int]:
        """The topmost of the classes that are the label or lie under it; for None, of all."""
        columns = range(len(self.classes)) if label is None else self.below[label]
        names = {self.classes[column] for column in columns}
        return [column for column in columns if names.isdisjoint(lineage(self.classes[column])[:-1])]

    @cached_property
    def _all_tops(self) -> list[int]:
        return self._tops(None)

    def _probability(self, margins: FloatArray, label: Label | None) -> float:
        """For one text. A parent that is no class holds if any child does; None, if no class does."""
        columns = self._all_tops if label is None else self._tops(label)
        log_odds = self._picker.log_odds(margins)[0, columns]
        if label is not None and len(columns) == 1:
            return float(logistic(log_odds[0]))
        none = float(logistic(-log_odds).prod())
        return none if label is None else 1 - none

    def subject(self, margins: FloatArray, label: Label | None) -> Subject:
        """For one text. A parent is explained by its likeliest class; None, against the likeliest."""
        columns = self.offered if label is None else self.below[label]
        column = columns[(self.slopes * margins[0] + self.offsets)[columns].argmax()]
        sign, weights = -1 if label is None else 1, np.zeros(self.width)
        weights[column] = sign * self.slopes[column]
        return Subject(self._probability(margins, label), weights, sign * float(self.offsets[column]))
