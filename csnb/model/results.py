"""What a model answers with."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from csnb.aliases import FloatArray, IntArray, Label

NO_LABEL = -1
OFF_TOPIC, NO_KNOWN_WORD, UNSURE = "off topic", "no known word", "unsure"  # why a text has no label


@dataclass(frozen=True, slots=True)
class Prediction:
    """`label` is None where there is no evidence (`probability` is then 0) or too little confidence."""

    label: Label | None
    probability: float
    top: tuple[tuple[Label, float], ...] = ()  # the likeliest labels, where more than one was asked for


@dataclass(frozen=True, slots=True)
class MonitorPrediction(Prediction):
    """From a model with an open set or several labels. For an off-topic text, `probability` is of that."""

    reason: str | None = None  # where `label` is None
    labels: list[Label] = field(default_factory=list)  # likeliest first
    probabilities: list[float] = field(default_factory=list)


class Verdicts(NamedTuple):
    """A decision in numbers, for code that counts. A column is an index into the model's labels."""

    columns: IntArray  # NO_LABEL for no evidence, or off topic
    confidence: FloatArray  # that label's probability; 0 for no evidence
    probabilities: FloatArray  # (texts, labels)


class Ranking(NamedTuple):
    """`Prediction`s as columns."""

    labels: list[Label | None]  # None for no evidence or too little confidence
    confidence: list[float]
    details: dict[str, list[Any]]  # `reason`, `labels` and `probabilities`, where the model has them
    # Where more than one label was asked for, a list for each rank, likeliest first.
    ranked_labels: list[list[Label | None]]  # None for no evidence
    ranked_probabilities: list[list[float]]

    def selected(self, rows: list[int]) -> "Ranking":
        def picked(column: list[Any]) -> list[Any]:
            return [column[row] for row in rows]

        return Ranking(
            picked(self.labels),
            picked(self.confidence),
            {name: picked(column) for name, column in self.details.items()},
            list(map(picked, self.ranked_labels)),
            list(map(picked, self.ranked_probabilities)),
        )


class Subject(NamedTuple):
    """What is to be explained. Its score is `margins @ weights + offset`."""

    probability: float
    weights: FloatArray
    offset: float


@dataclass(frozen=True, slots=True)
class Cluster:
    id: int
    keywords: list[str]
    expansion: list[str]  # the similar words that joined them


@dataclass(frozen=True, slots=True)
class Evidence:
    """One occurrence of a word: `text[start:end]`, in code points."""

    word: str
    start: int
    end: int
    contribution: float  # for the label where positive, against it where negative
    cluster: int | None
    via_similar: bool  # not a keyword: it counts through the words that it resembles


@dataclass(frozen=True, slots=True)
class Explanation:
    """`score` = `bias` + the words' contributions = the label's log-probability minus the labels' mean."""

    label: Label | None
    probability: float
    probabilities: dict[Label, float]  # likeliest first
    score: float
    bias: float
    words: list[Evidence]  # strongest first; they never overlap
    clusters: list[Cluster]  # those that the words name, cut to the few members nearest to those words


@dataclass(frozen=True, slots=True)
class MonitorExplanation(Explanation):
    """An off-topic text's words speak for that. With several labels, `score` is the label's log-odds."""

    reason: str | None
    labels: list[Label]  # all that the text gets


def predictions(ranking: Ranking) -> list[Prediction]:
    labels, confidence, details, names, chances = ranking
    columns: list[Any] = [labels, confidence]
    if names:
        rows = zip(zip(*names, strict=True), zip(*chances, strict=True), strict=True)
        columns.append(
            [() if top[0] is None else tuple(zip(top, shares, strict=True)) for top, shares in rows]
        )
    if not details:
        return list(map(Prediction, *columns))
    if not names:
        columns.append([()] * len(labels))
    each = details.get("labels") or [[] if label is None else [label] for label in labels]
    shares = details.get("probabilities") or [
        [share] * len(own) for share, own in zip(confidence, each, strict=True)
    ]
    return list(map(MonitorPrediction, *columns, details["reason"], each, shares))
