"""Which rows train, which test, and which a system may tune on. Every class is split alike."""

from dataclasses import dataclass, replace

import numpy as np

from csnb.aliases import IntArray
from csnb.comparison.corpus import Corpus
from csnb.errors import CsnbError
from csnb.training.examples import places_in_class

PAPER_TRAIN, PAPER_TEST = 5500, 2500
TEST_SHARE = 0.3
_TUNING_CHARACTERS = 1_000_000
_TUNING_SHARE = 1 / 3


@dataclass(frozen=True, eq=False)
class Split:
    """No split that shares `tuning` has one of its rows in `test`."""

    train: IntArray
    test: IntArray
    tuning: IntArray
    seed: int


def _shuffled(rows: IntArray, *seeds: int) -> IntArray:
    return np.random.default_rng(seeds).permutation(rows)


def _first(corpus: Corpus, rows: IntArray, sizes: IntArray | int) -> IntArray:
    """The first `sizes` of `rows` in each class."""
    y = corpus.y[rows]
    return rows[places_in_class(y) < np.broadcast_to(sizes, corpus.y.max() + 1)[y]]


def _tuning_part(corpus: Corpus, rows: IntArray, most: IntArray) -> IntArray:
    """Up to `most` of `rows` in each class, and fewer where tuning on them would be slow."""
    affordable = _TUNING_CHARACTERS / max(most.sum() * corpus.lengths[rows].mean(), 1)
    return _first(corpus, rows, np.ceil(most * min(affordable, 1)).astype(int))


def given_split(corpus: Corpus, train: IntArray, test: IntArray, seed: int) -> Split:
    train = _shuffled(train, seed)
    sizes = np.bincount(corpus.y[train], minlength=corpus.y.max() + 1)
    return Split(train, test, _tuning_part(corpus, train, sizes), seed)


def repeated(split: Split, runs: int) -> list[Split]:
    """The same texts, in another order and with another seed each run."""
    seeds = range(split.seed, split.seed + runs)
    return [replace(split, train=_shuffled(split.train, seed), seed=seed) for seed in seeds]


def random_splits(
    corpus: Corpus, runs: int, seed: int, test_share: float = TEST_SHARE, most: int | None = None
) -> list[Split]:
    """Of each class at most `most` texts take part in a run. The tuning part trains in every run."""
    sizes = np.bincount(corpus.y).clip(max=most or len(corpus.y))
    train_sizes = sizes - np.round(sizes * test_share).astype(int).clip(1, sizes - 1)
    if np.array_equal(train_sizes, sizes):
        raise CsnbError("Too few distinct texts both to train and to test on. Add texts.")
    rows = _shuffled(np.arange(len(corpus.y)), seed)
    tuning = _tuning_part(corpus, rows, (train_sizes * _TUNING_SHARE).astype(int))
    others = np.setdiff1d(rows, tuning)

    def split(run: int) -> Split:
        order = np.concatenate([tuning, _shuffled(others, seed, run + 1)])
        train = _first(corpus, order, train_sizes)
        test = np.setdiff1d(_first(corpus, order, sizes), train)
        return Split(_shuffled(train, seed, run + 1), test, tuning, seed + run)

    return [split(run) for run in range(runs)]


def paper_splits(corpus: Corpus, runs: int, seed: int) -> list[Split]:
    both = PAPER_TRAIN + PAPER_TEST
    return random_splits(corpus, runs, seed, PAPER_TEST / both, both)


def fold_splits(corpus: Corpus, folds: int, runs: int, seed: int) -> list[Split]:
    """Every text is tested once a run, so each fold has a tuning part of its own."""
    sizes = np.bincount(corpus.y)
    if corpus.is_multi_label and sizes.max() < folds:
        raise CsnbError(f"There are too few distinct texts for {folds} folds. Lower --folds, or add texts.")
    if not corpus.is_multi_label and sizes.min() < folds:
        raise CsnbError(
            f"The class {corpus.labels[sizes.argmin()]} has {sizes.min()} distinct texts, "
            f"too few for {folds} folds. Lower --folds, or leave it out with --classes."
        )
    splits = []
    for run in range(runs):
        rows = _shuffled(np.arange(len(corpus.y)), seed, run + 1)
        folded = places_in_class(corpus.y[rows]) % folds
        splits += [
            given_split(corpus, rows[folded != n], rows[folded == n], seed + run) for n in range(folds)
        ]
    return splits


def with_fewer_texts(corpus: Corpus, split: Split, size: int) -> Split:
    """A point of a learning curve. A larger size holds the texts of a smaller one."""
    return replace(split, train=_first(corpus, split.train, size), tuning=_first(corpus, split.tuning, size))
