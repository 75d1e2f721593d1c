"""A trained classifier."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from csnb.aliases import BoolArray, FloatArray, Label, StrPath
from csnb.errors import CsnbError
from csnb.model import storage
from csnb.model.alphabet import Alphabet
from csnb.model.clusters import TermClusters
from csnb.model.explaining import word_evidence
from csnb.model.lexicon import Lexicon, batches
from csnb.model.results import Cluster, Explanation, Prediction, Ranking
from csnb.model.scoring import ScanScorer
from csnb.model.trie import Trie
from csnb.model.word_scoring import WordScorer
from csnb.text.inputs import checked_text, checked_texts
from csnb.text.segmenting import Segmenter
from csnb.threads import map_in_threads

_WORDS_SHOWN = 8  # of a cluster, in an explanation


def softmax(scores: FloatArray) -> FloatArray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Never changes once made, so threads may share it. `workers=None` means all cores."""

    labels: list[Label]
    priors: FloatArray
    bias: FloatArray
    scorer: ScanScorer | WordScorer
    clusters: TermClusters
    segmenter: Segmenter
    info: dict[str, Any]

    def __repr__(self) -> str:
        return f"<csnb.Model {self.info['method']}: {' '.join(map(str, self.labels))}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return from_bytes, (self._bytes(),)

    def _bytes(self) -> bytes:
        return storage.pack(self)

    def _scores(self, texts: Iterable[str], workers: int | None) -> tuple[FloatArray, BoolArray]:
        runs = batches(checked_texts(texts))
        if len(runs) == 1:
            scores, has_evidence = self.scorer.scores(runs[0])
            return scores + self.bias, has_evidence
        nothing = np.empty((0, len(self.labels))), np.empty(0, bool)
        parts = zip(nothing, *map_in_threads(self.scorer.scores, runs, workers), strict=True)
        scores, has_evidence = map(np.concatenate, parts)
        return scores + self.bias, has_evidence

    def _probabilities(self, scores: FloatArray, has_evidence: BoolArray) -> tuple[FloatArray, BoolArray]:
        return np.where(has_evidence[:, None], softmax(scores), self.priors), has_evidence

    def scored(self, texts: Iterable[str], *, workers: int | None = None) -> tuple[FloatArray, BoolArray]:
        """`predict_proba`, and which texts held any evidence."""
        return self._probabilities(*self._scores(texts, workers))

    def scored_words(self, segmented: Sequence[Sequence[str]]) -> tuple[FloatArray, BoolArray]:
        """`scored`, for a `paper` model and texts that its segmenter has cut already."""
        if not isinstance(self.scorer, WordScorer):
            raise CsnbError("Only a paper model scores lists of words. Give this one the raw texts.")
        scores, has_evidence = self.scorer.scores_of_words(segmented)
        return self._probabilities(scores + self.bias, has_evidence)

    def predict_proba(self, texts: Iterable[str], *, workers: int | None = None) -> FloatArray:
        """Shape (texts, labels). A text with no evidence gets the priors."""
        return self.scored(texts, workers=workers)[0]

    def predict(
        self, texts: Iterable[str], *, min_probability: float = 0.0, workers: int | None = None
    ) -> list[Label | None]:
        """One label a text; None where there is no evidence, or less than `min_probability`."""
        check_choices(1, min_probability)
        scores, sure = self._scores(texts, workers)
        if min_probability:
            sure &= softmax(scores).max(axis=1) >= min_probability
        best = zip(scores.argmax(axis=1).tolist(), sure.tolist(), strict=True)
        return [self.labels[column] if labelled else None for column, labelled in best]

    def rank(
        self,
        texts: Iterable[str],
        *,
        top_k: int = 1,
        min_probability: float = 0.0,
        workers: int | None = None,
    ) -> Ranking:
        """`classify` as columns, for callers to whom an object a text costs too much."""
        check_choices(top_k, min_probability)
        probabilities, has_evidence = self.scored(texts, workers=workers)
        if top_k == 1:
            ranks = probabilities.argmax(axis=1)[None]
        else:
            ranks = np.argsort(-probabilities, axis=1, kind="stable")[:, :top_k].T
        chances = probabilities[np.arange(len(probabilities)), ranks] * has_evidence
        names = self._names[np.where(has_evidence, ranks, -1)].tolist()
        labels = names[0]
        if min_probability:
            labels = [
                name if sure else None
                for name, sure in zip(labels, chances[0] >= min_probability, strict=True)
            ]
        return Ranking(labels, names, chances)

    @cached_property
    def _names(self) -> np.ndarray[Any, Any]:
        return np.array([*self.labels, None], object)

    def classify(
        self,
        texts: Iterable[str],
        *,
        top_k: int = 1,
        min_probability: float = 0.0,
        workers: int | None = None,
    ) -> list[Prediction]:
        """`predict` with probabilities, and for `top_k` above 1, the likeliest labels."""
        labels, names, chances = self.rank(
            texts, top_k=top_k, min_probability=min_probability, workers=workers
        )
        if top_k == 1:
            return list(map(Prediction, labels, chances[0].tolist()))
        return [
            Prediction(label, shares[0], () if top[0] is None else tuple(zip(top, shares, strict=True)))
            for label, top, shares in zip(labels, zip(*names, strict=True), chances.T.tolist(), strict=True)
        ]

    def explain(self, text: str) -> Explanation:
        """The words that decided a text's label."""
        attribution = self.scorer.attribute(checked_text(text))
        if not len(attribution.scores):
            return Explanation(None, 0.0, self._ranked(self.priors), 0.0, 0.0, [], [])
        scores = attribution.scores.astype(np.float64)
        probabilities = softmax(scores.sum(axis=0) + self.bias)
        best = int(probabilities.argmax())
        contributions = scores[:, best] - scores.mean(axis=1)
        bias = float(self.bias[best] - self.bias.mean())
        words = word_evidence(text, attribution, contributions, self.clusters, self.segmenter)
        named = dict.fromkeys(word.cluster for word in words if word.cluster is not None)
        return Explanation(
            label=self.labels[best],
            probability=float(probabilities[best]),
            probabilities=self._ranked(probabilities),
            score=bias + float(contributions.sum()),
            bias=bias,
            words=words,
            clusters=[self._briefly(cluster) for cluster in named],
        )

    def _ranked(self, probabilities: FloatArray) -> dict[Label, float]:
        return dict(sorted(zip(self.labels, probabilities.tolist(), strict=True), key=lambda pair: -pair[1]))

    @cached_property
    def _brief_clusters(self) -> dict[int, Cluster]:
        return {}

    def _briefly(self, cluster: int) -> Cluster:
        if cluster not in self._brief_clusters:
            self._brief_clusters[cluster] = self.clusters.describe(cluster, self.scorer.word, _WORDS_SHOWN)
        return self._brief_clusters[cluster]

    def strongest_clusters(self, top: int = 10) -> dict[Label, list[Cluster]]:
        """For each label, the clusters that spoke for it most in training."""
        return {
            label: [self.clusters.describe(c, self.scorer.word) for c in self.clusters.strongest(column, top)]
            for column, label in enumerate(self.labels)
        }

    def narrowed(self, labels: Iterable[Label]) -> "Model":
        """A model that chooses among these of its labels only."""
        if isinstance(labels, str):
            raise CsnbError(f"Expected a list of labels, not the single string {labels!r}.")
        names = [str(label) for label in self.labels]
        wanted = list(dict.fromkeys(str(label).strip() for label in labels))
        if unknown := [name for name in wanted if name not in names]:
            raise CsnbError(
                f"The model has no label {', '.join(unknown)}. Its labels are {', '.join(names)}."
            )
        if len(wanted) < 2:
            raise CsnbError("Name at least two labels to choose among.")
        columns = [names.index(name) for name in wanted]
        return replace(
            self,
            labels=[self.labels[column] for column in columns],
            priors=self.priors[columns] / self.priors[columns].sum(),
            bias=self.bias[columns],
            scorer=self.scorer.narrowed(columns),
            clusters=replace(self.clusters, strength=self.clusters.strength[:, columns]),
        )

    @cached_property
    def fingerprint(self) -> str:
        """The same for two models only if they would be saved as the same file."""
        return storage.checksum(self._bytes()).hex()

    def save(self, path: StrPath) -> None:
        storage.write(path, self._bytes())


def check_choices(top_k: int, min_probability: float) -> None:
    if top_k < 1:
        raise CsnbError(f"top_k must be 1 or more, not {top_k}.")
    if not 0 <= min_probability <= 1:
        raise CsnbError(f"min_probability must be from 0 to 1, not {min_probability}.")


def from_bytes(content: bytes, name: str = "The model") -> Model:
    parts = (Model, ScanScorer, WordScorer, TermClusters, Segmenter, Lexicon, Alphabet, Trie)
    model: Model = storage.unpack(content, parts, name)
    return model
