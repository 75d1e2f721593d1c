"""Ordered work on all cores. NumPy, SciPy and rjieba release the GIL, so threads suffice."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from csnb.errors import CsnbError

Item = TypeVar("Item")
Result = TypeVar("Result")


def worker_count(workers: int | None) -> int:
    """`workers`, or for None the cores that this process may use."""
    if workers is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if workers < 1:
        raise CsnbError(f"workers must be 1 or more, not {workers}.")
    return workers


def map_in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int | None = None, ahead: int = 0
) -> Iterator[Result]:
    """Like `map`, in flat memory: it reads two items ahead for each thread, or `ahead` if that is more."""
    count = worker_count(workers)
    if count == 1:
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor  # slow to import, and one text needs none

    with ThreadPoolExecutor(count) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > max(2 * count, ahead):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def map_as_they_arrive(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int | None = None
) -> Iterator[Result]:
    """`map_in_threads` for a pipe: a result is handed over even while the next item is awaited."""
    count = worker_count(workers)
    if count == 1:
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor
    from queue import Queue
    from threading import Thread

    running: Queue[Future[Result] | BaseException | None] = Queue(2 * count)

    def read(pool: ThreadPoolExecutor) -> None:
        try:
            for item in items:
                running.put(pool.submit(work, item))
            running.put(None)
        except BaseException as error:
            running.put(error)

    with ThreadPoolExecutor(count) as pool:
        Thread(target=read, args=[pool], daemon=True).start()  # the pipe may never end
        while (future := running.get()) is not None:
            if isinstance(future, BaseException):
                raise future
            yield future.result()
