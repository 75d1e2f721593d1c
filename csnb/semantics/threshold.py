"""How similar two words must be to share a cluster: as similar as synonyms are."""

from collections.abc import Iterable
from itertools import chain, islice
from os import PathLike

import numpy as np

from csnb.aliases import StrPath
from csnb.errors import CsnbError
from csnb.files import DATA
from csnb.readers import read_synonyms
from csnb.text.folding import fold_words
from csnb.vectors.geometry import membership, unit
from csnb.vectors.word_vectors import WordVectors

Synonyms = StrPath | Iterable[Iterable[str]] | None


def synonym_groups(source: Synonyms) -> list[list[str]]:
    """Folded groups from a file or from lists of words; for None, the bundled ones."""
    if source is None:
        source = DATA / "synonyms.txt"
    groups = read_synonyms(source) if isinstance(source, str | PathLike) else source
    listed = [list(group) for group in groups]
    folded = iter(fold_words(list(chain.from_iterable(listed))))  # one pass is far quicker than one a group
    return [sorted(set(islice(folded, len(group)))) for group in listed]


def calibrate_threshold(vectors: WordVectors, groups: Iterable[Iterable[str]]) -> float:
    """The mean, over groups, of the mean cosine of a group's pairs.

    Words that share a row count once: their cosine of 1 says nothing about synonyms.
    """
    groups = [set(group) for group in groups]
    row_of = vectors.rows_of(set().union(*groups))
    known = (sorted({row_of[word] for word in group if word in row_of}) for group in groups)
    members = [rows for rows in known if len(rows) > 1]
    if not members:
        raise CsnbError("No two synonyms both have vectors. Give other --synonyms, or set --threshold.")
    sizes = np.array([len(rows) for rows in members])
    directions = unit(vectors.matrix[list(chain.from_iterable(members))].astype(np.float64))
    sums = (
        membership(np.arange(len(sizes)).repeat(sizes), np.arange(sizes.sum()), (len(sizes), sizes.sum()))
        @ directions
    )
    # A sum's squared length is every ordered pair's cosine, and a 1 for each member.
    return float(np.mean(((sums**2).sum(axis=1) - sizes) / (sizes * (sizes - 1))))
