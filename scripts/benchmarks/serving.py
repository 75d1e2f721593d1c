"""The sections that go through HTTP. The server has one core, and the load generator another."""

import asyncio
import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import psutil

from benchmarks.load import Load, generate_load, post
from benchmarks.measuring import CORES, SCRIPTS, Cost, pinned, python
from benchmarks.predicting import batches
from benchmarks.tables import MIB, duration, markdown
from benchmarks.workbench import Corpus, Workbench

BATCH = 64
CONNECTIONS = 4
WARM_UP_SECONDS = 0.1
SOAK_CONNECTIONS = 64
SOAK_READINGS = 6


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process

    def memory(self) -> str:
        return f"{self.process.memory_info().rss / MIB:,.0f}"


@contextmanager
def _running(command: list[str]) -> Iterator[Server]:
    """`command` lacks its last argument, the port."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    environment = {**os.environ, "CSNB_TOKEN": ""}
    with pinned(CORES[-1:]):
        process = psutil.Popen([*command, str(port)], cwd=SCRIPTS, env=environment, stderr=subprocess.PIPE)
    try:
        while not any(held.status == psutil.CONN_LISTEN for held in process.net_connections()):
            time.sleep(0.05)
            if process.poll() is not None:
                raise RuntimeError(f"{' '.join(command)} failed:\n{process.stderr.read().decode()}")
        yield Server(port, process)
    finally:
        if process.poll() is None:
            process.terminate()
            process.communicate()


def _our_command(corpus: Corpus) -> list[str]:
    return python("csnb", "serve", "--model", corpus.ours.path, "--port")


def _requests(path: str, corpus: Corpus, size: int) -> list[bytes]:
    return [post(path, batch) for batch in batches(corpus.test_texts, size)]


def _rates(bench: Workbench, servers: list[Server], requests: list[bytes]) -> list[float]:
    """Each server's best requests a second, taking turns."""

    def rate(server: Server, seconds: float = bench.scale.load_seconds) -> float:
        with pinned(CORES[:1]):
            load = asyncio.run(generate_load(server.port, requests, CONNECTIONS, seconds))
        if load.errors:
            raise RuntimeError(f"{load.errors} requests failed.")
        return len(load.latencies) / load.seconds

    for server in servers:
        rate(server, WARM_UP_SECONDS)
    return np.max([list(map(rate, servers)) for _ in range(bench.scale.repeats)], axis=0).tolist()


def http(bench: Workbench) -> str:
    rows = []
    for kind, corpus in bench.kinds.items():
        with (
            _running(_our_command(corpus)) as ours,
            _running(python("benchmarks.peer_server", corpus.theirs.path, "ordinary")) as ordinary,
            _running(python("benchmarks.peer_server", corpus.theirs.path, "own")) as own,
        ):
            for size in (BATCH, 1):
                rate, *others = _rates(bench, [ours, ordinary, own], _requests("/v1/classify", corpus, size))
                peers = (f"{other * size:,.0f} ({rate / other:.2f}×)" for other in others)
                name = f"classify {kind}, {size} a request"
                rows.append((name, f"{rate * size:,.0f}", *peers, ours.memory(), ordinary.memory()))
            [rate] = _rates(bench, [ours], _requests("/v1/explain", corpus, 1))
            rows.append((f"explain {kind}, 1 a request", f"{rate:,.0f}", "", "", ours.memory(), ""))
    header = (
        "texts a second",
        "csnb",
        "peer in FastAPI",
        "peer in csnb's server",
        "csnb's MiB",
        "peer's MiB",
    )
    note = (
        f"The peer is rjieba + fastText, with csnb's speed against it in brackets. {CONNECTIONS} connections."
    )
    return f"{markdown(header, rows)}\n\n{note}"


async def _watched_load(server: Server, requests: list[bytes], seconds: float) -> tuple[Load, list[str]]:
    load = asyncio.create_task(generate_load(server.port, requests, SOAK_CONNECTIONS, seconds))
    readings = []
    for _ in range(SOAK_READINGS):
        await asyncio.sleep(seconds / SOAK_READINGS)
        readings.append(server.memory())
    return await load, readings


def soak(bench: Workbench) -> str:
    corpus = bench.articles
    singles, batched = _requests("/v1/classify", corpus, 1), _requests("/v1/classify", corpus, BATCH)
    requests = [request for pair in zip(singles, batched, strict=False) for request in pair]
    with _running(_our_command(corpus)) as server, pinned(CORES[:1]):
        load, readings = asyncio.run(_watched_load(server, requests, bench.scale.soak_seconds))
    rows = [
        ("requests answered", f"{len(load.latencies):,}"),
        ("errors", f"{load.errors:,}"),
        ("99th percentile of latency", duration(Cost(float(np.quantile(load.latencies, 0.99))))),
        ("MiB at even steps", ", ".join(readings)),
    ]
    title = f"{SOAK_CONNECTIONS} connections, {bench.scale.soak_seconds:g} s, 1 or {BATCH} articles a request"
    return markdown((title, "csnb"), rows)
