"""The real fastText, and a short search for its settings: its defaults are far below its best."""

from collections.abc import Iterator
from functools import lru_cache, partial
from importlib import import_module, metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from csnb.aliases import FloatArray, IntArray
from csnb.comparison.corpus import Corpus
from csnb.comparison.systems.system import (
    SEGMENTING,
    Answers,
    Fitted,
    System,
    Tuned,
    saved_size,
    word_vectors,
)
from csnb.comparison.systems.thresholds import Scorer, held_out_threshold, thresholded
from csnb.errors import needs_extra
from csnb.threads import worker_count
from csnb.training.examples import places_in_class
from csnb.training.metrics import Tallies
from csnb.training.settings import Settings
from csnb.vectors.word_vectors import WordVectors

_PREFIX = "__LABEL__"  # folded text is in lower case, so no word can pass for a label
_START: Tuned = {"lr": 1.0, "epoch": 25, "vectors": False}
_WIDTH = 50
_FEWEST_UPDATES = 20_000  # 25 passes over a hundred texts leave it far from trained
_BUCKETS = 200_000
_MOST_WORDS_FOR_NGRAMS = 500_000  # they take several times as long
_WORDS_A_THREAD = 100_000  # threads that share a tiny file make the result erratic
_FOLDS = 3
_ENOUGH_CHECKED = 300


def _library() -> Any:
    with needs_extra("compare"):
        return import_module("fasttext")


def _version() -> str:
    _library()
    return metadata.version("fasttext-community")


@lru_cache(maxsize=2)
def _vector_file(corpus: Corpus, vectors: WordVectors) -> tuple[TemporaryDirectory[str], int]:
    """A folder with the vectors of the corpus's words, and their number. fastText parses it at every fit."""
    words = sorted({word for line in corpus.lines() for word in line.split()} & vectors.row_of.keys())
    rows = np.array([vectors.row_of[word] for word in words], np.intp)
    # One scale for every source of vectors lets one list of learning rates serve.
    matrix = vectors.matrix.astype(float) * (3 / np.linalg.norm(vectors.matrix, axis=1).mean())
    folder = TemporaryDirectory(prefix="csnb-")
    # Not `WordVectors.save`, so that comparing needs no gensim.
    table, size = np.column_stack([np.array(words, object), matrix[rows].round(3)]), matrix.shape[1]
    layout: dict[str, Any] = {"header": f"{len(words)} {size}", "comments": "", "encoding": "utf-8"}
    np.savetxt(Path(folder.name, "start.vec"), table, "%s", **layout)
    return folder, len(words)


def _word_count(corpus: Corpus, rows: IntArray) -> int:
    return sum(line.count(" ") + 3 for line in corpus.lines()[rows])  # with its label and its end


