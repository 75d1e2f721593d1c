"""The outcomes of runs to each system's figures."""

from collections.abc import Mapping, Sequence
from operator import eq

import numpy as np
from numpy.typing import ArrayLike

from csnb.comparison.corpus import Corpus
from csnb.comparison.records import ByClock, ClassFigures, Spread, SystemFigures
from csnb.comparison.running import Outcome
from csnb.comparison.scoring import Scoreboard
from csnb.comparison.splits import Split
from csnb.comparison.systems import SYSTEMS
from csnb.training.metrics import confusion_matrix

REFERENCE = "csnb"


def _by_clock(values: ArrayLike) -> ByClock:
    """Medians, since a first run also pays for loading libraries and tables."""
    return ByClock(*np.median(np.asarray(values), axis=0).tolist())


def _confusion(board: Scoreboard, runs: Sequence[Outcome]) -> list[list[int]]:
    truth = np.concatenate([board.corpus.y[split.test] for split in board.splits])
    predicted = np.concatenate([run.predicted for run in runs])
    return confusion_matrix(truth, predicted, len(board.corpus.labels)).tolist()


def system_figures(board: Scoreboard, name: str) -> SystemFigures:
    corpus, runs, tallies = board.corpus, board.outcomes[name], board.tallies[name]
    by_class = np.array([tallies.precision(), tallies.recall(), tallies.f1()])  # measures, runs, classes
    errors = [run.calibration_error for run in runs if run.calibration_error is not None]
    characters = np.array([[corpus.lengths[split.test].sum()] for split in board.splits])
    choices = [run.chosen for run in runs]
    is_paired = name != REFERENCE and REFERENCE in board.outcomes
    return SystemFigures(
        **board.figures(name),
        description=SYSTEMS[name].description if name in SYSTEMS else name,
        macro_precision=Spread.of(tallies.macro(tallies.precision())),
        macro_recall=Spread.of(tallies.macro(tallies.recall())),
        accuracy=Spread.of(
            sum(map(eq, truth, answers)) / len(truth)
            for truth, answers in zip(board.truths, board.answers(name), strict=True)
        ),
        classes={
            str(label): ClassFigures(*map(Spread.of, by_class[:, :, number]))
            for number, label in enumerate(corpus.labels)
        },
        confusion=None if corpus.is_multi_label else _confusion(board, runs),
        calibration_error=Spread.of(errors) if errors else None,
        difference=board.estimate(name, minus=REFERENCE) if is_paired else None,
        training_seconds=_by_clock([run.training_seconds for run in runs]),
        tuning_seconds=_by_clock([run.tuning_seconds for run in runs]),
        characters_per_second=_by_clock(
            characters / np.maximum([run.predicting_seconds for run in runs], 1e-6)
        ),
        model_bytes=runs[0].model_bytes,
        tuned=[chosen for index, chosen in enumerate(choices) if chosen and chosen not in choices[:index]],
    )


def summarise(
    corpus: Corpus, splits: Sequence[Split], outcomes: Mapping[str, Sequence[Outcome]]
) -> dict[str, SystemFigures]:
    board = Scoreboard(corpus, splits, outcomes)
    return {name: system_figures(board, name) for name in outcomes}
