"""Scores where each text has a set of true labels and a set of predicted ones."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from csnb.evaluation.report import ClassScores, LevelScores
from csnb.text.levels import lineage

Names = frozenset[str]
Outcomes = Counter[tuple[Names, Names]]  # how many texts have each truth and prediction


class SetScores(NamedTuple):
    accuracy: float
    macro_f1: float  # over the classes that occur or are predicted, as in scikit-learn
    micro_f1: float
    classes: list[ClassScores]


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def set_scores(outcomes: Outcomes, names: Sequence[str] = ()) -> SetScores:
    """`names` are the classes to list."""
    true: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for (truth, prediction), texts in outcomes.items():
        for counts, labels in (true, truth), (predicted, prediction), (right, truth & prediction):
            counts.update(dict.fromkeys(labels, texts))
    f1 = {name: 2 * right[name] / both for name, both in sorted((true + predicted).items())}
    return SetScores(
        accuracy=_ratio(
            sum(texts for pair, texts in outcomes.items() if pair[0] == pair[1]), outcomes.total()
        ),
        macro_f1=_ratio(sum(f1.values()), len(f1)),
        micro_f1=_ratio(2 * right.total(), true.total() + predicted.total()),
        classes=[
            ClassScores(
                name,
                _ratio(right[name], predicted[name]),
                _ratio(right[name], true[name]),
                f1.get(name, 0.0),
                true[name],
            )
            for name in names
        ],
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
