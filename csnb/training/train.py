"""The ways in: from labelled texts, from a path to them, and from seed words."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

from threadpoolctl import threadpool_limits

from csnb.aliases import Label, StrPath
from csnb.errors import CsnbError
from csnb.model.model import Model
from csnb.readers import LabelledStream, read_seed_words
from csnb.training.examples import Examples
from csnb.training.paper import train_paper
from csnb.training.plus.pipeline import train_plus
from csnb.training.plus.recipe import recipe_for
from csnb.training.seeds import seed_texts, train_from_seeds
from csnb.training.settings import Settings


def train(
    texts: Iterable[str] | StrPath | LabelledStream,
    labels: Iterable[Label] | None = None,
    *,
    unlabelled: Iterable[str] | None = None,
    **settings: Any,
) -> Model:
    """Train a classifier on texts and their labels, or on the labelled data at a path, which is streamed.

    The keywords are the fields of `csnb.training.settings.Settings`.
    """
    chosen = _checked(settings, unlabelled)
    examples = _examples(texts, labels, chosen)

    def plus(settings: Settings) -> Model:
        recipe = recipe_for(examples.lengths[examples.distinct()], len(examples.labels), settings.keywords)
        return train_plus(examples, settings, recipe, () if unlabelled is None else unlabelled)

    return _fit(examples, chosen, plus)


def train_from_seed_words(
    seed_words: StrPath | Mapping[Any, Iterable[str]],
    *,
    unlabelled: Iterable[str] | None = None,
    **settings: Any,
) -> Model:
    """Train with no labels, from each class's typical words: a mapping, or a file with a class a line."""
    # Held-out seed words would say nothing about real texts.
    chosen = replace(_checked(settings, unlabelled), held_out=False)
    given = seed_words if isinstance(seed_words, Mapping) else read_seed_words(seed_words)
    seeds, pool = Examples.of(*seed_texts(given.items())), () if unlabelled is None else unlabelled
    model = _fit(seeds, chosen, lambda settings: train_from_seeds(seeds, settings, pool))
    return replace(model, info={"unlabelled_used": 0} | model.info | {"from_seed_words": True})


def _checked(choices: dict[str, Any], unlabelled: object) -> Settings:
    settings = Settings.of(choices)
    if settings.method == "paper" and unlabelled is not None:
        raise CsnbError(
            "The paper's method takes no unlabelled text. Train vectors on it with csnb embed, or use plus."
        )
    return settings


def _examples(texts: Any, labels: Iterable[Label] | None, settings: Settings) -> Examples:
    if labels is not None:
        return Examples.of(texts, labels)
    stream = LabelledStream(texts) if isinstance(texts, str | PathLike) else texts
    if not isinstance(stream, LabelledStream):
        raise CsnbError("Give the texts' labels too, or the path of labelled data in place of both.")
    read = (text for batch in stream for text in batch.texts)
    crew = settings.crew(len(stream))
    return Examples.read(crew.steps(read, "Reading", len(stream), "texts"), stream.labels, len(stream))


def _fit(examples: Examples, settings: Settings, plus: Callable[[Settings], Model]) -> Model:
    user_vectors = settings.user_vectors()
    settings = replace(settings, vectors=user_vectors)
    with threadpool_limits(1):  # BLAS rounds differently on more threads
        model = train_paper(examples, settings) if settings.method == "paper" else plus(settings)
    vectors = "bundled" if user_vectors is None else f"the user's, of {len(user_vectors.words):,} words"
    facts = {"vectors": vectors, "selector": settings.selector, "seed": settings.seed}
    return replace(model, info=model.info | facts | examples.facts())
