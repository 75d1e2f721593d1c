"""Print the scores of the public tasks as Markdown, for csnb and its peers. Run it again to resume.

The score is macro-F1, or accuracy on FewCLUE's tasks. `--systems csnb` leaves the slow peers out.
"""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from tasks import TASKS, draws, metric

from csnb.cli.lists import comma_list
from csnb.comparison.corpus import Corpus
from csnb.comparison.gathering import gather
from csnb.comparison.running import Runner
from csnb.comparison.splits import Split, given_split
from csnb.comparison.store import Json, Store, digest
from csnb.comparison.summary import summarise
from csnb.comparison.systems import SYSTEMS, fast_text
from csnb.comparison.systems.ours import fit_plus
from csnb.comparison.systems.system import SEGMENTING, System
from csnb.errors import CsnbError
from csnb.training.settings import Settings
from csnb.vectors.files import load_vectors

COLUMNS = ("nb", "fasttext-plain", "fasttext", "svm-chars", "csnb")
PEERS_WITH_VECTORS = ("fasttext-raw", "svm-raw")
COLUMNS_WITH_VECTORS = (*PEERS_WITH_VECTORS, "csnb-raw")


def task_splits(folder: Path, task: str, settings: Settings) -> tuple[Corpus, list[Split]]:
    """All draws share one corpus, so its test texts are prepared once, and fastText is tuned on the first."""
    parts = draws(folder, task)
    texts, labels = (
        [text for part in parts for text in part[0]],
        [label for part in parts for label in part[1]],
    )
    corpus, test, _ = gather((texts, labels), parts[0][2:], None, settings)
    assert test is not None
    row_of = {text: row for row, text in enumerate(corpus.texts[: test[0]])}
    drawn = [np.unique([row_of[text] for text in part[0] if text in row_of]) for part in parts]
    splits = [given_split(corpus, rows, test, seed) for seed, rows in enumerate(drawn)]
    return corpus, [replace(split, tuning=splits[0].tuning) for split in splits]


def system_for(name: str, folder: Path, task: str) -> System:
    if name == "fasttext-plain":
        return replace(SYSTEMS["fasttext"], tune=partial(fast_text.tune, with_vectors=False), uses=SEGMENTING)
    if name == "csnb-raw":
        unlabelled = draws(folder, task.partition("@")[0])[0][0]
        version = digest(unlabelled)
        return replace(SYSTEMS["csnb"], fit=partial(fit_plus, unlabelled=unlabelled), version=lambda: version)
    return SYSTEMS[{"fasttext-raw": "fasttext", "svm-raw": "svm-vectors"}.get(name, name)]


def cells(figures: dict[str, Json], task: str) -> Iterator[tuple[str, str]]:
    scores = {name: 100 * summary[metric(task)]["mean"] for name, summary in figures.items()}
    for name, score in scores.items():
        yield name, f"{score:.2f}"
        if name == PEERS_WITH_VECTORS[-1] and scores.keys() >= set(PEERS_WITH_VECTORS):
            yield "best with vectors", f"{max(scores[peer] for peer in PEERS_WITH_VECTORS):.2f}"
        if name.startswith("csnb"):
            yield f"{name} calibration error", f"{figures[name]['calibration_error']['mean']:.3f}"


def print_table(arguments: argparse.Namespace) -> None:
    plain = Settings(workers=arguments.workers)
    given = replace(plain, vectors=arguments.vectors and load_vectors(arguments.vectors))
    store = Store(arguments.output / "runs")
    for index, task in enumerate(arguments.tasks):
        corpus, splits = task_splits(arguments.data, task, plain)
        figures: dict[str, Json] = {}
        for name in arguments.systems:
            runner = Runner({name: system_for(name, arguments.data, task)}, store, progress=True)
            settings = given if name in COLUMNS_WITH_VECTORS else plain
            figures |= summarise(corpus, splits, runner.outcomes(corpus, splits, settings, task))
        row = {"task": task, **dict(cells(figures, task))}
        if index == 0:
            print("|", " | ".join(row), "|\n|" + "---|" * len(row))
        print("|", " | ".join(row.values()), "|", flush=True)


def main() -> None:
    names = list(dict.fromkeys([*COLUMNS, *COLUMNS_WITH_VECTORS, *SYSTEMS]))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=".accuracy_cache",
        help="for finished runs (default: %(default)s)",
    )
    parser.add_argument(
        "--tasks", type=comma_list, default=TASKS, metavar="A,B", help=f"default: {', '.join(TASKS)}"
    )
    parser.add_argument("--systems", type=comma_list, metavar="A,B", help=f"of {', '.join(names)}")
    parser.add_argument("--vectors", metavar="FILE", help="vectors of the raw corpus, for the -raw systems")
    parser.add_argument("--workers", type=int, default=1, metavar="N")
    arguments = parser.parse_args()
    arguments.systems = arguments.systems or COLUMNS + (COLUMNS_WITH_VECTORS if arguments.vectors else ())
    for name in arguments.systems:
        if name not in names:
            parser.error(f"unknown system {name}; choose from {', '.join(names)}")
        if name in COLUMNS_WITH_VECTORS and not arguments.vectors:
            parser.error(f"{name} needs --vectors")
    try:
        print_table(arguments)
    except CsnbError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
