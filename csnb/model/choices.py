"""What all decisions share: the classes, their levels, and which of them are offered."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from csnb.aliases import FloatArray, Label
from csnb.errors import CsnbError
from csnb.text.levels import lineage


def check_choices(top_k: int, min_probability: float) -> None:
    if top_k < 1:
        raise CsnbError(f"top_k must be 1 or more, not {top_k}.")
    if not 0 <= min_probability <= 1:
        raise CsnbError(f"min_probability must be from 0 to 1, not {min_probability}.")


@dataclass(frozen=True, eq=False)
class Choices:
    """Margins have a column for each class, and are NaN for a text with no evidence.

    Results have a column for each offered class. Their probabilities are those of the whole model.
    """

    classes: list[Label]
    priors: FloatArray  # the probabilities of a text with no evidence
    open_set: bool = field(default=False, kw_only=True)  # a text may be on none of the classes
    narrowed_to: tuple[int, ...] | None = field(default=None, kw_only=True)

    @cached_property
    def offered(self) -> list[int]:
        return list(range(len(self.classes)) if self.narrowed_to is None else self.narrowed_to)

    @cached_property
    def labels(self) -> list[Label]:
        return [self.classes[column] for column in self.offered]

    @cached_property
    def below(self) -> dict[Label, list[int]]:
        """For each class and each ancestor of one, the classes that are it or lie under it."""
        below: dict[Label, list[int]] = {}
        for column, label in enumerate(self.classes):
            for name in lineage(label):
                below.setdefault(name, []).append(column)
        return below

    @cached_property
    def has_levels(self) -> bool:
        return any(len(lineage(label)) > 1 for label in self.classes)

    def named(self, labels: Iterable[Label]) -> list[Label]:
        """The offered labels, or their ancestors, that a user means by these names."""
        if isinstance(labels, str):
            raise CsnbError(f"Expected a list of labels, not the single string {labels!r}.")
        known = {str(name): name for label in self.labels for name in lineage(label)}
        wanted = list(dict.fromkeys(str(label).strip() for label in labels))
        if unknown := [name for name in wanted if name not in known]:
            raise CsnbError(
                f"The model has no label {', '.join(unknown)}. Its labels are {', '.join(known)}."
            )
        return [known[name] for name in wanted]

    def narrowed(self, labels: Iterable[Label]) -> Self:
        """A parent stands for its children."""
        meant = dict.fromkeys(column for name in self.named(labels) for column in self.below[name])
        columns = tuple(filter(set(self.offered).__contains__, meant))
        if len(columns) + self.open_set < 2:
            raise CsnbError("Name at least two labels to choose among.")
        return replace(self, narrowed_to=columns)

    def _likeliest(
        self, scores: FloatArray, probabilities: FloatArray, top_k: int
    ) -> tuple[list[list[Any]], list[list[float]]]:
        """Labels and probabilities for each rank. `scores` order them, and are NaN for no evidence."""
        ranks = np.argsort(-scores, axis=1, kind="stable")[:, :top_k].T
        has_evidence = ~np.isnan(scores[:, 0])
        names = np.array([*self.labels, None], object)[np.where(has_evidence, ranks, -1)]
        return names.tolist(), (probabilities[np.arange(len(scores)), ranks] * has_evidence).tolist()
