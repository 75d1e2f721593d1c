from dataclasses import replace
from random import Random

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import entropy
from sklearn.svm import LinearSVC

import csnb
from csnb import CsnbError
from csnb.training.examples import MOST_CLASSES, Examples
from csnb.training.plus.assembly import assemble
from csnb.training.plus.pipeline import train_plus
from csnb.training.plus.recipe import recipe_for
from csnb.training.plus.weighting import focus
from csnb.training.plus.workshop import Workshop
from csnb.training.sample import Sample
from csnb.training.settings import Settings
from csnb.vectors.word_vectors import WordVectors


def accuracy(model, texts, label):
    return np.mean([guess == label for guess in model.predict(texts)])


ENGLISH = [
    "stock markets rallied",
    "the market fell",
    "teachers teaching",
    "exams for students",
    "football match",
]


@pytest.mark.parametrize("language", ["chinese", "english"])
def test_the_saved_table_scores_as_an_svm_on_the_features(news, language):
    texts, labels = news
    if language == "english":
        texts = [
            " ".join(Random(row).sample(ENGLISH, 2)) + f" {label.encode().hex()} x{row}"
            for row, label in enumerate(labels)
        ]
    examples = Examples.of(texts, labels)
    recipe = replace(recipe_for(examples.lengths, 3), similar_words=10**6, keywords=300)
    fitter = Workshop.of(examples, [], Settings(), recipe).fitter
    sample = Sample.of(np.arange(0, 180, 2), examples.y[::2], 3)
    fit = fitter.fit(sample, recipe)
    [(_, frequencies)] = fitter.terms.frequencies.take(np.arange(180))
    design = fit.features.design(frequencies)
    features = np.hstack([design.dense, design.sparse.toarray()])
    oracle = LinearSVC(C=recipe.c, fit_intercept=False, tol=1e-6).fit(features[::2], examples.y[::2])

    margins = assemble(fit, fitter, recipe)[0].margins(tuple(texts))
    np.testing.assert_allclose(margins, features @ fit.coefficients, atol=3e-3)  # half precision
    np.testing.assert_allclose(margins, oracle.decision_function(features), atol=0.06)  # it stops early


def test_focus_is_one_minus_the_entropy_of_the_classes():
    counts = np.array([[5, 0, 0, 0], [3, 3, 3, 3], [1, 0, 2, 0]])
    expected = 1 - entropy(counts * [1, 1, 2, 2] * 0.625**0.5 + 0.7 / 4, axis=1, base=4)
    np.testing.assert_allclose(focus(csr_array(counts), np.array([8, 8, 2, 2])), expected)


def test_english_words_count_by_their_stems_and_in_pairs():
    fillers = ["please help", "this is urgent", "since monday", "thank you"]
    phrases = {"甲": ["card payment", "zorblating"], "乙": ["payment card", "quixified"]}
    rows = [
        (f"{phrase} {filler}", label) for label in phrases for phrase in phrases[label] for filler in fillers
    ]
    model = csnb.train(*zip(*rows, strict=True), held_out=False)
    assert model.predict(["card payment", "payment card"]) == ["甲", "乙"]
    examples = Examples.of(["computer", "xqzzy"], [0, 1])
    recipe = replace(recipe_for(examples.lengths, 2).with_vectors(0), similar_words=10**6)
    margins = train_plus(examples, Settings(), recipe).decision_function(["computing", "football"])
    assert margins[0, 0] > 0.1 > abs(margins[1, 0])


def test_class_names_count_even_where_they_are_not_one_word():
    model = csnb.train(["甲乙丙", "丁戊己"], ["篮球##联赛新闻", "股票##涨跌"], held_out=False)
    assert model.predict(["男篮夺冠", "沪指下挫"]) == ["篮球##联赛新闻", "股票##涨跌"]


def test_a_text_pasted_ten_times_keeps_its_probability(model):
    text = "高校球队的赞助商今日上市，股价上涨，学生到场。"
    once, pasted = model.predict_proba([text, "\n".join([text] * 10)])
    assert once.max() < 0.95
    np.testing.assert_allclose(pasted, once, atol=0.02)


def test_repeats_change_neither_the_fit_nor_its_held_out_score(model, news):
    texts, labels = news
    repeated = csnb.train([*texts, *(f"{text} ！" for text in texts)], labels * 2)
    np.testing.assert_array_equal(repeated.predict_proba(texts), model.predict_proba(texts))
    assert repeated.info["held_out_f1"] == model.info["held_out_f1"] > 0.9


def test_random_labels_give_no_confidence(news, topic):
    model = csnb.train(news[0], Random(0).choices("甲乙丙", k=180))
    assert model.info["held_out_f1"] < 0.5
    assert model.predict_proba(topic("travel")).max(axis=1).mean() < 0.5


def test_a_hundred_to_one_and_a_class_with_one_text(topic):
    sports, stocks, health = topic("sports"), topic("stocks"), topic("health")
    model = csnb.train([*sports[:300], *stocks[:3], health[0]], [0] * 300 + [1] * 3 + [2])
    assert accuracy(model, sports[300:], 0) > 0.9
    assert accuracy(model, stocks[3:100], 1) > 0.5
    assert model.predict([health[0]]) == [2]


def test_a_small_class_that_resembles_a_large_one_is_still_named(topic):
    stocks, finance = topic("stocks"), topic("finance")
    model = csnb.train([*stocks[:500], *finance[:250:50]], [0] * 500 + [1] * 5)
    assert accuracy(model, stocks[500:], 0) > 0.8
    assert accuracy(model, finance[1:250:2], 1) > 0.25


def test_many_classes_of_three_texts_get_an_honest_held_out_score():
    random = Random(0)
    characters = [chr(point) for point in range(0x5000, 0x5800)]
    words = [["".join(random.sample(characters, 2)) for _ in range(6)] for _ in range(1000)]
    labels = list(range(1000)) * 4
    texts = ["，".join(random.sample(words[label], 4)) for label in labels]
    model = csnb.train(texts[:3000], labels[:3000])
    fresh = csnb.evaluate(model, texts[3000:], labels[3000:])
    assert fresh.macro_f1 > 0.98
    assert model.info["held_out_f1"] == pytest.approx(fresh.macro_f1, abs=0.03)
    assert fresh.calibration_error < 0.03


def test_too_many_classes_are_refused_before_any_text_is_read():
    labels = list(range(MOST_CLASSES + 1)) * 2
    with pytest.raises(CsnbError, match="5,001 classes; the limit is 5,000"):
        Examples.read(iter(lambda: 1 / 0, None), labels, len(labels))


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


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "svm"}, "Unknown method"),
        ({"vector": 1}, "Unknown setting"),
        ({"labels": None}, "labels too"),
        ({"threshold": 14}, "cosine"),
        ({"method": "paper", "unlabelled": []}, "csnb embed"),
    ],
)
def test_bad_settings_get_a_clear_error(news, settings, message):
    with pytest.raises(CsnbError, match=message):
        csnb.train(news[0], **{"labels": news[1]} | settings)
