import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

import csnb
from csnb.comparison.splits import random_splits
from csnb.comparison.systems import SYSTEMS, fast_text, thresholds
from csnb.comparison.systems.thresholds import Scorer, best_threshold, thresholded
from csnb.training.settings import Settings

SETTINGS = Settings(workers=1)
ABLE = [name for name, system in SYSTEMS.items() if system.gives_several]


@pytest.fixture(scope="module")
def mixed(news):
    """Every third text has a text on another topic joined to it. One text has a label of its own."""
    rows = [list(zip(*news, strict=True))[start::3] for start in range(3)]
    others = rows[2][20:] + rows[2][:20]
    joined = [(a + b, [first, second]) for (a, first), (b, second) in zip(rows[1], others, strict=True)]
    alone = [(text, [label]) for text, label in rows[0]]
    texts, labels = zip(*joined, *alone, ("明天有雨", ["天气"]), strict=True)
    return list(texts), list(labels)


@pytest.fixture(scope="module")
def corpus(corpus_of, mixed):
    return corpus_of(*mixed)


def answers(name, corpus, split):
    tuned = {"lr": 1.0, "epoch": 5, "vectors": False, "loss": "ova"}
    if name != "fasttext":
        tuned = SYSTEMS[name].tune(corpus, split.tuning, SETTINGS) if SYSTEMS[name].tune else {}
    return SYSTEMS[name].fit(corpus, split.train, SETTINGS, **tuned).predict(split.test)[0]


def marks(lists, classes=4):
    return np.array([[number in numbers for number in range(classes)] for numbers in lists])


@pytest.mark.parametrize("name", ABLE)
def test_systems_give_several_labels_and_never_read_test_labels(name, corpus, corpus_of):
    (split,) = random_splits(corpus, 1, seed=0)
    predicted, truth = answers(name, corpus, split), corpus.marks(split.test)
    everything = np.ones_like(truth)
    assert f1_score(truth, marks(predicted), average="micro") > f1_score(truth, everything, average="micro")
    sizes = set(map(len, predicted))
    # On so few texts, Bernoulli's scores mostly follow a text's length.
    assert 0 not in sizes and sizes >= ({2} if name == "nb-bernoulli" else {1, 2})
    spoiled = corpus_of(corpus.texts, [[corpus.labels[n] for n in numbers] for numbers in corpus.sets])
    for row in split.test:
        spoiled.sets[row] = (0,)
    assert answers(name, spoiled, split) == predicted


def test_the_scores_are_scikit_learns(mixed, corpus, tmp_path):
    found = csnb.compare(*mixed, systems=["csnb-paper", "svm", "knn"], runs=1, output=tmp_path)
    (split,) = random_splits(corpus, 1, seed=0)
    truth, predicted = corpus.marks(split.test), marks(answers("svm", corpus, split))
    present = np.flatnonzero((truth | predicted).any(axis=0))
    saved = json.loads((tmp_path / "results.json").read_text("utf-8"))
    assert [
        saved["systems"]["svm"][key]["mean"] for key in ("micro_f1", "macro_f1", "accuracy")
    ] == pytest.approx(
        [
            f1_score(truth, predicted, average="micro"),
            f1_score(truth, predicted, average="macro", labels=present),
            accuracy_score(truth, predicted),
        ]
    )
    assert (list(saved["systems"]), saved["test_texts"]) == (["svm"], truth.sum(axis=0).tolist())
    assert "121 texts" in found.answer and "micro-F1" in found.answer
    assert "only one label per text: csnb-paper, knn." in (tmp_path / "report.html").read_text("utf-8")


@given(st.lists(st.tuples(st.sampled_from([-np.inf, -2, 0, 0.5, 3, np.inf]), st.booleans()), max_size=12))
def test_no_threshold_beats_the_best(cells):
    scores, truth = map(np.array, zip(*cells, (1, True), (-np.inf, False), strict=True))

    def f1(threshold):
        return 2 * np.sum((scores > threshold) & truth) / (np.sum(scores > threshold) + truth.sum())

    threshold, score = best_threshold(scores[None], truth[None])
    assert f1(threshold) == pytest.approx(score) == max(map(f1, (-9, -1, 0.2, 0.7, 2, 9)))


def test_the_threshold_comes_from_texts_that_the_fit_has_not_seen(corpus):
    def fit(rows):
        """Right on all texts, but 10 higher on those that it trained on."""
        return Scorer(lambda test: corpus.marks(test) + 10.0 * np.isin(test, rows)[:, None], lambda: 0)

    assert thresholded(corpus, np.arange(100), fit).chosen == {"threshold": 0.5}


def test_the_best_trial_is_chosen(corpus):
    def fit(trial, rows):
        return Scorer(lambda test: np.roll(corpus.marks(test), trial["off"], axis=1) * 1.0, lambda: 0)

    assert thresholds.best_trial(corpus, np.arange(100), fit, [{"off": n} for n in (1, 0, 2)]) == {"off": 0}


def test_a_text_may_get_no_label_where_training_texts_have_none(news):
    labels = [[] if label == news[1][0] else [label] for label in news[1]]
    found = csnb.compare(news[0], labels, systems=["csnb", "svm-chars"], runs=1)
    assert all(of.accuracy.mean > 0.7 for of in found.systems.values())  # a third of the texts have none


def test_fasttext_is_tuned_with_ova(corpus, monkeypatch):
    seen, trained = [], fast_text._trained

    def spy(path, arguments):
        seen.append((path.read_text("utf-8"), arguments["loss"]))
        return trained(path, arguments | {"epoch": 1, "bucket": 100, "dim": 2})

    monkeypatch.setattr(fast_text, "_trained", spy)
    monkeypatch.setattr(thresholds, "_ENOUGH_HELD_OUT", 1)
    assert fast_text.tune(corpus, np.arange(60), SETTINGS, with_vectors=False)["loss"] == "ova"
    assert all(loss == "ova" and text.count("__LABEL__") > text.count("\n") for text, loss in seen)


@pytest.mark.parametrize("protocol", ["kfold", "curve", "sweep"])
def test_other_protocols(mixed, protocol):
    small = {"runs": 1, "folds": 2, "sizes": [3], "selectors": ["mi"], "feature_counts": [50]}
    results = csnb.compare(*mixed, protocol=protocol, systems=["nb-keywords"], **small).results
    for part in (results, *results.get(protocol, [])):
        assert 0.3 < part.systems["nb-keywords"].micro_f1.mean <= 1


def test_classes_narrow_the_lists_and_a_test_set_may_have_single_labels(mixed, news):
    test = [f"{text}了" for text in news[0][::9]], news[1][::9]
    results = csnb.compare(*mixed, test=test, classes=["体育", "教育"], systems=["nb"]).results
    assert (results.labels, results.train_texts, results.train_total) == (["体育", "教育"], [60, 60], 100)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"protocol": "paper"}, "needs one label per text"),
        ({"systems": ["knn"]}, "knn can give only one. Choose from csnb, fasttext"),
        ({"protocol": "kfold", "folds": 99}, "too few distinct texts for 99 folds"),
    ],
)
def test_what_cannot_take_several_labels_says_so(mixed, options, message):
    with pytest.raises(csnb.CsnbError, match=message):
        csnb.compare(*mixed, **options)
