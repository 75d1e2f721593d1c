"""The ways in: from labelled texts, from a path to them, and from seed words."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import chain
from os import PathLike
from typing import Any

from threadpoolctl import threadpool_limits

from csnb.aliases import StrPath
from csnb.errors import CsnbError
from csnb.model.model import Model
from csnb.model.seen import SeenTexts
from csnb.readers import LabelledStream, read_seed_words
from csnb.text.inputs import check_label_count, checked_texts
from csnb.text.labels import listed_labels
from csnb.training.examples import Examples
from csnb.training.open_set.pipeline import train_open_set
from csnb.training.paper import train_paper
from csnb.training.plus.pipeline import train_plus
from csnb.training.plus.recipe import recipe_for
from csnb.training.seeds import seed_texts, train_from_seeds
from csnb.training.settings import Settings
from csnb.training.teacher.encoders import encoder_for

SeedWords = StrPath | Mapping[Any, Iterable[str]]


def train(
    texts: Iterable[str] | StrPath | LabelledStream,
    labels: Iterable[Any] | None = None,
    *,
    seed_words: SeedWords | None = None,
    unlabelled: Iterable[str] | None = None,
    **settings: Any,
) -> Model:
    """Train a classifier on texts and their labels, or on the labelled data at a path, which is streamed.

    Lists of labels make a multi-label model. The other keywords are the fields of `Settings`.
    """
    chosen = _checked(settings, unlabelled)
    if labels is None and isinstance(texts, str | PathLike):
        texts = LabelledStream(texts, off_topic=chosen.open_set)
    examples = _examples(texts, labels, seed_words, chosen)
    pool = () if unlabelled is None else unlabelled
    if not examples.real_count:  # held-out seed words would say nothing about real texts
        chosen = replace(chosen, held_out=False)
    if examples.several and chosen.method == "paper":
        raise CsnbError("The paper's method gives one label a text. For several, use plus.")

    def plus(settings: Settings) -> Model:
        distinct = examples.subset(examples.distinct())
        lengths = distinct.real().lengths if distinct.is_real().any() else distinct.lengths
        recipe = recipe_for(lengths, len(examples.labels), settings.keywords)
        if settings.open_set:
            return train_open_set(examples, settings, recipe, pool)
        if not distinct.is_real().any():
            return train_from_seeds(examples, settings, pool)
        return train_plus(examples, settings, recipe, pool)

    model = replace(_fit(examples, chosen, plus), seen=SeenTexts.of(examples.digests[: examples.real_count]))
    if isinstance(texts, LabelledStream):
        model = replace(model, info=model.info | {"sources": texts.source_counts})
    if seed_words is None:
        return model
    return replace(model, info={"unlabelled_used": 0} | model.info | {"from_seed_words": True})


def train_from_seed_words(
    seed_words: SeedWords, *, unlabelled: Iterable[str] | None = None, **settings: Any
) -> Model:
    """Train with no labels, from each class's typical words: a mapping, or a file with a class a line."""
    return train([], [], seed_words=seed_words, unlabelled=unlabelled, **settings)


def _checked(choices: dict[str, Any], unlabelled: object) -> Settings:
    settings = Settings.of(choices)
    if settings.method == "paper" and unlabelled is not None:
        raise CsnbError(
            "The paper's method takes no unlabelled text. Train vectors on it with csnb embed, or use plus."
        )
    if settings.method == "paper" and settings.open_set:
        raise CsnbError("The paper's method names a class for every text. For an open set, use plus.")
    if settings.teacher is None:
        return settings
    if unlabelled is None:
        raise CsnbError(
            "A teacher needs texts to label. Give some with --unlabelled (in Python, unlabelled=)."
        )
    return replace(settings, teacher=encoder_for(settings.teacher))


def _labelled(
    texts: Any, labels: Iterable[Any] | None, settings: Settings
) -> tuple[Iterable[str], list[Any]]:
    if labels is not None:
        texts, labels = checked_texts(texts), listed_labels(labels)
        check_label_count(len(labels), len(texts))
        return texts, labels
    if not isinstance(stream := texts, LabelledStream):
        raise CsnbError("Give the texts' labels too, or the path of labelled data in place of both.")
    read = (text for batch in stream for text in batch.texts)
    return settings.crew().steps(read, "Reading", len(stream), "texts"), stream.labels


def _examples(
    texts: Any, labels: Iterable[Any] | None, seed_words: SeedWords | None, settings: Settings
) -> Examples:
    texts, given = _labelled(texts, labels, settings)
    if seed_words is not None and not isinstance(seed_words, Mapping):
        seed_words = read_seed_words(seed_words)
    seeds, seed_labels = seed_texts((seed_words or {}).items(), given)
    count = len(given) + len(seeds)
    return Examples.read(
        chain(texts, checked_texts(seeds)),
        given + seed_labels,
        count,
        seeds=len(seeds),
        open_set=settings.open_set,
    )


def _fit(examples: Examples, settings: Settings, plus: Callable[[Settings], Model]) -> Model:
    user_vectors = settings.user_vectors()
    settings = replace(settings, vectors=user_vectors)
    with threadpool_limits(1):  # BLAS rounds differently on more threads
        model = train_paper(examples, settings) if settings.method == "paper" else plus(settings)
    vectors = "bundled" if user_vectors is None else f"the user's, of {len(user_vectors.words):,} words"
    facts = {"vectors": vectors, "selector": settings.selector, "seed": settings.seed}
    return replace(model, info=model.info | facts | examples.facts())
