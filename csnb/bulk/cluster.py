"""Run shards on a Dask cluster whose workers see the same files under the same paths."""

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from copy import copy
from typing import Any

from csnb.errors import CsnbError, needs_extra
from csnb.progress import progress_bar
from csnb.silencing import collecting_warnings

CONNECT_SECONDS = 10


def _connect(address: str) -> Any:
    with needs_extra("dask"):
        from distributed import Client
        from distributed.comm import resolve_address

    try:
        resolve_address(address)  # given a malformed one, the client would hang as it closes
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CsnbError(
            f"No Dask scheduler answers at {address!r} ({error}). Start one with: dask scheduler"
        ) from error


def _run_on_worker(work: Callable[[Any], Any], shard: Any) -> tuple[Any, list[str]]:
    with collecting_warnings() as messages:
        return work(shard), messages


def map_on_cluster(address: str, work: Callable[[Any], Any], shards: list[Any]) -> Iterator[Any]:
    """Like `map`, in order of finishing. Dask gives the shards of a lost worker to the others."""
    if not shards:
        return
    with _connect(address) as client:
        from distributed import KilledWorker, as_completed

        workers = len(client.nthreads())
        caption = f"Shards on {workers} workers" if workers else "Waiting for a worker to join"
        try:
            # As a task of its own, `work` and the model in it travel once, and outlive any worker.
            shared = client.submit(copy, work, pure=False)
            running = client.map(_run_on_worker, [shared] * len(shards), shards, pure=False)
            with progress_bar(caption, "shards", len(shards)) as bar:
                for finished in as_completed(running, loop=client.loop):
                    result, messages = finished.result()
                    for message in messages:
                        warnings.warn(message, stacklevel=1)
                    yield result
                    bar.update()
        except (KilledWorker, CancelledError) as error:
            raise CsnbError(
                f"The cluster at {address} gave up ({error}). Run again: finished shards are kept."
            ) from error
