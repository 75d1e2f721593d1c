"""The texts most worth labelling next, from a pool of any size."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import islice
from typing import NamedTuple
from zlib import crc32

import numpy as np

from csnb.errors import CsnbError
from csnb.evaluation.informative import most_informative
from csnb.evaluation.near_repeats import NearRepeats
from csnb.model.model import Model
from csnb.text.inputs import checked_texts
from csnb.text.repeats import NO_LETTERS, repeat_digests

# A random sample of this size shows a pool's kinds of text, down to one text in a thousand.
_SAMPLED, _SAMPLED_FOR_EACH, _MOST_CHARACTERS = 20_000, 4, 50_000_000
_MOST_CELLS = 20_000_000  # of the sample's probabilities
_BATCH = 4096


class Entry(NamedTuple):
    key: int  # the sample is the texts with the highest; a hash, so that order and repeats do not matter
    digest: int
    place: int  # in the pool
    text: str
    source: str


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    stream = texts if isinstance(texts, Iterator) else iter(checked_texts(texts))
    while batch := list(islice(stream, _BATCH)):
        yield checked_texts(batch)


class Pool:
    """Holds a sample of the distinct texts that are neither skipped nor known to the model."""

    def __init__(self, model: Model, n: int, skip: Iterable[str] = ()) -> None:
        if not isinstance(n, int | np.integer) or n < 1:
            raise CsnbError(f"n must be a whole number from 1, not {n!r:.40}.")
        self.offered = 0
        self._model, self._n = model, int(n)
        self._sample: list[Entry] = []  # a heap
        self._least_key, self._characters = -1, 0
        self._taken, self._near = {NO_LETTERS}, NearRepeats()
        for texts in _batches(skip):
            self._taken.update(repeat_digests(texts).tolist())
            self._near.add(texts)

    def _is_too_large(self) -> bool:
        size = len(self._sample)
        most = min(_SAMPLED, _MOST_CELLS // self._model.decision.width)
        return size > _SAMPLED_FOR_EACH * self._n and (size > most or self._characters > _MOST_CHARACTERS)

    def offer(self, texts: list[str], source: Callable[[int], str] = str) -> None:
        """`source` names a row of this batch."""
        keys = [crc32(text.encode("utf-16-le", "surrogatepass")) for text in texts]
        rows = [row for row, key in enumerate(keys) if key > self._least_key]
        digests, seen = repeat_digests(map(texts.__getitem__, rows)), self._model.seen
        known = np.zeros(len(rows), bool) if seen is None else seen.has(digests)
        for row, digest, is_known in zip(rows, digests.tolist(), known.tolist(), strict=True):
            if not is_known and digest not in self._taken:
                self._taken.add(digest)
                self._characters += len(texts[row])
                heappush(self._sample, Entry(keys[row], digest, self.offered + row, texts[row], source(row)))
        while self._is_too_large():
            dropped = heappop(self._sample)
            self._taken.remove(dropped.digest)
            self._least_key, self._characters = dropped.key, self._characters - len(dropped.text)
        self.offered += len(texts)

    def choose(self) -> list[Entry]:
        """The best first. Call it once."""
        sample = sorted(self._sample)
        texts = [entry.text for entry in sample]
        rows = (
            most_informative(self._model, texts, lambda row: self._near.admits(texts[row])) if texts else []
        )
        return [sample[row] for row in islice(rows, self._n)]


def suggest(model: Model, texts: Iterable[str], n: int = 50, *, skip: Iterable[str] = ()) -> list[int]:
    """The indices of `n` texts to label next, best first: uncertain, typical and varied.

    None is empty, known to the model, or nearly the same as another or as one in `skip`. There may be fewer.
    """
    pool = Pool(model, n, skip)
    for batch in _batches(texts):
        pool.offer(batch)
    return [entry.place for entry in pool.choose()]
