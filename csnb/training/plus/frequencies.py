"""How often each text holds each term, in parts that need not all be in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, vstack

from csnb.aliases import IntArray
from csnb.model.scoring import damped
from csnb.scan.lexicon import Lexicon
from csnb.text.runs import checked_runs
from csnb.threads import map_in_threads
from csnb.training.shelf import Shelf, in_parts

_UNSEEN = -1


@dataclass(frozen=True, eq=False)
class Frequencies:
    """1 + log(count), of shape (texts, terms). Only terms that some text holds have a column."""

    parts: Shelf[csr_array]
    bounds: list[int]  # part i holds the rows from bounds[i] to bounds[i + 1]
    terms: IntArray  # the lexicon's term for each column

    @classmethod
    def of(cls, texts: Iterable[str], lexicon: Lexicon, workers: int) -> "Frequencies":
        size = len(lexicon)
        column_of, terms = np.full(size, _UNSEEN, np.int32), np.empty(0, np.intp)
        parts, bounds = Shelf[csr_array](lambda part: 2 * part.data.nbytes), [0]
        lexicon.scanners  # noqa: B018 - built here once, rather than by each thread

        def scanned(run: tuple[str, ...]) -> csr_array:
            counts, found, starts = lexicon.count(run)
            return csr_array((damped(counts), found, starts), (len(run), size))

        for some in in_parts(texts):
            part = vstack(list(map_in_threads(scanned, checked_runs(some), workers)), format="csr")
            is_held = np.zeros(size, bool)
            is_held[part.indices] = True
            new = np.flatnonzero(is_held & (column_of == _UNSEEN))
            column_of[new], terms = len(terms) + np.arange(len(new)), np.r_[terms, new]
            parts.append(
                csr_array((part.data, column_of.take(part.indices), part.indptr), (len(some), len(terms)))
            )
            bounds.append(bounds[-1] + len(some))
        return cls(parts, bounds, terms)

    def take(self, rows: IntArray) -> Iterator[tuple[slice, csr_array]]:
        """The frequencies of rising rows, a part at a time, each with its place among them."""
        for index, (start, end) in enumerate(pairwise(np.searchsorted(rows, self.bounds).tolist())):
            if end > start:
                part = self.parts[index]
                if end - start < part.shape[0]:
                    part = part[rows[start:end] - self.bounds[index]]
                yield (
                    slice(start, end),
                    csr_array((part.data, part.indices, part.indptr), (end - start, len(self.terms))),
                )
