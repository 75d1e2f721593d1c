"""An open-set model from labels, seed words or both, top to bottom."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from csnb.aliases import IntArray
from csnb.model.model import Model
from csnb.training.examples import Examples, places_in_class
from csnb.training.open_set.background import FOLDS, NO_FOLD, Finding, Scored, Sifter, on_topic
from csnb.training.open_set.deciding import decided
from csnb.training.open_set.imagining import on_any_topic, on_the_topics_of
from csnb.training.plus.assembly import assemble
from csnb.training.plus.pipeline import telling_names
from csnb.training.plus.recipe import Recipe
from csnb.training.plus.workshop import Workshop
from csnb.training.pool import as_headlines, drawn_from, pool_of
from csnb.training.sample import Sample
from csnb.training.seeds import recipe_for_pool
from csnb.training.settings import Settings

_FEWEST_KNOWN = 6  # labelled texts on topic; fewer cannot show how on-topic texts score
_SMALLEST_STREAM, _LARGEST_STREAM = 100, 20_000
_IMAGINED, _IMAGINED_A_CLASS, _IMAGINED_FROM_SEEDS = 600, 20, 40
_ANY_LENGTH = np.array([20, 200, 1000])
_LONGEST_SEED = 100
_SEED_VECTORS = 2.0  # real texts share few terms with seed words, so the vectors count for more


class _Extras(NamedTuple):
    """The texts that are scanned beside the examples."""

    names: list[str]
    like_seeds: list[str]  # imagined texts on the topics
    any_topic: list[str]  # an imagined stream
    stream: list[str]


def _sample(rows: IntArray, members: csr_array, weight: float = 1.0) -> Sample:
    """With a last column for the texts that are in no class."""
    targets = hstack([members, csr_array((np.diff(members.indptr) == 0)[:, None])], "csr", np.float32)
    return Sample(rows, targets, np.full(len(rows), weight, np.float32))


def _seeds_to_imagine(examples: Examples) -> IntArray:
    """As many of the examples for each class, with repeats."""
    classes = (np.flatnonzero(examples.y == number) for number in range(len(examples.labels)))
    return np.concatenate([np.resize(rows, _IMAGINED_FROM_SEEDS) for rows in classes if len(rows)])


def _stream(unlabelled: Iterable[str], examples: Examples, seed: int, headlines: bool) -> list[str]:
    drawn = drawn_from(unlabelled, seed)[:_LARGEST_STREAM]
    stream = pool_of(as_headlines(drawn, examples.real()) if headlines else drawn, examples)
    return stream if len(stream) >= _SMALLEST_STREAM else []


def _folds(sample: Sample, held: IntArray, y: IntArray) -> IntArray:
    folds = np.full(len(sample.rows), NO_FOLD)
    folds[sample.rows.searchsorted(held)] = places_in_class(y) % FOLDS
    return folds


def _finding_from_seeds(imagined: Sifter, real: Sifter) -> Finding:
    """Seed words do not score as real texts do, so a model of imagined texts makes the first guesses."""
    first = imagined.by_share(imagined.share(), rounds=1)
    if not len(real.stream):
        return first
    margins = imagined.fitter.margins(imagined.fitter.fit(first.sample, imagined.recipe), real.stream)
    return real.by_share((Scored(margins[:0], margins), float((on_topic(margins) > first.cut).mean())))


def train_open_set(
    examples: Examples, settings: Settings, recipe: Recipe, unlabelled: Iterable[str] = ()
) -> Model:
    distinct, classes, seed = examples.shuffled(settings.seed), len(examples.labels), settings.seed
    has_known = int((distinct.real().y < classes).sum()) >= _FEWEST_KNOWN
    stream = _stream(unlabelled, distinct, seed, has_known and recipe.headlines)
    lengths, seeds = distinct.real().lengths, distinct.y[:0]
    if not has_known:
        lengths, seeds = np.array(list(map(len, stream)) or _ANY_LENGTH), _seeds_to_imagine(distinct)
        recipe = recipe_for_pool(lengths, classes + 1, settings)
        recipe = recipe if recipe.headlines else recipe.with_vectors(_SEED_VECTORS)
    names = telling_names(examples.labels)
    imagined = 0 if has_known and stream else max(_IMAGINED, _IMAGINED_A_CLASS * classes)
    extras = _Extras(
        list(names.values()),
        on_the_topics_of([text[:_LONGEST_SEED] for text in distinct.subset(seeds).texts()], lengths, seed),
        on_any_topic(imagined, lengths, seed),
        stream,
    )
    workshop = Workshop.of(distinct, [text for part in extras for text in part], settings, recipe)
    name_rows, like_seeds, any_topic, stream_rows = np.split(
        workshop.more_rows, np.cumsum(list(map(len, extras)))[:-1]
    )

    quick, members = workshop.fitter.quick(), distinct.members()
    labelled = _sample(np.arange(len(distinct.y)), members)
    labelled += Sample.of(name_rows, np.array(list(names), np.intp), classes + 1, recipe.name_weight)
    if has_known:
        held = np.flatnonzero(distinct.is_real())
        sifter = Sifter(
            quick,
            recipe,
            labelled,
            _folds(labelled, held, distinct.y[held]),
            stream_rows if stream else any_topic,
        )
        finding = sifter.by_share(sifter.share()) if stream else sifter.by_recall()
    else:
        both = labelled + _sample(like_seeds, members[seeds])
        finding = _finding_from_seeds(
            Sifter(quick, recipe, both, _folds(both, like_seeds, distinct.y[seeds]), any_topic),
            Sifter(quick, recipe, labelled, np.full(len(labelled.rows), NO_FOLD), stream_rows),
        )
    fitted = assemble(workshop.fitter.fit(finding.sample, recipe), workshop.fitter, recipe)
    scorer, clusters, decision, facts = decided(*fitted, finding, examples)
    if not has_known:  # the texts that were held out were imagined
        facts = {"held_out_f1": None, "held_out_texts": 0}
    facts |= {"unlabelled_used": len(stream), "share_on_topic": finding.share if stream else None}
    return workshop.model(scorer, clusters, decision, recipe, facts)
