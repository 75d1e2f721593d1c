"""Threads for long jobs, which stop soon after the caller is interrupted, and show their progress."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from typing import TypeVar

from csnb.progress import is_terminal, progress_bar

Item = TypeVar("Item")
Result = TypeVar("Result")

_QUIET_SECONDS = 3  # work that ends sooner needs no bar


@dataclass(frozen=True)
class Crew:
    workers: int
    shows_progress: bool = False
    stopped: threading.Event = field(default_factory=threading.Event)
    started: float = field(default_factory=time.monotonic)

    def map(self, job: Callable[[Item, "Crew"], Result], items: Sequence[Item]) -> list[Result]:
        """Each job gets its share of the crew. Only the first job's share shows progress."""
        workers = max(1, self.workers // max(len(items), 1))
        shares = [
            replace(self, workers=workers, shows_progress=self.shows_progress and not index)
            for index in range(len(items))
        ]
        if self.workers == 1 or len(items) < 2:
            return list(map(job, items, shares))
        with ThreadPoolExecutor(self.workers) as pool:
            try:
                futures = [pool.submit(job, *given) for given in zip(items, shares, strict=True)]
                for future in as_completed(futures):
                    if not isinstance(future.exception(), CancelledError):  # its cause is yet to come
                        future.result()
            except BaseException:
                self.stopped.set()
                raise
        return [future.result() for future in futures]

    def steps(
        self, items: Iterable[Item], caption: str = "", total: int | None = None, unit: str = "steps"
    ) -> Iterator[Item]:
        """A job takes its work in short steps from here, so that it can be stopped between them."""
        bar, is_shown = None, bool(caption) and self.shows_progress
        # In a log, each bar stays as a line. So there, only a job that is long by itself gets one.
        shown_from = (self.started if is_terminal() else time.monotonic()) + _QUIET_SECONDS
        try:
            for done, item in enumerate(items):
                if self.stopped.is_set():
                    raise CancelledError
                if is_shown and bar is None and time.monotonic() > shown_from:
                    bar = progress_bar(caption, unit, total)
                    bar.update(done)
                yield item
                if bar is not None:
                    bar.update()
        finally:
            if bar is not None:
                bar.close()
