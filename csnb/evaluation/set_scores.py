"""Scores where each text has a set of true labels and a set of predicted ones."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from csnb.evaluation.report import ClassScores, LevelScores
from csnb.text.levels import lineage
from csnb.training.metrics import Tallies

Names = frozenset[str]
Outcomes = Counter[tuple[Names, Names]]  # how many texts have each truth and prediction


class SetScores(NamedTuple):
    accuracy: float
    macro_f1: float  # over the classes that occur or are predicted, as in scikit-learn
    micro_f1: float
    classes: list[ClassScores]


def set_scores(outcomes: Outcomes, names: Sequence[str] = ()) -> SetScores:
    """`names` are the classes to list."""
    true: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for (truth, prediction), texts in outcomes.items():
        for counts, labels in (true, truth), (predicted, prediction), (right, truth & prediction):
            counts.update(dict.fromkeys(labels, texts))
    order = list(dict.fromkeys([*names, *sorted(true + predicted)]))
    tallies = Tallies(*(np.array([counts[name] for name in order]) for counts in (right, true, predicted)))
    scores = (part.tolist() for part in (tallies.precision(), tallies.recall(), tallies.f1(), tallies.true))
    exact = sum(texts for (truth, prediction), texts in outcomes.items() if truth == prediction)
    return SetScores(
        accuracy=exact / max(outcomes.total(), 1),
        macro_f1=float(tallies.macro_f1()),
        micro_f1=float(tallies.micro_f1()),
        classes=list(map(ClassScores, names, *scores)),
    )


def _at_level(names: Iterable[str], level: int) -> Names:
    return frozenset(str(ancestor) for name in names for ancestor in lineage(name)[level - 1 : level])


def level_scores(outcomes: Outcomes) -> list[LevelScores]:
    depth = max((len(lineage(name)) for pair in outcomes for names in pair for name in names), default=1)
    scores = []
    for level in range(1, depth + 1) if depth > 1 else ():
        cut: Outcomes = Counter()
        for (truth, prediction), texts in outcomes.items():
            cut[_at_level(truth, level), _at_level(prediction, level)] += texts
        scores.append(LevelScores(level, *set_scores(cut)[:3]))
    return scores
