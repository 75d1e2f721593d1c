"""Check that a model's parts fit together, whichever version of the file they came from."""

from collections.abc import Iterable

import numpy as np

from csnb.model.clusters import NO_CLUSTER
from csnb.model.decision import Decision
from csnb.model.file.container import Array
from csnb.model.parts import Parts
from csnb.model.scoring import ScanScorer
from csnb.model.seen import MARK_BYTES
from csnb.model.several import SeveralLabels
from csnb.model.word_scoring import WordScorer
from csnb.scan.kernel import LONGEST_LEAD
from csnb.text.segmenting import Segmenter

_LARGEST = 1e12  # far above any fitted number, and small enough that no sum overflows
_MOST_LEAD_WEIGHT = 1000
_HALF_EXPONENT = 0x7C00
_NEEDED_INFO = {"method": str, "threshold": int | float, "threshold_source": str}


def _require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(f"something is wrong with its {what}")


def _is_within(value: object, least: float, most: float, kinds: tuple[type, ...] = (int, float)) -> bool:
    return type(value) in kinds and least <= value <= most  # type: ignore[operator]


def _are_words(words: Iterable[object]) -> bool:
    return all(type(word) is str and "\n" not in word for word in words)


def _check_numbers(array: Array, shape: tuple[int, ...], what: str) -> None:
    _require(array.shape == shape and array.dtype.kind == "f", what)
    if array.itemsize == 2:  # NumPy's own test is ten times as slow on these
        _require((array.view(np.uint16) & _HALF_EXPONENT).max(initial=0) < _HALF_EXPONENT, what)
    else:
        _require(abs(array).max(initial=0) < _LARGEST, what)


def _check_decision(decision: Decision | SeveralLabels) -> None:
    classes = decision.classes
    _require(type(classes) is list and len(set(classes)) == len(classes) > 0, "labels")
    _require(_are_labels(classes), "labels")
    _require(len(set(decision.offered)) == len(decision.offered) > 0, "choice of labels")
    _require(all(_is_within(at, 0, len(classes) - 1, (int,)) for at in decision.offered), "choice of labels")
    _require(type(decision.open_set) is bool, "choice of labels")
    _check_numbers(decision.priors, (decision.width,), "priors")
    _require(0 <= decision.priors.min() <= decision.priors.max() <= 1, "priors")
    if isinstance(decision, Decision):
        _require(_is_within(decision.sharpness, 1 / _LARGEST, _LARGEST), "calibration")
        _require(_is_within(decision.spread_power, 0, 1), "calibration")
        _require(abs(decision.priors.sum() - 1) < 1e-3, "priors")
    else:
        for part in (decision.slopes, decision.offsets, decision.cuts):
            _check_numbers(part, (decision.width,), "calibration")


def _are_labels(classes: list[str | int]) -> bool:
    return all(isinstance(label, str) for label in classes) or all(
        isinstance(label, int) for label in classes
    )


def _check_segmenter(segmenter: Segmenter) -> None:
    _require(_are_words(segmenter.stop_words | segmenter.user_words), "word lists")


def _check_scan_scorer(scorer: ScanScorer, terms: int, classes: int) -> None:
    lexicon = scorer.lexicon
    _require(len(lexicon) == terms and _are_words(lexicon.silenced), "terms")
    _require(_is_within(lexicon.lead, 0, LONGEST_LEAD, (int,)), "lead")
    _require(type(lexicon.counts_one_copy) is bool, "counting")
    _require(_is_within(lexicon.lead_weight, 1, _MOST_LEAD_WEIGHT, (int,)), "lead")
    _require(scorer.usual_length is None or _is_within(scorer.usual_length, 1e-3, _LARGEST), "usual length")
    _require(_is_within(scorer.length_power, 0, 1), "usual length")
    _check_numbers(scorer.table, (terms, classes), "table")
    _check_numbers(scorer.weights, (terms,), "term weights")


def _check_word_scorer(scorer: WordScorer, terms: int, shape: tuple[int, int]) -> None:
    _require(type(scorer.terms) is list and len(scorer.terms) == terms and _are_words(scorer.terms), "terms")
    _require(scorer.clusters.min(initial=0) >= 0, "clusters")
    _check_numbers(scorer.log_likelihoods, shape, "likelihoods")
    _check_segmenter(scorer.segmenter)


def check(parts: Parts) -> None:
    """Raises ValueError."""
    _check_decision(parts.decision)
    _check_segmenter(parts.segmenter)
    _require(
        all(isinstance(parts.info.get(name), kind) for name, kind in _NEEDED_INFO.items()), "description"
    )
    of_term, classes = parts.clusters.of_term, parts.decision.width
    terms, clusters = len(of_term), len(parts.clusters.strength)
    _require(of_term.ndim == 1 and of_term.dtype.kind == "i", "clusters")
    _require(of_term.min(initial=0) >= NO_CLUSTER and of_term.max(initial=NO_CLUSTER) < clusters, "clusters")
    _require(_is_within(parts.clusters.keyword_count, 0, terms, (int,)), "number of keywords")
    _check_numbers(parts.clusters.strength, (clusters, classes), "clusters")
    if (sketches := parts.clusters.sketches) is not None:
        members = np.count_nonzero(of_term != NO_CLUSTER)
        _require(sketches.shape == (members,) and sketches.dtype == np.uint64, "clusters")
    if (seen := parts.seen) is not None:
        _require(
            seen.marks.shape[1:] == (MARK_BYTES,) and seen.marks.dtype == np.uint8, "marks of seen texts"
        )
    _check_numbers(parts.scorer.bias, (classes,), "bias")
    if isinstance(parts.scorer, ScanScorer):
        _check_scan_scorer(parts.scorer, terms, classes)
    else:
        _check_word_scorer(parts.scorer, terms, (clusters, classes))
