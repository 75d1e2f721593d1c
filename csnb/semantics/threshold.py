"""How similar two words must be to share a cluster: as similar as synonyms are."""

from collections.abc import Iterable
from os import PathLike

import numpy as np

from csnb.aliases import StrPath
from csnb.errors import CsnbError
from csnb.files import DATA
from csnb.readers import read_synonyms
from csnb.text.segmenting import word_set
from csnb.vectors.geometry import unit
from csnb.vectors.word_vectors import WordVectors

Synonyms = StrPath | Iterable[Iterable[str]] | None


def synonym_groups(source: Synonyms) -> list[list[str]]:
    """Folded groups from a file or from lists of words; for None, the bundled ones."""
    if source is None:
        source = DATA / "synonyms.txt"
    groups = read_synonyms(source) if isinstance(source, str | PathLike) else source
    return [sorted(word_set(group)) for group in groups]


def calibrate_threshold(vectors: WordVectors, groups: Iterable[Iterable[str]]) -> float:
    """The mean, over groups, of the mean cosine of a group's pairs.

    Words that share a row count once: their cosine of 1 says nothing about synonyms.
    """
    means = []
    for group in groups:
        rows = sorted({vectors.row_of[word] for word in group if word in vectors.row_of})
        if len(rows) > 1:
            members = unit(vectors.matrix[rows].astype(np.float64))
            means.append((members @ members.T)[np.triu_indices(len(rows), 1)].mean())
    if not means:
        raise CsnbError("No two synonyms both have vectors. Give other --synonyms, or set --threshold.")
    return float(np.mean(means))
