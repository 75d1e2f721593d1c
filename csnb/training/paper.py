"""The published method: naive Bayes on the counts of expanded keyword clusters."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from csnb.aliases import IntArray, Label
from csnb.errors import CsnbError
from csnb.model.clusters import NO_CLUSTER, TermClusters
from csnb.model.decision import Decision
from csnb.model.model import Model
from csnb.model.word_scoring import WordScorer
from csnb.semantics.clusters import NO_ROW, cluster_words
from csnb.semantics.keywords import select_keywords
from csnb.semantics.sketches import sketches
from csnb.text.runs import checked_runs
from csnb.text.segmenting import Segmenter
from csnb.threads import map_in_threads
from csnb.training.bayes import class_totals, log_likelihoods, priors, strengths
from csnb.training.calibration import Calibration, HeldOut
from csnb.training.examples import Examples
from csnb.training.settings import PAPER_KEYWORDS, Settings
from csnb.training.shelf import in_parts
from csnb.vectors.bundled import bundled_vectors
from csnb.vectors.geometry import membership

DESCRIPTION = "CSNB as published: multinomial naive Bayes on the counts of expanded keyword clusters"
# Naive Bayes takes each word for fresh evidence, so its own probabilities are far too sure of long texts.
_TYPICAL = Calibration(sharpness=1.2, spread_power=0.55)


def count_words(segmented: Iterable[Sequence[str]]) -> tuple[csr_array, list[str]]:
    """Counts of shape (texts, vocabulary), and the vocabulary."""
    column_of: dict[str, int] = defaultdict(count().__next__)
    rows = [np.fromiter(map(column_of.__getitem__, words), np.int32, len(words)) for words in segmented]
    bounds = np.cumsum([0, *map(len, rows)])
    counts = csr_array(
        (np.ones(bounds[-1], np.int32), np.concatenate(rows), bounds), (len(rows), len(column_of))
    )
    counts.sum_duplicates()
    return counts, list(column_of)


def fit_paper(
    counts: csr_array, vocabulary: Sequence[str], y: IntArray, labels: Sequence[Label], settings: Settings
) -> Model:
    """Fit on segmented text: `counts` has shape (texts, vocabulary)."""
    vectors, segmenter = settings.user_vectors() or bundled_vectors(), settings.make_segmenter()
    columns = select_keywords(counts, y, settings.keywords or PAPER_KEYWORDS, settings.selector)
    if not len(columns):
        raise CsnbError(
            "The texts hold no word that could be a keyword. Check the stop words and the selector."
        )
    keywords = [vocabulary[column] for column in columns]
    words = list(dict.fromkeys([*keywords, *filter(segmenter.is_word, vectors.words)]))
    rows = np.array([vectors.row_of.get(word, NO_ROW) for word in words])
    threshold, threshold_source = settings.choose_threshold(vectors)
    clusters = cluster_words(np.arange(len(keywords)), rows, vectors.matrix, threshold)
    alone = np.flatnonzero(clusters[: len(keywords)] == NO_CLUSTER)
    clusters[alone] = clusters.max() + 1 + np.arange(len(alone))

    cluster_of = {
        word: cluster for word, cluster in zip(words, clusters.tolist(), strict=True) if cluster != NO_CLUSTER
    }
    of_column = np.array([cluster_of.get(word, NO_CLUSTER) for word in vocabulary])
    members = np.flatnonzero(of_column != NO_CLUSTER)
    merging = membership(members, of_column[members], (len(vocabulary), int(clusters.max()) + 1))
    totals = class_totals(counts, y, len(labels)).T.astype(np.float64) @ merging
    likelihoods = log_likelihoods(totals.T.toarray(), smoothing=1)

    of_term = np.array(list(cluster_of.values()), np.int32)
    return Model(
        scorer=WordScorer(segmenter, list(cluster_of), of_term, likelihoods, np.log(priors(y, len(labels)))),
        decision=Decision(list(labels), priors(y, len(labels))),
        clusters=TermClusters(
            of_term,
            len(keywords),
            strengths(totals.T, likelihoods).toarray(),
            sketches(of_term, rows[clusters != NO_CLUSTER], vectors.matrix),
        ),
        segmenter=segmenter,
        info={
            "method": "paper",
            "description": DESCRIPTION,
            "keywords": len(keywords),
            "similar_words": len(cluster_of) - len(keywords),
            "clusters": len(likelihoods),
            "threshold": threshold,
            "threshold_source": threshold_source,
        },
    )


def words_of(texts: Iterable[str], segmenter: Segmenter, workers: int | None) -> Iterable[list[str]]:
    """Each text's words, in order."""
    runs = (run for part in in_parts(texts) for run in checked_runs(part))
    for run in map_in_threads(lambda run: list(map(segmenter.words, run)), runs, workers):
        yield from run


def _held_out(examples: Examples, counts: csr_array, vocabulary: list[str], settings: Settings) -> HeldOut:
    rows, margins = [np.empty(0, np.intp)], [np.empty((0, len(examples.labels)), np.float32)]
    for held in examples.held_out_folds(settings.seed) if settings.held_out else []:
        try:
            fold = fit_paper(counts[~held], vocabulary, examples.y[~held], examples.labels, settings)
        except CsnbError:  # too few texts are left to give a keyword
            continue
        rows.append(np.flatnonzero(held))
        texts = list(examples.subset(rows[-1]).texts())
        margins.append(fold.decision_function(texts, workers=settings.workers))
    return HeldOut(np.concatenate(rows), examples.y[np.concatenate(rows)], np.vstack(margins))


def train_paper(examples: Examples, settings: Settings) -> Model:
    texts = settings.crew().steps(examples.texts(), "Segmenting", len(examples.y), "texts")
    counts, vocabulary = count_words(words_of(texts, settings.make_segmenter(), settings.workers))
    model = fit_paper(counts, vocabulary, examples.y, examples.labels, settings)
    held_out = _held_out(examples, counts, vocabulary, settings)
    decision = _TYPICAL.fitted(held_out).decision(examples.labels, model.decision.priors)
    return replace(
        model, decision=decision, info=model.info | {"sharpness": decision.sharpness} | held_out.facts()
    )
