"""Every term that a `plus` model might keep, with its vectors, and how often each text holds it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, compress, filterfalse
from typing import Any

import numpy as np

from csnb.aliases import BoolArray, IntArray
from csnb.scan.lexicon import Lexicon
from csnb.semantics.keywords import highest
from csnb.text.segmenting import Segmenter, default_stop_words
from csnb.training.plus.candidates import candidate_terms, is_mostly_latin
from csnb.training.plus.frequencies import Frequencies
from csnb.training.plus.recipe import Recipe
from csnb.training.plus.spaces import NO_RANK, Space, Vocabulary

NO_STEM = -1
_STEM_LETTERS = 5


@dataclass(frozen=True, eq=False)
class Terms:
    """The columns of `frequencies` are the first terms; no text holds the others."""

    words: np.ndarray[Any, Any]  # of strings
    frequencies: Frequencies
    spaces: list[Space]
    is_similar: BoolArray  # a word that counts by its vector, even if it is no keyword
    stems: IntArray  # Latin words that begin alike share a number
    user_words: IntArray  # those that some text holds
    silenced: list[str]

    def counted(self) -> "Terms":
        """Without the terms that no text holds: quicker, and as good for scoring these texts."""
        size = len(self.frequencies.terms)
        spaces = [space.first(size) for space in self.spaces]
        return replace(
            self,
            words=self.words[:size],
            spaces=spaces,
            is_similar=self.is_similar[:size],
            stems=self.stems[:size],
        )


def _silenced(stop_words: frozenset[str]) -> list[str]:
    """A user's phrases. The default words are not worth a second scan of every text."""
    return [] if stop_words <= default_stop_words() else sorted(word for word in stop_words if len(word) > 1)


def _stems(words: list[str]) -> IntArray:
    numbers: dict[str, int] = {}
    return np.array(
        [
            numbers.setdefault(word[:_STEM_LETTERS], len(numbers))
            if word.isascii() and word.isalpha()
            else NO_STEM
            for word in words
        ],
        np.int32,
    )


def _similar_words(spaces: list[Space], how_many: int) -> BoolArray:
    """Those that are likely to move scores most. No label has a say, so held-out fits keep the same."""
    worths = [space.commonness() * space.squared_lengths() for space in spaces]
    worth = np.max([each / max(each.sum(), 1e-12) for each in worths], axis=0)  # the spaces weigh alike
    is_similar = np.zeros(len(worth), bool)
    is_similar[highest(np.where(worth > 0, worth, -np.inf), how_many)] = True
    return is_similar


def _listed(
    found: list[str], vocabularies: list[Vocabulary], segmenter: Segmenter, shortest: int
) -> tuple[np.ndarray[Any, Any], IntArray]:
    """The distinct terms, and their ranks among the bundled words. Those come first, with no look-up."""
    bundled, *others = vocabularies
    for other in others:
        found = [*found, *other.words[other.can_be_term & (other.lengths >= shortest)]]
    found = list(dict.fromkeys(filterfalse(segmenter.stop_words.__contains__, found)))
    found_ranks, stop_ranks = bundled.ranks(found), bundled.ranks(list(segmenter.stop_words))
    wanted = bundled.can_be_term & (bundled.lengths >= shortest)
    wanted[stop_ranks[stop_ranks != NO_RANK]] = False
    wanted[found_ranks[found_ranks != NO_RANK]] = True
    new = np.array(list(compress(found, (found_ranks == NO_RANK).tolist())), object)
    return np.r_[bundled.words[wanted], new], np.r_[np.flatnonzero(wanted), np.full(len(new), NO_RANK)]


def find_terms(
    texts: Iterable[str],
    surveyed: list[str],
    vocabularies: list[Vocabulary],
    segmenter: Segmenter,
    recipe: Recipe,
    workers: int,
) -> Terms:
    """The vectors' words, the user's words and the candidates in `surveyed`, counted in all the `texts`."""
    silenced, latin = _silenced(segmenter.stop_words), is_mostly_latin(surveyed)
    candidates = candidate_terms(surveyed, segmenter.stop_words, silenced, recipe, latin)
    found = list(chain(sorted(segmenter.user_words), candidates))
    words, ranks = _listed(found, vocabularies, segmenter, 1 if recipe.single_characters else 2)
    frequencies = Frequencies.of(texts, Lexicon.of(words.tolist(), silenced, recipe.lead), workers)

    order = np.r_[frequencies.terms, np.delete(np.arange(len(words)), frequencies.terms)]
    words, held = words[order], words[frequencies.terms].tolist()
    spaces = [Space.of(vocabularies[0], ranks[order])]
    spaces += [Space.of(other, other.ranks(words.tolist())) for other in vocabularies[1:]]
    stems = _stems(words.tolist()) if latin else np.full(len(words), NO_STEM, np.int32)
    user_words = np.flatnonzero(np.fromiter(map(segmenter.user_words.__contains__, held), bool, len(held)))
    return Terms(
        words, frequencies, spaces, _similar_words(spaces, recipe.similar_words), stems, user_words, silenced
    )
