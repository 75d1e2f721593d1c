"""Score a model on labelled texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from csnb.errors import CsnbError
from csnb.model.model import Model
from csnb.model.results import NO_LABEL
from csnb.text.inputs import checked_labels, checked_texts
from csnb.training.metrics import calibration_error, confusion_matrix, macro_f1, precision_recall_f1

MISTAKES_SHOWN = 10
EXCERPT_LENGTH = 30


@dataclass(frozen=True)
class ClassScores:
    label: str
    precision: float
    recall: float
    f1: float
    texts: int


@dataclass(frozen=True)
class Mistake:
    probability: float
    label: str
    predicted: str
    source: str
    excerpt: str


@dataclass(frozen=True)
class Evaluation:
    """Scores run from 0 to 1. Labels are given by name, since a file's 3 may be a model's "3"."""

    texts: int
    accuracy: float
    macro_f1: float
    micro_f1: float  # above the accuracy where some texts got no label, which is no false alarm
    calibration_error: float
    no_label: int
    unknown_labels: list[str]
    classes: list[ClassScores]
    confusion: list[list[int]]  # true class x predicted class, as in `classes`; the last column is "no label"
    mistakes: list[Mistake]  # the most confident


def evaluate(
    model: Model,
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    sources: Sequence[str] | None = None,
    workers: int | None = None,
) -> Evaluation:
    """A text that gets no label counts as wrong. `sources` say where each text is from, for the mistakes."""
    listed = checked_texts(texts)
    given = list(map(str, checked_labels(labels, len(listed))))
    if not listed:
        raise CsnbError("There are no texts to evaluate on.")
    known = list(map(str, model.labels))
    unknown = sorted(set(given) - set(known))
    names = known + unknown
    numbers = {name: number for number, name in enumerate(names)}
    truth = np.fromiter(map(numbers.__getitem__, given), np.intp, len(given))

    predicted, confidence, _ = model.verdicts(listed, workers=workers)
    right, answered = predicted == truth, predicted != NO_LABEL
    confusion = confusion_matrix(truth, predicted, len(names))
    columns = (column.tolist() for column in (*precision_recall_f1(confusion), confusion.sum(axis=1)))
    wrong = np.flatnonzero(answered & ~right)

    def mistake(row: int) -> Mistake:
        source = f"text {row}" if sources is None else sources[row]
        excerpt = listed[row].strip()[:EXCERPT_LENGTH]
        return Mistake(float(confidence[row]), given[row], names[predicted[row]], source, excerpt)

    return Evaluation(
        texts=len(truth),
        accuracy=float(right.mean()),
        macro_f1=macro_f1(confusion),
        micro_f1=float(2 * right.sum() / (len(truth) + answered.sum())),
        calibration_error=calibration_error(confidence, right),
        no_label=int((~answered).sum()),
        unknown_labels=unknown,
        classes=list(map(ClassScores, names, *columns)),
        confusion=confusion.tolist(),
        mistakes=list(map(mistake, wrong[np.argsort(-confidence[wrong], kind="stable")][:MISTAKES_SHOWN])),
    )
