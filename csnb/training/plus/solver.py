"""A linear SVM, one class against the rest, on features that need not fit in memory."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from scipy.sparse import csr_array

from csnb.aliases import FloatArray, IntArray
from csnb.training.crew import Crew
from csnb.training.plus.descent import MOST_LANES, REGISTER, sweep
from csnb.training.shelf import Shelf

TOLERANCE = 0.03  # a pass that moves the duals by less than this share is the last. At 0.1, scores fall
_MOST_EPOCHS = 40


@dataclass(frozen=True, eq=False)
class Design:
    """The features of some texts. Coefficients list the dense features first."""

    dense: FloatArray
    sparse: csr_array

    def size(self) -> int:
        return self.dense.nbytes + 2 * self.sparse.data.nbytes

    def margins(self, coefficients: FloatArray) -> FloatArray:
        width = self.dense.shape[1]
        return self.dense @ coefficients[:width] + self.sparse @ coefficients[width:]

    def flat(self) -> list[FloatArray | IntArray]:
        bounds, columns = (
            part.astype(np.int32, copy=False) for part in (self.sparse.indptr, self.sparse.indices)
        )
        return [self.dense, bounds, columns, self.sparse.data]


def _aligned_zeros(features: int, lanes: int) -> FloatArray:
    """Starting at a cache line, so that fewer rows lie in two."""
    cells = np.zeros(features * lanes + MOST_LANES, np.float32)
    start = -cells.ctypes.data // cells.itemsize % MOST_LANES
    return cells[start : start + features * lanes].reshape(features, lanes)


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise |w|² / 2 + Σ cost × max(0, 1 - sign × w·x)² for each class. Any intercept is a feature."""

    designs: Shelf[Design]
    sizes: list[int]  # of each design, in texts
    features: int
    targets: csr_array  # (texts, classes): 1 where the text is in the class. It may be in several, or none
    costs: FloatArray

    def _descend(self, first: int, seed: int, tolerance: float, crew: Crew) -> FloatArray:
        members = self.targets[:, first : first + MOST_LANES].toarray()
        lanes = members.shape[1] + -members.shape[1] % REGISTER
        signs = np.zeros((len(members), lanes), np.float32)
        signs[:, : members.shape[1]] = 2 * members - 1
        duals, coefficients = np.zeros_like(signs), _aligned_zeros(self.features, lanes)
        parts = [slice(*bounds) for bounds in pairwise(accumulate(self.sizes, initial=0))]
        random = np.random.default_rng(seed)
        caption = "Fitting" if self.targets.shape[1] <= MOST_LANES else ""  # or else the classes are counted
        for _ in crew.steps(range(_MOST_EPOCHS), caption, unit="passes"):
            moved = 0.0
            for index in crew.steps(random.permutation(len(parts)).tolist()):
                order = random.permutation(self.sizes[index]).astype(np.int32)
                mine = [array[parts[index]] for array in (signs, self.costs, duals)]
                arrays = *self.designs[index].flat(), order, *mine, coefficients
                moved += sweep(*(array.ravel().data for array in arrays))
            if moved <= tolerance**2 * np.vdot(duals, duals):
                break
        return coefficients[:, : members.shape[1]]

    def solve(self, seed: int, crew: Crew, tolerance: float = TOLERANCE) -> FloatArray:
        """Coefficients of shape (features, classes): the same for any number of threads."""
        coefficients = np.empty((self.features, self.targets.shape[1]), np.float32)
        firsts = range(0, coefficients.shape[1], MOST_LANES)

        def job(mine: range, share: Crew) -> None:
            for first in share.steps(mine, "Fitting" if len(firsts) > 1 else "", len(mine)):
                coefficients[:, first : first + MOST_LANES] = self._descend(first, seed, tolerance, share)

        crew.map(job, [firsts[start :: crew.workers] for start in range(min(crew.workers, len(firsts)))])
        return coefficients
