"""What a model answers with."""

from dataclasses import dataclass
from typing import NamedTuple

from csnb.aliases import FloatArray, IntArray, Label

NO_LABEL = -1


@dataclass(frozen=True, slots=True)
class Prediction:
    """`label` is None where there is no evidence (`probability` is then 0) or too little confidence."""

    label: Label | None
    probability: float
    top: tuple[tuple[Label, float], ...] = ()  # the likeliest labels, where more than one was asked for


class Verdicts(NamedTuple):
    """A decision in numbers, for code that counts. A column is an index into the model's labels."""

    columns: IntArray  # NO_LABEL for no evidence
    confidence: FloatArray  # that label's probability; 0 for no evidence
    probabilities: FloatArray  # (texts, labels)


class Ranking(NamedTuple):
    """`Prediction`s as columns."""

    labels: list[Label | None]  # None for no evidence or too little confidence
    confidence: list[float]
    # Where more than one label was asked for, a list for each rank, likeliest first.
    ranked_labels: list[list[Label | None]]  # None for no evidence
    ranked_probabilities: list[list[float]]


@dataclass(frozen=True, slots=True)
class Cluster:
    id: int
    keywords: list[str]
    expansion: list[str]  # the similar words that joined them, commonest first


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
    clusters: list[Cluster]  # those that the words name, cut to their first few words
