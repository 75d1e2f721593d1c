"""From a fit with an off-topic column to a scorer and a decision that keep to the boundary found."""

from dataclasses import replace
from typing import Any

import numpy as np

from csnb.model.clusters import TermClusters
from csnb.model.decision import Decision
from csnb.model.scoring import ScanScorer
from csnb.model.several import SeveralLabels
from csnb.training import several
from csnb.training.calibration import HeldOut
from csnb.training.examples import Examples
from csnb.training.open_set.background import Finding, on_topic

Decided = tuple[ScanScorer, TermClusters, Decision | SeveralLabels, dict[str, Any]]


def _one_label(scorer: ScanScorer, clusters: TermClusters, finding: Finding, examples: Examples) -> Decided:
    offsets = np.r_[np.zeros(len(examples.labels)), finding.cut].astype(np.float32)
    held_out = HeldOut(np.arange(len(finding.truth)), finding.truth.argmax(axis=1), finding.scored.held)
    sizes = examples.members().sum(axis=0)
    priors = np.r_[finding.share * sizes / sizes.sum(), 1 - finding.share].astype(np.float64)
    decision = Decision(examples.labels, priors, finding.sharpness, open_set=True)
    return replace(scorer, bias=scorer.bias + offsets), clusters, decision, held_out.shifted(offsets).facts()


def _several_labels(
    scorer: ScanScorer, clusters: TermClusters, finding: Finding, examples: Examples
) -> Decided:
    """The off-topic column goes. The texts that it would take teach each label's probability instead."""
    held, stream = (np.ascontiguousarray(margins[:, :-1]) for margins in finding.scored)
    truth, is_off = finding.truth[:, :-1], on_topic(finding.scored.stream) < finding.cut
    margins, known = np.r_[held, stream[is_off]], np.r_[truth, np.zeros(stream[is_off].shape, bool)]
    priors = finding.share * examples.members().mean(axis=0)
    decision = several.calibrated(examples.labels, priors, margins, known, open_set=True)
    # As many of all these texts get a label as the off-topic column would let through.
    passing = np.r_[on_topic(finding.scored.held) >= finding.cut, ~is_off].mean()
    best = (np.r_[held, stream] * decision.slopes + decision.offsets).max(axis=1)
    decision = replace(decision, offsets=decision.offsets - np.quantile(best, 1 - passing))
    return (
        replace(scorer, table=np.ascontiguousarray(scorer.table[:, :-1]), bias=scorer.bias[:-1]),
        replace(clusters, strength=np.ascontiguousarray(clusters.strength[:, :-1])),
        decision,
        several.held_out_facts(decision, held, truth),
    )


def decided(scorer: ScanScorer, clusters: TermClusters, finding: Finding, examples: Examples) -> Decided:
    """The last of the four is the held-out facts."""
    return (_several_labels if examples.several else _one_label)(scorer, clusters, finding, examples)
