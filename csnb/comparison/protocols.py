"""The experiments: random splits, a given test set, folds, a learning curve, a sweep, and the paper's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from itertools import combinations, product
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from csnb.aliases import IntArray, StrPath
from csnb.comparison import notes
from csnb.comparison.corpus import Corpus
from csnb.comparison.gathering import Labelled, gather
from csnb.comparison.plan import Plan
from csnb.comparison.report import template
from csnb.comparison.results import RUNS, Comparison, check_folder
from csnb.comparison.running import Runner
from csnb.comparison.splits import (
    Split,
    fold_splits,
    given_split,
    paper_splits,
    random_splits,
    repeated,
    with_fewer_texts,
)
from csnb.comparison.store import Json, Store
from csnb.comparison.summary import f1_spread, summarise
from csnb.comparison.systems import SYSTEMS
from csnb.errors import CsnbError
from csnb.semantics.threshold import synonym_groups
from csnb.text.segmenting import word_set
from csnb.training.settings import Settings

_TRAINING_OPTIONS = {field.name for field in fields(Settings)} - {"method", "held_out"}
_FILE_OPTIONS = ("vectors", "synonyms")
_PLAN_OPTIONS = {field.name for field in fields(Plan)}


@dataclass(frozen=True)
class _Study:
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

    def experiment(self, corpus: Corpus, test: IntArray | None = None, title: str = "all texts") -> Json:
        splits = self.splits(corpus, test)
        summaries = summarise(corpus, splits, self.runner.outcomes(corpus, splits, self.settings, title))
        results = {
            "protocol": self.plan.protocol,
            "labels": corpus.labels,
            "runs": len(splits),
            "train_texts": np.bincount(corpus.y[splits[0].train], minlength=len(corpus.labels)).tolist(),
            "test_texts": np.bincount(corpus.y[splits[0].test], minlength=len(corpus.labels)).tolist(),
            "repeats_dropped": self.repeats,
            "settings": notes.described(self.settings),
            "systems": {
                name: {"description": SYSTEMS[name].description, **summaries[name]} for name in summaries
            },
        }
        if self.plan.protocol == "curve":
            results["curve"] = self.curve(corpus, splits)
        if self.plan.protocol == "sweep":
            results["sweep"] = self.sweep(corpus, splits)
        return {
            **results,
            "notes": list(notes.of_experiment(results, test is not None, len(splits[0].tuning))),
        }

    def point(self, corpus: Corpus, splits: Sequence[Split], title: str, **changes: Any) -> Json:
        outcomes = self.runner.outcomes(corpus, splits, replace(self.settings, **changes), title)
        return {name: {"macro_f1": f1_spread(corpus, splits, runs)} for name, runs in outcomes.items()}

    def curve(self, corpus: Corpus, splits: Sequence[Split]) -> list[Json]:
        """Up to the size of the largest class; a smaller class gives all that it has."""
        largest = int(np.bincount(corpus.y[splits[0].train]).max())
        points = []
        for size in sorted({min(int(size), largest) for size in self.plan.sizes} | {largest}):
            fewer = [with_fewer_texts(corpus, split, size) for split in splits]
            points.append({"texts_a_class": size, "systems": self.point(corpus, fewer, f"{size} a class")})
        return points

    def sweep(self, corpus: Corpus, splits: Sequence[Split]) -> list[Json]:
        points = []
        for selector, count in product(
            dict.fromkeys(self.plan.selectors), sorted(set(self.plan.feature_counts))
        ):
            systems = self.point(
                corpus, splits, f"{selector} {count}", selector=selector, keywords=int(count)
            )
            points.append({"selector": selector, "features": int(count), "systems": systems})
        return points

    def paper(self, corpus: Corpus) -> Json:
        """Naive Bayes ranks every pair of classes on one split; the easiest and the hardest get all runs."""
        corpus.words()  # before slicing, so that all pairs share it
        screen = Runner({"nb": SYSTEMS["nb"]}, Store(None), progress=False)

        def texts_of(pair: tuple[int, int]) -> Corpus:
            return corpus.of_rows(np.flatnonzero(np.isin(corpus.y, pair)))

        def ease(texts: Corpus) -> float:
            splits = paper_splits(texts, 1, self.settings.seed + 1)
            return f1_spread(texts, splits, screen.outcomes(texts, splits, self.settings, "")["nb"])["mean"]

        eases = {pair: ease(texts_of(pair)) for pair in combinations(range(len(corpus.labels)), 2)}
        ranked = sorted(eases, key=lambda pair: -eases[pair])
        chosen = {"easiest": ranked[0], "hardest": ranked[-1]} if len(ranked) > 1 else {"pair": ranked[0]}
        return {
            "protocol": "paper",
            "screening": [
                {"labels": [corpus.labels[n] for n in pair], "macro_f1": eases[pair]} for pair in ranked
            ],
            "pairs": {name: self.experiment(texts_of(pair), title=name) for name, pair in chosen.items()},
        }


def _loaded(settings: Settings) -> Settings:
    """Files and iterators are read once, into values that hash, so that stored runs go by their content."""
    return replace(
        settings,
        vectors=settings.user_vectors(),
        synonyms=None if settings.synonyms is None else tuple(map(tuple, synonym_groups(settings.synonyms))),
        stop_words=None if settings.stop_words is None else word_set(settings.stop_words),
        user_words=None if settings.user_words is None else word_set(settings.user_words),
    )


def _options(options: dict[str, Any]) -> tuple[Plan, Settings]:
    if unknown := options.keys() - _PLAN_OPTIONS - _TRAINING_OPTIONS:
        known = ", ".join(sorted(_PLAN_OPTIONS | _TRAINING_OPTIONS))
        raise CsnbError(f"Unknown option {min(unknown)!r}. Choose from {known}.")
    plan = Plan(**{name: options[name] for name in options.keys() & _PLAN_OPTIONS})
    training = {name: options[name] for name in options.keys() & _TRAINING_OPTIONS}
    return plan, _loaded(Settings(**{"workers": 1, **training}))


def compare(
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    test: Labelled | None = None,
    output: StrPath | None = None,
    progress: bool = False,
    **options: Any,
) -> Comparison:
    """Train and test several systems on the same splits.

    `options` are the fields of `Plan` and the settings of `csnb.train`. With an `output` folder, it writes
    results.json and report.html there, and resumes from the runs that the folder holds.
    """
    if output is not None:
        check_folder(
            output, [value for value in map(options.get, _FILE_OPTIONS) if isinstance(value, str | PathLike)]
        )
    plan, settings = _options(options)
    if test is not None and plan.protocol in ("paper", "kfold"):
        raise CsnbError(
            f"The {plan.protocol} protocol makes its own test sets. Drop --test, or the protocol."
        )
    systems = {name: SYSTEMS[name] for name in plan.systems}
    for system in systems.values():
        system.version()  # a missing library must fail now, not after the other systems have run
    corpus, test_rows, repeats = gather((texts, labels), test, plan.classes, settings)
    if output is not None:
        template()
        Path(output).mkdir(parents=True, exist_ok=True)
    store = Store(None if output is None else Path(output, RUNS))
    study = _Study(plan, settings, Runner(systems, store, progress), repeats)
    comparison = Comparison(
        study.paper(corpus) if plan.protocol == "paper" else study.experiment(corpus, test_rows)
    )
    if output is not None:
        comparison.save(output)
    return comparison
