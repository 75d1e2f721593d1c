"""One form for the classes of texts with one label and of texts with several."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

Classes = tuple[int, ...]  # a text's true or predicted classes, in order


def as_classes(answers: Sequence[int] | Sequence[Sequence[int]]) -> list[Classes]:
    """From one class per text, where -1 is no label, or from a list per text."""
    return [((one,) if one >= 0 else ()) if isinstance(one, int) else tuple(one) for one in answers]


def indicators(sets: Sequence[Classes], classes: int) -> csr_array:
    """Of shape (texts, classes)."""
    columns = np.array([number for numbers in sets for number in numbers], np.intp)
    bounds = np.cumsum([0, *map(len, sets)])
    return csr_array((np.ones(len(columns)), columns, bounds), (len(sets), classes))
