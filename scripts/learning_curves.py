"""Print Markdown tables for the labelling loop: `suggest` beside random labelling, and what `audit` finds."""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score
from tasks import draws

import csnb

POOL, VALIDATION = 4000, 3000
STEP, ROUNDS = 2, 4  # labels a class in each round, after a start with as many
RANDOM_SIZES = (6, 10, 20, 30)  # labels a class
AUDITED, FLIPPED, READ = 1000, 50, 75

Score = Callable[[list[int]], tuple[csnb.Model, float]]


def start(labels: list[str], draw: int) -> list[int]:
    rows = {name: [row for row, label in enumerate(labels) if label == name] for name in sorted(set(labels))}
    return [row for own in rows.values() for row in np.roll(own, -STEP * draw)[:STEP].tolist()]


def suggested(texts: list[str], first: list[int], score: Score) -> Iterator[float]:
    rows, (model, figure) = list(first), score(first)
    yield figure
    for _ in range(ROUNDS):
        rows += csnb.suggest(model, texts, len(first))
        model, figure = score(rows)
        yield figure


def at_random(count: int, first: list[int], score: Score, draw: int) -> Iterator[float]:
    order = first + np.random.default_rng(draw).permutation(np.setdiff1d(range(count), first)).tolist()
    return (score(order[: size * len(first) // STEP])[1] for size in RANDOM_SIZES)


def curve_rows(folder: Path, task: str, repeats: int, validate: bool) -> list[str]:
    [(texts, labels, *test)] = draws(folder, task)
    if validate:
        test = [texts[POOL : POOL + VALIDATION], labels[POOL : POOL + VALIDATION]]

    def score(rows: list[int]) -> tuple[csnb.Model, float]:
        model = csnb.train([texts[row] for row in rows], [labels[row] for row in rows])
        predicted = [label or "" for label in model.predict(test[0])]
        return model, 100 * f1_score(test[1], predicted, labels=model.labels, average="macro")

    starts = [start(labels[:POOL], draw) for draw in range(repeats)]
    chosen = np.mean([list(suggested(texts[:POOL], first, score)) for first in starts], axis=0)
    drawn = np.mean([list(at_random(POOL, first, score, draw)) for draw, first in enumerate(starts)], axis=0)
    return [
        " | ".join([f"| {task}, {name}", *(f"{figure:.1f}" for figure in figures), *[""] * gaps]) + " |"
        for name, figures, gaps in [("random", [chosen[0], *drawn], 0), ("`suggest`", chosen[::2], 2)]
    ]


def audit_row(folder: Path, task: str, repeats: int) -> str:
    [(all_texts, all_labels, _, _)] = draws(folder, task)
    found = []
    for draw in range(repeats):
        part, random = slice(draw * AUDITED, (draw + 1) * AUDITED), np.random.default_rng(draw)
        labels, names = all_labels[part], set(all_labels[part])
        flipped = random.choice(AUDITED, FLIPPED, replace=False).tolist()
        for row in flipped:
            labels[row] = str(random.choice(sorted(names - {labels[row]})))
        found.append(sum(finding.index in flipped for finding in csnb.audit(all_texts[part], labels)[:READ]))
    return f"| {task} | {', '.join(map(str, found))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--tasks", nargs="+", default=["sogou9", "titles10"])
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--only", choices=["suggest", "audit"])
    parser.add_argument("--validate", action="store_true", help="score on later training texts, for tuning")
    arguments = parser.parse_args()
    if arguments.only != "audit":
        print("| labels per class |", *(f"{size} |" for size in (STEP, *RANDOM_SIZES)))
        print("|---" * (2 + len(RANDOM_SIZES)) + "|")
        for task in arguments.tasks:
            print(
                *curve_rows(arguments.data, task, arguments.draws, arguments.validate), sep="\n", flush=True
            )
    if arguments.only != "suggest":
        print(f"\n| task | of {FLIPPED} flipped labels, found in the first {READ} rows |\n|---|---|")
        for task in arguments.tasks:
            print(audit_row(arguments.data, task, arguments.draws), flush=True)


if __name__ == "__main__":
    main()
