"""The corpora, files and models that sections share. Each is made once, when first needed."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import fasttext
import orjson
from tasks import draws

import csnb
from benchmarks.measuring import Cost, process_cost, python


@dataclass(frozen=True)
class Scale:
    texts: int | None  # of each corpus's two parts; None is all
    sample: int  # for what is slow: jieba, word2vec, explanations, one call a text
    repeats: int
    load_seconds: float
    soak_seconds: float


SUBCLASSES = 4
FULL = Scale(texts=None, sample=500, repeats=3, load_seconds=1, soak_seconds=60)
QUICK = Scale(texts=300, sample=100, repeats=1, load_seconds=0.2, soak_seconds=1)


def write_jsonl(path: Path, texts: list[str], labels: list[str]) -> Path:
    with path.open("wb") as file:
        rows = ({"label": label, "text": text} for text, label in zip(texts, labels, strict=True))
        file.writelines(orjson.dumps(row) + b"\n" for row in rows)
    return path


def write_lines(path: Path, texts: list[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(text.splitlines()) + "\n" for text in texts)
    return path


@dataclass(frozen=True)
class Trained:
    path: Path
    cost: Cost  # of a process that reads raw JSONL, trains and saves


@dataclass
class Corpus:
    folder: Path
    train_texts: list[str]
    train_labels: list[str]
    test_texts: list[str]
    test_labels: list[str]

    @cached_property
    def train_file(self) -> Path:
        return write_jsonl(self.folder / "train.jsonl", self.train_texts, self.train_labels)

    @cached_property
    def test_file(self) -> Path:
        return write_jsonl(self.folder / "test.jsonl", self.test_texts, self.test_labels)

    @cached_property
    def lines_file(self) -> Path:
        """Every text of both parts, one a line."""
        return write_lines(self.folder / "lines.txt", self.train_texts + self.test_texts)

    @cached_property
    def typical_text(self) -> str:
        return sorted(self.test_texts, key=len)[len(self.test_texts) // 2]

    def train(self, method: str = "plus", all_cores: bool = False) -> Trained:
        path = self.folder / f"{method}.csnb"
        command = python("csnb", "train", self.train_file, "-o", path, "--method", method)
        return Trained(path, process_cost(command, all_cores=all_cores))

    @cached_property
    def ours(self) -> Trained:
        return self.train()

    @cached_property
    def theirs(self) -> Trained:
        path = self.folder / "model.bin"
        return Trained(path, process_cost(python("benchmarks.peer", "train", self.train_file, path)))

    @cached_property
    def model(self) -> csnb.Model:
        return csnb.load(self.ours.path)

    @cached_property
    def peer_model(self) -> Any:
        return fasttext.load_model(str(self.theirs.path))


class Workbench:
    def __init__(self, data: Path, scratch: Path, scale: Scale) -> None:
        self.data, self.scratch, self.scale = data, scratch, scale

    def _corpus(self, task: str) -> Corpus:
        (self.scratch / task).mkdir()
        return Corpus(self.scratch / task, *(part[: self.scale.texts] for part in draws(self.data, task)[0]))

    @cached_property
    def articles(self) -> Corpus:
        return self._corpus("sogou9")

    @cached_property
    def headlines(self) -> Corpus:
        return self._corpus("titles10")

    @cached_property
    def many_classes(self) -> Corpus:
        """The headlines, with each class dealt into several. Only its speed means anything."""

        def dealt(labels: list[str]) -> list[str]:
            return [f"{label}{row % SUBCLASSES}" for row, label in enumerate(labels)]

        few = self.headlines
        (self.scratch / "many").mkdir()
        return Corpus(
            self.scratch / "many",
            few.train_texts,
            dealt(few.train_labels),
            few.test_texts,
            dealt(few.test_labels),
        )

    @cached_property
    def large(self) -> Corpus:
        return self._corpus("thuc13")

    @cached_property
    def large_training(self) -> Cost:
        return self.large.train(all_cores=True).cost

    @property
    def kinds(self) -> dict[str, Corpus]:
        return {"articles": self.articles, "headlines": self.headlines}
