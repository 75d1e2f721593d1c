"""A batch of results, held as columns because an object a text would cost as much as scoring it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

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
    """A `Ranking`, rounded for output."""

    labels: list[Label | None]
    ranked_labels: list[list[Label | None]]
    ranked_probabilities: list[list[float]]
    fields: list[dict[str, Any]]  # the input's own columns


def classify_batch(
    model: Model, settings: ClassifySettings, texts: list[str], fields: list[dict[str, Any]]
) -> Results:
    labels, ranked_labels, probabilities = model.rank(
        texts, top_k=settings.top_k, min_probability=settings.min_probability, workers=settings.workers
    )
    return Results(labels, ranked_labels, probabilities.round(6).tolist(), fields)
