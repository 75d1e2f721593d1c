"""csnb compare: several classifiers on the same splits, with a report."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from csnb.cli.lists import comma_list
from csnb.cli.paths import input_paths
from csnb.cli.reading_options import add_reading_options, reading_options
from csnb.cli.tables import format_table, printable
from csnb.cli.word_options import (
    add_segmenter_options,
    add_vector_options,
    chosen_synonyms,
    chosen_vectors,
    segmenter_settings,
)
from csnb.comparison import compare, formats
from csnb.comparison.plan import DEFAULT_RUNS, Plan
from csnb.comparison.records import CurvePoint, Experiment, PairStudy, SweepPoint
from csnb.comparison.results import check_folder
from csnb.comparison.systems import DEFAULT_SYSTEMS, SYSTEMS
from csnb.readers import read_dataset
from csnb.semantics.keywords import SELECTORS

_PASSED_ON = (
    *(field.name for field in fields(Plan)),
    "threshold",
    "selector",
    "keywords",
    "seed",
    "workers",
)


def numbers(listed: str) -> list[int]:
    return [int(number) for number in comma_list(listed)]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="labelled texts")
    parser.add_argument(
        "-o",
        "--output",
        dest="output_dir",
        metavar="FOLDER",
        required=True,
        help="for the report; a run resumes from it",
    )
    parser.add_argument("--classes", type=comma_list, metavar="A,B", help="default: all")
    parser.add_argument(
        "--systems",
        type=lambda listed: list(SYSTEMS) if listed == "all" else comma_list(listed),
        metavar="A,B",
        help=f"all, or some of {', '.join(SYSTEMS)} (default: {', '.join(DEFAULT_SYSTEMS)})",
    )
    group = parser.add_argument_group("protocol")
    group.add_argument("--protocol", choices=DEFAULT_RUNS, help="default: splits, random 70/30")
    group.add_argument("--test", metavar="DATA", help="a given test set, in place of random ones")
    defaults = ", ".join(f"{protocol} {runs}" for protocol, runs in DEFAULT_RUNS.items())
    group.add_argument(
        "--runs", type=int, metavar="N", help=f"default: {defaults}; with --test, 1, except for curve"
    )
    group.add_argument("--folds", type=int, metavar="K", help=f"for kfold (default: {Plan.folds})")
    group.add_argument("--sizes", type=numbers, metavar="N,N", help="for curve: training texts per class")
    group.add_argument("--selectors", type=comma_list, metavar="A,B", help="for sweep (default: all)")
    group.add_argument("--feature-counts", type=numbers, metavar="N,N", help="for sweep: numbers of features")
    group = parser.add_argument_group("training")
    group.add_argument("--selector", choices=SELECTORS, help="how keywords are chosen (default: mi)")
    group.add_argument(
        "--keywords", type=int, metavar="N", help="how many are kept (default: 5000; csnb chooses its own)"
    )
    group.add_argument("--synonyms", metavar="FILE", help="synonym groups that set the cluster threshold")
    group.add_argument("--threshold", type=float, help="the cluster threshold, in place of a calibrated one")
    group.add_argument("--seed", type=int, help="default: 0")
    group.add_argument(
        "--workers", type=int, metavar="N", help="threads per system (default: 1, which repeats exactly)"
    )
    add_vector_options(parser)
    add_segmenter_options(parser)
    add_reading_options(parser)


def _table(rows: list[list[str]]) -> str:
    return format_table(rows, "<" + ">" * (len(rows[0]) - 1))


def _scores(results: Experiment) -> str:
    systems = results.systems
    measures = {"precision": "macro_precision", "recall": "macro_recall", "macro-F1": "macro_f1"}
    if results.is_multi_label:
        measures["micro-F1"] = "micro_f1"
    gap = f"{results.measure} minus csnb's [95%]" if any(of.difference for of in systems.values()) else ""
    rows = [
        [
            name,
            *(formats.mean_and_deviation(figures[key]) for key in measures.values()),
            formats.seconds(figures.training_seconds.wall),
            formats.millions(figures.characters_per_second.wall),
            formats.millions(figures.model_bytes),
            " ".join(formats.estimate(figures.difference, "+")),
        ]
        for name, figures in systems.items()
    ]
    return _table([["system", *measures, "train s", "Mchar/s", "MB", gap], *rows])


def _curve(points: list[CurvePoint]) -> str:
    rows = [
        [
            formats.texts_per_class(point),
            f"{point.train_total:,}",
            *(" ".join(formats.estimate(of.interval)) for of in point.systems.values()),
        ]
        for point in points
    ]
    return _table([["texts per class", "in all", *(f"{name} [95%]" for name in points[0].systems)], *rows])


def _sweep(points: list[SweepPoint]) -> str:
    rows = [
        [
            point.selector,
            str(point.features),
            *(formats.mean_and_deviation(of.f1) for of in point.systems.values()),
        ]
        for point in points
    ]
    return _table([["selector", "features", *points[0].systems], *rows])


def _paragraphs(results: Experiment | PairStudy) -> Iterator[str]:
    if isinstance(results, PairStudy):
        for name, pair in results.pairs.items():
            yield printable(f"{name}: {' / '.join(map(str, pair.labels))}")
            yield from _paragraphs(pair)
        return
    yield _scores(results)
    if results.curve:
        yield _curve(results.curve)
    if results.sweep:
        yield _sweep(results.sweep)
    sizes = (
        f"Runs: {results.runs}, with {results.train_total:,} training and {results.test_total:,} test texts."
    )
    yield "\n".join(map(printable, [sizes, *results.notes]))


def _corpus_name(path: str) -> str | None:
    """Without its folders, since a report gets passed on."""
    return None if path == "-" else os.fsencode(Path(path).absolute().name).decode(errors="replace")


def _read(path: str, arguments: Namespace) -> tuple[list[str], list[Any]]:
    dataset = read_dataset(path, reading_options(arguments))
    print(dataset.report(), file=sys.stderr)
    return dataset.texts, dataset.labels


def run(arguments: Namespace) -> None:
    check_folder(arguments.output_dir, input_paths(arguments))
    options = {name: getattr(arguments, name) for name in _PASSED_ON if getattr(arguments, name) is not None}
    texts, labels = _read(arguments.data, arguments)
    comparison = compare(
        texts,
        labels,
        test=None if arguments.test is None else _read(arguments.test, arguments),
        output=arguments.output_dir,
        progress=True,
        name=_corpus_name(arguments.data),
        vectors=chosen_vectors(arguments),
        synonyms=chosen_synonyms(arguments),
        **segmenter_settings(arguments),
        **options,
    )
    answer = "\n".join(map(printable, comparison.answer.split("\n")))
    print(*_paragraphs(comparison.results), answer, sep="\n\n")
    print(f"Wrote {Path(arguments.output_dir, 'report.html')}, results.json and the charts.", file=sys.stderr)
