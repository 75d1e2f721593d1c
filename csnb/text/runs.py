# cython: boundscheck=False, wraparound=False
"""Split a caller's texts into the runs that one thread takes at once."""

from typing import Any

import cython

from csnb.text.inputs import MAX_TEXT_LENGTH, checked_texts

RUN_CHARACTERS = cython.declare(cython.const[cython.Py_ssize_t], 150_000)  # about a millisecond's work
TEXT_OVERHEAD = cython.declare(cython.const[cython.Py_ssize_t], 20)  # what a text costs, in characters
LONGEST = cython.declare(cython.Py_ssize_t, MAX_TEXT_LENGTH)


def checked_runs(texts: Any) -> list[tuple[str, ...]]:
    """At least one run, of texts that `checked_texts` accepts."""
    given: tuple[Any, ...] = tuple(texts if type(texts) is list else checked_texts(texts))
    runs = []
    start: cython.Py_ssize_t = 0
    size: cython.Py_ssize_t = 0
    for end in range(len(given)):
        text = given[end]
        if not isinstance(text, str) or len(text) > LONGEST:
            checked_texts(given)  # it names the fault
        if size >= RUN_CHARACTERS:
            runs.append(given[start:end])
            start, size = end, 0
        size += len(text) + TEXT_OVERHEAD
    runs.append(given[start:] if start else given)
    return runs
