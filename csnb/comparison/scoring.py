"""Each system's answers on the same splits, scored and set against each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from csnb.aliases import FloatArray
from csnb.comparison.class_sets import Classes, as_classes, indicators
from csnb.comparison.corpus import Corpus
from csnb.comparison.intervals import bootstrap_interval, corrected_interval, widened
from csnb.comparison.records import Estimate, Lead, PointFigures, Spread
from csnb.comparison.running import Outcome
from csnb.comparison.splits import Split
from csnb.training.metrics import Tallies


@dataclass(frozen=True, eq=False)
class Scoreboard:
    corpus: Corpus
    splits: Sequence[Split]
    outcomes: Mapping[str, Sequence[Outcome]]
    whole: Split | None = None  # on a curve, the split that the first one is a part of

    @cached_property
    def truths(self) -> list[list[Classes]]:
        return [self.corpus.classes_of(split.test) for split in self.splits]

    def answers(self, system: str) -> list[list[Classes]]:
        return [as_classes(outcome.predicted) for outcome in self.outcomes[system]]

    @cached_property
    def tallies(self) -> dict[str, Tallies]:
        """With a row for each run."""

        def tally(truth: list[Classes], answers: list[Classes]) -> Tallies:
            return Tallies.of(*(indicators(sets, len(self.corpus.labels)) for sets in (truth, answers)))

        return {
            system: Tallies(*np.stack(list(map(tally, self.truths, self.answers(system))), axis=1))
            for system in self.outcomes
        }

    def _f1(self, tallies: Tallies) -> FloatArray:
        return tallies.micro_f1() if self.corpus.is_multi_label else tallies.macro_f1()

    def figures(self, system: str) -> PointFigures:
        tallies = self.tallies[system]
        micro = Spread.of(tallies.micro_f1()) if self.corpus.is_multi_label else None
        return PointFigures(macro_f1=Spread.of(tallies.macro_f1()), micro_f1=micro)

    def figures_with_interval(self, system: str) -> PointFigures:
        found = self.estimate(system)
        interval = replace(found, low=max(found.low, 0.0), high=min(found.high, 1.0))
        return replace(self.figures(system), interval=interval)

    def estimate(self, system: str, minus: str | None = None) -> Estimate:
        """Of a system's F1, or of its gap to another system."""
        values = self._f1(self.tallies[system]) - (self._f1(self.tallies[minus]) if minus else 0)
        first = self.splits[0]
        if all(np.array_equal(split.test, first.test) for split in self.splits):
            method = f"{'paired ' if minus else ''}bootstrap over test texts"
            runs = self.answers(system), self.answers(minus) if minus else []
            interval = bootstrap_interval(self.truths[0], *runs, len(self.corpus.labels), self._f1)
            if any(len(np.setdiff1d(split.train, first.train)) for split in self.splits):
                method, interval = f"{method}, and t over training draws", widened(interval, values)
        else:
            # Texts that train in every run are never drawn for testing, so the test sets overlap the more.
            whole = self.whole or first
            pinned = len(whole.tuning) if np.array_equal(first.tuning, self.splits[-1].tuning) else 0
            method = "corrected resampled t"
            interval = corrected_interval(values, len(whole.test), len(whole.train) - pinned)
        return Estimate(float(values.mean()), *interval, method)

    def lead(self) -> Lead:
        means = {system: float(self._f1(tallies).mean()) for system, tallies in self.tallies.items()}
        winner, *others = sorted(means, key=lambda system: -means[system])
        if not others:
            return Lead(winner, means[winner])
        return Lead(winner, means[winner], others[0], self.estimate(winner, minus=others[0]))
