"""Rebuild csnb/data/starter.csnb from the model-written text in corpora/ and the bundled vectors."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
from threadpoolctl import threadpool_limits

from csnb.model.loading import STARTER
from csnb.model.model import Model
from csnb.readers import read_labelled
from csnb.training.calibration import Calibration
from csnb.training.examples import Examples
from csnb.training.plus.pipeline import train_plus
from csnb.training.plus.recipe import recipe_for
from csnb.training.settings import Settings

CORPORA = Path(__file__).parent.parent / "corpora"
WORDS_A_TEXT = 4


def word_texts() -> Iterator[tuple[str, str]]:
    """The topic words, a few of one theme to a text."""
    shuffled = Random(0).sample
    for file in sorted((CORPORA / "topics").glob("*.txt")):
        for label, *words in filter(None, map(str.split, file.read_text("utf-8").splitlines())):
            words = shuffled(words, len(words))
            for start in range(0, len(words), WORDS_A_TEXT):
                yield "、".join(words[start : start + WORDS_A_TEXT]), label


def build() -> Model:
    texts, labels = read_labelled(CORPORA / "news")
    more_texts, more_labels = zip(*word_texts(), strict=True)
    examples = Examples.of([*texts, *more_texts], [*labels, *more_labels])
    # Real news shares few terms with these texts, so the vectors count for more and confidence for less.
    recipe = replace(
        recipe_for(examples.lengths, len(examples.labels)),
        vector_weight=1.3,
        calibration=Calibration(2.6),
        keywords=30_000,
        similar_words=60_000,
    )
    with threadpool_limits(1):
        # Held-out model-written text is far easier than real news, so it cannot calibrate.
        model = train_plus(examples, Settings(held_out=False), recipe)
    made_of = "The starter model, trained on model-written topic words and sample news only. "
    info = (
        model.info
        | examples.facts()
        | {"description": made_of + model.info["description"], "vectors": "bundled"}
    )
    even = np.full(len(model.labels), 1 / len(model.labels))
    return replace(model, decision=replace(model.decision, priors=even), info=info)


if __name__ == "__main__":
    build().save(STARTER)
