"""Classify a batch, and lay its results out as columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from csnb.aliases import Label
from csnb.bulk.formats import FORMATS
from csnb.bulk.rows import Column, Rows
from csnb.model.decision import check_choices
from csnb.model.model import Model
from csnb.readers import Batch
from csnb.threads import worker_count

_DECIMALS = 6


@dataclass(frozen=True)
class ClassifySettings:
    format: str = "text"
    top_k: int = 1
    min_probability: float = 0.0
    workers: int | None = None

    def __post_init__(self) -> None:
        check_choices(self.top_k, self.min_probability)
        worker_count(self.workers)


def _tops(labels: list[list[Label | None]], probabilities: list[list[float]]) -> list[list[dict[str, Any]]]:
    return [
        [
            {"label": label, "probability": share}
            for label, share in zip(*row, strict=True)
            if label is not None
        ]
        for row in zip(zip(*labels, strict=True), zip(*probabilities, strict=True), strict=True)
    ]


def classify_batch(model: Model, settings: ClassifySettings, batch: Batch) -> Rows:
    labels, confidence, ranked, chances = model.rank(
        batch.texts, top_k=settings.top_k, min_probability=settings.min_probability, workers=settings.workers
    )
    probabilities = np.array(chances or [confidence]).round(_DECIMALS)
    format = FORMATS[settings.format]
    own: dict[str, Column] = {}
    for rank, column in enumerate([labels] if format.nests else [labels, *ranked[1:]]):
        suffix = f"_{rank + 1}" if rank else ""
        if format.no_label:
            column = [format.no_label if label is None else label for label in column]
        own |= {f"label{suffix}": column, f"probability{suffix}": probabilities[rank]}
    if format.nests and ranked:
        own["top"] = _tops(ranked, probabilities.tolist())
    return Rows(own, batch)
