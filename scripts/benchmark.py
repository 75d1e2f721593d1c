"""Time csnb beside rjieba + fastText and jieba + fastText, and print Markdown tables. Needs Linux."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import floors, predicting, reading, serving, training
from benchmarks.tables import describe_run
from benchmarks.workbench import FULL, QUICK, Workbench
from threadpoolctl import threadpool_limits

from csnb.errors import CsnbError

SECTIONS = {
    "floors": floors.floors,
    "classify": predicting.classify,
    "stream": predicting.stream,
    "explain": predicting.explain,
    "evaluate": predicting.evaluate,
    "train": training.train,
    "train-small": training.train_small,
    "train-classes": training.train_classes,
    "embed": training.embed,
    "readers": reading.readers,
    "http": serving.http,
    "soak": serving.soak,
}
LONG_SECTIONS = {
    "train-thuc13": training.train_large_peer,
    "train-budget": training.train_budget,
    "train-most-classes": training.train_most_classes,
    "train-large": training.train_large,
}


def main() -> None:
    sections = SECTIONS | LONG_SECTIONS
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of CORPUS-train and CORPUS-test JSONL files")
    parser.add_argument(
        "--only",
        type=lambda names: names.split(","),
        default=list(SECTIONS),
        metavar="A,B",
        help=f"from {', '.join(SECTIONS)} (the default), and {', '.join(LONG_SECTIONS)}",
    )
    parser.add_argument("--quick", action="store_true", help="a subsample: checks the script, not the floors")
    arguments = parser.parse_args()
    if unknown := set(arguments.only) - set(sections):
        parser.error(f"no section {', '.join(sorted(unknown))}. Choose from {', '.join(sections)}.")

    with tempfile.TemporaryDirectory(prefix="csnb-benchmark-") as scratch, threadpool_limits(1):
        bench = Workbench(arguments.data, Path(scratch), QUICK if arguments.quick else FULL)
        print(describe_run(arguments.quick), flush=True)
        for name in arguments.only:
            print(f"\n## {name}\n\n{sections[name](bench)}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except CsnbError as error:
        sys.exit(str(error))
