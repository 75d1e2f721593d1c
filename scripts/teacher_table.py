"""Print accuracy with and without a teacher on FewCLUE's few-shot tasks, as Markdown."""

import argparse
from pathlib import Path

import numpy as np
from tasks import draws, unlabelled

import csnb
from csnb.training.teacher.folders import DEFAULT_TEACHER

# How many draws, and how many unlabelled texts. With None, the pool is the rest of the training set.
TASKS = {"eprstmt": (3, 3000), "csldcp": (1, None), "tnews": (3, 6000)}


def row(folder: Path, task: str, teacher: str) -> str:
    count, size = TASKS[task]
    pool = unlabelled(folder, task)[:size] if size else draws(folder, task)[0][0]
    scores, weights = [], []
    for texts, labels, test, truth in draws(folder, f"{task}@few")[:count]:
        models = [
            csnb.train(texts, labels),
            csnb.train(texts, labels, unlabelled=pool),
            csnb.train(texts, labels, unlabelled=pool, teacher=teacher, progress=True),
        ]
        scores.append([100 * csnb.evaluate(model, test, truth).accuracy for model in models])
        weights.append(str(models[-1].info["teacher_weight"]))
    cells = [f"{score:.1f}" for score in np.mean(scores, axis=0)]
    return f"| {task}@few | {len(set(pool) - set(texts)):,} | {' | '.join(cells)} | {', '.join(weights)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=TASKS)
    parser.add_argument("--teacher", default=DEFAULT_TEACHER)
    arguments = parser.parse_args()
    print("| task | unlabelled texts | labels alone | `--unlabelled` | `--teacher` | weight in each draw |")
    print("|---" * 6 + "|")
    for task in arguments.tasks:
        print(row(arguments.data, task, arguments.teacher), flush=True)


if __name__ == "__main__":
    main()
