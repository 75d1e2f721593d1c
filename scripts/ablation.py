"""Print the scores of the public tasks as Markdown, for plus with one part taken away at a time."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from tasks import draws, metric

from csnb import evaluate
from csnb.cli.lists import comma_list
from csnb.training.examples import Examples
from csnb.training.plus.pipeline import train_plus
from csnb.training.plus.recipe import recipe_for
from csnb.training.settings import Settings

TASKS = ("titles10@10", "sogou9@10", "csldcp@few", "titles10", "sogou9", "csldcp")
NO_VECTORS, NO_CLUSTERS, NO_EXPANSION = {"vector_weight": 0.0}, {"cluster_weight": 0.0}, {"similar_words": 0}
VARIANTS: dict[str, dict[str, Any]] = {
    "all of plus": {},
    "every term a keyword": {"keywords": 1_000_000},
    "no clusters": NO_CLUSTERS,
    "no mean vectors": NO_VECTORS,
    "no expansion: only keywords count": NO_EXPANSION,
    "no mean vectors, no expansion": NO_VECTORS | NO_EXPANSION,
    "keywords alone": NO_VECTORS | NO_CLUSTERS | NO_EXPANSION,
    "no topic words in the vectors": {"topic_words": False},
    "no lead weighting": {"lead": 0},
    "no class names": {"name_weight": 0.0},
    "no focus in the keywords' weights": {"focus_power": 0.0, "idf_power": 1.0},
}


def score(
    task: str, changes: dict[str, Any], texts: list[str], labels: list[str], test: list[str], truth: list[str]
) -> float:
    examples = Examples.of(texts, labels)
    recipe = recipe_for(examples.lengths[examples.distinct()], len(examples.labels))
    model = train_plus(examples, Settings(held_out=False), replace(recipe, **changes))
    return 100 * float(getattr(evaluate(model, test, truth), metric(task)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--tasks", type=comma_list, default=TASKS, metavar="A,B")
    arguments = parser.parse_args()
    tasks = {task: draws(arguments.data, task) for task in arguments.tasks}
    print("| |", " | ".join(arguments.tasks), "|\n|---|" + "---|" * len(tasks))
    for name, changes in VARIANTS.items():
        means = [np.mean([score(task, changes, *draw) for draw in parts]) for task, parts in tasks.items()]
        print(f"| {name} |", " | ".join(f"{mean:.1f}" for mean in means), "|", flush=True)


if __name__ == "__main__":
    main()
