"""Ignore or collect warnings in one thread.

`warnings.catch_warnings` swaps the filters of the whole process. It hides other threads' warnings, and
two threads that overlap leave each other's filters in place for good.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any

_ignored: ContextVar[tuple[type[Warning], ...]] = ContextVar("ignored", default=())
_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


class _AskTheThread(type):
    """Makes a filter's category that matches only in the threads that have asked for it."""

    def __subclasscheck__(cls, category: type) -> bool:
        if cls is _Ignored:
            return issubclass(category, _ignored.get())
        return _collected.get() is not None and issubclass(category, UserWarning)


class _Ignored(Warning, metaclass=_AskTheThread): ...


class _Collected(Warning, metaclass=_AskTheThread): ...


@contextmanager
def _filtering(action: str, category: type[Warning], state: ContextVar[Any], value: Any) -> Iterator[None]:
    filters: Any = warnings.filters
    entry, token = (action, None, category, None, 0), state.set(value)
    filters.insert(0, entry)
    try:
        yield
    finally:
        state.reset(token)
        with suppress(ValueError):  # someone reset the filters meanwhile
            filters.remove(entry)


@contextmanager
def ignoring_warnings(category: type[Warning] = Warning) -> Iterator[None]:
    with _filtering("ignore", _Ignored, _ignored, (*_ignored.get(), category)):
        yield


@cache
def _divert_warnings() -> None:
    show = warnings.showwarning

    def show_or_collect(message: Warning | str, *details: Any, **named: Any) -> None:
        if (messages := _collected.get()) is None:
            show(message, *details, **named)
        else:
            messages.append(str(message))

    warnings.showwarning = show_or_collect


@contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    """For a worker process, whose own standard error nobody reads."""
    _divert_warnings()
    messages: list[str] = []
    with _filtering("always", _Collected, _collected, messages):
        yield messages
