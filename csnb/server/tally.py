"""Histograms that one worker adds to and any worker can read.

prometheus-client can share its own between processes, but one of its observations costs as much as
classifying a headline, and it takes them one at a time.
"""

import json
from array import array
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Sequence
from mmap import mmap
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import uuid4

import numpy as np

from csnb.aliases import FloatArray

Series = tuple[str, ...]  # the values of a metric's labels


class Tally:
    """A row for each key: the count up to each bound, the count beyond them, and the values' sum."""

    def __init__(self, series: dict[Hashable, Series], bounds: Sequence[float], path: Path | None) -> None:
        width = len(bounds) + 2
        self._series, self._bounds, self._sum = list(series.values()), bounds, width - 1
        self._starts = {key: row * width for row, key in enumerate(series)}
        self._lock = Lock()
        self._cells: memoryview[Any] = memoryview(array("d", [0]) * (len(series) * width))
        if path is not None:
            path.write_bytes(self._cells)
            with path.open("r+b") as file:
                self._cells = memoryview(mmap(file.fileno(), 0)).cast("d")
            path.with_suffix(".part").write_text(json.dumps(self._series))
            path.with_suffix(".part").rename(path.with_suffix(".json"))  # now readers see it, whole

    def add(self, observations: Iterable[tuple[Hashable, float]]) -> None:
        cells, starts, bounds, total = self._cells, self._starts, self._bounds, self._sum
        with self._lock:
            for key, value in observations:
                start = starts[key]
                cells[start + bisect_left(bounds, value)] += 1
                cells[start + total] += value

    def rows(self) -> tuple[list[Series], bytes]:
        return self._series, self._cells.tobytes()


class Tallies:
    """All of one metric: of every model and, given their folder, of every worker, living or dead."""

    def __init__(self, name: str, bounds: Sequence[float], folder: Path | None) -> None:
        self.bounds, self._name, self._folder = bounds, name, folder
        self._own: dict[frozenset[tuple[Hashable, Series]], Tally] = {}

    def tally(self, series: dict[Hashable, Series]) -> Tally:
        same = frozenset(series.items())
        if same not in self._own:
            path = self._folder and self._folder / f"{self._name}-{uuid4().hex}.cells"
            self._own[same] = Tally(series, self.bounds, path)
        return self._own[same]

    def _parts(self) -> Iterator[tuple[list[Series], bytes]]:
        if self._folder is None:
            yield from map(Tally.rows, list(self._own.values()))
        else:
            for path in self._folder.glob(f"{self._name}-*.json"):
                yield json.loads(path.read_bytes()), path.with_suffix(".cells").read_bytes()

    def totals(self) -> dict[Series, FloatArray]:
        totals: dict[Series, FloatArray] = {}
        for series, cells in self._parts():
            for name, row in zip(
                map(tuple, series), np.frombuffer(cells).reshape(len(series), -1), strict=True
            ):
                totals[name] = totals.get(name, 0) + row
        return dict(sorted(totals.items()))
