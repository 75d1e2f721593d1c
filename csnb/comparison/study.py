"""The experiments: random splits, a given test set, folds, a learning curve, a sweep, and the paper's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any

import numpy as np

from csnb.aliases import IntArray
from csnb.comparison import notes
from csnb.comparison.corpus import Corpus
from csnb.comparison.plan import Plan
from csnb.comparison.records import CurvePoint, Experiment, PairStudy, ScreenedPair, SweepPoint
from csnb.comparison.running import Runner
from csnb.comparison.scoring import Scoreboard
from csnb.comparison.splits import (
    Split,
    fold_splits,
    given_split,
    paper_splits,
    random_splits,
    repeated,
    with_fewer_texts,
)
from csnb.comparison.store import Store
from csnb.comparison.summary import system_figures
from csnb.comparison.systems import SYSTEMS
from csnb.training.settings import Settings


@dataclass(frozen=True)
class Study:
    plan: Plan
    settings: Settings
    runner: Runner
    repeats: int

    def splits(self, corpus: Corpus, test: IntArray | None) -> list[Split]:
        runs, seed = self.plan.run_count(test is not None), self.settings.seed
        if test is not None:
            return repeated(given_split(corpus, np.arange(test[0]), test, seed), runs)
        if self.plan.protocol == "kfold":
            return fold_splits(corpus, self.plan.folds, runs, seed)
        return (paper_splits if self.plan.protocol == "paper" else random_splits)(corpus, runs, seed)

    def board(self, corpus: Corpus, splits: Sequence[Split], title: str, **changes: Any) -> Scoreboard:
        outcomes = self.runner.outcomes(corpus, splits, replace(self.settings, **changes), title)
        return Scoreboard(corpus, splits, outcomes)

    def experiment(
        self, corpus: Corpus, test: IntArray | None = None, title: str = "all texts"
    ) -> Experiment:
        splits = self.splits(corpus, test)
        board, first = self.board(corpus, splits, title), splits[0]
        found = Experiment(
            protocol=self.plan.protocol,
            labels=corpus.labels,
            runs=len(splits),
            train_texts=corpus.class_sizes(first.train),
            test_texts=corpus.class_sizes(first.test),
            train_total=len(first.train),
            test_total=len(first.test),
            repeats_dropped=self.repeats,
            settings=notes.described(self.settings),
            systems={name: system_figures(board, name) for name in board.outcomes},
            lead=board.lead(),
            curve=self.curve(corpus, splits) if self.plan.protocol == "curve" else None,
            sweep=self.sweep(corpus, splits) if self.plan.protocol == "sweep" else None,
            notes=[],
        )
        written = notes.of_experiment(found, self.plan.systems, test is not None, len(first.tuning))
        return replace(found, notes=list(written))

    def curve(self, corpus: Corpus, splits: Sequence[Split]) -> list[CurvePoint]:
        """Up to the size of the largest class; a smaller class gives all that it has."""

        def point(size: int) -> CurvePoint:
            fewer = [with_fewer_texts(corpus, split, size) for split in splits]
            board = replace(self.board(corpus, fewer, f"{size} per class"), whole=splits[0])
            systems = {name: board.figures_with_interval(name) for name in board.outcomes}
            rows = fewer[0].train
            return CurvePoint(size, corpus.class_sizes(rows), len(rows), systems, board.lead())

        largest = int(np.bincount(corpus.y[splits[0].train]).max())
        return list(map(point, sorted({min(int(size), largest) for size in self.plan.sizes} | {largest})))

    def sweep(self, corpus: Corpus, splits: Sequence[Split]) -> list[SweepPoint]:
        def point(selector: str, count: int) -> SweepPoint:
            board = self.board(corpus, splits, f"{selector} {count}", selector=selector, keywords=count)
            return SweepPoint(selector, count, {name: board.figures(name) for name in board.outcomes})

        choices = product(dict.fromkeys(self.plan.selectors), sorted(set(self.plan.feature_counts)))
        return [point(selector, int(count)) for selector, count in choices]

    def paper(self, corpus: Corpus) -> PairStudy:
        """Naive Bayes ranks every pair of classes on one split; the easiest and the hardest get all runs."""
        corpus.words()  # before slicing, so that all pairs share it
        screen = replace(self, runner=Runner({"nb": SYSTEMS["nb"]}, Store(None), progress=False))

        def texts_of(pair: tuple[int, int]) -> Corpus:
            return corpus.of_rows(np.flatnonzero(np.isin(corpus.y, pair)))

        def ease(texts: Corpus) -> float:
            return screen.board(texts, paper_splits(texts, 1, self.settings.seed + 1), "").lead().score

        eases = {pair: ease(texts_of(pair)) for pair in combinations(range(len(corpus.labels)), 2)}
        ranked = sorted(eases, key=lambda pair: -eases[pair])
        chosen = {"easiest": ranked[0], "hardest": ranked[-1]} if len(ranked) > 1 else {"pair": ranked[0]}
        return PairStudy(
            "paper",
            [ScreenedPair([corpus.labels[number] for number in pair], eases[pair]) for pair in ranked],
            {name: self.experiment(texts_of(pair), title=name) for name, pair in chosen.items()},
        )
