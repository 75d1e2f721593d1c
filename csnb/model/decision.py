"""Margins to one label, its probability, or "no label"."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from csnb.aliases import FloatArray, Label
from csnb.model.choices import Choices, check_choices
from csnb.model.ranking import Ranker
from csnb.model.results import NO_KNOWN_WORD, NO_LABEL, OFF_TOPIC, UNSURE, Ranking, Subject, Verdicts
from csnb.text.levels import lineage


@dataclass(frozen=True, eq=False)
class Decision(Choices):
    """With `open_set`, the margins and priors have one more column, for all that is off topic."""

    sharpness: float = 1.0  # the factor on margins before their softmax: an inverse temperature
    # Each text's factor is divided by its spread (the top margin minus the mean) to this power. One factor
    # for all would be too sure of texts with much evidence, and not sure enough of those with little.
    spread_power: float = 0.0

    @property
    def width(self) -> int:
        return len(self.classes) + self.open_set

    @cached_property
    def _rivals(self) -> list[int]:
        return [*self.offered, *range(len(self.classes), self.width)]

    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker(self._rivals, self.sharpness, self.spread_power, self.priors)

    def _for_rivals(self, offered: list[Any], off_topic: Any, neither: Any) -> tuple[Any, ...]:
        return (*offered, off_topic, neither) if self.open_set else (*offered, neither)

    @cached_property
    def _names(self) -> tuple[Label | None, ...]:
        return self._for_rivals(self.labels, None, None)

    @cached_property
    def _reasons(self) -> tuple[str | None, ...]:
        return self._for_rivals([None] * len(self.labels), OFF_TOPIC, UNSURE)

    @cached_property
    def _whole(self) -> "Decision":
        return replace(self, narrowed_to=None)

    def probabilities(self, margins: FloatArray) -> FloatArray:
        return self._ranker.probabilities(margins)[:, : len(self.offered)]

    def verdicts(self, margins: FloatArray) -> Verdicts:
        numbers = self._for_rivals(list(range(len(self.offered))), NO_LABEL, NO_LABEL)
        columns, confidence = self._ranker.verdicts(margins, numbers, 0)
        return Verdicts(np.array(columns, np.intp), np.array(confidence), self.probabilities(margins))

    def predict(self, margins: FloatArray, min_probability: float = 0.0) -> list[Any]:
        if min_probability:
            return self.rank(margins, 1, min_probability).labels
        return self._ranker.leaders(margins, self._names)

    def rank(self, margins: FloatArray, top_k: int = 1, min_probability: float = 0.0) -> Ranking:
        check_choices(top_k, min_probability)
        labels, confidence = self._ranker.verdicts(margins, self._names, min_probability)
        if min_probability and self.has_levels:
            self._fall_back(margins, labels, confidence, min_probability)
        details = {}
        if self.open_set:
            reasons, _ = self._ranker.verdicts(margins, self._reasons, min_probability)
            details["reason"] = [
                None if label is not None else reason if probability else NO_KNOWN_WORD
                for label, reason, probability in zip(labels, reasons, confidence, strict=True)
            ]
        if top_k == 1:
            return Ranking(labels, confidence, details, [], [])
        # By margin, since the probabilities of unlikely labels can all round to 0.
        likeliest = self._likeliest(margins[:, self.offered], self.probabilities(margins), top_k)
        return Ranking(labels, confidence, details, *likeliest)

    def _fall_back(
        self, margins: FloatArray, labels: list[Any], confidence: list[float], least: float
    ) -> None:
        """Give each unsure text its leader's nearest ancestor that is sure enough."""
        rows = [row for row, probability in enumerate(confidence) if probability < least]
        unsure = zip(rows, self.predict(margins[rows]), self._whole.probabilities(margins[rows]), strict=True)
        for row, leader, probabilities in unsure:
            for name in lineage(leader) if leader is not None else ():
                if (total := min(float(probabilities[self.below[name]].sum()), 1)) >= least:
                    labels[row], confidence[row] = name, total

    def subject(self, margins: FloatArray, label: Label | None) -> Subject:
        """For one text. None stands for off topic, and a parent for its children, each by its probability."""
        columns = [len(self.classes)] if label is None else self.below[label]
        probabilities = self._whole._ranker.probabilities(margins)[0, columns]
        weights = np.zeros(self.width)
        weights[columns] = (probabilities + 1e-300) / (probabilities + 1e-300).sum()
        weights[self._rivals] -= 1 / len(self._rivals)
        return Subject(min(float(probabilities.sum()), 1), self._ranker.factor(margins) * weights, 0.0)
