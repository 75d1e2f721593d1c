"""Every term that a `plus` model might keep, and how often each text holds it."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.sparse import csr_array, vstack

from csnb.model.scoring import damped
from csnb.scan.candidates import Candidates
from csnb.scan.lexicon import Lexicon
from csnb.text.runs import checked_runs
from csnb.text.segmenting import Segmenter, default_stop_words
from csnb.threads import map_in_threads
from csnb.training.recipe import Recipe

LONGEST_LATIN_RUN, LONGEST_WORD = 16, 40
# Together, with their prefixes, they stay under the trie's limit.
_MOST_PAIRS, _MOST_WORDS, _MOST_LATIN_RUNS = 600_000, 600_000, 150_000


@dataclass(frozen=True, eq=False)
class Terms:
    """The columns of `frequencies` are the first of `words`; no text holds the others."""

    words: list[str]
    frequencies: csr_array  # 1 + log(count), of shape (texts, terms)
    silenced: list[str]


def _known_words(words: list[str], segmenter: Segmenter, shortest: int) -> list[str]:
    usable = (
        word for word in words[:_MOST_WORDS] if shortest <= len(word) <= LONGEST_WORD and word.isalnum()
    )
    return [*sorted(segmenter.user_words), *usable]


def _silenced(stop_words: frozenset[str]) -> list[str]:
    """A user's phrases. The default words are not worth a second scan of every text."""
    return [] if stop_words <= default_stop_words() else sorted(word for word in stop_words if len(word) > 1)


def _found_terms(candidates: Candidates, stop_words: frozenset[str], recipe: Recipe) -> list[str]:
    """A term needs a character that is neither punctuation nor a stop word."""
    characters = [c for c in candidates.characters() if c.isalnum() and (c.isascii() or c not in stop_words)]
    is_meaningless = set(characters).isdisjoint
    pairs = [pair for pair in candidates.pairs(recipe.fewest)[:_MOST_PAIRS] if not is_meaningless(pair)]
    runs = [run for run in candidates.latin_runs(recipe.fewest) if len(run) <= LONGEST_LATIN_RUN]
    return [*pairs, *runs[:_MOST_LATIN_RUNS], *(characters if recipe.headlines else ())]


def find_terms(
    texts: list[str], words: list[str], segmenter: Segmenter, recipe: Recipe, workers: int | None
) -> Terms:
    """The texts' character pairs and Latin runs, the given words, and in headlines single characters."""
    stop_words, runs = segmenter.stop_words, checked_runs(texts)
    candidates = Candidates(silenced := _silenced(stop_words))
    for run in runs:
        candidates.add(run)
    found = _found_terms(candidates, stop_words, recipe)
    known = _known_words(words, segmenter, 1 if recipe.headlines else 2)
    terms = [term for term in dict.fromkeys(chain(found, known)) if term not in stop_words]
    lexicon = Lexicon.of(terms, silenced, recipe.lead)

    def rows(run: tuple[str, ...]) -> csr_array:
        counts, columns, bounds = lexicon.count(run)
        return csr_array((damped(counts), columns, bounds), (len(run), len(terms)))

    matrix = vstack(list(map_in_threads(rows, runs, workers)), format="csr")
    is_held = np.bincount(matrix.indices, minlength=len(terms)) > 0
    columns = (is_held.cumsum(dtype=np.int32) - 1)[matrix.indices]
    frequencies = csr_array((matrix.data, columns, matrix.indptr), (len(texts), int(is_held.sum())))
    return Terms(
        [terms[term] for term in np.argsort(~is_held, kind="stable").tolist()], frequencies, silenced
    )
