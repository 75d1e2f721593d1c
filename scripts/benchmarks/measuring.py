"""Time calls and processes."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

SCRIPTS = Path(__file__).parent.parent
CORES = sorted(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int | None = None


@contextmanager
def pinned(cores: Sequence[int]) -> Iterator[None]:
    """A process started in this block keeps these cores, so no library's threads can add to its share."""
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, CORES)


def python(module: str, *arguments: object) -> list[str]:
    """The command line of a module, to be run in SCRIPTS."""
    return [sys.executable, "-m", module, *map(str, arguments)]


def call_costs(*calls: Callable[[], object], repeats: int = 1) -> list[Cost]:
    """Each call's best time. They take turns, so that a busy moment does not fall on one alone."""
    best = [float("inf")] * len(calls)
    for _ in range(repeats):
        for number, call in enumerate(calls):
            start = time.perf_counter()
            call()
            best[number] = min(best[number], time.perf_counter() - start)
    return list(map(Cost, best))


def process_cost(command: list[str], *, all_cores: bool = False, stdin: Sequence[Path] = ()) -> Cost:
    """From start to exit, on one core unless told. `stdin` is the files to pipe in, one after another."""
    launch, cores = python("benchmarks.launcher", *command), CORES if all_cores else CORES[-1:]
    with subprocess.Popen(["cat", os.devnull, *stdin], stdout=subprocess.PIPE) as feed, pinned(cores):
        done = subprocess.run(launch, stdin=feed.stdout, capture_output=True, cwd=SCRIPTS)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)[:200]} failed:\n{done.stderr.decode()}")
    seconds, peak_bytes = done.stdout.split()
    return Cost(float(seconds), int(peak_bytes))


def process_costs(*commands: list[str], repeats: int) -> list[Cost]:
    """Each command's best run on one core, taking turns."""
    rounds = [list(map(process_cost, commands)) for _ in range(repeats)]
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True)]
