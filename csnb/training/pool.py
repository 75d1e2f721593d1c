"""The unlabelled texts that training looks at."""

from collections.abc import Iterable, Iterator
from heapq import nsmallest
from random import Random

import numpy as np

from csnb.text.inputs import checked_text, checked_texts
from csnb.text.markup import blank_markup
from csnb.text.repeats import NO_LETTERS, repeat_digests
from csnb.training.examples import Examples
from csnb.training.plus.recipe import LONGEST_HEADLINE
from csnb.training.settings import Settings

_MOST_HEADLINES, _MOST_CHARACTERS, _LONGEST_TEXT = 60_000, 10_000_000, 5000
_MOST_CELLS = 20_000_000  # of the pool's margins
_MOST_FOR_A_TEACHER = 10_000  # it may take a third of a second for each
_SHORTEST_CUT = 40


def drawn_from(unlabelled: Iterable[str], settings: Settings) -> list[str]:
    """A random sample of the texts' beginnings, so that a corpus of any size fits in memory."""
    stream = unlabelled if isinstance(unlabelled, Iterator) else checked_texts(unlabelled)
    draw = Random(settings.seed).random
    beginnings = (checked_text(text)[:_LONGEST_TEXT] for text in stream)
    most = _MOST_HEADLINES if settings.teacher is None else _MOST_FOR_A_TEACHER
    return nsmallest(most, beginnings, key=lambda _: draw())


def as_headlines(texts: list[str], labelled: Examples, settings: Settings) -> list[str]:
    """With a teacher the cut is fixed: one that moved with new labels would miss the teacher's cache."""
    usual = int(np.median(labelled.lengths)) if settings.teacher is None else LONGEST_HEADLINE
    longest = max(2 * usual, _SHORTEST_CUT)
    plain = (blank_markup(text).replace("\0", "").strip() for text in texts)
    return [text[:longest].partition("\n")[0] for text in plain]


def pool_of(texts: list[str], labelled: Examples) -> list[str]:
    """As many of the texts as are worth their time, with no repeats of the labelled ones or of each other."""
    if not texts:
        return []
    fitting = int(np.searchsorted(np.cumsum([len(text) for text in texts]), _MOST_CHARACTERS))
    pool = texts[: min(fitting, _MOST_CELLS // len(labelled.labels))]
    taken = np.insert(labelled.digests[labelled.rows], 0, NO_LETTERS)
    firsts = np.unique(np.r_[taken, repeat_digests(pool)], return_index=True)[1] - len(taken)
    return [pool[index] for index in np.sort(firsts[firsts >= 0])]
