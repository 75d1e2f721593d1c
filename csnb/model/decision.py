"""Margins to labels, probabilities and "no label". Nothing else decides."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from csnb.aliases import FloatArray, Label
from csnb.errors import CsnbError
from csnb.model.ranking import Ranker
from csnb.model.results import NO_LABEL, Ranking, Verdicts


def check_choices(top_k: int, min_probability: float) -> None:
    if top_k < 1:
        raise CsnbError(f"top_k must be 1 or more, not {top_k}.")
    if not 0 <= min_probability <= 1:
        raise CsnbError(f"min_probability must be from 0 to 1, not {min_probability}.")


@dataclass(frozen=True, eq=False)
class Decision:
    """Margins have a column for each class, and are NaN for a text with no evidence.

    Results have a column for each offered class. Their probabilities are those among all the classes.
    """

    classes: list[Label]
    priors: FloatArray
    sharpness: float = 1.0  # the factor on margins before their softmax: an inverse temperature
    narrowed_to: tuple[int, ...] | None = None

    @cached_property
    def offered(self) -> list[int]:
        return list(range(len(self.classes)) if self.narrowed_to is None else self.narrowed_to)

    @cached_property
    def labels(self) -> list[Label]:
        return [self.classes[column] for column in self.offered]

    @cached_property
    def _ranker(self) -> Ranker:
        return Ranker(self.offered, self.sharpness, self.priors)

    @cached_property
    def _names(self) -> tuple[Label | None, ...]:
        return (*self.labels, None)  # NO_LABEL is the last index

    @cached_property
    def _columns(self) -> tuple[int, ...]:
        return (*range(len(self.offered)), NO_LABEL)

    def probabilities(self, margins: FloatArray) -> FloatArray:
        """With no evidence, the priors."""
        return self._ranker.probabilities(margins)

    def verdicts(self, margins: FloatArray) -> Verdicts:
        columns, confidence = self._ranker.verdicts(margins, self._columns, 0)
        return Verdicts(np.array(columns, np.intp), np.array(confidence), self.probabilities(margins))

    def predict(self, margins: FloatArray, min_probability: float = 0.0) -> list[Label | None]:
        if min_probability:
            return self.rank(margins, 1, min_probability).labels
        return self._ranker.leaders(margins, self._names)

    def rank(self, margins: FloatArray, top_k: int = 1, min_probability: float = 0.0) -> Ranking:
        check_choices(top_k, min_probability)
        labels, confidence = self._ranker.verdicts(margins, self._names, min_probability)
        if top_k == 1:
            return Ranking(labels, confidence, [], [])
        # By margin, since the probabilities of unlikely labels can all round to 0.
        ranks = np.argsort(-margins[:, self.offered], axis=1, kind="stable")[:, :top_k].T
        has_evidence = ~np.isnan(margins[:, 0])
        names = np.array(self._names, object)[np.where(has_evidence, ranks, NO_LABEL)]
        chances = self.probabilities(margins)[np.arange(len(margins)), ranks] * has_evidence
        return Ranking(labels, confidence, names.tolist(), chances.tolist())

    def advantages(self, margins: FloatArray, column: int) -> FloatArray:
        """What margins add to one label's log-probability, minus the mean of that over all labels."""
        offered = margins[..., self.offered].astype(np.float64)
        return self.sharpness * (offered[..., column] - offered.mean(axis=-1))

    def narrowed(self, labels: Iterable[Label]) -> "Decision":
        if isinstance(labels, str):
            raise CsnbError(f"Expected a list of labels, not the single string {labels!r}.")
        columns = dict(zip(map(str, self.labels), self.offered, strict=True))
        wanted = list(dict.fromkeys(str(label).strip() for label in labels))
        if unknown := [name for name in wanted if name not in columns]:
            raise CsnbError(
                f"The model has no label {', '.join(unknown)}. Its labels are {', '.join(columns)}."
            )
        if len(wanted) < 2:
            raise CsnbError("Name at least two labels to choose among.")
        return replace(self, narrowed_to=tuple(columns[name] for name in wanted))
