"""Share the margins of overlapping terms out among the readable words that they lie in."""

import re
from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

import numpy as np

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.model.clusters import NO_CLUSTER, TermClusters
from csnb.model.results import Evidence
from csnb.scan.lexicon import Occurrences
from csnb.text.folding import respelled
from csnb.text.markup import blank_markup
from csnb.text.segmenting import Segmenter

_PUNCTUATION, _STOP_WORD, _WORD = range(3)
_NO_TERM = -1


class _Tokens(NamedTuple):
    """The pieces that the segmenter cuts the scanned text into."""

    sizes: IntArray
    standing: IntArray  # _PUNCTUATION, _STOP_WORD or _WORD
    at: IntArray  # the token of each character


class _Shares(NamedTuple):
    """Each is one character's part of one occurrence."""

    occurrences: IntArray
    tokens: IntArray
    amounts: FloatArray


def _tokens(read: str, segmenter: Segmenter) -> _Tokens:
    pieces = segmenter.tokens(respelled(read))
    standing = {
        piece: _WORD if segmenter.is_word(piece) else _STOP_WORD if piece.isalnum() else _PUNCTUATION
        for piece in set(pieces)
    }
    sizes, standings = (np.fromiter(map(of, pieces), np.intp, len(pieces)) for of in (len, standing.get))
    return _Tokens(sizes, standings, np.arange(len(pieces)).repeat(sizes))


def _shares(found: Occurrences, contributions: FloatArray, tokens: _Tokens) -> _Shares:
    """An occurrence goes to its characters in real words; failing those, to its stop words."""
    firsts = found.lengths.cumsum() - found.lengths
    owners = np.arange(len(firsts)).repeat(found.lengths)
    places = tokens.at[(found.starts - firsts)[owners] + np.arange(len(owners))]
    best = tokens.standing[places] == np.maximum.reduceat(tokens.standing[places], firsts)[owners]
    owners, places = owners[best], places[best]
    return _Shares(owners, places, (contributions / np.bincount(owners))[owners])


def _coverage(found: Occurrences, tokens: _Tokens) -> FloatArray:
    """How much of its token each occurrence covers: 0 for one that crosses into another."""
    first, last = tokens.at[found.starts], tokens.at[found.starts + found.lengths - 1]
    return (first == last) * found.lengths / tokens.sizes[first]


def _via_similar(
    found: Occurrences, keyword: BoolArray, tokens: _Tokens, shares: _Shares, coverage: FloatArray
) -> BoolArray:
    """Which tokens are no keyword, and get most of their weight from terms that are none."""
    signs = np.where(keyword[shares.occurrences], -1, 1)
    borrowed = np.bincount(shares.tokens, abs(shares.amounts) * signs, len(tokens.sizes)) > 0
    borrowed[tokens.at[found.starts[keyword & (coverage == 1)]]] = False
    return borrowed


def _naming_terms(
    found: Occurrences, clusters: TermClusters, tokens: _Tokens, coverage: FloatArray
) -> IntArray:
    """For each token, its longest term that has a cluster and covers most of it, or _NO_TERM."""
    named = np.flatnonzero((coverage > 0.5) & (clusters.of_term[found.terms] != NO_CLUSTER))
    named = named[coverage[named].argsort(kind="stable")]  # later ones overwrite
    terms = np.full(len(tokens.sizes), _NO_TERM)
    terms[tokens.at[found.starts[named]]] = found.terms[named]
    return terms


def _by_cluster(terms: list[int], clusters: TermClusters) -> dict[int, list[int]]:
    distinct = [term for term in dict.fromkeys(terms) if term != _NO_TERM]
    grouped: dict[int, list[int]] = {}
    for term, cluster in zip(distinct, clusters.of_term[distinct].tolist(), strict=True):
        grouped.setdefault(cluster, []).append(term)
    return grouped


def _after_entities(text: str, ends: list[int]) -> list[int]:
    """A character that was written as an entity stands at its `&`, and NULs blank the rest."""
    if "&" not in text:
        return ends
    blanked = blank_markup(text)
    true_end = {
        entity.start() + 1: entity.end() - len(blanked[entity.start() + 1 : entity.end()].lstrip("\0"))
        for entity in re.finditer("&(?:amp;)?#?[0-9A-Za-z]+;?", text)
    }
    return list(map(true_end.get, ends, ends))


def _evidence(*columns: Iterable[object], count: int) -> list[Evidence]:
    """Filled a field at a time, which is three times as fast as a frozen dataclass's own constructor."""
    made = list(map(object.__new__, repeat(Evidence, count)))
    for name, column in zip(Evidence.__match_args__, columns, strict=True):
        list(map(getattr(Evidence, name).__set__, made, column))
    return made


def word_evidence(
    text: str, found: Occurrences, contributions: FloatArray, clusters: TermClusters, segmenter: Segmenter
) -> tuple[list[Evidence], dict[int, list[int]]]:
    """The words, and the terms found of each cluster, all strongest first.

    `contributions` holds a number for each occurrence. The words' contributions have the same sum.
    """
    tokens = _tokens(found.read, segmenter)
    shares, coverage = _shares(found, contributions, tokens), _coverage(found, tokens)
    totals = np.bincount(shares.tokens, shares.amounts, len(tokens.sizes))
    counted = np.flatnonzero(np.bincount(shares.tokens))
    ranked = counted[np.argsort(-abs(totals[counted]), kind="stable")]
    last = tokens.sizes.cumsum()[ranked] - 1
    starts = found.origins[last + 1 - tokens.sizes[ranked]].tolist()
    ends = _after_entities(text, (found.origins[last] + 1).tolist())
    terms = _naming_terms(found, clusters, tokens, coverage)[ranked].tolist()
    named = _by_cluster(terms, clusters)
    cluster_of = {term: cluster for cluster, members in named.items() for term in members}
    borrowed = _via_similar(found, clusters.is_keyword(found.terms), tokens, shares, coverage)[
        ranked
    ].tolist()
    words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    columns = words, starts, ends, totals[ranked].tolist(), map(cluster_of.get, terms), borrowed
    return _evidence(*columns, count=len(words)), named
