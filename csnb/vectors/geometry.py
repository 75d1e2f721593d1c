"""Lengths, means and whitening of vectors, one a row."""

import numpy as np
from scipy.sparse import csr_array

from csnb.aliases import FloatArray, IntArray


def unit(matrix: FloatArray) -> FloatArray:
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    return matrix / np.maximum(lengths, 1e-12)[:, None]


def membership(groups: IntArray, members: IntArray, shape: tuple[int, int]) -> csr_array:
    """The matrix that sums members into their groups; its shape is (groups, members)."""
    return csr_array((np.ones(len(groups), np.float32), (groups, members)), shape)


def whitening(matrix: FloatArray, power: float) -> tuple[FloatArray, FloatArray]:
    """The principal axes as columns, strongest first, and one over each one's deviation to this power."""
    variances, axes = np.linalg.eigh((matrix.T @ matrix).astype(np.float64))
    floor = variances[-1] * 1e-4 + 1e-12  # so that an empty direction's noise is not blown up
    scales = np.maximum(variances[::-1], floor) ** (-power / 2)
    return axes[:, ::-1].astype(np.float32), scales.astype(np.float32)


def whitened(matrix: FloatArray, width: int, power: float) -> FloatArray:
    """Unit rows on the first principal components, each divided by its deviation to this power."""
    centred = unit(matrix.astype(np.float32))
    centred -= centred.mean(axis=0)
    axes, scales = whitening(centred, power)
    return unit(centred @ (axes * scales)[:, :width])
