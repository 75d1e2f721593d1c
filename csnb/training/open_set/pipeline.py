"""An open-set model from labels, seed words or both, top to bottom."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from csnb.aliases import IntArray
from csnb.errors import CsnbError
from csnb.model.model import Model
from csnb.training.calibration import nothing_held_out
from csnb.training.examples import Examples, places_in_class
from csnb.training.open_set.background import FOLDS, NO_FOLD, Finding, Sifter
from csnb.training.open_set.deciding import decided
from csnb.training.open_set.first_look import FirstLook
from csnb.training.open_set.imagining import on_any_topic, on_the_topics_of
from csnb.training.open_set.seeding import (
    FEWEST_KNOWN,
    exemplars,
    imagined_finding,
    seeds_to_imagine,
    without_seeds,
)
from csnb.training.open_set.teaching import NOTHING_TO_LEARN_FROM, taught
from csnb.training.plus.assembly import assemble
from csnb.training.plus.pipeline import telling_names
from csnb.training.plus.recipe import Recipe
from csnb.training.plus.workshop import Workshop
from csnb.training.pool import as_headlines, drawn_from, pool_of
from csnb.training.sample import Sample
from csnb.training.seeds import recipe_for_pool
from csnb.training.settings import Settings
from csnb.training.teacher.teacher import Teacher

_SMALLEST_STREAM, _LARGEST_STREAM = 100, 20_000
_IMAGINED, _IMAGINED_A_CLASS = 600, 20
_LONGEST_SEED = 100
# With only imagined texts to set it against, a lone topic's keywords would learn what all real texts share.
_LONE_TOPIC_VECTORS = 3
_HEADLINE = np.array([20])  # texts imagined from seed words serve best this short, for articles too


class _Extras(NamedTuple):
    """The texts that are scanned beside the examples."""

    names: list[str]
    exemplars: list[str]  # real texts that are full of seed words
    like_seeds: list[str]  # imagined texts on the topics
    stream: list[str]  # the rest of the real one, or else an imagined one


def _sample(rows: IntArray, members: csr_array) -> Sample:
    """With a last column for the texts that are in no class."""
    targets = hstack([members, csr_array((np.diff(members.indptr) == 0)[:, None])], "csr", np.float32)
    return Sample(rows, targets, np.ones(len(rows), np.float32))


def _stream(unlabelled: Iterable[str], examples: Examples, settings: Settings, headlines: bool) -> list[str]:
    drawn = drawn_from(unlabelled, settings)[:_LARGEST_STREAM]
    stream = pool_of(as_headlines(drawn, examples.real(), settings) if headlines else drawn, examples)
    return stream if len(stream) >= _SMALLEST_STREAM else []


def _folds(sample: Sample, held: IntArray, y: IntArray) -> IntArray:
    folds = np.full(len(sample.rows), NO_FOLD)
    folds[sample.rows.searchsorted(held)] = places_in_class(y) % FOLDS
    return folds


def _finding(sifter: Sifter, look: FirstLook | None, has_labels: bool, has_known: bool) -> Finding:
    """`look` is None where the stream is imagined."""
    if look is None:
        return sifter.by_recall() if has_known else imagined_finding(sifter)
    # Without its likeliest on-topic texts, or a topic that fills the stream would pass for background.
    start = sifter.share(sifter.stream[~look.likely_on])
    # Where a topic is rare, most texts with its seed words are on others, and so overrate its share.
    return sifter.by_share(start, most=1 if has_labels else look.largest_share)


def train_open_set(
    examples: Examples, settings: Settings, recipe: Recipe, unlabelled: Iterable[str] = ()
) -> Model:
    distinct, classes, seed = examples.shuffled(settings.seed), len(examples.labels), settings.seed
    real = distinct.real()
    has_labels = int((real.y < classes).sum()) >= FEWEST_KNOWN
    stream = _stream(unlabelled, distinct, settings, has_labels and recipe.headlines)
    picked, picked_y = exemplars(distinct, stream)
    known = np.bincount(np.r_[real.y, picked_y], minlength=classes)[:classes]
    has_known, seeds = known.sum() >= FEWEST_KNOWN, seeds_to_imagine(distinct, known)
    if stream and not has_known and settings.teacher is not None:
        raise CsnbError(NOTHING_TO_LEARN_FROM)
    if not has_known:  # nothing shows which of the stream's texts are on topic
        stream, picked, picked_y = [], picked[:0], picked_y[:0]
    alone = train_open_set(examples, replace(settings, teacher=None), recipe) if stream else None
    lengths = real.lengths if has_labels else np.array(list(map(len, stream)) or _HEADLINE)
    recipe = recipe if has_labels else recipe_for_pool(lengths, classes + 1, settings)
    if has_labels and classes == 1 and not stream:
        recipe = recipe.with_vectors(_LONE_TOPIC_VECTORS)

    names = telling_names(examples.labels)
    extras = _Extras(
        names=list(names.values()),
        exemplars=without_seeds(distinct, [stream[row] for row in picked.tolist()]),
        like_seeds=on_the_topics_of(
            [text[:_LONGEST_SEED] for text in distinct.subset(seeds).texts()], _HEADLINE, seed
        ),
        stream=[stream[row] for row in np.delete(np.arange(len(stream)), picked).tolist()]
        or on_any_topic(max(_IMAGINED, _IMAGINED_A_CLASS * classes), lengths, seed),
    )
    workshop = Workshop.of(distinct, [text for part in extras for text in part], settings, recipe)
    name_rows, picked_rows, like_seeds, stream_rows = np.split(
        workshop.more_rows, np.cumsum(list(map(len, extras)))[:-1]
    )
    labelled = (
        _sample(np.arange(len(distinct.y)), distinct.members())
        + Sample.of(name_rows, np.array(list(names), np.intp), classes + 1, recipe.name_weight)
        + Sample.of(picked_rows, picked_y, classes + 1)
        + _sample(like_seeds, distinct.members()[seeds])
    )
    if has_known:
        folds = _folds(
            labelled, np.r_[np.flatnonzero(distinct.is_real()), picked_rows], np.r_[real.y, picked_y]
        )
    else:
        folds = _folds(labelled, like_seeds, distinct.y[seeds])
    look = FirstLook.of(alone, extras.stream, settings.workers) if alone else None
    sifter = Sifter(workshop.fitter.quick(), recipe, labelled, folds, stream_rows)
    read = [*(stream[row] for row in picked.tolist()), *extras.stream] if stream else []  # each text whole
    if teacher := Teacher.of(settings, distinct, read, np.r_[picked_rows, stream_rows]):
        sifter = taught(sifter, teacher, on_labels=not len(picked))
    finding = _finding(sifter, look, has_labels, has_known)

    fitted = assemble(workshop.fitter.fit(finding.sample, recipe), workshop.fitter, recipe)
    scorer, clusters, decision, facts = decided(*fitted, finding, examples)
    if len(picked) or not has_known:  # nobody labelled the texts that were held out
        facts = nothing_held_out()
    share = (finding.share * len(stream_rows) + len(picked)) / len(stream) if stream else None
    facts |= {"unlabelled_used": len(stream), "share_on_topic": share}
    facts |= sifter.teacher.facts() if sifter.teacher else {}
    return workshop.model(scorer, clusters, decision, recipe, facts)
