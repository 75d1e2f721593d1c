"""`csnb.compare`: check the options, run the protocol, and write the results."""

from collections.abc import Iterable
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

from csnb.aliases import StrPath
from csnb.comparison.gathering import Labelled, gather
from csnb.comparison.plan import Plan
from csnb.comparison.report import check_libraries
from csnb.comparison.results import RUNS, Comparison, check_folder
from csnb.comparison.running import Runner
from csnb.comparison.store import Store
from csnb.comparison.study import Study
from csnb.comparison.systems import SYSTEMS
from csnb.comparison.systems.system import System
from csnb.errors import CsnbError
from csnb.semantics.threshold import synonym_groups
from csnb.text.segmenting import word_set
from csnb.training.settings import Settings

_TRAINING_OPTIONS = {field.name for field in fields(Settings)} - {"method", "held_out", "open_set"}
_FILE_OPTIONS = ("vectors", "synonyms")
_PLAN_OPTIONS = {field.name for field in fields(Plan)}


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


def _for_several_labels(systems: dict[str, System], protocol: str) -> dict[str, System]:
    if protocol == "paper":
        raise CsnbError(
            "The paper protocol needs one label per text, and these texts have several. Choose another."
        )
    if able := {name: system for name, system in systems.items() if system.gives_several}:
        return able
    others = ", ".join(name for name, system in SYSTEMS.items() if system.gives_several)
    raise CsnbError(
        f"These texts have several labels, and {', '.join(systems)} can give only one. Choose from {others}."
    )


def compare(
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    test: Labelled | None = None,
    output: StrPath | None = None,
    progress: bool = False,
    name: str | None = None,
    **options: Any,
) -> Comparison:
    """Train and test several systems on the same splits.

    `options` are the fields of `Plan` and the settings of `csnb.train`. With an `output` folder, it writes
    results.json, report.html and the charts there, and resumes from the runs that the folder holds.
    `name` is what the report calls the corpus.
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
    if corpus.is_multi_label:
        systems = _for_several_labels(systems, plan.protocol)
    if output is not None:
        check_libraries()
        Path(output).mkdir(parents=True, exist_ok=True)
    store = Store(None if output is None else Path(output, RUNS))
    study = Study(plan, settings, Runner(systems, store, progress), repeats)
    comparison = Comparison(
        study.paper(corpus) if plan.protocol == "paper" else study.experiment(corpus, test_rows), name
    )
    if output is not None:
        comparison.save(output)
    return comparison
