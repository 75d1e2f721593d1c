# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
# mypy: disable-error-code="valid-type,index,operator,attr-defined"
"""The loops of a decision. On one text, each NumPy call would cost more than the scan."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import exp, log

Index = cython.typedef(cython.Py_ssize_t)
Margins = cython.typedef(cython.float[:, ::1])
GIL_CELLS = cython.declare(cython.const[Index], 4000)  # for fewer, getting the GIL back costs more


@cython.final
@cython.cclass
class Ranker:
    """Takes margins of shape (texts, classes). A row of NaN is a text with no evidence.

    `names` has an entry for each offered class, and then one for "no label".
    """

    offered: cython.Py_ssize_t[::1]
    priors: cython.double[::1]
    sharpness: cython.double
    spread_power: cython.double

    def __init__(self, offered: Any, sharpness: float, spread_power: float, priors: Any) -> None:
        self.offered, self.priors = np.array(offered, np.intp).data, np.array(priors, np.float64).data
        self.sharpness, self.spread_power = sharpness, spread_power
        if not 0 <= min(offered) <= max(offered) < len(priors):
            raise ValueError("a label is offered that is no class")

    @cython.cfunc
    def check(self, classes: Index, names: Index) -> cython.void:
        if classes != len(self.priors) or names != len(self.offered) + 1:
            raise ValueError("the margins or names are not those of these classes")

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def leader(self, margins: Margins, row: Index) -> Index:
        best: Index = 0
        highest: cython.float = margins[row, self.offered[0]]
        for i in range(1, len(self.offered)):
            margin: cython.float = margins[row, self.offered[i]]
            best = i if margin > highest else best
            highest = margin if margin > highest else highest
        return best if highest == highest else len(self.offered)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def softmax_terms(
        self, margins: Margins, row: Index
    ) -> tuple[cython.double, cython.double, cython.double]:
        """The text's factor on margins, the highest of all classes, and the sum of their odds against it."""
        highest: cython.double = margins[row, 0]
        mean: cython.double = 0
        total: cython.double = 0
        for column in range(len(self.priors)):
            highest = max(highest, margins[row, column])
            mean += margins[row, column]
        spread: cython.double = max(highest - mean / len(self.priors), 1e-9)
        factor: cython.double = self.sharpness * exp(-self.spread_power * log(spread))
        for column in range(len(self.priors)):
            total += exp(factor * (margins[row, column] - highest))
        return factor, highest, total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def verdict(self, margins: Margins, row: Index, least: cython.double) -> tuple[Index, cython.double]:
        best: Index = self.leader(margins, row)
        if best == len(self.offered):
            return best, 0
        factor, highest, total = self.softmax_terms(margins, row)
        probability: cython.double = exp(factor * (margins[row, self.offered[best]] - highest)) / total
        return best if probability >= least else len(self.offered), probability

    def factor(self, margins: Margins) -> float:
        """What the first text's margins are multiplied by before their softmax."""
        self.check(margins.shape[1], len(self.offered) + 1)
        return self.softmax_terms(margins, 0)[0]

    def leaders(self, margins: Margins, names: tuple[Any, ...]) -> list[Any]:
        self.check(margins.shape[1], len(names))
        return [names[self.leader(margins, row)] for row in range(margins.shape[0])]

    def verdicts(self, margins: Margins, names: tuple[Any, ...], least: cython.double) -> tuple[Any, Any]:
        """Each text's leader, if its probability is `least` or more; and that probability, or 0."""
        self.check(margins.shape[1], len(names))
        rows: Index = margins.shape[0]
        if rows * margins.shape[1] < GIL_CELLS:
            few = [self.verdict(margins, row, least) for row in range(rows)]
            return [names[pair[0]] for pair in few], [pair[1] for pair in few]
        chosen: cython.Py_ssize_t[::1] = np.empty(rows, np.intp).data
        confidence: cython.double[::1] = np.empty(rows).data
        with cython.nogil:
            for row in range(rows):
                chosen[row], confidence[row] = self.verdict(margins, row, least)
        return [names[chosen[row]] for row in range(rows)], [confidence[row] for row in range(rows)]

    def probabilities(self, margins: Margins) -> Any:
        """The softmax over all classes, in the offered ones' columns; with no evidence, their priors."""
        self.check(margins.shape[1], len(self.offered) + 1)
        result = np.empty((margins.shape[0], len(self.offered)))
        probabilities: cython.double[:, ::1] = result
        for row in range(margins.shape[0]):
            factor, highest, total = self.softmax_terms(margins, row)
            for i in range(len(self.offered)):
                probability: cython.double = exp(factor * (margins[row, self.offered[i]] - highest)) / total
                probabilities[row, i] = probability if total == total else self.priors[self.offered[i]]
        return result
