"""The vectors that come with csnb: a general table, sharpened by the project's lists of topic words."""

from functools import cache
from itertools import compress

import numpy as np

from csnb.aliases import FloatArray, IntArray
from csnb.files import DATA
from csnb.vectors.geometry import membership, unit
from csnb.vectors.word_vectors import WordVectors

BUNDLED = DATA / "vectors.npz"
# A topic word's vector mixes its own with those of its theme (a line of a list) and its subject.
OWN, THEME, SUBJECT = 0.3, 0.25, 0.45
TOPIC_WORD_LENGTH = 2.0  # every other word's is 1


def _stored() -> tuple[list[str], IntArray, FloatArray]:
    """Words, their rows (-1 for a topic word that the general table lacks), and that table."""
    with np.load(BUNDLED) as stored:
        words = stored["words"].tobytes().decode("utf-16-le").split("\n")
        return words, stored["rows"].astype(np.intp), unit(stored["matrix"].astype(np.float32))


def general_vectors() -> WordVectors:
    """Without what the topic words add."""
    words, rows, general = _stored()
    return WordVectors(list(compress(words, rows >= 0)), rows[rows >= 0], general)


@cache
def bundled_vectors() -> WordVectors:
    words, rows, general = _stored()
    with np.load(BUNDLED) as stored:
        listed, sizes, subjects = stored["theme_words"], stored["theme_sizes"], stored["theme_subjects"]
    topic_words, word_of_entry = np.unique(listed, return_inverse=True)
    own = general[rows[topic_words]] * (rows[topic_words] >= 0)[:, None]
    in_theme = membership(np.arange(len(sizes)).repeat(sizes), word_of_entry, (len(sizes), len(own)))
    in_subject = membership(subjects, np.arange(len(sizes)), (subjects.max() + 1, len(sizes)))
    themes = in_theme @ own
    context = THEME * unit(themes) + SUBJECT * unit(in_subject @ themes)[subjects]
    mixed = OWN * own + in_theme.T @ context / in_theme.sum(axis=0)[:, None]
    rows[topic_words] = len(general) + np.arange(len(own))
    return WordVectors(words, rows, np.vstack([general, TOPIC_WORD_LENGTH * unit(mixed)]))
