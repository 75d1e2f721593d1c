"""The characters, pairs and Latin runs that texts hold, from which a lexicon can be chosen."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from csnb.aliases import BoolArray, IntArray
from csnb.scan.lexicon import Lexicon
from csnb.scan.symbols import LATIN
from csnb.text.folding import CODE_POINTS, code_points, from_code_points, respelled

_POINT_BITS = 21
_WAITING_PAIRS = 2_000_000  # are merged into the totals at once, which bounds memory
_is_latin = np.zeros(CODE_POINTS, bool)
_is_latin[code_points(LATIN)] = True

Tally = tuple[IntArray, IntArray]  # distinct keys in order, and their counts


def _merged(tallies: list[Tally]) -> Tally:
    keys, counts = map(np.concatenate, zip(*tallies, strict=True))
    order = keys.argsort(kind="stable")  # quick on sorted runs
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return keys[order[firsts]], np.add.reduceat(counts[order], firsts)


def _stands_alone(points: IntArray) -> BoolArray:
    """Neither a break nor a part of a Latin run."""
    latin = _is_latin[points]
    joined = latin[1:] & latin[:-1]
    return (points != 0) & ~np.r_[joined, False] & ~np.r_[False, joined]


class Candidates:
    """Counts occurrences over a stream of texts. Each result is commonest first, whatever the batches."""

    def __init__(self, silenced: Iterable[str] = ()) -> None:
        self._reader = Lexicon.of((), silenced)
        self._characters = np.zeros(CODE_POINTS, np.int64)
        self._pairs: list[Tally] = [(np.empty(0, np.int64), np.empty(0, np.int64))]
        self._latin_runs: Counter[str] = Counter()

    def add(self, texts: Sequence[str]) -> None:
        """For one of `checked_runs`."""
        points = code_points(self._reader.read(texts) + "\0")
        alone = _stands_alone(points)
        seen = np.bincount(points[alone])
        self._characters[: len(seen)] += seen
        keys = points[:-1].astype(np.int64) << _POINT_BITS | points[1:]
        self._pairs.append(np.unique(keys[alone[:-1] & alone[1:]], return_counts=True))
        if sum(len(keys) for keys, _ in self._pairs[1:]) > _WAITING_PAIRS:
            self._pairs = [_merged(self._pairs)]
        in_runs = points[~alone | np.r_[False, ~alone[:-1]]]  # and the character that ends each
        self._latin_runs.update(re.findall(f"[{LATIN}]{{2,}}", from_code_points(in_runs)))

    def characters(self, fewest: int = 1) -> list[str]:
        points = np.flatnonzero(self._characters >= fewest)
        return list(from_code_points(points[np.argsort(-self._characters[points], kind="stable")]))

    def pairs(self, fewest: int = 1) -> list[str]:
        self._pairs = [_merged(self._pairs)]
        keys, counts = self._pairs[0]
        keys = keys[counts >= fewest][np.argsort(-counts[counts >= fewest], kind="stable")]
        lines = np.column_stack([keys >> _POINT_BITS, keys % 2**_POINT_BITS, np.full(len(keys), ord("\n"))])
        return respelled(from_code_points(lines)).split("\n")[:-1]

    def latin_runs(self, fewest: int = 1) -> list[str]:
        return [run for run, count in self._latin_runs.most_common() if count >= fewest]
