from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy.special import log_softmax
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import MultinomialNB

import csnb
from csnb.vectors.word_vectors import WordVectors


@pytest.fixture(scope="module")
def paper(news):
    texts, labels = news
    return csnb.train(texts[20:], labels[20:], method="paper", keywords=40)


def test_it_is_multinomial_nb_on_merged_counts(paper, news):
    texts, labels = news
    cluster_of = dict(zip(paper.scorer.terms, paper.clusters.of_term, strict=True))
    merged = np.zeros((len(texts), paper.info["clusters"]))
    for row, text in enumerate(texts):
        for word in filter(cluster_of.__contains__, paper.segmenter.words(text)):
            merged[row, cluster_of[word]] += 1
    sizes = Counter(labels[20:])
    priors = [(1 + sizes[label]) / (3 + 160) for label in paper.labels]
    oracle = MultinomialNB(alpha=1, class_prior=priors).fit(merged[20:], labels[20:])
    logs = oracle.predict_log_proba(merged)
    np.testing.assert_allclose(log_softmax(paper.decision_function(texts), axis=1), logs, atol=1e-4)
    assert (paper.predict_proba(texts).argmax(axis=1) == logs.argmax(axis=1))[merged.any(axis=1)].all()


def test_its_probabilities_are_calibrated(news):
    random = Random(0)
    noisy = [random.choice(news[1]) if row % 2 else label for row, label in enumerate(news[1])]
    long_texts = [
        "。".join([text, *random.sample(news[0][row // 60 * 60 :][:60], 5)])
        for row, text in enumerate(news[0])
    ]
    model = csnb.train(long_texts, noisy, method="paper")
    # Two thirds of the labels are right. Naive Bayes itself would say 0.99.
    assert 0.5 < model.predict_proba(long_texts).max(axis=1).mean() < 0.85


def test_its_keywords_have_the_most_mutual_information(paper, news):
    held = [set(paper.segmenter.words(text)) for text in news[0][20:]]
    labels = np.array(news[1][20:])

    def information(word):
        return max(
            mutual_info_score([word in words for words in held], labels == label) for label in paper.labels
        )

    keywords = paper.scorer.terms[:40]
    rivals = [
        word
        for word, count in Counter(w for words in held for w in words).items()
        if count > 1 and word not in keywords
    ]
    assert min(map(information, keywords)) >= max(map(information, rivals)) - 1e-12


def test_unseen_words_count_by_expansion_and_a_keyword_with_no_vector_stands_alone():
    matrix = np.array([[1, 0], [0.9, 0.1], [0.95, 0.05], [0, 1], [0.05, 1], [-1, -1]], np.float32)
    vectors = WordVectors(["足球", "篮球", "排球", "股票", "基金", "天气"], np.arange(6), matrix)
    model = csnb.train(
        ["足球，篮球", "股票，涨停"],
        ["体育", "财经"],
        method="paper",
        vectors=vectors,
        synonyms=[["足球", "篮球"], ["股票", "排球"]],
    )
    assert model.info["threshold"] == pytest.approx(
        (0.9 / np.hypot(0.9, 0.1) + 0.05 / np.hypot(0.95, 0.05)) / 2
    )
    assert model.predict(["排球", "基金", "涨停", "天气"]) == ["体育", "财经", "财经", None]
    assert model.info["clusters"] == 3


def test_word_lists_may_be_generators(news):
    model = csnb.train(*news, method="paper", stop_words=iter(["高考"]), held_out=False)
    assert model.segmenter.stop_words == {"高考"}
    assert model.predict(["高考"]) == [None]
