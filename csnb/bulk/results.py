"""A batch of results, held as columns because an object a text would cost as much as scoring it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from csnb.aliases import Label
from csnb.model.model import Model, check_choices
from csnb.threads import worker_count


@dataclass(frozen=True)
class ClassifySettings:
    format: str = "text"
    top_k: int = 1
    min_probability: float = 0.0
    workers: int | None = None

    def __post_init__(self) -> None:
        check_choices(self.top_k, self.min_probability)
        worker_count(self.workers)


class Results(NamedTuple):
    labels: list[Label | None]  # None for no evidence or too little confidence
    ranked_labels: list[list[Label | None]]  # a column for each rank, likeliest first; None for no evidence
    ranked_probabilities: list[list[float]]
    fields: list[dict[str, Any]]  # the input's own columns


def classify_batch(
    model: Model, settings: ClassifySettings, texts: list[str], fields: list[dict[str, Any]]
) -> Results:
    probabilities, has_evidence = model.scored(texts, workers=settings.workers)
    if settings.top_k == 1:
        ranks = probabilities.argmax(axis=1, keepdims=True)
    else:
        ranks = np.argsort(-probabilities, axis=1, kind="stable")[:, : settings.top_k]
    ranked = np.take_along_axis(probabilities, ranks, axis=1).T.astype(float) * has_evidence
    names = np.array([*model.labels, None], object)
    ranked_labels = names[np.where(has_evidence, ranks.T, -1)]
    labels = np.where(ranked[0] >= settings.min_probability, ranked_labels[0], names[-1])
    return Results(labels.tolist(), ranked_labels.tolist(), ranked.round(6).tolist(), fields)
