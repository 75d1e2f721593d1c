"""Share the margins of overlapping terms out among the readable words that they lie in."""

from typing import NamedTuple

import numpy as np

from csnb.aliases import BoolArray, FloatArray, IntArray
from csnb.model.clusters import NO_CLUSTER, TermClusters
from csnb.model.results import Evidence
from csnb.scan.lexicon import Occurrences
from csnb.text.folding import respelled
from csnb.text.segmenting import Segmenter

_PUNCTUATION, _STOP_WORD, _WORD = range(3)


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
    standing = [
        _WORD if segmenter.is_word(piece) else _STOP_WORD if piece.isalnum() else _PUNCTUATION
        for piece in pieces
    ]
    sizes = np.fromiter(map(len, pieces), np.intp, len(pieces))
    return _Tokens(sizes, np.array(standing), np.arange(len(pieces)).repeat(sizes))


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


def _via_similar(found: Occurrences, keyword: BoolArray, tokens: _Tokens, shares: _Shares) -> BoolArray:
    """Which tokens are no keyword, and get most of their weight from terms that are none."""
    signs = np.where(keyword[shares.occurrences], -1, 1)
    borrowed = np.bincount(shares.tokens, abs(shares.amounts) * signs, len(tokens.sizes)) > 0
    borrowed[tokens.at[found.starts[keyword & (_coverage(found, tokens) == 1)]]] = False
    return borrowed


def _naming_terms(found: Occurrences, clusters: TermClusters, tokens: _Tokens) -> dict[int, int]:
    """For each token, its longest term that has a cluster and covers most of it."""
    coverage = _coverage(found, tokens)
    named = np.flatnonzero((coverage > 0.5) & (clusters.of_term[found.terms] != NO_CLUSTER))
    named = named[coverage[named].argsort(kind="stable")]  # later ones overwrite
    return dict(zip(tokens.at[found.starts[named]].tolist(), found.terms[named].tolist(), strict=True))


def word_evidence(
    text: str, found: Occurrences, contributions: FloatArray, clusters: TermClusters, segmenter: Segmenter
) -> list[Evidence]:
    """`contributions` holds a number for each occurrence. The words' contributions have the same sum."""
    tokens = _tokens(found.read, segmenter)
    shares = _shares(found, contributions, tokens)
    totals = np.bincount(shares.tokens, shares.amounts, len(tokens.sizes))
    counted = np.flatnonzero(np.bincount(shares.tokens))
    ranked = counted[np.argsort(-abs(totals[counted]), kind="stable")]
    ends = tokens.sizes.cumsum()[ranked]
    naming = _naming_terms(found, clusters, tokens)
    cluster_of = dict(zip(naming, clusters.of_term[list(naming.values())].tolist(), strict=True))
    columns = (
        found.origins[ends - tokens.sizes[ranked]],
        found.origins[ends - 1] + 1,
        totals[ranked],
        ranked,
        _via_similar(found, clusters.is_keyword(found.terms), tokens, shares)[ranked],
    )
    return [
        Evidence(text[start:end], start, end, total, cluster_of.get(token), via_similar)
        for start, end, total, token, via_similar in zip(*(part.tolist() for part in columns), strict=True)
    ]
