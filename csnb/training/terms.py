"""Every term that a `plus` model might keep, and how often each text holds it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np
from scipy.sparse import csr_array, vstack

from csnb.aliases import BoolArray, IntArray
from csnb.model.alphabet import (
    END_OF_LONE_LATIN,
    END_OF_TEXT,
    SPACE,
    UNKNOWN,
    Alphabet,
    Symbols,
)
from csnb.model.lexicon import Lexicon, batches
from csnb.model.scoring import damped
from csnb.text.folding import CODE_POINTS, code_points, fold_characters, from_code_points
from csnb.text.markup import blank_markup
from csnb.text.segmenting import Segmenter, default_stop_words
from csnb.threads import map_in_threads
from csnb.training.recipe import Recipe

LONGEST_LATIN_RUN, LONGEST_WORD = 16, 40
_MOST_OF_A_KIND = 600_000  # pairs, Latin runs and words together stay under the lexicon's limit


@dataclass(frozen=True, eq=False)
class Terms:
    """The columns of `frequencies` are the first of `words`; no text holds the others."""

    words: list[str]
    frequencies: csr_array  # 1 + log(count), of shape (texts, terms)
    alphabet: Alphabet
    silenced: list[str]


def _alphabet(runs: Sequence[Sequence[str]], words: list[str]) -> Alphabet:
    frequencies = np.zeros(CODE_POINTS, np.int64)
    for joined in chain(("".join(map(blank_markup, run)) for run in runs), ["".join(words)]):
        counts = np.bincount(code_points(fold_characters(joined)))
        frequencies[: len(counts)] += counts
    return Alphabet.of(frequencies)


def _known_words(words: list[str], segmenter: Segmenter, shortest: int) -> list[str]:
    usable = (
        word for word in words[:_MOST_OF_A_KIND] if shortest <= len(word) <= LONGEST_WORD and word.isalnum()
    )
    distinct = dict.fromkeys([*sorted(segmenter.user_words), *usable])
    return [word for word in distinct if word not in segmenter.stop_words]


def _silenced(stop_words: frozenset[str]) -> list[str]:
    """A user's phrases. The default words are not worth a second scan of every text."""
    return [] if stop_words <= default_stop_words() else sorted(word for word in stop_words if len(word) > 1)


def _characters(pair_keys: IntArray, alphabet: Alphabet, meaningful: BoolArray) -> str:
    symbols = np.unique(pair_keys >> 16)
    return from_code_points(alphabet.characters[symbols[_is_whole(symbols) & meaningful[symbols]]])


def _is_whole(symbols: IntArray) -> BoolArray:
    """Neither a piece of a Latin run nor a break."""
    return (symbols < END_OF_LONE_LATIN) | (symbols > UNKNOWN)


def _meaningful(alphabet: Alphabet, stop_words: frozenset[str]) -> BoolArray:
    """Which symbols are neither punctuation nor a stop word. A term needs one."""
    characters = from_code_points(alphabet.characters)
    return np.array([char.isalnum() and (char.isascii() or char not in stop_words) for char in characters])


def _pair_keys(ids: IntArray) -> IntArray:
    return ids[:-1].astype(np.uint32) << 16 | ids[1:]


def _commonest(counts: IntArray, fewest: int) -> IntArray:
    ranked = np.argsort(-counts, kind="stable")[:_MOST_OF_A_KIND]
    return ranked[counts[ranked] >= fewest]


def _pairs(keys: IntArray, alphabet: Alphabet, meaningful: BoolArray) -> list[str]:
    pairs = np.column_stack([keys >> 16, keys & 0xFFFF])
    whole = _is_whole(pairs).all(axis=1)
    joined = from_code_points(alphabet.characters[pairs[whole & meaningful[pairs].any(axis=1)]])
    return [joined[start : start + 2] for start in range(0, len(joined), 2)]


def _latin_runs(encoded: list[Symbols], alphabet: Alphabet, fewest: int) -> list[str]:
    runs: Counter[str] = Counter()
    for ids, _, _ in encoded:
        in_run = (ids >= END_OF_LONE_LATIN) & (ids < END_OF_TEXT)
        with_next = (in_run[1:] | in_run[:-1]).nonzero()[0] + 1
        runs.update(
            from_code_points(alphabet.characters[np.where(in_run[with_next], ids[with_next], SPACE)]).split()
        )
    return [
        run
        for run, count in runs.most_common(_MOST_OF_A_KIND)
        if count >= fewest and len(run) <= LONGEST_LATIN_RUN
    ]


def _may_occur(words: list[str], alphabet: Alphabet, pair_keys: IntArray) -> BoolArray:
    """False for a word whose first or last pair is in no text, which spares building a trie of it."""
    ids, lengths = alphabet.spell(words), np.fromiter(map(len, words), np.intp, len(words))
    keys, ends = _pair_keys(ids), (lengths + 1).cumsum() - 1
    edges = np.stack([keys[ends - lengths], keys[ends - 2]])
    return (lengths == 1) | (pair_keys.take(pair_keys.searchsorted(edges), mode="clip") == edges).all(axis=0)


def _frequencies(encoded: list[Symbols], lexicon: Lexicon, terms: int, workers: int | None) -> csr_array:
    def rows(symbols: Symbols) -> csr_array:
        found, counts, bounds = lexicon.count(lexicon.silence(symbols))
        real = found.nonzero()[0]
        parts = (
            damped(counts[real]),
            found[real].astype(np.int32) - 1,
            (bounds - np.arange(len(bounds))).astype(np.int32),
        )
        return csr_array(parts, (len(bounds) - 1, terms))

    return vstack(list(map_in_threads(rows, encoded, workers)), format="csr")


def find_terms(
    texts: list[str], words: list[str], segmenter: Segmenter, recipe: Recipe, workers: int | None
) -> Terms:
    """The texts' character pairs and Latin runs, the given words, and in headlines single characters."""
    stop_words, runs = segmenter.stop_words, batches(texts)
    known, silenced = _known_words(words, segmenter, 1 if recipe.headlines else 2), _silenced(stop_words)
    alphabet = _alphabet(runs, [*known, *silenced])
    known, silenced = alphabet.spellable(known), alphabet.spellable(silenced)
    encoded = list(map_in_threads(alphabet.encode, runs, workers))

    meaningful = _meaningful(alphabet, stop_words)
    every_pair = np.concatenate([_pair_keys(symbols.ids) for symbols in encoded])
    keys, counts = np.unique(every_pair, return_counts=True)
    del every_pair
    found = chain(
        _pairs(keys[_commonest(counts, recipe.fewest)], alphabet, meaningful),
        _latin_runs(encoded, alphabet, recipe.fewest),
        _characters(keys, alphabet, meaningful) if recipe.headlines else "",
        compress(known, _may_occur(known, alphabet, keys)),
    )
    counted = dict.fromkeys(term for term in found if term not in stop_words)

    lexicon = Lexicon.of(list(counted), alphabet, silenced, recipe.lead)
    frequencies = _frequencies(encoded, lexicon, len(counted), workers)
    return Terms(
        [*counted, *(word for word in known if word not in counted)], frequencies, alphabet, silenced
    )
