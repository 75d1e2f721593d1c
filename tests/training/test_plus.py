from pathlib import Path
from random import Random

import numpy as np
import pytest
from scipy.special import softmax

import csnb
from csnb import CsnbError
from csnb.training.calibration import sharpness
from csnb.training.examples import Examples
from csnb.training.margins import Fitter, Sample
from csnb.training.recipe import recipe_for
from csnb.training.settings import Settings
from csnb.training.spaces import Space, prepared_vectors
from csnb.training.terms import find_terms
from csnb.vectors.word_vectors import WordVectors

NEWS = Path(__file__).parents[2] / "corpora" / "news"


def topic(name):
    return csnb.read_labelled(NEWS / f"{name}.jsonl")[0]


def accuracy(model, texts, label):
    return np.mean([guess == label for guess in model.predict(texts)])


def test_the_folded_table_scores_as_the_svm_on_its_features(news):
    examples, settings = Examples.of(*news), Settings()
    recipe = recipe_for(examples)
    [vectors] = prepared_vectors(None, 32)
    terms = find_terms(examples.texts, vectors.words[:30_000], settings.make_segmenter(), recipe, 1)
    fitter = Fitter(terms.frequencies, [Space.of(vectors, terms.words)], 0.5, np.empty(0, int), settings)
    [fit] = fitter.for_counted_terms().fit(Sample(np.arange(180), examples.y, np.ones(180)), [recipe])
    normalised = terms.frequencies.toarray() / fit.features.divisors(terms.frequencies)[:, None]
    matrix, _ = fit.features.matrix(terms.frequencies, 1)
    coefficients = np.random.default_rng(0).normal(size=(matrix.shape[1], 3))
    parts = np.split(coefficients, np.cumsum([block.width for block in fit.features.blocks])[:-1])
    table = sum(block.fold(part) for block, part in zip(fit.features.blocks, parts, strict=True))
    np.testing.assert_allclose(normalised @ table, matrix @ coefficients, atol=1e-3)


def test_the_same_data_and_seed_give_the_same_model_on_any_number_of_threads(model, news):
    assert csnb.train(*news, workers=1).fingerprint == model.fingerprint
    assert csnb.train(*news, seed=1).fingerprint != model.fingerprint


def test_repeats_change_neither_the_fit_nor_its_held_out_score(model, news):
    texts, labels = news
    repeated = csnb.train([*texts, *(f"{text} ！" for text in texts)], labels * 2)
    np.testing.assert_array_equal(repeated.predict_proba(texts), model.predict_proba(texts))
    assert repeated.info["held_out_f1"] == model.info["held_out_f1"] > 0.9


def test_random_labels_give_no_confidence(news):
    model = csnb.train(news[0], Random(0).choices("甲乙丙", k=180))
    assert model.info["held_out_f1"] < 0.5
    assert model.predict_proba(topic("travel")).max(axis=1).mean() < 0.5


def test_sharpness_recovers_a_known_temperature():
    random = np.random.default_rng(0)
    margins = random.normal(size=(5000, 4))
    truth = random.multinomial(1, softmax(1.7 * margins, axis=1)).argmax(axis=1)
    assert sharpness(truth, margins) == pytest.approx(1.7, rel=0.05)


def test_a_hundred_to_one_and_a_class_with_one_text():
    sports, stocks, health = topic("sports"), topic("stocks"), topic("health")
    model = csnb.train([*sports[:300], *stocks[:3], health[0]], [0] * 300 + [1] * 3 + [2])
    assert accuracy(model, sports[300:], 0) > 0.9
    assert accuracy(model, stocks[3:100], 1) > 0.5
    assert model.predict([health[0]]) == [2]


def test_a_small_class_that_resembles_a_large_one_is_still_named():
    stocks, finance = topic("stocks"), topic("finance")
    model = csnb.train([*stocks[:500], *finance[:250:50]], [0] * 500 + [1] * 5)
    assert accuracy(model, stocks[500:], 0) > 0.8
    assert accuracy(model, finance[1:250:2], 1) > 0.25


def test_two_hundred_classes():
    random = Random(0)
    characters = [chr(point) for point in range(0x5000, 0x5800)]
    words = [["".join(random.sample(characters, 2)) for _ in range(6)] for _ in range(200)]
    labels = list(range(200)) * 4
    texts = ["，".join(random.sample(words[label], 4)) for label in labels]
    model = csnb.train(texts[:600], labels[:600], held_out=False)
    assert np.mean(np.array(model.predict(texts[600:])) == labels[600:]) > 0.95


def test_the_model_keeps_users_stop_words_and_words(news):
    texts, labels = news
    marked = [
        f"{'某某体育讯' if label == '体育' else '星云链计划'}，{text}"
        for text, label in zip(texts, labels, strict=True)
    ]
    model = csnb.train(
        marked,
        labels,
        stop_words=["某某体育讯", "<b>", "&amp;", "\uffff甲"],
        user_words=["星云链计划", "C++", "a b"],
        held_out=False,
    )
    assert model.predict(["某某体育讯"]) == [None]
    assert [word.word for word in model.explain("星云链计划").words] == ["星云链计划"]


def test_users_vectors_carry_words_that_nothing_else_knows():
    words = [f"{stem}{number}" for stem in ("zq", "xj") for number in range(20)]
    matrix = np.random.default_rng(0).normal(size=(40, 8)) + np.repeat([[4], [-4]], 20, axis=0)
    vectors = WordVectors(words, np.arange(40), matrix.astype(np.float32))
    model = csnb.train(words[:10] + words[20:30], ["甲"] * 10 + ["乙"] * 10, vectors=vectors)
    assert model.predict(words[10:20] + words[30:]) == ["甲"] * 10 + ["乙"] * 10


@pytest.mark.parametrize("pool", [("travel", "fashion"), ("stocks",)])
def test_off_topic_or_skewed_unlabelled_text_does_no_harm(pool):
    topics = {name: topic(name) for name in ("stocks", "finance", "property")}
    texts, labels = [text for rows in topics.values() for text in rows[:200:20]], np.repeat(list(topics), 10)

    def score(**settings):
        model = csnb.train(texts, labels, **settings)
        return np.mean([accuracy(model, rows[200:], name) for name, rows in topics.items()])

    assert score(unlabelled=[text for name in pool for text in topic(name)[:200]]) >= score() - 0.01


def test_seed_words_alone_and_with_unlabelled_text():
    seeds = {"甲": ["比赛", "球队", "冠军"], "乙": ["学校", "考试", "老师"]}
    sports, education = topic("sports"), topic("education")
    for unlabelled in (None, sports[::2] + education[::2]):
        model = csnb.train_from_seed_words(seeds, unlabelled=unlabelled)
        assert accuracy(model, sports[1::2], "甲") > 0.85 < accuracy(model, education[1::2], "乙")
        assert (model.info["unlabelled_used"] > 0) == (unlabelled is not None)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "svm"}, "Unknown method"),
        ({"vector": 1}, "Unknown setting"),
        ({"threshold": 14}, "cosine"),
        ({"method": "paper", "unlabelled": []}, "csnb embed"),
    ],
)
def test_bad_settings_get_a_clear_error(news, settings, message):
    with pytest.raises(CsnbError, match=message):
        csnb.train(*news, **settings)
