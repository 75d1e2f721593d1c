import numpy as np
import pytest

from csnb.comparison import splits
from csnb.comparison.gathering import gather
from csnb.comparison.splits import fold_splits, paper_splits, random_splits, with_fewer_texts
from csnb.training.settings import Settings


@pytest.fixture
def sized(corpus_of):
    def corpus(*sizes):
        labels = np.repeat(range(len(sizes)), sizes)
        return corpus_of([f"第{number}篇" for number in range(len(labels))], labels)

    return corpus


def sizes(corpus, rows):
    return np.bincount(corpus.y[rows]).tolist()


def test_random_splits_are_stratified_disjoint_and_different(sized):
    corpus = sized(100, 20, 2)
    runs = random_splits(corpus, 6, seed=0)
    for split in runs:
        assert (sizes(corpus, split.train), sizes(corpus, split.test)) == ([70, 14, 1], [30, 6, 1])
        assert sorted([*split.train, *split.test]) == list(range(122))
    assert len({tuple(split.test) for split in runs}) == 6


def test_more_runs_extend_fewer_and_the_seed_matters(corpus):
    tests = [
        [split.test.tolist() for split in random_splits(corpus, *args)] for args in ((2, 0), (4, 0), (2, 1))
    ]
    assert tests[0] == tests[1][:2] != tests[2]


def test_no_run_tests_on_a_tuning_text(corpus):
    runs = random_splits(corpus, 20, seed=0)
    for family in (runs, [with_fewer_texts(corpus, split, 5) for split in runs]):
        tuned_on = {row for split in family for row in split.tuning}
        assert tuned_on and not tuned_on & {row for split in family for row in split.test}


def test_tuning_is_bounded(corpus, monkeypatch):
    monkeypatch.setattr(splits, "_TUNING_CHARACTERS", 6 * corpus.lengths.mean() - 1)
    assert sizes(corpus, random_splits(corpus, 1, seed=0)[0].tuning) == [2, 2, 2]


def test_the_papers_sizes_or_their_proportion(sized):
    corpus = sized(8100, 160)
    (split,) = paper_splits(corpus, 1, seed=0)
    assert (sizes(corpus, split.train), sizes(corpus, split.test)) == ([5500, 110], [2500, 50])


def test_folds_test_each_text_once_and_tune_on_their_own_training_texts(sized):
    folds = fold_splits(sized(20, 9), 4, runs=1, seed=0)
    assert sorted(row for fold in folds for row in fold.test) == list(range(29))
    assert all(set(fold.tuning) <= set(fold.train) == set(range(29)) - set(fold.test) for fold in folds)


def test_a_curves_points_are_nested(sized):
    corpus = sized(100, 10)
    (split,) = random_splits(corpus, 1, seed=0)
    small, large = (with_fewer_texts(corpus, split, size).train for size in (5, 20))
    assert (sizes(corpus, small), sizes(corpus, large)) == ([5, 5], [20, 7])
    assert set(small) < set(large) < set(split.train)


def test_repeats_go_and_a_given_test_set_stays_whole():
    train = ["球队夺冠", "<p>球队，夺冠！</p>", "股市大涨", "股市大跌", "球隊輸了"], [1, 2, 2, 2, 1]
    corpus, test, repeats = gather(train, (["球队 输了", "球队输了"], ["1", "1"]), None, Settings())
    assert corpus.texts.tolist() == ["球队夺冠", "股市大涨", "股市大跌", "球队 输了", "球队输了"]
    assert (corpus.labels, corpus.y.tolist(), test.tolist(), repeats) == ([1, 2], [0, 1, 1, 0, 0], [3, 4], 2)
