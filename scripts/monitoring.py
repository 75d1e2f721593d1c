"""Print the figures of docs/monitoring.md as Markdown: off-topic texts, and several labels."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from tasks import draws

import csnb
from csnb.readers import read_seed_words

SEED_WORDS = Path(__file__).parent.parent / "corpora" / "seed_words.txt"
LABELS_A_CLASS, STREAM, TESTED = 20, 2400, 4500
Rows = list[tuple[str, str]]


def thinned(rows: Rows, topics: list[str], share: float | None) -> Rows:
    """As many of the rows as leave this share on topic."""
    if share is None:
        return rows
    on, off = [row for row in rows if row[1] in topics], [row for row in rows if row[1] not in topics]
    size = min(len(on) / share, len(off) / (1 - share))
    return on[: round(size * share)] + off[: round(size * (1 - share))]


def watched(task: str, arguments: argparse.Namespace) -> Iterator[tuple[list[str], Rows, Rows, Rows]]:
    """The first nine classes, three at a time: the topics, their labelled rows, a stream and test rows."""
    texts, labels, test_texts, test_labels = draws(arguments.data, task)[0]
    train, test = list(zip(texts, labels, strict=True)), list(zip(test_texts, test_labels, strict=True))
    if arguments.training_only:
        train, test = train[TESTED:], train[:TESTED]
    for first in (0, 3, 6):
        topics = sorted(set(labels))[first : first + 3]
        labelled = [
            row for topic in topics for row in [row for row in train if row[1] == topic][:LABELS_A_CLASS]
        ]
        yield topics, labelled, [row for row in train if row not in labelled], test


def scores(task: str, arguments: argparse.Namespace, seeds: bool, stream: bool, share: float | None) -> str:
    found: list[Any] = []
    for topics, labelled, others, test in watched(task, arguments):
        pool = thinned(others[: STREAM if share is None else None], topics, share)
        pool = [pool[row] for row in np.random.default_rng(0).permutation(len(pool))[:STREAM]]
        options: dict[str, Any] = {
            "open_set": True,
            "unlabelled": [text for text, _ in pool] if stream else None,
        }
        if seeds:
            model = csnb.train_from_seed_words(
                {topic: read_seed_words(SEED_WORDS)[topic] for topic in topics}, **options
            )
        else:
            model = csnb.train(*zip(*labelled, strict=True), **options)
        tested = test[:TESTED] if share is None else thinned(test, topics, share)
        report = csnb.evaluate(model, *zip(*tested, strict=True))
        right, true = np.trace(np.array(report.confusion)[:3]), sum(row.texts for row in report.classes)
        found.append(
            [
                report.macro_f1,
                right / max(report.texts - report.no_label, 1),
                right / true,
                report.calibration_error,
            ]
        )
    f1, precision, recall, error = np.mean(found, axis=0)
    return f"{100 * f1:.1f} | {100 * precision:.0f} | {100 * recall:.0f} | {error:.2f}"


def several_labels(arguments: argparse.Namespace) -> str:
    train, test = (
        csnb.read_labelled(min(arguments.data.glob(f"duee-{part}.jsonl*"))) for part in ("train", "test")
    )
    if arguments.training_only:
        train, test = (train[0][2000:], train[1][2000:]), (train[0][:2000], train[1][:2000])
    report = csnb.evaluate(csnb.train(*train), *test)
    return (
        f"duee: micro-F1 {100 * report.micro_f1:.1f}, macro-F1 {100 * report.macro_f1:.1f}, "
        f"micro-F1 of the parents {100 * report.levels[0].micro_f1:.1f}, "
        f"calibration error {report.calibration_error:.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public corpora")
    parser.add_argument("--training-only", action="store_true", help="score on held-back training texts")
    arguments = parser.parse_args()
    print(several_labels(arguments), end="\n\n", flush=True)
    print(
        "| task | from | stream | on topic | macro-F1 | precision | recall | calibration |\n"
        + "|---" * 8
        + "|"
    )
    runs = [(task, False, True, share) for task in ("titles10", "sogou9") for share in (None, 0.01, 0.1, 0.7)]
    runs += [(task, False, False, share) for task in ("titles10", "sogou9") for share in (None, 0.01, 0.1)]
    runs += [(task, True, stream, None) for task in ("titles10", "thuc13") for stream in (True, False)]
    for task, seeds, stream, share in runs:
        cells = (
            task,
            "seed words" if seeds else "labels",
            "yes" if stream else "no",
            f"{share:.0%}" if share else "as it is",
        )
        print(f"| {' | '.join(cells)} | {scores(task, arguments, seeds, stream, share)} |", flush=True)


if __name__ == "__main__":
    main()
