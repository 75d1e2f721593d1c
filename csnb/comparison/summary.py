"""The outcomes of runs to the figures of results.json."""

from collections.abc import Iterable, Sequence

import numpy as np

from csnb.aliases import FloatArray, IntArray
from csnb.comparison.corpus import Corpus
from csnb.comparison.intervals import bootstrap_interval, corrected_interval
from csnb.comparison.splits import Split
from csnb.comparison.store import Json
from csnb.training.metrics import confusion_matrix, macro_f1, precision_recall_f1

REFERENCE = "csnb"
_MEASURES = ("precision", "recall", "f1")


def spread(values: Iterable[float]) -> Json:
    runs = [float(value) for value in values]
    return {"mean": float(np.mean(runs)), "std": float(np.std(runs, ddof=len(runs) > 1)), "runs": runs}


def _confusions(corpus: Corpus, splits: Sequence[Split], outcomes: Sequence[Json]) -> list[IntArray]:
    return [
        confusion_matrix(corpus.y[split.test], outcome["predicted"], len(corpus.labels))
        for split, outcome in zip(splits, outcomes, strict=True)
    ]


def f1_spread(corpus: Corpus, splits: Sequence[Split], outcomes: Sequence[Json]) -> Json:
    return spread(map(macro_f1, _confusions(corpus, splits, outcomes)))


def _scores(corpus: Corpus, confusions: list[IntArray]) -> Json:
    by_class = np.array(
        [precision_recall_f1(confusion) for confusion in confusions]
    )  # runs, measures, classes
    present = np.array([confusion.sum(axis=1) + confusion.sum(axis=0)[:-1] > 0 for confusion in confusions])
    macro = by_class.mean(axis=2, where=present[:, None])
    return {
        **{f"macro_{measure}": spread(macro[:, index]) for index, measure in enumerate(_MEASURES)},
        "accuracy": spread(confusion.trace() / confusion.sum() for confusion in confusions),
        "classes": {
            str(label): {
                measure: spread(by_class[:, index, number]) for index, measure in enumerate(_MEASURES)
            }
            for number, label in enumerate(corpus.labels)
        },
        "confusion": np.sum(confusions, axis=0).tolist(),
    }


def _by_clock(values: FloatArray) -> Json:
    """Medians, since a first run also pays for loading libraries and tables."""
    return dict(zip(("wall", "cpu"), np.median(values, axis=0).tolist(), strict=True))


def _costs(corpus: Corpus, splits: Sequence[Split], outcomes: Sequence[Json]) -> Json:
    characters = np.array([[corpus.lengths[split.test].sum()] for split in splits])
    predicting = np.array([outcome["predicting_seconds"] for outcome in outcomes])
    return {
        "training_seconds": _by_clock(np.array([outcome["training_seconds"] for outcome in outcomes])),
        "tuning_seconds": _by_clock(np.array([outcome["tuning"]["seconds"] for outcome in outcomes])),
        "characters_per_second": _by_clock(characters / predicting.clip(min=1e-6)),
        "model_bytes": outcomes[0]["model_bytes"],
    }


def _difference(corpus: Corpus, splits: Sequence[Split], ours: Sequence[Json], other: Sequence[Json]) -> Json:
    """The other system's macro-F1 less csnb's."""
    differences = np.subtract(*(f1_spread(corpus, splits, runs)["runs"] for runs in (other, ours)))
    first = splits[0]
    if all(np.array_equal(split.test, first.test) for split in splits):
        theirs, own = ([np.array(outcome["predicted"]) for outcome in runs] for runs in (other, ours))
        method = "paired bootstrap over test texts"
        low, high = bootstrap_interval(corpus.y[first.test], theirs, own, len(corpus.labels))
    else:
        # Texts that train in every run are never drawn for testing, so the test sets overlap the more.
        pinned = len(first.tuning) if first.tuning is splits[-1].tuning else 0
        method = "corrected resampled t"
        low, high = corrected_interval(differences, len(first.test), len(first.train) - pinned)
    return {"mean": float(differences.mean()), "low": low, "high": high, "method": method}


def summarise(corpus: Corpus, splits: Sequence[Split], outcomes: dict[str, list[Json]]) -> dict[str, Json]:
    def summary(name: str, runs: list[Json]) -> Json:
        errors, choices = (
            [run["calibration_error"] for run in runs],
            [run["tuning"]["chosen"] for run in runs],
        )
        is_paired = name != REFERENCE and REFERENCE in outcomes
        return {
            **_scores(corpus, _confusions(corpus, splits, runs)),
            "calibration_error": None if None in errors else spread(errors),
            "difference": _difference(corpus, splits, outcomes[REFERENCE], runs) if is_paired else None,
            **_costs(corpus, splits, runs),
            "tuned": [
                chosen for index, chosen in enumerate(choices) if chosen and chosen not in choices[:index]
            ],
        }

    return {name: summary(name, runs) for name, runs in outcomes.items()}
