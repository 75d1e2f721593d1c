"""The two ways in: from labelled texts, and from seed words."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from threadpoolctl import threadpool_limits

from csnb.aliases import Label, StrPath
from csnb.errors import CsnbError
from csnb.model.model import Model
from csnb.readers import read_seed_words
from csnb.training.examples import Examples
from csnb.training.paper import train_paper
from csnb.training.plus import train_plus
from csnb.training.recipe import recipe_for
from csnb.training.seeds import QUOTAS, guessed_texts, seed_texts
from csnb.training.self_training import drawn_from
from csnb.training.settings import Settings


def train(
    texts: Iterable[str], labels: Iterable[Label], *, unlabelled: Iterable[str] | None = None, **settings: Any
) -> Model:
    """Train a classifier. The keywords are the fields of `csnb.training.settings.Settings`."""
    chosen = Settings.of(settings)
    examples = Examples.of(texts, labels)
    model = _fit(examples, chosen, unlabelled)
    return replace(model, info=model.info | examples.facts())


def train_from_seed_words(
    seed_words: StrPath | Mapping[Any, Iterable[str]],
    *,
    unlabelled: Iterable[str] | None = None,
    **settings: Any,
) -> Model:
    """Train with no labels, from each class's typical words: a mapping, or a file with a class a line."""
    chosen = Settings.of(settings)
    # Held-out seed words would say nothing about real texts.
    chosen = replace(chosen, vectors=chosen.user_vectors(), held_out=False)
    given = seed_words if isinstance(seed_words, Mapping) else read_seed_words(seed_words)
    texts, labels = seed_texts(given.items())
    seeds = Examples.of(texts, labels)
    model = _fit(seeds, chosen, None)
    guesses: list[str] = []
    pool = [] if unlabelled is None else drawn_from(unlabelled, chosen.seed)
    for quota in QUOTAS if pool else ():
        guesses, guessed_labels = guessed_texts(model, pool, quota, chosen.workers)
        model = _fit(Examples.of(texts + guesses, labels + guessed_labels), chosen, None)
    return replace(
        model, info=model.info | seeds.facts() | {"from_seed_words": True, "unlabelled_used": len(guesses)}
    )


def _fit(examples: Examples, settings: Settings, unlabelled: Iterable[str] | None) -> Model:
    if settings.method == "paper" and unlabelled is not None:
        raise CsnbError(
            "The paper's method takes no unlabelled text. Train vectors on it with csnb embed, or use plus."
        )
    user_vectors = settings.user_vectors()
    settings = replace(settings, vectors=user_vectors)
    with threadpool_limits(1):  # BLAS rounds differently on more threads
        if settings.method == "paper":
            model = train_paper(examples, settings)
        else:
            recipe = recipe_for(examples)
            recipe = replace(recipe, keywords=settings.keywords or recipe.keywords)
            model = train_plus(examples, settings, recipe, () if unlabelled is None else unlabelled)
    vectors = "bundled" if user_vectors is None else f"the user's, of {len(user_vectors.words):,} words"
    return replace(
        model, info=model.info | {"vectors": vectors, "selector": settings.selector, "seed": settings.seed}
    )
