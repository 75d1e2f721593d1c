"""Imagined texts, where real ones are lacking: words that lie near a topic's vector, among common words."""

from functools import cache

import numpy as np

from csnb.aliases import FloatArray, IntArray
from csnb.scan.lexicon import Lexicon
from csnb.vectors.bundled import bundled_vectors
from csnb.vectors.geometry import unit

_WIDTH, _TOPIC_WORDS, _NEIGHBOURS = 64, 20_000, 60
_TELLING_SHARE = 0.3  # of the bundled words: those with the longest vectors, which tell a topic
_COMMON_WORDS, _ZIPF_OFFSET = 20_000, 30
_CHARACTERS_A_WORD, _FEWEST_WORDS, _MOST_WORDS = 2.2, 6, 150
_TOPICAL_POWER = 0.68  # of n words, n to this power are on the topic: 4 in a headline, 30 in an article


@cache
def _topic_words() -> tuple[IntArray, FloatArray]:
    """Some words in a random order, and their directions."""
    vectors = bundled_vectors()
    lengths = np.linalg.norm(vectors.matrix, axis=1)[vectors.rows]
    telling = np.flatnonzero(lengths >= np.quantile(lengths, 1 - _TELLING_SHARE))
    words = np.random.default_rng(0).permutation(telling)[:_TOPIC_WORDS]
    return words, unit(vectors.matrix[vectors.rows[words], :_WIDTH])


def _texts(topics: FloatArray, lengths: IntArray, random: np.random.Generator) -> list[list[str]]:
    """The words of a text for each topic, about as long as one of `lengths`."""
    (topic_words, directions), spelling, texts = _topic_words(), bundled_vectors().words, []
    for topic, length in zip(topics, random.choice(lengths, len(topics)), strict=True):
        near = topic_words[np.argpartition(-(directions @ topic), _NEIGHBOURS)[:_NEIGHBOURS]]
        size = int(np.clip(length / _CHARACTERS_A_WORD, _FEWEST_WORDS, _MOST_WORDS))
        topical = round(size**_TOPICAL_POWER)
        ranks = _ZIPF_OFFSET * ((_COMMON_WORDS / _ZIPF_OFFSET) ** random.random(size - topical) - 1)
        words = random.permutation(np.r_[random.choice(np.sort(near), topical), ranks.astype(int)])
        texts.append([spelling[word] for word in words.tolist()])
    return texts


def on_any_topic(count: int, lengths: IntArray, seed: int) -> list[str]:
    if not count:
        return []
    return list(map("".join, _texts(_topic_words()[1][:count], lengths, np.random.default_rng(seed))))


def on_the_topics_of(seeds: list[str], lengths: IntArray, seed: int) -> list[str]:
    """A text for each of the seeds, which holds it. A seed with no vector lies among words of any topic."""
    if not seeds:
        return []
    vectors, random = bundled_vectors(), np.random.default_rng(seed)
    _, words, bounds = Lexicon.of(vectors.words).count(seeds)
    weighted = vectors.matrix[vectors.rows[words], :_WIDTH]
    weighted *= np.array([len(vectors.words[word]) ** 3 for word in words])[:, None]  # whole words over parts
    topics = unit(np.array([part.sum(axis=0) for part in np.split(weighted, bounds[1:-1])]))
    texts = _texts(topics.astype(np.float32), lengths, random)
    return ["".join([*words[::2], seed, *words[1::2]]) for seed, words in zip(seeds, texts, strict=True)]
