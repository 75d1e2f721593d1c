"""Print macro-F1 on the public tasks as Markdown, for plus with one part taken away at a time."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import f1_score
from tasks import draws

from csnb.cli.lists import comma_list
from csnb.training.examples import Examples
from csnb.training.plus import train_plus
from csnb.training.recipe import recipe_for
from csnb.training.settings import Settings

TASKS = ("titles10@10", "sogou9@10", "titles10", "sogou9")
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
    "no class names": {"class_names": False},
}


def macro_f1(
    changes: dict[str, Any], texts: list[str], labels: list[str], test: list[str], truth: list[str]
) -> float:
    examples = Examples.of(texts, labels)
    model = train_plus(examples, Settings(held_out=False), replace(recipe_for(examples), **changes))
    predicted = [label or "" for label in model.predict(test)]
    return 100 * float(f1_score(truth, predicted, labels=model.labels, average="macro"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--tasks", type=comma_list, default=TASKS, metavar="A,B")
    arguments = parser.parse_args()
    tasks = [draws(arguments.data, task) for task in arguments.tasks]
    print("| |", " | ".join(arguments.tasks), "|\n|---|" + "---|" * len(tasks))
    for name, changes in VARIANTS.items():
        means = [np.mean([macro_f1(changes, *draw) for draw in task]) for task in tasks]
        print(f"| {name} |", " | ".join(f"{mean:.1f}" for mean in means), "|", flush=True)


if __name__ == "__main__":
    main()
