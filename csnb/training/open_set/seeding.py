"""What seed words can stand in for: real texts that are full of them, or else imagined ones."""

import numpy as np

from csnb.aliases import IntArray
from csnb.scan.lexicon import Lexicon
from csnb.text.folding import fold_words
from csnb.text.runs import checked_runs
from csnb.training.examples import Examples, places_in_class
from csnb.training.open_set.background import Finding, Sifter, on_topic

FEWEST_KNOWN = 6  # real texts on topic; fewer cannot show how on-topic texts score
_CHARACTERS_A_MENTION = 100  # a text is full of a class's seed words if it has one in so many characters
_MOST_EXEMPLARS, _IMAGINED = 30, 40  # a class
# Real texts are far less pure than imagined ones. So the boundary lies only this share of the way from
# imagined texts on other topics to those on the seeds' topics.
_REACH = 0.12
_SHARPNESS = 5.0


def _mentions(seeds: list[str], texts: list[str]) -> IntArray:
    lexicon = Lexicon.of(fold_words(seeds))
    counted = map(lexicon.count, checked_runs(texts))
    return np.concatenate([np.diff(np.r_[0, counts.cumsum()][bounds]) for counts, _, bounds in counted])


def exemplars(examples: Examples, stream: list[str]) -> tuple[IntArray, IntArray]:
    """Texts of the stream that are full of one class's seed words, and their classes.

    They are for classes with hardly a labelled text. Half of them stay, to show what the stream holds.
    """
    seeds, classes = examples.seeds(), len(examples.labels)
    mentions = np.zeros((len(stream), classes), np.int32)
    for number in np.unique(seeds.y):
        mentions[:, number] = _mentions(list(seeds.subset(np.flatnonzero(seeds.y == number)).texts()), stream)
    leads = 2 * mentions.max(axis=1) - mentions.sum(axis=1)
    rows = np.flatnonzero(leads * _CHARACTERS_A_MENTION >= np.array(list(map(len, stream))).clip(min=1))
    y = mentions[rows].argmax(axis=1)
    wanted = np.bincount(examples.real().y, minlength=classes)[y] < FEWEST_KNOWN
    wanted &= (places_in_class(y) % 2 == 0) & (places_in_class(y) < 2 * _MOST_EXEMPLARS)
    return rows[wanted], y[wanted]


def without_seeds(examples: Examples, texts: list[str]) -> list[str]:
    """Texts that were picked for their seed words score as others on their topic do only without those."""
    reader = Lexicon.of((), fold_words(list(examples.seeds().texts())))
    return [reader.read([text]).replace("\0", "，") for text in texts]


def seeds_to_imagine(examples: Examples, known: IntArray) -> IntArray:
    """As many examples, with repeats, for each class of which `known` counts too few real texts."""
    chosen, is_seed = [examples.y[:0]], ~examples.is_real()
    for number in np.flatnonzero(known < FEWEST_KNOWN):
        rows = np.flatnonzero(examples.y == number)
        if is_seed[rows].any() or (len(rows) and known.sum() < FEWEST_KNOWN):
            chosen.append(np.resize(rows, _IMAGINED))
    return np.concatenate(chosen)


def imagined_finding(sifter: Sifter) -> Finding:
    """Where the texts on both sides of the boundary are imagined."""
    found = sifter.by_share(sifter.share(sifter.stream), rounds=1)
    others, own = (np.median(on_topic(margins)) for margins in (found.scored.stream, found.scored.held))
    return found._replace(cut=float(others + _REACH * (own - others)), sharpness=_SHARPNESS)
