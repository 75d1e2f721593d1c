"""A trained classifier."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from csnb.aliases import FloatArray, Label, StrPath
from csnb.errors import CsnbError
from csnb.files import write_whole
from csnb.model.clusters import neighbourhoods
from csnb.model.explaining import word_evidence
from csnb.model.file import container, format_2
from csnb.model.file.versions import read_parts
from csnb.model.parts import Parts
from csnb.model.results import (
    Cluster,
    Explanation,
    MonitorExplanation,
    MonitorPrediction,
    Prediction,
    Ranking,
    Verdicts,
    predictions,
)
from csnb.model.several import SeveralLabels, logistic
from csnb.text.inputs import checked_text
from csnb.text.runs import checked_runs
from csnb.threads import map_in_threads


@dataclass(frozen=True, eq=False, repr=False)
class Model(Parts):
    """Never changes once made, so threads may share it. `workers=None` means all cores."""

    def __repr__(self) -> str:
        return f"<csnb.Model {self.info['method']}: {' '.join(map(str, self.labels))}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return from_bytes, (format_2.pack(self),)

    @property
    def labels(self) -> list[Label]:
        return self.decision.labels

    @property
    def is_multi_label(self) -> bool:
        return isinstance(self.decision, SeveralLabels)

    @property
    def facts(self) -> dict[str, Any]:
        """What `csnb info` shows."""
        facts = {"labels": self.labels, "fingerprint": self.fingerprint, **self.info}
        if self.decision.open_set:
            facts["open_set"] = True
        if isinstance(self.decision, SeveralLabels):
            thresholds = logistic(self.decision.cuts)[self.decision.offered].tolist()
            facts |= {
                "multi_label": True,
                "label_thresholds": dict(zip(self.labels, thresholds, strict=True)),
            }
        return facts

    def _margins(self, texts: Iterable[str], workers: int | None) -> FloatArray:
        runs = checked_runs(texts)
        if len(runs) == 1:
            return self.scorer.margins(runs[0])
        return np.concatenate(list(map_in_threads(self.scorer.margins, runs, workers)))

    def decision_function(self, texts: Iterable[str], *, workers: int | None = None) -> FloatArray:
        """Raw margins, of shape (texts, labels). A text with no evidence gets the bias alone."""
        margins = self._margins(texts, workers)
        return np.where(np.isnan(margins), self.scorer.bias, margins)[:, self.decision.offered]

    def predict_proba(self, texts: Iterable[str], *, workers: int | None = None) -> FloatArray:
        """Shape (texts, labels). A text with no evidence gets the priors."""
        return self.decision.probabilities(self._margins(texts, workers))

    def predict(
        self, texts: Iterable[str], *, min_probability: float = 0.0, workers: int | None = None
    ) -> list[Any]:
        """One label a text, or from a multi-label model a list.

        There is None for no evidence, for an off-topic text, and for less than `min_probability`.
        """
        return self.decision.predict(self._margins(texts, workers), min_probability)

    def verdicts(self, texts: Iterable[str], *, workers: int | None = None) -> Verdicts:
        """`predict` and `predict_proba` together, as arrays."""
        if isinstance(self.decision, SeveralLabels):
            raise CsnbError("This needs a model that gives one label a text.")
        return self.decision.verdicts(self._margins(texts, workers))

    def rank(
        self,
        texts: Iterable[str],
        *,
        top_k: int = 1,
        min_probability: float = 0.0,
        workers: int | None = None,
    ) -> Ranking:
        """`classify` as columns, for callers to whom an object a text costs too much."""
        return self.decision.rank(self._margins(texts, workers), top_k, min_probability)

    def classify(
        self,
        texts: Iterable[str],
        *,
        top_k: int = 1,
        min_probability: float = 0.0,
        workers: int | None = None,
    ) -> list[Prediction]:
        """`predict` with probabilities, and for `top_k` above 1, the likeliest labels."""
        return predictions(self.decision.rank(self._margins(texts, workers), top_k, min_probability))

    def explain(self, text: str, label: Label | None = None) -> Explanation:
        """The words that decided a text's label, or those for and against `label`."""
        margins = self._margins([checked_text(text)], 1)
        [result] = predictions(self.decision.rank(margins))
        chances = zip(self.labels, self.decision.probabilities(margins)[0].tolist(), strict=True)
        ranked = dict(sorted(chances, key=lambda pair: -pair[1]))
        explained = result.label if label is None else self.decision.named([label])[0]
        details = (result.reason, result.labels) if isinstance(result, MonitorPrediction) else ()
        kind: Any = MonitorExplanation if details else Explanation
        if np.isnan(margins[0, 0]):
            return kind(None, 0.0, ranked, 0.0, 0.0, [], [], *details)
        probability, weights, offset = self.decision.subject(margins, explained)
        found, shares = self.scorer.attribute(text)
        contributions, bias = shares @ weights, float(self.scorer.bias @ weights) + offset
        words, named = word_evidence(text, found, contributions, self.clusters, self.segmenter)
        clusters = list(map(self._neighbourhood, named.values()))
        return kind(
            explained, probability, ranked, bias + float(contributions.sum()), bias, words, clusters, *details
        )

    @cached_property
    def _neighbourhood(self) -> Callable[[list[int]], Cluster]:
        return neighbourhoods(self.clusters, self.scorer.terms)

    def strongest_clusters(self, top: int = 10) -> dict[Label, list[Cluster]]:
        """For each label, the clusters that spoke for it most in training."""
        return {
            label: [
                self.clusters.describe(c, self.scorer.terms) for c in self.clusters.strongest(column, top)
            ]
            for column, label in zip(self.decision.offered, self.labels, strict=True)
        }

    def narrowed(self, labels: Iterable[Label]) -> "Model":
        """A model that chooses among these labels only. Its probabilities stay those of the whole model."""
        return replace(self, decision=self.decision.narrowed(labels))

    @cached_property
    def fingerprint(self) -> str:
        """The same for two models only if they would be saved as the same file."""
        return container.checksum(format_2.pack(self)).hex()

    def save(self, path: StrPath) -> None:
        write_whole(path, format_2.pack(self))


def from_bytes(content: bytes, name: str = "The model") -> Model:
    return Model(**vars(read_parts(content, name)))