def _arguments(corpus: Corpus, rows: IntArray, settings: Settings, tuned: Tuned) -> dict[str, Any]:
    arguments = {"dim": _WIDTH, "bucket": _BUCKETS, "seed": settings.seed, **tuned}
    passes = tuned["epoch"] * max(1, _FEWEST_UPDATES / (_START["epoch"] * len(rows)))
    words = _word_count(corpus, rows)
    if arguments.pop("vectors"):
        folder, size = _vector_file(corpus, word_vectors(settings))
        arguments["pretrainedVectors"] = str(Path(folder.name, "start.vec"))
        arguments["dim"] = word_vectors(settings).matrix.shape[1]
        passes *= words / (words + size)  # fastText counts each pretrained word into the length of an epoch
    threads = min(worker_count(settings.workers), 1 + words // _WORDS_A_THREAD)
    return {**arguments, "epoch": max(1, round(passes)), "thread": threads}


def _trained(path: Path, arguments: dict[str, Any]) -> Any:
    try:
        return _library().train_supervised(str(path), label=_PREFIX, verbose=0, **arguments)
    except RuntimeError as error:
        if "NaN" not in str(error) or arguments["lr"] < 0.01:
            raise
        return _trained(path, {**arguments, "lr": arguments["lr"] / 2})


def _model(corpus: Corpus, rows: IntArray, settings: Settings, tuned: Tuned) -> Any:
    shuffled = np.random.default_rng(settings.seed).permutation(rows)
    with TemporaryDirectory(prefix="csnb-") as folder:
        path = Path(folder, "train.txt")
        with path.open("w", encoding="utf-8") as file:
            for classes, line in zip(corpus.classes_of(shuffled), corpus.lines()[shuffled], strict=True):
                # It skips a line with no label, so such a text gets one that is never scored.
                marks = " ".join(f"{_PREFIX}{number}" for number in classes or [len(corpus.labels)])
                file.write(f"{marks} {line}\n")
        return _trained(path, _arguments(corpus, rows, settings, tuned))


def _scorer(corpus: Corpus, settings: Settings, tuned: Tuned, rows: IntArray) -> Scorer:
    model = _model(corpus, rows, settings, tuned)

    def scores(test: IntArray) -> FloatArray:
        table = np.full((len(test), len(corpus.labels) + 1), -np.inf)
        answers = model.predict(corpus.lines()[test].tolist(), k=-1)
        for row, labels, probabilities in zip(table, *answers, strict=True):
            row[[int(label.removeprefix(_PREFIX)) for label in labels]] = probabilities
        return table[:, :-1]

    return Scorer(scores, lambda: saved_size(model.save_model))


def _fit(corpus: Corpus, rows: IntArray, settings: Settings, **tuned: Any) -> Fitted:
    if corpus.is_multi_label:
        return thresholded(corpus, rows, partial(_scorer, corpus, settings, tuned))
    lines, model = corpus.lines(), _model(corpus, rows, settings, tuned)

    def predict(test: IntArray) -> Answers:
        labels, probabilities = model.predict(lines[test].tolist())
        classes = np.array([int(best.removeprefix(_PREFIX)) for (best,) in labels])
        return classes, np.ravel(probabilities).clip(max=1)

    return Fitted(predict, lambda: saved_size(model.save_model))


def _changes(corpus: Corpus, with_vectors: bool) -> Iterator[Tuned]:
    if with_vectors:
        yield {"vectors": True, "lr": 0.5, "epoch": 10}
        yield {"vectors": True, "lr": 0.1, "epoch": 5}
    yield {"lr": 0.3}
    if corpus.is_multi_label:  # each label has few texts, so `ova` learns slowly
        yield {"lr": 1.0, "epoch": 100}
    if _word_count(corpus, np.arange(len(corpus.y))) <= _MOST_WORDS_FOR_NGRAMS:
        yield {"minn": 1, "maxn": 2}
        yield {"wordNgrams": 2}


def _held_out_f1(part: Corpus, settings: Settings, tuned: Tuned) -> float:
    """Macro-F1, or where texts have several labels, micro-F1 at the best threshold."""
    if part.is_multi_label:
        return held_out_threshold(part, np.arange(len(part.y)), partial(_scorer, part, settings, tuned))[1]
    folds = places_in_class(part.y) % _FOLDS

    def tallies(fold: int) -> Tallies:
        test = np.flatnonzero(folds == fold)
        predicted, _ = _fit(part, np.flatnonzero(folds != fold), settings, **tuned).predict(test)
        return Tallies.of_numbers(part.y[test], np.asarray(predicted), len(part.labels))

    checked = range(_FOLDS if np.sum(folds == 0) < _ENOUGH_CHECKED else 1)
    return float(Tallies(*np.sum(list(map(tallies, checked)), axis=0)).macro_f1())


def tune(corpus: Corpus, rows: IntArray, settings: Settings, with_vectors: bool = True) -> Tuned:
    """Try each change in turn, and keep those that raise F1 on held-out parts of `rows`."""
    part = corpus.of_rows(rows)
    best = _START | ({"loss": "ova"} if corpus.is_multi_label else {})
    if np.sum(np.bincount(part.y) >= _FOLDS) < 2:
        return best
    best_score = _held_out_f1(part, settings, best)
    for change in _changes(corpus, with_vectors):
        if (changed_score := _held_out_f1(part, settings, best | change)) > best_score:
            best, best_score = best | change, changed_score
    return best


FASTTEXT = System(
    "fastText on the same words, tuned on training texts. One setting tried starts from csnb's vectors.",
    _fit,
    "lines",
    "lines",
    (*SEGMENTING, "vectors"),
    _version,
    tune,
    gives_several=True,
)
