"""Which labels are likely to be wrong. Each text is scored by a model that was trained without it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from csnb.aliases import FloatArray, IntArray, Label
from csnb.errors import CsnbError
from csnb.evaluation.chances import log_chances
from csnb.model.model import Model
from csnb.progress import progress_bar
from csnb.readers.labels import OFF_TOPIC_MARK
from csnb.readers.report import as_set
from csnb.text.inputs import checked_texts
from csnb.text.labels import LabelSet, are_lists, checked_label_sets, listed_labels
from csnb.text.levels import lineage
from csnb.text.repeats import NO_LETTERS, groups_of, repeat_digests
from csnb.training.train import train

FOLDS = 5
# Two names for one class swap half of their texts, whatever their sizes.
_CONFUSED_SHARE, _FEWEST_TO_JUDGE = 0.3, 5


@dataclass(frozen=True, slots=True)
class Finding:
    """Where texts have several labels, `label` and `suggested` are lists."""

    index: int
    label: Any
    suggested: Any  # the held-out prediction, which may agree with the label
    doubt: float  # the log-odds of the best other answer against the label; above 0, the model disagrees


class ConfusedPair(NamedTuple):
    first: Label
    second: Label
    share: float  # of each one's texts that go to the other, among those that go to either


def _folds(groups: IntArray, sets: list[LabelSet]) -> IntArray:
    """Repeats stay together, and each class is dealt evenly."""
    firsts = np.unique(groups, return_index=True)[1]
    order = sorted(np.random.default_rng(0).permutation(len(firsts)), key=lambda group: sets[firsts[group]])
    return (np.argsort(order) % FOLDS)[groups]


def _doubts(model: Model, texts: list[str], answers: list[list[str]]) -> FloatArray:
    chances, names = log_chances(model, texts), model.labels
    if model.is_multi_label:
        answers = [[str(name) for label in labels for name in lineage(label)] for labels in answers]
    columns = {name: column for column, name in enumerate(names)}
    given = np.zeros(chances.shape, bool)
    for row, labels in enumerate(answers):
        given[row, [columns[label] for label in labels if label in columns]] = True
    if model.is_multi_label:
        against = np.where(given, -chances, chances)
        return np.where((against > 0).any(axis=1), np.maximum(against, 0).sum(axis=1), against.max(axis=1))
    # A label that no other text has, such as a typing error, counts as the least likely one.
    own = np.where(given.any(axis=1), (chances * given).sum(axis=1), chances.min(axis=1))
    return np.where(given, -np.inf, chances).max(axis=1) - own


class Audit:
    """`findings` has every text, likeliest error first."""

    def __init__(self, texts: Iterable[str], labels: Iterable[Any], **settings: Any) -> None:
        texts, listed = checked_texts(texts), listed_labels(labels)
        self.sets = checked_label_sets(listed, len(texts))
        self._are_lists = are_lists(listed)
        # Every text here is labelled, so off topic is only one more class.
        self._answers = [list(map(str, labels)) or [OFF_TOPIC_MARK] for labels in self.sets]
        self._label_of = {str(label): label for labels in set(self.sets) for label in labels}
        self._digests = repeat_digests(texts)
        self._check_enough()
        self._folds = _folds(groups_of(self._digests), self.sets)
        settings["held_out"] = False
        self._models: dict[int, Model] = {}
        self.findings: list[Finding] = []
        folds = np.unique(self._folds).tolist()
        with progress_bar(
            "Auditing" if settings.pop("progress", False) else None, "folds", len(folds)
        ) as bar:
            for fold in folds:
                self._score(fold, texts, settings)
                bar.update()
        self.findings.sort(key=lambda found: (-found.doubt, found.index))

    def _check_enough(self) -> None:
        texts: dict[Label | None, set[int]] = defaultdict(set)
        for digest, labels in zip(self._digests.tolist(), self.sets, strict=True):
            for label in labels or [None]:
                texts[label].add(digest)
        if sum(len(digests - {NO_LETTERS}) > 1 for digests in texts.values()) < 2:
            raise CsnbError("An audit needs at least two classes with two different texts each.")

    def _as_given(self, names: Any) -> Any:
        labels = [self._label_of[name] for name in as_set(names) if name in self._label_of]
        return labels if self._are_lists else next(iter(labels), None)

    def _score(self, fold: int, texts: list[str], settings: dict[str, Any]) -> None:
        kept = np.flatnonzero((self._folds != fold) & (self._digests != NO_LETTERS)).tolist()
        rows = np.flatnonzero(self._folds == fold).tolist()
        labels = [self._answers[row] if self._are_lists else self._answers[row][0] for row in kept]
        model = train([texts[row] for row in kept], labels, **settings)
        held, answers = [texts[row] for row in rows], [self._answers[row] for row in rows]
        given, suggested = map(self._as_given, answers), map(self._as_given, model.predict(held))
        self.findings += map(Finding, rows, given, suggested, _doubts(model, held, answers).tolist())
        self._models[fold] = model

    def model_for(self, index: int) -> Model:
        """The one that never saw this text."""
        return self._models[int(self._folds[index])]

    def conflicts(self) -> list[list[int]]:
        """Each is the rows of one text that has different labels."""
        rows: dict[int, list[int]] = defaultdict(list)
        for row in np.flatnonzero(self._digests != NO_LETTERS).tolist():
            rows[int(self._digests[row])].append(row)
        return [same for same in rows.values() if len({self.sets[row] for row in same}) > 1]

    def confused_pairs(self) -> list[ConfusedPair]:
        """The most confused first. Only texts with one label and one prediction count."""
        went: dict[Label, Counter[Label]] = defaultdict(Counter)
        for found in self.findings:
            labels, suggested = self.sets[found.index], as_set(found.suggested)
            if len(labels) == len(suggested) == 1:
                went[labels[0]][suggested[0]] += 1

        def swapped(one: Label, other: Label) -> float:
            """NaN where few of its texts go to either."""
            either = went[one][one] + went[one][other]
            return (
                went[one][other] / either
                if either >= max(_FEWEST_TO_JUDGE, went[one].total() / 2)
                else np.nan
            )

        pairs = {
            tuple(sorted([one, other]))
            for one in went
            for other in went[one]
            if other in went and other != one
        }
        scored = [ConfusedPair(a, b, (swapped(a, b) + swapped(b, a)) / 2) for a, b in sorted(pairs)]
        return sorted(
            (pair for pair in scored if pair.share >= _CONFUSED_SHARE), key=lambda pair: -pair.share
        )


def audit(texts: Iterable[str], labels: Iterable[Any], **settings: Any) -> list[Finding]:
    """A finding for every text, with the likeliest wrong label first. The keywords are those of `train`."""
    return Audit(texts, labels, **settings).findings
