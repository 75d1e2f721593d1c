"""A text as it is put to a person, with the model's guess and the reason for it."""

from collections.abc import Iterable
from typing import NamedTuple

from csnb.aliases import Label
from csnb.model.model import Model
from csnb.model.results import MonitorExplanation
from csnb.readers.labels import OFF_TOPIC_MARK

WORDS_SHOWN = 5


class Question(NamedTuple):
    text: str
    source: str
    given: str  # the label that it has so far, if any
    guess: str
    confidence: float
    words: list[str]


def written(labels: Iterable[Label]) -> str:
    """As a person would answer, and as the readers take it."""
    return ",".join(map(str, labels)) or OFF_TOPIC_MARK


def offered_answers(model: Model) -> list[str]:
    return [*map(str, model.labels), *[OFF_TOPIC_MARK] * model.decision.open_set]


def question(model: Model, text: str, source: str, given: str = "") -> Question:
    found = model.explain(text)
    labels = found.labels if isinstance(found, MonitorExplanation) else [found.label]
    guess = written(label for label in labels if label is not None) if found.words else ""
    words = dict.fromkeys(
        entry.word for entry in found.words if entry.contribution > 0 and entry.word.isalnum()
    )
    return Question(text, source, given, guess, found.probability, list(words)[:WORDS_SHOWN])
