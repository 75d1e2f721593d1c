"""Bound the work in flight, so that long requests neither fill the memory nor hold up shorter ones.

Work is counted in bytes: those of a body that would take as long to classify.
"""

from asyncio import get_running_loop
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from csnb.server.requests import Refusal
from csnb.server.schemas import MAX_BODY_BYTES
from csnb.threads import worker_count

INLINE_BYTES = 32 * 2**10  # classified in about the time that handing it to a thread and back would take
MEDIUM_BYTES = 2**20
LANE_BYTES = 4 * MAX_BODY_BYTES
RETRY_SECONDS = 1


@dataclass
class _Lane:
    """Only the event loop touches `held`."""

    held: int = 0
    threads: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(worker_count(None)))


class Lanes:
    def __init__(self) -> None:
        self.medium, self.large = _Lane(), _Lane()


class Place:
    """One request's room in a lane, from its first byte to its answer."""

    def __init__(self, lanes: Lanes) -> None:
        self._lanes, self._lane, self._held = lanes, lanes.medium, 0

    def hold(self, work: int) -> None:
        """Grow to `work` in all. A chunked body does so as it comes."""
        work = min(max(work, self._held, INLINE_BYTES), MAX_BODY_BYTES)
        self.release()
        self._lane = self._lanes.medium if work <= MEDIUM_BYTES else self._lanes.large
        if self._lane.held + work > LANE_BYTES:
            detail = "The service is busy with other long requests. Try again soon, or send fewer texts."
            raise Refusal(503, detail, (b"retry-after", b"%d" % RETRY_SECONDS))
        self._lane.held += work
        self._held = work

    def release(self) -> None:
        self._lane.held -= self._held
        self._held = 0

    async def run(self, work: Callable[[], bytes]) -> bytes:
        return await get_running_loop().run_in_executor(self._lane.threads, work)
