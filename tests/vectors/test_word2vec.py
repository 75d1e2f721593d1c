import random

import numpy as np
import pandas as pd
import pytest

from csnb import CsnbError, embed, load_vectors
from csnb.vectors.corpus import segment_texts
from csnb.vectors.settings import EmbedSettings
from csnb.vectors.word2vec import train_word2vec

Word2Vec = pytest.importorskip("gensim.models").Word2Vec

TOPICS = (["股票", "基金", "银行", "利率", "债券"], ["足球", "篮球", "比赛", "冠军", "教练"])
SENTENCES = [random.Random(seed).choices(TOPICS[seed % 2], k=12) for seed in range(300)]
TEXTS = [" ".join(sentence) for sentence in SENTENCES]
QUICK = {"size": 8, "epochs": 2, "workers": 1}


def test_a_small_corpus_gives_vectors_that_know_their_topics():
    vectors = embed(TEXTS, workers=1)
    unit = vectors.matrix / np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    for topic in TOPICS:
        nearest = np.argsort(-unit @ unit[vectors.row_of[topic[0]]])[:5]
        assert {vectors.words[row] for row in nearest} == set(topic)


def test_the_paper_preset_is_gensims_cbow_with_hierarchical_softmax():
    expected = Word2Vec(
        SENTENCES,
        vector_size=240,
        window=8,
        sg=0,
        hs=1,
        negative=0,
        min_count=10,
        seed=0,
        workers=1,
        epochs=10,
    ).wv
    vectors = embed(TEXTS, preset="paper", workers=1)
    assert vectors.words == expected.index_to_key
    np.testing.assert_allclose(vectors.matrix, expected.vectors, atol=1e-5)


@pytest.mark.parametrize(
    ("words", "epochs", "min_count"), [(20_000_000, 3, 5), (1_500_000, 10, 5), (50_000, 50, 2)]
)
def test_the_default_preset_follows_the_corpus_size_unless_overridden(words, epochs, min_count):
    chosen = EmbedSettings().word2vec_parameters(words)
    assert (chosen["sg"], chosen["epochs"], chosen["min_count"]) == (1, epochs, min_count)
    chosen = EmbedSettings(epochs=1, min_count=7).word2vec_parameters(words)
    assert (chosen["epochs"], chosen["min_count"]) == (1, 7)


@pytest.mark.parametrize("workers", [1, 3])
def test_every_word_of_a_long_article_is_trained(workers):
    words = [f"w{number}" for number in range(25_000)]
    vectors = embed([" ".join(words)], preset="paper", size=4, epochs=2, min_count=1, workers=workers)
    untrained = Word2Vec(vector_size=4, min_count=1, seed=0)
    untrained.build_vocab([words])
    assert (vectors.matrix != untrained.wv[vectors.words]).any(axis=1).all()


def test_texts_and_paths_give_the_same_vectors_and_the_seed_decides(tmp_path):
    path = tmp_path / "raw.txt"
    path.write_text("\n".join(TEXTS), "utf-8")
    expected = embed(TEXTS, output=tmp_path / "v.bin", **QUICK).matrix
    for raw in (iter(TEXTS), pd.Series(TEXTS), [".", *TEXTS], path, str(path), [str(path)]):
        np.testing.assert_array_equal(embed(raw, **QUICK).matrix, expected)
    np.testing.assert_array_equal(load_vectors(tmp_path / "v.bin").matrix, expected)
    assert not np.array_equal(embed(TEXTS, seed=1, **QUICK).matrix, expected)


@pytest.mark.parametrize(
    ("raw", "settings", "message"),
    [
        ([], {}, "has 0 words"),
        (["股票 足球"], {}, "lower --min-count"),
        ([*TEXTS, None], {}, "not a string"),
        (pd.DataFrame({"text": TEXTS}), {}, "Pick a column"),
        ("missing.txt", {}, "no such file"),
        ([__file__, "missing.txt"], {}, "no such file"),
        (TEXTS, {"size": 0}, "size must be from 1"),
        (TEXTS, {"preset": "best"}, "Unknown preset"),
    ],
)
def test_bad_input_says_what_is_wrong(raw, settings, message):
    with pytest.raises(CsnbError, match=message):
        embed(raw, **settings)


def test_a_corpus_that_vanishes_is_an_error_and_no_hang(tmp_path):
    corpus = segment_texts(TEXTS, tmp_path, EmbedSettings())
    assert corpus.word_counts
    corpus.shards[0].unlink()
    with pytest.raises(FileNotFoundError):
        train_word2vec(corpus, EmbedSettings(**QUICK))
