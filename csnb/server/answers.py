"""One model's answers, as JSON."""

from functools import lru_cache, partial
from typing import Any

from csnb.aliases import Label
from csnb.errors import CsnbError
from csnb.model.model import Model
from csnb.model.results import Ranking
from csnb.serialising import to_json
from csnb.server.metrics import TextCounter
from csnb.server.schemas import LIMITS, MAX_CHOICES, ClassifyRequest, ExplainRequest

NARROWED_MODELS_KEPT = 32


def _results(ranking: Ranking) -> list[dict[str, Any]]:
    labels, confidence, details, names, chances = ranking
    results: list[dict[str, Any]] = [
        {"label": label, "probability": share} for label, share in zip(labels, confidence, strict=False)
    ]
    for field, column in details.items():
        for result, value in zip(results, column, strict=True):
            result[field] = value
    if names:
        for result, top, shares in zip(
            results, zip(*names, strict=True), zip(*chances, strict=True), strict=True
        ):
            pairs = () if top[0] is None else zip(top, shares, strict=True)
            result["top"] = [{"label": label, "probability": share} for label, share in pairs]
    return results


def _known(model: Model, field: str, labels: list[Label]) -> tuple[Label, ...]:
    try:
        return tuple(model.decision.named(labels))
    except CsnbError:  # its message quotes the request
        known = ", ".join(map(str, model.labels))
        raise CsnbError(f"{field}: the model has no such label. Its labels are {known}.") from None


class Answers:
    def __init__(self, model: Model, counter: TextCounter) -> None:
        self.model, self._counter = model, counter
        self._narrowed = lru_cache(NARROWED_MODELS_KEPT)(partial(Model.narrowed, model))

    def _among(self, labels: list[Label] | None) -> Model:
        if labels is None:
            return self.model
        return self._narrowed(_known(self.model, "labels", labels))

    def choices(self, asked: ClassifyRequest) -> int:
        """How many labels the answer will list, at most."""
        return len(asked.texts) * min(asked.top_k, len(self.model.labels))

    def classify(self, asked: ClassifyRequest) -> bytes:
        if asked.top_k > 1 and self.choices(asked) > MAX_CHOICES:
            raise CsnbError(f"top_k: an answer lists at most {MAX_CHOICES:,} labels. Send fewer texts.")
        # One thread a request: the cores are shared out between requests.
        ranking = self._among(asked.labels).rank(
            asked.texts, top_k=asked.top_k, min_probability=asked.min_probability, workers=1
        )
        self._counter.count(ranking)
        return to_json({"results": _results(ranking), "model": self.model.fingerprint})

    def explain(self, asked: ExplainRequest) -> bytes:
        model = self._among(asked.labels)
        [label] = [None] if asked.label is None else _known(model, "label", [asked.label])
        results = [model.explain(text, label) for text in asked.texts]
        return to_json({"results": results, "model": self.model.fingerprint})

    def facts(self) -> bytes:
        return to_json({**self.model.facts, "limits": LIMITS})
