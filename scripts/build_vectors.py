"""Rebuild csnb/data/vectors.npz from csnb/data/general_vectors.npz and the word lists in corpora/."""

from collections import Counter
from itertools import chain
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array
from themes import Theme, read_themes, usable
from threadpoolctl import threadpool_limits

from csnb.aliases import FloatArray, IntArray
from csnb.text.folding import fold_words
from csnb.vectors.bundled import BUNDLED, general_vectors, write_table
from csnb.vectors.geometry import membership, unit, whitening
from csnb.vectors.word_vectors import WordVectors

OWN = 0.5  # the share of a topic word's vector that is its general one; its themes give the rest
NEWS_SENSE = 3  # the weight of a listing under a broad news topic, where a word has several senses
SUBJECT = 1.3  # beside the theme's 1: more helps broad classes, and blurs close ones
LATIN_TRUST = 0.2  # the general vector of an English word says little but that it is English
PRIVATE = 0.6  # the length of a direction that a theme or subject shares with no other
WHITENING = 0.9  # of the themes, so that what sets close ones apart counts as much as what they share
OPPOSITES = (("好评", "差评"), ("利好", "利空"))  # used in the same contexts, so general vectors confuse them
TOPIC_WORD_LENGTH = 1.8  # a general word's is 1; more drowns those where the lists miss a task's classes
CHARACTER_PULL, CHARACTER_DOUBT = 7, 2  # towards its words' themes; the doubt counts as words with no theme
# Rows cost time in every training. Only a common or much-listed topic word has its own; others use a theme's.
OWN_ROW_RANK, OWN_ROW_THEMES = 30_000, 3
RARE_RANK = 60_000  # topic words that the general table ranks lower, or lacks, are ranked from here


def private_directions(names: list[str], width: int) -> FloatArray:
    """Random, but fixed by the name, so that editing one list leaves the others' alone."""
    drawn = [np.random.default_rng(crc32(name.encode())).standard_normal(width, np.float32) for name in names]
    return PRIVATE * unit(np.array(drawn))


def subject_vectors(subjects: list[str], narrow: FloatArray) -> FloatArray:
    """For each theme, its subject's direction."""
    distinct, subject_of = np.unique(subjects, return_inverse=True)
    names = distinct.tolist()
    broad = unit(membership(subject_of, np.arange(len(narrow)), (len(names), len(narrow))) @ narrow)
    for pair in OPPOSITES:
        if set(pair) <= set(names):
            both = [names.index(name) for name in pair]
            broad[both] += 2 * unit(broad[both] - broad[both[::-1]])
    return unit(unit(broad) + private_directions(names, narrow.shape[1]))[subject_of]


def theme_vectors(themes: list[Theme], sums: FloatArray) -> FloatArray:
    """From the sums of their words' general vectors: each one's own direction plus its subject's."""
    centred = unit(unit(sums) - unit(sums).mean(axis=0))
    axes, scales = whitening(centred, WHITENING)
    narrow = unit(centred @ (axes * scales) @ axes.T)
    private = private_directions([theme.subject + theme.words[0] for theme in themes], sums.shape[1])
    subjects = subject_vectors([theme.subject for theme in themes], narrow)
    return unit(unit(narrow + private) + SUBJECT * subjects)


def holding(groups: list[list[str]], items: list[str]) -> csr_array:
    """Ones where a group holds an item, of shape (groups, items)."""
    number = {item: index for index, item in enumerate(items)}
    pairs = [(row, number[item]) for row, group in enumerate(groups) for item in group if item in number]
    holders, held = np.array(pairs).T
    return membership(holders, held, (len(groups), len(items)))


def general_part(general: WordVectors, words: list[str]) -> FloatArray:
    rows = np.array([general.row_of.get(word, -1) for word in words])
    trust = np.where([word.isascii() for word in words], LATIN_TRUST, 1) * (rows >= 0)
    return general.matrix[rows] * trust[:, None].astype(np.float32)


def character_vectors(
    general: WordVectors, words: list[str], contexts: FloatArray
) -> tuple[list[str], FloatArray]:
    """A character such as 癌 or 舰 tells the topic of words that no list holds."""
    spellings = [[c for c in dict.fromkeys(word) if not c.isascii()] for word in words]
    characters = [c for c, count in Counter(chain.from_iterable(spellings)).items() if count > 1]
    characters = sorted(set(characters) & set(fold_words(characters)))  # 乾 stays unfolded only in a word
    holders = holding(spellings, characters).T
    pull = holders @ contexts / (holders.sum(axis=1) + CHARACTER_DOUBT)[:, None]
    return characters, general_part(general, characters) + CHARACTER_PULL * pull


def nearest_own_theme(listed: csr_array, vectors: FloatArray, themes: FloatArray) -> IntArray:
    """For each word, the closest of the themes that list it. `listed` has shape (themes, words)."""
    theme, word = listed.nonzero()
    order = np.lexsort((-np.einsum("ij,ij->i", vectors[word], themes[theme]), word))
    return theme[order][np.unique(word[order], return_index=True)[1]]


def build(general: WordVectors, themes: list[Theme]) -> WordVectors:
    # Names are members too, so that a class's name finds its words.
    members = [usable([*theme.words, theme.subject, theme.name]) for theme in themes]
    words = [word for word, _ in Counter(chain.from_iterable(members)).most_common()]
    listed, own = holding(members, words), general_part(general, words)
    of_theme, times_listed = theme_vectors(themes, listed @ own), listed.sum(axis=0)
    senses = listed.T * np.array([1 if theme.name else NEWS_SENSE for theme in themes], np.float32)
    contexts = senses @ of_theme / senses.sum(axis=1)[:, None]  # short where a word's themes disagree
    mixed = OWN * own + (1 - OWN) * contexts
    scale = TOPIC_WORD_LENGTH / np.median(np.linalg.norm(mixed, axis=1))

    common = set(general.words[:OWN_ROW_RANK])
    apart = np.array([word in common for word in words]) | (times_listed >= OWN_ROW_THEMES)
    word_rows = np.where(
        apart, len(themes) + np.arange(len(words)), nearest_own_theme(listed, mixed, of_theme)
    )
    shared = OWN * (listed @ own) / listed.sum(axis=1)[:, None] + (1 - OWN) * of_theme
    characters, of_character = character_vectors(general, words, contexts)

    matrix = np.vstack([general.matrix, scale * shared, scale * mixed, of_character])
    row_of = general.row_of | dict(zip(words, (len(general.matrix) + word_rows).tolist(), strict=True))
    row_of |= dict(zip(characters, range(len(matrix) - len(characters), len(matrix)), strict=True))
    ranked = list(dict.fromkeys(chain(general.words[:RARE_RANK], words, characters, general.words)))
    used, rows = np.unique([row_of[word] for word in ranked], return_inverse=True)
    axes, _ = whitening(mixed, power=0)  # the topics' strongest directions first, for callers who take few
    return WordVectors(ranked, rows, matrix[used] @ axes)


if __name__ == "__main__":
    with threadpool_limits(1):
        write_table(build(general_vectors(), read_themes()), BUNDLED)
