# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
# mypy: disable-error-code="valid-type,index,operator,attr-defined"
"""One sweep of dual coordinate descent on the squared hinge loss (Hsieh and others, 2008).

Several classes are solved side by side, one in each lane. A feature's coefficients then share a cache
line and a few vector registers, so sixteen classes cost little more than one.
"""

from array import array

import cython

MOST_LANES, REGISTER = 16, 4  # in floats

Index = cython.typedef(cython.Py_ssize_t)
Numbers = cython.typedef(cython.int[::1])
Floats = cython.typedef(cython.float[::1])
Lanes = cython.typedef(cython.p_float)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _score(
    columns: Numbers,
    first: Index,
    values: Floats,
    start: Index,
    size: Index,
    table: Floats,
    margins: Lanes,
    lanes: Index,
) -> cython.float:
    """Add the values' margins, and give their squares. `columns[first:]` are their rows of the table."""
    squares: cython.float = 0
    whole: Index = size - size % 4
    for i in range(0, whole, 4):  # four at a time, to load and store the margins less often
        a, b = columns[first + i] * lanes, columns[first + i + 1] * lanes
        c, d = columns[first + i + 2] * lanes, columns[first + i + 3] * lanes
        p, q, r, s = values[start + i], values[start + i + 1], values[start + i + 2], values[start + i + 3]
        squares += (p * p + q * q) + (r * r + s * s)
        for j in range(lanes):
            margins[j] += (p * table[a + j] + q * table[b + j]) + (r * table[c + j] + s * table[d + j])
    for i in range(whole, size):
        a, p = columns[first + i] * lanes, values[start + i]
        squares += p * p
        for j in range(lanes):
            margins[j] += p * table[a + j]
    return squares


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add(
    columns: Numbers,
    first: Index,
    values: Floats,
    start: Index,
    size: Index,
    table: Floats,
    steps: Lanes,
    lanes: Index,
) -> cython.void:
    for i in range(size):
        a, p = columns[first + i] * lanes, values[start + i]
        for j in range(lanes):
            table[a + j] += p * steps[j]


def sweep(
    dense: Floats,
    bounds: Numbers,
    columns: Numbers,
    values: Floats,
    order: Numbers,
    signs: Floats,
    costs: Floats,
    duals: Floats,
    coefficients: Floats,
) -> float:
    """Make each row's duals the best, given the others. Gives the sum of their squared changes.

    A row has dense features, and then sparse ones as the parts of a CSR matrix. Matrices are flat:
    `signs` and `duals` are (rows, lanes), and `coefficients` is (features, lanes). A sign of 0 is idle.
    """
    lanes: Index = min(len(signs) // len(costs) // 4, 4) * 4
    width: Index = len(dense) // len(costs)
    every: Numbers = array("i", range(width))
    sparse: Floats = coefficients[width * lanes :]
    scratch = cython.declare(cython.float[16])  # on the stack, so that the compiler knows it overlaps nothing
    moved: cython.double = 0
    with cython.nogil:
        for turn in range(len(order)):
            row: Index = order[turn]
            start: Index = bounds[row]
            size: Index = bounds[row + 1] - start
            for lane in range(lanes):
                scratch[lane] = 0
            softness: cython.float = 0.5 / costs[row]
            curvature: cython.float = softness + _score(
                every, 0, dense, row * width, width, coefficients, scratch, lanes
            )
            curvature += _score(columns, start, values, start, size, sparse, scratch, lanes)
            change: cython.float = 0
            for lane in range(lanes):
                sign: cython.float = signs[row * lanes + lane]
                dual: cython.float = duals[row * lanes + lane]
                step: cython.float = max((sign * (sign - scratch[lane]) - softness * dual) / curvature, -dual)
                duals[row * lanes + lane], scratch[lane] = dual + step, sign * step
                change += step * step
            if change:
                _add(every, 0, dense, row * width, width, coefficients, scratch, lanes)
                _add(columns, start, values, start, size, sparse, scratch, lanes)
                moved += change
    return moved
