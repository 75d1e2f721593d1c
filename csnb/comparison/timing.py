"""Wall time and CPU time together, since a busy machine stretches only the first."""

import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from csnb.aliases import FloatArray

Result = TypeVar("Result")


def _clocks() -> FloatArray:
    return np.array([time.perf_counter(), time.process_time()])


def timed(work: Callable[[], Result]) -> tuple[Result, FloatArray]:
    """What `work` returns, and its (wall, CPU) seconds."""
    start = _clocks()
    result = work()
    return result, _clocks() - start
