"""Format 2, which is what csnb writes. Every quoted name here is a part of the format."""

from typing import Any

import numpy as np

from csnb.model.clusters import TermClusters
from csnb.model.decision import Decision
from csnb.model.file.container import Array, Contents, laid_out, seal
from csnb.model.parts import Parts
from csnb.model.scoring import ScanScorer
from csnb.model.seen import SeenTexts
from csnb.model.several import SeveralLabels
from csnb.model.word_scoring import WordScorer
from csnb.scan.lexicon import Lexicon, one_a_line
from csnb.text.segmenting import Segmenter


def _segmenter_entry(segmenter: Segmenter) -> dict[str, Any]:
    return {
        "engine": segmenter.engine,
        "stop_words": sorted(segmenter.stop_words),
        "user_words": sorted(segmenter.user_words),
    }


def _segmenter(entry: dict[str, Any]) -> Segmenter:
    return Segmenter(entry["engine"], frozenset(entry["stop_words"]), frozenset(entry["user_words"]))


def _scorer_entries(scorer: ScanScorer | WordScorer) -> tuple[dict[str, Any], str, dict[str, Array]]:
    """Its constants, its terms and its arrays."""
    constants: dict[str, Any]
    if isinstance(scorer, WordScorer):
        constants = {"kind": "words", "segmenter": _segmenter_entry(scorer.segmenter)}
        return constants, one_a_line(scorer.terms), {"log_likelihoods": scorer.log_likelihoods}
    constants = {
        "kind": "scan",
        "silenced": scorer.lexicon.silenced,
        "lead": scorer.lexicon.lead,
        "lead_weight": scorer.lexicon.lead_weight,
        "counts_one_copy": scorer.lexicon.counts_one_copy,
        "usual_length": scorer.usual_length,
        "length_power": scorer.length_power,
    }
    return constants, scorer.lexicon.spelling, {"table": scorer.table, "term_weights": scorer.weights}


def _scorer(constants: dict[str, Any], arrays: dict[str, Array]) -> ScanScorer | WordScorer:
    spelling = str(arrays["terms"].data, "utf-16-le")
    if constants["kind"] == "words":
        segmenter, terms = _segmenter(constants["segmenter"]), spelling.split("\n")[:-1]
        return WordScorer(
            segmenter, terms, arrays["term_clusters"], arrays["log_likelihoods"], arrays["bias"]
        )
    if constants["kind"] != "scan":
        raise ValueError("its kind of scoring is unknown")
    return ScanScorer(
        Lexicon(
            spelling,
            tuple(constants["silenced"]),
            constants["lead"],
            constants["lead_weight"],
            constants["counts_one_copy"],
        ),
        table=arrays["table"],
        weights=arrays["term_weights"],
        bias=arrays["bias"],
        usual_length=constants["usual_length"],
        length_power=constants["length_power"],
    )


def _decision_entries(decision: Decision | SeveralLabels) -> tuple[dict[str, Any], dict[str, Array]]:
    if isinstance(decision, Decision):
        return {"kind": "softmax", "sharpness": decision.sharpness, "spread_power": decision.spread_power}, {}
    return {"kind": "logistic"}, {
        "slopes": decision.slopes,
        "offsets": decision.offsets,
        "cuts": decision.cuts,
    }


def _decision(header: dict[str, Any], arrays: dict[str, Array]) -> Decision | SeveralLabels:
    classes, priors, calibration = header["classes"], arrays["priors"], header["calibration"]
    narrowed_to = None if header["narrowed_to"] is None else tuple(header["narrowed_to"])
    shared = {"open_set": header["open_set"], "narrowed_to": narrowed_to}
    if calibration["kind"] == "softmax":
        return Decision(classes, priors, calibration["sharpness"], calibration["spread_power"], **shared)
    if calibration["kind"] != "logistic":
        raise ValueError("its kind of calibration is unknown")
    return SeveralLabels(classes, priors, arrays["slopes"], arrays["offsets"], arrays["cuts"], **shared)


def pack(parts: Parts) -> bytes:
    constants, spelling, arrays = _scorer_entries(parts.scorer)
    calibration, calibration_arrays = _decision_entries(parts.decision)
    if parts.clusters.sketches is not None:
        arrays["cluster_sketches"] = parts.clusters.sketches
    if parts.seen is not None:
        arrays["seen_texts"] = parts.seen.marks
    entries, body = laid_out(
        {
            "terms": np.frombuffer(spelling.encode("utf-16-le"), np.uint8),
            **arrays,
            "bias": parts.scorer.bias,
            "priors": parts.decision.priors,
            **calibration_arrays,
            "term_clusters": parts.clusters.of_term,
            "cluster_strengths": parts.clusters.strength,
        }
    )
    header = {
        "classes": parts.decision.classes,
        "narrowed_to": parts.decision.narrowed_to,
        "open_set": parts.decision.open_set,
        "scoring": constants,
        "calibration": calibration,
        "keyword_count": parts.clusters.keyword_count,
        "segmenter": _segmenter_entry(parts.segmenter),
        "info": parts.info,
        "arrays": entries,
    }
    return seal(2, header, body)


def unpack(contents: Contents) -> Parts:
    header = contents.header
    arrays = {name: contents.array(entry) for name, entry in header["arrays"].items()}
    return Parts(
        scorer=_scorer(header["scoring"], arrays),
        decision=_decision(header, arrays),
        clusters=TermClusters(
            arrays["term_clusters"],
            header["keyword_count"],
            arrays["cluster_strengths"],
            arrays.get("cluster_sketches"),
        ),
        segmenter=_segmenter(header["segmenter"]),
        info=header["info"],
        seen=SeenTexts(arrays["seen_texts"]) if "seen_texts" in arrays else None,
    )
