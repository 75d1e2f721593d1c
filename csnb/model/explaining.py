"""Share the scores of overlapping terms out among the readable words that they lie in."""

import numpy as np

from csnb.aliases import FloatArray, IntArray
from csnb.model.clusters import NO_CLUSTER, TermClusters
from csnb.model.lexicon import covered
from csnb.model.results import Evidence
from csnb.model.scoring import Attribution
from csnb.text.folding import code_points, fold, fold_characters, from_code_points
from csnb.text.markup import blank_markup
from csnb.text.segmenting import Segmenter


def _tokens(text: str, origins: IntArray, segmenter: Segmenter) -> list[str]:
    """The words of the characters that were read. A position outside the text is a space."""
    padded = code_points(fold_characters(f" {blank_markup(text)}  "))
    return segmenter.tokens(fold(from_code_points(padded[origins + 1])))


def word_evidence(
    text: str,
    attribution: Attribution,
    contributions: FloatArray,
    clusters: TermClusters,
    segmenter: Segmenter,
) -> list[Evidence]:
    """`contributions` holds a number for each occurrence. The words' contributions have the same sum."""
    origins, (terms, starts, lengths), _ = attribution
    tokens = _tokens(text, origins, segmenter)
    sizes = np.fromiter(map(len, tokens), np.intp, len(tokens))
    token_at = np.arange(len(tokens)).repeat(sizes)

    # An occurrence goes to its characters in real words; failing those, to its stop words.
    standing = np.array([segmenter.is_word(token) * 2 + token.isalnum() for token in tokens]).clip(max=2)
    owners, places = np.arange(len(terms)).repeat(lengths), token_at[covered(starts, lengths)]
    best = standing[places] == np.maximum.reduceat(standing[places], lengths.cumsum() - lengths)[owners]
    owners, places = owners[best], places[best]
    parts = (contributions / np.bincount(owners))[owners]
    totals = np.bincount(places, parts, len(tokens))

    keyword = clusters.is_keyword(terms)
    direct, borrowed = (
        np.bincount(places, abs(parts) * kind[owners], len(tokens)) for kind in (keyword, ~keyword)
    )
    inside = token_at[starts] == token_at[starts + lengths - 1]
    via_similar = borrowed > direct
    via_similar[token_at[starts[keyword & inside & (lengths == sizes[token_at[starts]])]]] = False

    # A word's cluster is that of its longest term that has one. Longer ones come later, and overwrite.
    named = inside & (clusters.of_term[terms] != NO_CLUSTER) & (2 * lengths > sizes[token_at[starts]])
    cluster_of = dict(
        zip(token_at[starts[named]].tolist(), clusters.of_term[terms[named]].tolist(), strict=True)
    )

    first, end = origins[sizes.cumsum() - sizes].tolist(), (origins[sizes.cumsum() - 1] + 1).tolist()
    counted = np.unique(places)
    return [
        Evidence(
            text[first[i] : end[i]],
            first[i],
            end[i],
            float(totals[i]),
            cluster_of.get(i),
            bool(via_similar[i]),
        )
        for i in counted[np.argsort(-abs(totals[counted]), kind="stable")].tolist()
    ]
