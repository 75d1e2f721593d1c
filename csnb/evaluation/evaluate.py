"""Score a model on labelled texts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from csnb.aliases import Label
from csnb.errors import CsnbError
from csnb.evaluation.report import Evaluation, Mistake
from csnb.evaluation.set_scores import Names, Outcomes, level_scores, set_scores
from csnb.model.model import Model
from csnb.text.inputs import checked_texts
from csnb.text.labels import checked_label_sets
from csnb.text.levels import lineage
from csnb.text.repeats import repeat_digests
from csnb.training.metrics import calibration_error

MISTAKES_SHOWN = 10
EXCERPT_LENGTH = 30


def _truth(given: tuple[Label, ...], known: Names, open_set: bool) -> Names:
    """A child implies those of its ancestors that the model knows."""
    names = frozenset(str(name) for label in given for name in lineage(label))
    return names & known if open_set else names & known | frozenset(map(str, given))


def _confusion(outcomes: Outcomes, names: list[str], open_set: bool) -> list[list[int]]:
    if any(len(labels) > 1 for pair in outcomes for labels in pair):
        return []
    numbers = {frozenset([name]): number for number, name in enumerate(names)}
    counts = np.zeros((len(names) + 1, len(names) + 1), np.int64)
    for (truth, prediction), texts in outcomes.items():
        counts[numbers.get(truth, -1), numbers.get(prediction, -1)] = texts
    return (counts if open_set or counts[-1].any() else counts[:-1]).tolist()


def evaluate(
    model: Model,
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    sources: Sequence[str] | None = None,
    mistakes: int | None = MISTAKES_SHOWN,
    workers: int | None = None,
) -> Evaluation:
    """Each of `labels` is a label, a list of them, or None for an off-topic text.

    `sources` say where each text is from. `mistakes` is how many to list, or None for all.
    """
    listed = checked_texts(texts)
    given = checked_label_sets(labels, len(listed))
    if not listed:
        raise CsnbError("There are no texts to evaluate on.")
    known, open_set = list(map(str, model.labels)), model.decision.open_set
    truth_of = {labels: _truth(labels, frozenset(known), open_set) for labels in set(given)}
    truth = list(map(truth_of.__getitem__, given))
    unknown = sorted({str(label) for labels in truth_of for label in labels}.difference(known))
    names = known if open_set else known + unknown

    ranking = model.rank(listed, workers=workers)
    as_names = cache(lambda *labels: frozenset(str(label) for label in labels if label is not None))
    leaders = list(map(as_names, ranking.labels))
    predicted = (
        [as_names(*labels) for labels in ranking.details["labels"]] if model.is_multi_label else leaders
    )
    outcomes = Counter(zip(truth, predicted, strict=True))
    scores = set_scores(outcomes, names)

    confidence = np.array(ranking.confidence)
    leads_rightly = [
        leader <= true if leader else not true for leader, true in zip(leaders, truth, strict=True)
    ]
    least = -1 if mistakes is None else 0  # a text with no known word says nothing of its label
    wrong = np.flatnonzero(np.fromiter(map(frozenset.__ne__, truth, predicted), bool) & (confidence > least))

    def mistake(row: int) -> Mistake:
        label, prediction = (",".join(sorted(map(str, names))) for names in (given[row], predicted[row]))
        source = f"text {row}" if sources is None else sources[row]
        return Mistake(
            ranking.confidence[row], label, prediction, source, listed[row].strip()[:EXCERPT_LENGTH], row
        )

    return Evaluation(
        texts=len(listed),
        accuracy=scores.accuracy,
        macro_f1=scores.macro_f1,
        micro_f1=scores.micro_f1,
        calibration_error=calibration_error(confidence, np.array(leads_rightly) & (confidence > 0)),
        no_label=ranking.labels.count(None),
        trained_on=None if model.seen is None else int(model.seen.has(repeat_digests(listed)).sum()),
        unknown_labels=unknown,
        classes=scores.classes,
        confusion=_confusion(outcomes, names, open_set),
        mistakes=list(map(mistake, wrong[np.argsort(-confidence[wrong], kind="stable")][:mistakes].tolist())),
        levels=level_scores(outcomes),
    )
