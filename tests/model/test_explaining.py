from collections import Counter
from itertools import pairwise
from operator import attrgetter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import csnb
from csnb.readers import read_texts

pieces = st.sampled_from(
    [
        "球队",
        "冠軍",
        "高考",
        "沪指",
        "NBA",
        "的",
        "一",
        "，",
        " ",
        "\r\n",
        "<b>",
        "&amp;",
        "\0",
        "😀",
        "\ud800",
        "3",
    ]
)


@pytest.fixture(scope="module", params=["headlines", "articles", "paper"])
def any_model(request, model, news):
    texts, labels = news
    if request.param == "articles":
        return csnb.train([text * 8 for text in texts], labels, held_out=False)
    return csnb.train(texts, labels, method="paper", held_out=False) if request.param == "paper" else model


@given(st.lists(pieces, max_size=30).map("".join))
def test_contributions_sum_to_the_real_score(any_model, text):
    explanation = any_model.explain(text)
    assert explanation.label == any_model.predict([text])[0]
    if explanation.label is not None:
        logs = np.log(any_model.predict_proba([text])[0])
        total = explanation.bias + sum(word.contribution for word in explanation.words)
        assert total == pytest.approx(logs.max() - logs.mean(), abs=1e-3)
        assert total == pytest.approx(explanation.score)
    spans = sorted((word.start, word.end) for word in explanation.words)
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(left[1] <= right[0] for left, right in pairwise(spans))
    assert all(text[word.start : word.end] == word.word for word in explanation.words)


def test_words_are_readable_and_point_into_the_original(any_model):
    text = "<p>😀  昨天的\0<b>冠軍</b>，高考</p>"
    words = {word.word: word for word in any_model.explain(text).words}
    assert {"冠軍", "高考"} <= words.keys() <= {"昨天", "的", "冠軍", "高考"}
    assert words["冠軍"].start == text.index("冠軍")


@pytest.mark.parametrize("word", ["冠&#20891;", "&#x51a0;&#x519b;", "冠&#20891"])
@pytest.mark.parametrize("rest", ["<b>高考", "x&y", "&amp;"])
def test_a_word_that_ends_in_an_entity_holds_all_of_it(any_model, word, rest):
    assert (word, 0, len(word)) in [(w.word, w.start, w.end) for w in any_model.explain(word + rest).words]


def test_a_word_that_no_training_text_holds_counts_through_similar_words(any_model, news):
    for word, label in [("曲棍球", "体育"), ("除权", "股票"), ("函授", "教育")]:
        assert not any(word in text for text in news[0])
        explanation = any_model.explain(word)
        [evidence] = explanation.words
        assert explanation.label == label
        assert evidence.via_similar
        assert evidence.cluster == explanation.clusters[0].id
    assert not any_model.explain("高考").words[0].via_similar


def test_an_explanation_shows_the_members_nearest_to_the_words_found(any_model):
    clusters = any_model.strongest_clusters(top=5)["体育"]
    whole = max(clusters, key=lambda cluster: len(cluster.expansion))
    explained = map(any_model.explain, reversed(whole.expansion))
    explanation = next(one for one in explained if len(one.words) == 1)
    [word], [shown] = explanation.words, explanation.clusters
    assert shown.expansion[0] == word.word not in whole.expansion[:8]
    assert set(shown.expansion) <= set(whole.expansion)
    assert any_model.clusters.sketches is not None


def test_the_starter_keeps_unlike_words_in_different_clusters():
    explanation = csnb.load().explain("美国，要求，总书记，法院，足球，篮球")
    clusters = [word.cluster for word in explanation.words if word.cluster is not None]
    assert len(set(clusters)) == len(clusters) >= 5


def test_no_cluster_of_the_starter_leads_over_two_in_ten_real_articles(shared_data):
    texts = list(read_texts(shared_data / "peoples-daily-2020-03.tar.xz"))[::8]
    leaders = Counter()
    for explanation in filter(attrgetter("clusters"), map(csnb.load().explain, texts)):
        totals = {cluster.id: 0 for cluster in explanation.clusters}
        for word in explanation.words:
            if word.cluster is not None:
                totals[word.cluster] += word.contribution
        leaders.update([("first", explanation.clusters[0].id), ("sum", max(totals, key=totals.get))])
    assert leaders.total() > 1.8 * len(texts)
    assert max(leaders.values()) <= 0.2 * len(texts)


def test_strongest_clusters_hold_keywords_and_their_expansion(any_model, news):
    clusters = any_model.strongest_clusters(top=3)["教育"]
    assert any("高考" in cluster.keywords for cluster in clusters)
    assert any(word not in "".join(news[0]) for cluster in clusters for word in cluster.expansion)
