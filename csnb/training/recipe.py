"""The settings of `plus` that follow from the training data: its size, its texts' length, its classes."""

from dataclasses import dataclass, replace

import numpy as np

from csnb.training.calibration import TYPICAL_SHARPNESS
from csnb.training.examples import Examples

LONGEST_HEADLINE = 120  # a median length above this makes the texts articles
_TABLE_CELLS = 4_000_000


@dataclass(frozen=True)
class Recipe:
    """Block weights are median lengths, relative to the keywords' block."""

    headlines: bool  # single characters are terms too
    fewest: int  # occurrences that make a pair or a Latin run a candidate
    lead: int
    keywords: int
    similar_words: int  # how many words beyond the keywords the model keeps
    width: int  # of the word vectors used
    vector_weight: float
    user_vector_weight: float
    cluster_weight: float
    c: float
    cluster_keywords: int = 2000
    sharpness: float = TYPICAL_SHARPNESS
    # These two are off only to measure what they add.
    topic_words: bool = True
    class_names: bool = True

    def rivals(self, has_user_vectors: bool) -> list["Recipe"]:
        """For classes that topics describe badly, for noisy labels, and for poor vectors."""
        rivals = [
            replace(
                self, vector_weight=self.vector_weight / 3, user_vector_weight=self.user_vector_weight / 3
            ),
            replace(self, c=self.c / 5),
        ]
        return (
            [*rivals, replace(self, user_vector_weight=self.user_vector_weight / 5)]
            if has_user_vectors
            else rivals
        )


def recipe_for(examples: Examples) -> Recipe:
    sizes = [len(examples.texts[row]) for row in examples.distinct()]
    texts, classes = len(sizes), len(examples.labels)
    headlines = bool(np.median(sizes) <= LONGEST_HEADLINE)
    # The more labels there are, the less the vectors have to add.
    vector_weight = (0.9 if headlines else 0.45) * max(texts / classes / 10, 1) ** -0.14
    plenty = texts > (30_000 if headlines else 2000)
    return Recipe(
        headlines=headlines,
        fewest=1 if headlines or texts < 50 else 2 if texts < 5000 else 4,
        lead=0 if headlines else 32,
        keywords=100_000 if headlines else int(np.clip(60 * texts, 3000, max(40_000, 500 * classes))),
        similar_words=min(50_000 if plenty else 150_000, max(_TABLE_CELLS // classes, 30_000)),
        width=64 if plenty else 192,
        vector_weight=vector_weight,
        user_vector_weight=vector_weight,
        cluster_weight=vector_weight * 0.3,
        c=1.0 if headlines else 2.0,
    )
