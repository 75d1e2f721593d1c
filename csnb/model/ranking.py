# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
# mypy: disable-error-code="valid-type,index,operator,attr-defined"
"""The loops of a decision. On one text, each NumPy call would cost more than the scan."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import exp

Index = cython.typedef(cython.Py_ssize_t)
Margin = cython.fused_type(cython.float, cython.double)


@cython.final
@cython.cclass
class Ranker:
    """Takes margins of shape (texts, classes). A row of NaN is a text with no evidence."""

    offered: cython.Py_ssize_t[::1]
    classes: Index
    sharpness: cython.double
    priors: cython.double[::1]

    def __init__(self, offered: Any, sharpness: float, priors: Any) -> None:
        self.offered, self.priors = np.array(offered, np.intp).data, np.array(priors, np.float64).data
        self.classes, self.sharpness = len(priors), sharpness
        if not 0 <= min(offered) <= max(offered) < self.classes:
            raise ValueError("a label is offered that is no class")

    @cython.cfunc
    def check(self, width: Index) -> cython.void:
        if width != self.classes:
            raise ValueError("the margins are not those of these classes")

    def leaders(self, margins: Any, names: tuple[Any, ...]) -> list[Any]:
        """For each text, `names[i]` where offered class i leads; with no evidence, the name after those."""
        if len(names) != len(self.offered) + 1:
            raise ValueError("the names are not those of these classes")
        if margins.itemsize == 4:
            singles: cython.float[:, ::1] = margins
            return self.lead(singles, names)
        doubles: cython.double[:, ::1] = margins
        return self.lead(doubles, names)

    @cython.cfunc
    def lead(self, margins: Margin[:, ::1], names: tuple[Any, ...]) -> list[Any]:
        self.check(margins.shape[1])
        leaders = []
        for row in range(margins.shape[0]):
            best: Index = 0
            highest: Margin = margins[row, self.offered[0]]
            for i in range(1, len(self.offered)):
                margin: Margin = margins[row, self.offered[i]]
                best = i if margin > highest else best
                highest = margin if margin > highest else highest
            leaders.append(names[best if highest == highest else len(self.offered)])
        return leaders

    def probabilities(self, given: Any) -> Any:
        """The softmax over all classes, in the offered ones' columns; with no evidence, their priors."""
        margins: cython.double[:, ::1] = np.array(given, np.float64)
        self.check(margins.shape[1])
        result = np.empty((margins.shape[0], len(self.offered)))
        probabilities: cython.double[:, ::1] = result
        for row in range(margins.shape[0]):
            highest: cython.double = margins[row, 0]
            total: cython.double = 0
            for column in range(self.classes):
                highest = max(highest, margins[row, column])
            for column in range(self.classes):
                margins[row, column] = exp(self.sharpness * (margins[row, column] - highest))
                total += margins[row, column]
            for i in range(len(self.offered)):
                column = self.offered[i]
                probabilities[row, i] = (
                    margins[row, column] / total if total == total else self.priors[column]
                )
        return result
