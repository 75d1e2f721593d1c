"""Print macro-F1 and calibration on the public tasks as Markdown, for the models that need no labels."""

import argparse
from pathlib import Path

from tasks import draws

import csnb
from csnb.readers import read_seed_words

SEED_WORDS = Path(__file__).parent.parent / "corpora" / "seed_words.txt"


def cell(model: csnb.Model, texts: list[str], truth: list[str]) -> str:
    found = csnb.evaluate(model, texts, truth)
    return f"{100 * found.macro_f1:.1f} ({found.calibration_error:.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    folder = parser.parse_args().data
    print("| task | starter model | 12 seed words per class | with unlabelled text too |\n|---|---|---|---|")
    for task in ("titles10", "thuc13"):
        [(unlabelled, _, texts, truth)] = draws(folder, task)
        seeds = {label: words for label, words in read_seed_words(SEED_WORDS).items() if label in truth}
        models = [csnb.load().narrowed(list(seeds))]
        models += [csnb.train_from_seed_words(seeds, unlabelled=pool) for pool in (None, unlabelled)]
        print(f"| {task} |", " | ".join(cell(model, texts, truth) for model in models), "|", flush=True)


if __name__ == "__main__":
    main()
