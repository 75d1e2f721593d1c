"""Rebuild csnb/data/starter.csnb from the model-written text in corpora/ and the bundled vectors."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np
from themes import CORPORA, Theme, read_lines, read_themes
from threadpoolctl import threadpool_limits

from csnb.model.loading import STARTER
from csnb.model.model import Model
from csnb.readers import read_labelled
from csnb.training.calibration import Calibration
from csnb.training.examples import Examples
from csnb.training.plus.pipeline import train_plus
from csnb.training.plus.recipe import recipe_for
from csnb.training.settings import Settings

# Narrow themes go in fewer, longer texts, so that their rarer words do not outweigh the broad lists.
BROAD_WORDS_A_TEXT, NARROW_WORDS_A_TEXT = 8, 16
# Real news shares few terms with these texts, so the vectors count for more and confidence for less.
VECTOR_WEIGHT, SHARPNESS = 1.0, 3.8
KEYWORDS, SIMILAR_WORDS = 30_000, 50_000  # more would slow every start
CLUSTER_KEYWORDS = 4000  # more than usual, so that most words of any news have a cluster


def narrow_themes() -> list[Theme]:
    """Those that clearly belong to a starter topic, with that as their subject."""
    lines = read_lines(CORPORA / "starter_subjects.txt")
    topic_of = {subject: line[0] for line in lines for subject in line}
    themes = read_themes("themes/*.txt")
    return [theme._replace(subject=topic_of[theme.subject]) for theme in themes if theme.subject in topic_of]


def word_texts(themes: list[Theme], size: int) -> Iterator[tuple[str, str]]:
    """Texts and labels: the topic words, a few of one theme to a text."""
    shuffled = Random(0).sample
    for theme in themes:
        words = shuffled(theme.words, len(theme.words))
        for start in range(0, len(words), size):
            yield "、".join(words[start : start + size]), theme.subject


def build() -> Model:
    texts, labels = read_labelled(CORPORA / "news")
    broad = word_texts(read_themes("topics/*.txt"), BROAD_WORDS_A_TEXT)
    more_texts, more_labels = zip(*broad, *word_texts(narrow_themes(), NARROW_WORDS_A_TEXT), strict=True)
    examples = Examples.of([*texts, *more_texts], [*labels, *more_labels])
    usual = recipe_for(examples.lengths, len(examples.labels))
    recipe = replace(
        usual.with_vectors(VECTOR_WEIGHT / usual.vector_weight),
        calibration=Calibration(SHARPNESS),
        keywords=KEYWORDS,
        similar_words=SIMILAR_WORDS,
        cluster_keywords=CLUSTER_KEYWORDS,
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
