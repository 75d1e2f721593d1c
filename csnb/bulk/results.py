"""Classify a batch, and lay its results out as columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from csnb.aliases import Label
from csnb.bulk.formats import FORMATS, Format
from csnb.bulk.rows import Column, Rows
from csnb.model.choices import check_choices
from csnb.model.model import Model
from csnb.model.results import Ranking
from csnb.readers import Batch
from csnb.text.levels import lineage
from csnb.threads import worker_count

_DECIMALS = 6


@dataclass(frozen=True)
class ClassifySettings:
    format: str = "text"
    top_k: int = 1
    min_probability: float = 0.0
    workers: int | None = None
    keep: tuple[Label, ...] | None = (
        None  # only rows with one of these labels, or a child of one, are written
    )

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


def _detail_columns(details: dict[str, list[Any]], format: Format) -> dict[str, Column]:
    if "labels" not in details:
        return details
    if format.has_lists:
        shares = [[round(share, _DECIMALS) for share in row] for row in details["probabilities"]]
        return details | {"probabilities": shares}
    return details | {
        "labels": [",".join(map(str, row)) for row in details["labels"]],
        "probabilities": [",".join(map("{:.4f}".format, row)) for row in details["probabilities"]],
    }


def _columns(ranking: Ranking, format: Format) -> dict[str, Column]:
    labels, confidence, details, ranked, chances = ranking
    # An off-topic text has no label of its own, and so the likeliest ones all follow.
    first = 0 if details else 1
    pairs = [
        (labels, confidence),
        *([] if format.nests else zip(ranked[first:], chances[first:], strict=True)),
    ]
    own: dict[str, Column] = {}
    for rank, (column, probabilities) in enumerate(pairs):
        suffix = f"_{rank + first}" if rank else ""
        if format.no_label and None in column:
            column = [format.no_label if label is None else label for label in column]
        own |= {f"label{suffix}": column, f"probability{suffix}": np.array(probabilities).round(_DECIMALS)}
    if format.nests and ranked:
        own["top"] = _tops(ranked, np.array(chances).round(_DECIMALS).tolist())
    return own | _detail_columns(details, format)


def _kept_rows(model: Model, ranking: Ranking, keep: tuple[Label, ...]) -> list[int]:
    wanted = {name for name in model.decision.below if not set(keep).isdisjoint(lineage(name))}
    if "labels" in ranking.details:
        return [row for row, labels in enumerate(ranking.details["labels"]) if not wanted.isdisjoint(labels)]
    return [row for row, label in enumerate(ranking.labels) if label in wanted]


def classify_batch(model: Model, settings: ClassifySettings, batch: Batch) -> Rows:
    ranking = model.rank(
        batch.texts, top_k=settings.top_k, min_probability=settings.min_probability, workers=settings.workers
    )
    if settings.keep is not None:
        rows = _kept_rows(model, ranking, settings.keep)
        ranking, batch = ranking.selected(rows), batch.selected(rows)
    return Rows(_columns(ranking, FORMATS[settings.format]), batch)
