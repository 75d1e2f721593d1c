from math import log

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import mahalanobis
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import csnb
from csnb.comparison.splits import random_splits
from csnb.comparison.systems import SYSTEMS, fast_text
from csnb.comparison.systems.estimators import LengthNormalisedNB, NearestMahalanobis
from csnb.text.folding import fold
from csnb.text.segmenting import Segmenter
from csnb.training.settings import Settings

SETTINGS = Settings(workers=1)
FASTTEXT = {"lr": 1.0, "epoch": 5, "vectors": True}


@pytest.fixture(scope="module")
def split(corpus):
    return random_splits(corpus, 1, seed=0)[0]


def answers(name, corpus, split, settings=SETTINGS):
    tuned = FASTTEXT if name == "fasttext" else {}
    return SYSTEMS[name].fit(corpus, split.train, settings, **tuned).predict(split.test)


@pytest.mark.parametrize("name", SYSTEMS)
def test_every_system_learns_and_never_reads_test_labels(name, corpus, split, corpus_of):
    predicted, _ = answers(name, corpus, split)
    assert np.mean(predicted == corpus.y[split.test]) > 0.55
    spoiled = np.array(corpus.labels)[corpus.y]
    spoiled[split.test] = corpus.labels[0]
    assert answers(name, corpus_of(corpus.texts, spoiled), split)[0].tolist() == predicted.tolist()


def test_sliced_word_counts_equal_a_pipeline_that_saw_only_training_texts(corpus, split):
    plain = make_pipeline(CountVectorizer(analyzer=Segmenter().words), MultinomialNB())
    expected = plain.fit(corpus.texts[split.train], corpus.y[split.train]).predict_proba(
        corpus.texts[split.test]
    )
    assert answers("nb", corpus, split)[1] == pytest.approx(expected.max(axis=1))


def test_sliced_character_counts_equal_a_pipeline_that_saw_only_training_texts(corpus, split):
    grams = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True, preprocessor=fold)
    plain = make_pipeline(grams, LinearSVC(random_state=0)).fit(
        corpus.texts[split.train], corpus.y[split.train]
    )
    assert answers("svm-chars", corpus, split)[0].tolist() == plain.predict(corpus.texts[split.test]).tolist()


@pytest.mark.parametrize(("name", "method"), [("csnb", "plus"), ("csnb-paper", "paper")])
def test_our_systems_are_the_models_that_users_train(corpus, split, name, method):
    labels = np.array(corpus.labels)[corpus.y[split.train]]
    model = csnb.train(corpus.texts[split.train], labels, method=method, workers=1)
    classes, _ = answers(name, corpus, split)
    assert [[*corpus.labels, None][number] for number in classes] == model.predict(corpus.texts[split.test])


def test_nb_keywords_follows_the_number_of_keywords(corpus, split):
    everything = answers("nb", corpus, split)[1]
    assert answers("nb-keywords", corpus, split, Settings(keywords=10**6))[1] == pytest.approx(everything)
    assert answers("nb-keywords", corpus, split, Settings(keywords=20))[1] != pytest.approx(everything)


def test_mahalanobis_distances_match_scipy():
    random = np.random.default_rng(0)
    points, y = random.random((30, 4)) @ random.random((4, 4)), np.arange(30) % 2
    found = NearestMahalanobis(0.25).fit(csr_array(points), y).squared_distances(csr_array(points[:3]))
    for c in (0, 1):
        covariance = 0.75 * np.cov(points[y == c].T, bias=True) + 0.25 * points.var(axis=0).mean() * np.eye(4)
        centre, inverse = points[y == c].mean(axis=0), np.linalg.inv(covariance)
        assert found[:, c] == pytest.approx(
            [mahalanobis(point, centre, inverse) ** 2 for point in points[:3]]
        )


def test_the_length_normalised_score_worked_by_hand():
    # P(w|class 0) = (4/5, 1/5); the text is (3/4, 1/4), of four words.
    model = LengthNormalisedNB().fit(csr_array([[3, 0], [1, 2]]), [0, 1])
    expected = log(1 / 2) / 4 + 3 / 4 * log(16 / 15) + 1 / 4 * log(4 / 5)
    assert model.scores(csr_array([[3, 1]]))[0, 0] == pytest.approx(expected)


def test_length_normalising_keeps_the_winner_and_tames_the_score():
    counts, y = (
        csr_array(np.random.default_rng(0).poisson(np.tile([[9, 1, 3], [2, 8, 3]], (10, 9)))),
        [0, 1] * 10,
    )
    tame, plain = (
        kind().fit(counts, y).predict_proba(counts) for kind in (LengthNormalisedNB, MultinomialNB)
    )
    assert tame.argmax(axis=1).tolist() == plain.argmax(axis=1).tolist()
    assert tame.max() < 0.9 < 0.999 < plain.max(axis=1).min()


def test_fasttext_tunes_on_the_given_rows_alone_and_tries_vectors(corpus, split, monkeypatch):
    seen, trained = [], fast_text._trained

    def spy(path, arguments):
        seen.append((path.read_text("utf-8").splitlines(), arguments))
        return trained(path, arguments | {"epoch": 1})

    monkeypatch.setattr(fast_text, "_trained", spy)
    fast_text.tune(corpus, split.tuning, SETTINGS)
    assert {line.partition(" ")[2] for lines, _ in seen for line in lines} == set(
        corpus.lines()[split.tuning]
    )
    assert {"pretrainedVectors" in arguments for _, arguments in seen} == {True, False}
