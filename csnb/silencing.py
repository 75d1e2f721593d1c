"""Ignore a library's warnings in one thread.

`warnings.catch_warnings` swaps the filters of the whole process. It hides other threads' warnings, and
two threads that overlap leave each other's filters in place for good.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

_ignored: ContextVar[tuple[type[Warning], ...]] = ContextVar("ignored", default=())


class _AskTheThread(type):
    def __subclasscheck__(cls, category: type) -> bool:
        return issubclass(category, _ignored.get())


class _IgnoredInThisThread(Warning, metaclass=_AskTheThread):
    """As a filter's category, it matches nothing outside `ignoring_warnings`."""


_FILTER = ("ignore", None, _IgnoredInThisThread, None, 0)


@contextmanager
def ignoring_warnings(category: type[Warning] = Warning) -> Iterator[None]:
    filters: Any = warnings.filters
    token = _ignored.set((*_ignored.get(), category))
    filters.insert(0, _FILTER)
    try:
        yield
    finally:
        _ignored.reset(token)
        with suppress(ValueError):  # someone reset the filters meanwhile
            filters.remove(_FILTER)
