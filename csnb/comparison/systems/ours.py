"""The project's own two methods."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any, cast

import numpy as np

from csnb.aliases import IntArray
from csnb.comparison.corpus import Corpus
from csnb.comparison.systems.classic import seen_terms
from csnb.comparison.systems.system import SELECTING, Answers, Fitted, System, saved_size, word_vectors
from csnb.model.decision import Decision
from csnb.model.model import Model
from csnb.model.results import NO_LABEL, Verdicts
from csnb.model.word_scoring import WordScorer
from csnb.training.paper import fit_paper
from csnb.training.settings import Settings
from csnb.training.train import train
from csnb.vectors.word_vectors import WordVectors

_USES = (*SELECTING, "vectors", "synonyms", "threshold")


def _fitted(model: Model, corpus: Corpus, verdicts: Callable[[IntArray], Verdicts]) -> Fitted:
    classes = np.array([*map(corpus.labels.index, model.labels), NO_LABEL])

    def predict(rows: IntArray) -> Answers:
        columns, confidence, _ = verdicts(rows)
        return classes[columns], confidence

    return Fitted(predict, lambda: saved_size(model.save))


def _fitted_for_several(model: Model, corpus: Corpus, workers: int | None) -> Fitted:
    numbers = {label: number for number, label in enumerate(corpus.labels)}

    def predict(rows: IntArray) -> Answers:
        lists: list[Any] = model.predict(corpus.texts[rows], workers=workers)
        return [sorted(numbers[label] for label in labels) for labels in lists], None

    return Fitted(predict, lambda: saved_size(model.save))


def fit_plus(
    corpus: Corpus, rows: IntArray, settings: Settings, unlabelled: Sequence[str] | None = None
) -> Fitted:
    given = {field.name: getattr(settings, field.name) for field in fields(settings)}
    # The labels go by name, since their names are evidence.
    lists = [[corpus.labels[number] for number in classes] for classes in corpus.classes_of(rows)]
    labels: list[Any] = lists if corpus.is_multi_label else [label for (label,) in lists]
    given["open_set"] = not all(lists)
    model = train(corpus.texts[rows], labels, unlabelled=unlabelled, **given)
    if corpus.is_multi_label:
        return _fitted_for_several(model, corpus, settings.workers)
    return _fitted(model, corpus, lambda test: model.verdicts(corpus.texts[test], workers=settings.workers))


@lru_cache(maxsize=1)
def _threshold(vectors: WordVectors, synonyms: Any, given: float | None) -> float:
    """It is the same for every split, and a whole dictionary of synonyms takes as long as the fit."""
    return Settings(synonyms=synonyms, threshold=given).choose_threshold(vectors)[0]


def _fit_paper(corpus: Corpus, rows: IntArray, settings: Settings) -> Fitted:
    words = corpus.words()[rows]
    seen = seen_terms(words.matrix)
    threshold = _threshold(word_vectors(settings), cast(Hashable, settings.synonyms), settings.threshold)
    model = fit_paper(
        words.matrix[:, seen],
        words.vocabulary[seen].tolist(),
        corpus.y[rows],
        corpus.labels,
        replace(settings, method="paper", threshold=threshold),
    )

    def verdicts(test: IntArray) -> Verdicts:
        segmented = [line.split() for line in corpus.lines()[test]]
        margins = cast(WordScorer, model.scorer).margins_of_words(segmented)
        return cast(Decision, model.decision).verdicts(margins)

    return _fitted(model, corpus, verdicts)


OURS = {
    "csnb": System(
        "The default method, plus: Bayes-weighted terms, clusters and vectors, refitted by a linear SVM.",
        fit_plus,
        "texts",
        "texts",
        _USES,
        reads_class_names=True,
        gives_several=True,
    ),
    "csnb-paper": System(
        "The published method: naive Bayes on expanded clusters of keywords.",
        _fit_paper,
        "words",
        "lines",
        _USES,
    ),
}
