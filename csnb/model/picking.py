# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
# mypy: disable-error-code="valid-type,index,operator,attr-defined"
"""The loops of a decision on several labels. On one text, each NumPy call would cost more than the scan."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import exp

Index = cython.typedef(cython.Py_ssize_t)
Margins = cython.typedef(cython.float[:, ::1])
Reals = cython.typedef(cython.double[::1])


@cython.cfunc
@cython.exceptval(check=False)
def _probability(log_odds: cython.double) -> cython.double:
    return 1 / (1 + exp(min(-log_odds, 700)))


@cython.final
@cython.cclass
class Picker:
    """Takes margins of shape (texts, classes). A row of NaN is a text with no evidence."""

    slopes: Reals
    offsets: Reals
    cuts: Reals  # the thresholds, as log-odds
    offered: cython.Py_ssize_t[::1]
    children: cython.Py_ssize_t[::1]  # with `ancestors`, each pair of classes of which one implies the other
    ancestors: cython.Py_ssize_t[::1]
    needs_one: cython.bint

    def __init__(self, calibration: Any, offered: Any, pairs: Any, needs_one: bool) -> None:
        """`calibration` has three rows: slopes, offsets and cuts."""
        self.slopes, self.offsets, self.cuts = [row.data for row in np.array(calibration, np.float64)]
        self.children, self.ancestors = [row.data for row in np.array(pairs, np.intp).reshape(-1, 2).T.copy()]
        self.offered, self.needs_one = np.array(offered, np.intp).data, needs_one
        columns = [*offered, *np.ravel(pairs)]
        if not 0 <= min(offered) <= max(columns) < len(self.slopes) or min(columns) < 0:
            raise ValueError("a label is offered that is no class")

    def log_odds(self, margins: Margins) -> Any:
        """A parent's are at least its children's."""
        if margins.shape[1] != len(self.slopes):
            raise ValueError("the margins are not those of these classes")
        result = np.empty((margins.shape[0], margins.shape[1]))
        odds: cython.double[:, ::1] = result
        for row in range(margins.shape[0]):
            for column in range(margins.shape[1]):
                odds[row, column] = self.slopes[column] * margins[row, column] + self.offsets[column]
            for i in range(len(self.children)):
                odds[row, self.ancestors[i]] = max(odds[row, self.ancestors[i]], odds[row, self.children[i]])
        return result

    def pick(self, margins: Margins, names: tuple[Any, ...], with_probabilities: cython.bint) -> Any:
        """For each text, the `names` of its classes, likeliest first; and if asked, their probabilities."""
        if len(names) != len(self.slopes):
            raise ValueError("the names are not those of these classes")
        odds: cython.double[:, ::1] = self.log_odds(margins)
        picked, probabilities = [], []
        for row in range(odds.shape[0]):
            columns: list[int] = self.passing(odds, row)
            picked.append([names[column] for column in columns])
            if with_probabilities:
                probabilities.append([_probability(odds[row, cython.cast(Index, at)]) for at in columns])
        return picked, probabilities

    @cython.cfunc
    def passing(self, odds: cython.double[:, ::1], row: Index) -> list[int]:
        columns: list[int] = []
        best: Index = self.offered[0]
        for i in range(len(self.offered)):
            column: Index = self.offered[i]
            best = column if odds[row, column] > odds[row, best] else best
            if odds[row, column] >= self.cuts[column]:
                columns.append(column)
        if self.needs_one and not columns and odds[row, best] == odds[row, best]:
            columns.append(best)
        for i in range(len(self.children)):
            if self.children[i] in columns and self.ancestors[i] not in columns:
                columns.append(self.ancestors[i])
        if len(columns) < 2:
            return columns
        return [at for _, at in sorted([(-odds[row, cython.cast(Index, at)], at) for at in columns])]
