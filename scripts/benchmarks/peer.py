"""The peer: a segmenter and fastText, with no step that could be left out.

As a program it imports nothing of csnb's, so that its start-up is its own:

    train DATA.jsonl MODEL | classify MODEL [TEXT] | evaluate MODEL DATA.jsonl
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import fasttext
import rjieba

PREFIX = "__label__"
BATCH = 256
Cut = Callable[[str], list[str]]


def _line(text: str, cut: Cut) -> str:
    return " ".join(cut(text)).replace("\n", " ")


def train(rows: Iterable[tuple[str, str]], cut: Cut = rjieba.cut) -> Any:
    """From shuffled (text, label) rows."""
    from tempfile import NamedTemporaryFile

    with NamedTemporaryFile("w", encoding="utf-8") as file:
        file.writelines(f"{PREFIX}{label} {_line(text, cut)}\n" for text, label in rows)
        file.flush()
        return fasttext.train_supervised(file.name, epoch=25, lr=1.0, dim=50, thread=1, verbose=0)


def classify(model: Any, texts: list[str], cut: Cut = rjieba.cut) -> list[tuple[str, float]]:
    labels, probabilities = model.predict([_line(text, cut) for text in texts])
    return [
        (label[0].removeprefix(PREFIX), float(probability[0]))
        for label, probability in zip(labels, probabilities, strict=True)
    ]


def _stream(model: Any, texts: Iterator[str]) -> Iterator[tuple[str, float]]:
    while batch := list(islice(texts, BATCH)):
        yield from classify(model, batch)


def _rows(path: str) -> Iterator[tuple[str, str]]:
    import orjson

    with open(path, "rb") as lines:  # noqa: PTH123 (pathlib would slow the start)
        yield from ((row["text"], row["label"]) for row in map(orjson.loads, lines))


def main(command: str, first: str, *rest: str) -> None:
    if command == "train":
        train(_rows(first)).save_model(rest[0])
    elif command == "classify":
        results = _stream(fasttext.load_model(first), iter(rest or sys.stdin))
        sys.stdout.writelines(f"{label}\t{probability:.3f}\n" for label, probability in results)
    else:
        texts, labels = zip(*_rows(rest[0]), strict=True)
        results = _stream(fasttext.load_model(first), iter(texts))
        print(sum(found == label for (found, _), label in zip(results, labels, strict=True)) / len(labels))


if __name__ == "__main__":
    main(*sys.argv[1:])
