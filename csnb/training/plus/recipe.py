"""The settings of `plus` that follow from the training data: its size, its texts' length, its classes."""

from dataclasses import dataclass, replace

import numpy as np

from csnb.aliases import IntArray
from csnb.training.calibration import Calibration

LONGEST_HEADLINE = 120  # a median length above this makes the texts articles
_LONGEST_ABSTRACT = 500  # up to here, single characters are worth what they cost the scan
_LEAD = 32
# With this much text, the keywords leave little for the vectors and for rare terms to add.
_PLENTY_OF_TEXTS, _PLENTY_OF_CHARACTERS, _PLENTY_OF_CELLS = 30_000, 2_000_000, 5_000_000
# Candidate terms are sought in so many characters, and then counted in all the texts.
_SURVEYED, _SURVEYED_A_CLASS, _MOST_SURVEYED = 8_000_000, 800_000, 40_000_000
_CHARACTERS_FOR_FEWEST = (1_000_000, 5_000_000)  # past each, a candidate needs one more occurrence
# More keywords are more accurate with many classes, and make the scan slower and the model larger.
_KEYWORDS_A_TEXT, _KEYWORDS_A_CLASS, _FEWEST_KEYWORDS = 60, 2000, 3000
_ARTICLE_KEYWORDS, _HEADLINE_KEYWORDS = 40_000, 100_000
_KEYWORD_CELLS, _SIMILAR_WORD_CELLS = 10_000_000, 4_000_000
_ROOM_FOR_KEYWORDS, _ROOM_A_CLASS = 20_000, 6  # however many cells that takes
_FEW_CLASSES = 16  # more need all the vectors' components to be told apart
_FEW_TEXTS = 10  # a class; the weights below are for that many
_HEADLINE_VECTORS, _ARTICLE_VECTORS = 0.85, 0.75
_HEADLINE_FADE, _ARTICLE_FADE = -0.2, -0.25  # the more labels there are, the less the vectors have to add
_CLUSTER_SHARE = 0.3
_HEADLINE_C, _ARTICLE_C, _C_GROWS, _LARGEST_GROWTH = 0.5, 1.3, 0.2, 2.0


@dataclass(frozen=True)
class Recipe:
    """Block weights are median lengths, relative to the keywords' block."""

    headlines: bool
    single_characters: bool
    surveyed: int  # characters
    fewest: int  # occurrences that make a pair or a Latin run a candidate
    lead: int
    keywords: int
    similar_words: int  # how many words beyond the keywords the model keeps
    width: int  # of the word vectors used
    vector_weight: float
    user_vector_weight: float
    cluster_weight: float
    c: float
    calibration: Calibration  # before any text is held out
    cluster_keywords: int = 1000
    stem_weight: float = 0.6
    idf_power: float = 0.5
    focus_power: float = 0.8
    name_weight: float = 3.0  # how many texts a class's name counts for
    topic_words: bool = True  # off only to measure what they add

    def with_vectors(self, factor: float) -> "Recipe":
        """With every block that rests on vectors weighing so many times as much."""
        names = "vector_weight", "user_vector_weight", "cluster_weight"
        return replace(self, **{name: getattr(self, name) * factor for name in names})

    def rivals(self, has_user_vectors: bool) -> list["Recipe"]:
        """For classes that topics describe badly, for noisy labels, and for poor vectors."""
        rivals = [
            self.with_vectors(1 / 3),
            replace(self, c=self.c / 5),
            replace(self, user_vector_weight=self.user_vector_weight / 5),
        ]
        return rivals if has_user_vectors else rivals[:-1]


def _keyword_count(texts: int, classes: int, headlines: bool) -> int:
    most = max(_HEADLINE_KEYWORDS if headlines else _ARTICLE_KEYWORDS, _KEYWORDS_A_CLASS * classes)
    wanted = most if headlines else min(max(_KEYWORDS_A_TEXT * texts, _FEWEST_KEYWORDS), most)
    return min(wanted, max(_KEYWORD_CELLS // classes, _ROOM_FOR_KEYWORDS, _ROOM_A_CLASS * classes))


def recipe_for(lengths: IntArray, classes: int, keywords: int | None = None) -> Recipe:
    """For distinct texts of these lengths."""
    texts, characters, median = len(lengths), int(lengths.sum()), float(np.median(lengths))
    headlines = median <= LONGEST_HEADLINE
    plenty = texts > _PLENTY_OF_TEXTS or characters > _PLENTY_OF_CHARACTERS
    surveyed = min(max(_SURVEYED, _SURVEYED_A_CLASS * classes), _MOST_SURVEYED)
    keywords = keywords or _keyword_count(texts, classes, headlines)
    spare = (_KEYWORD_CELLS + _SIMILAR_WORD_CELLS) // classes - keywords
    richness = max(texts / classes / _FEW_TEXTS, 1)
    weight, fade = (_HEADLINE_VECTORS, _HEADLINE_FADE) if headlines else (_ARTICLE_VECTORS, _ARTICLE_FADE)
    vector_weight = weight * richness**fade
    return Recipe(
        headlines=headlines,
        single_characters=median <= _LONGEST_ABSTRACT or not plenty,
        surveyed=surveyed,
        fewest=1 + sum(min(characters, surveyed) > step for step in _CHARACTERS_FOR_FEWEST),
        lead=0 if headlines else _LEAD,
        keywords=keywords,
        similar_words=min(50_000 if plenty else 150_000, max(_SIMILAR_WORD_CELLS // classes, spare)),
        width=64 if (plenty and classes <= _FEW_CLASSES) or texts * classes > _PLENTY_OF_CELLS else 192,
        vector_weight=vector_weight,
        user_vector_weight=vector_weight,
        cluster_weight=vector_weight * _CLUSTER_SHARE,
        c=_HEADLINE_C * min(richness**_C_GROWS, _LARGEST_GROWTH) if headlines else _ARTICLE_C,
        calibration=Calibration().for_classes(classes),
    )
