"""Names for the types that every layer shares."""

from os import PathLike
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np

    FloatArray = np.ndarray[Any, np.dtype[np.floating[Any]]]
    IntArray = np.ndarray[Any, np.dtype[np.integer[Any]]]
    BoolArray = np.ndarray[Any, np.dtype[np.bool_]]
else:  # so that the command line can set NumPy up before it loads
    FloatArray = IntArray = BoolArray = Any

Label = str | int
StrPath = str | PathLike[str]
