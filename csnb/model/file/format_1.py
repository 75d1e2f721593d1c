"""Format 1, which csnb 0.1 wrote.

It holds its terms only as a double-array trie, numbers them from 1, and leaves out the scoring constants.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from csnb.aliases import IntArray
from csnb.model.clusters import TermClusters
from csnb.model.decision import Decision
from csnb.model.file.container import Contents
from csnb.model.parts import Parts
from csnb.model.scoring import ScanScorer
from csnb.model.word_scoring import WordScorer
from csnb.scan.lexicon import Lexicon
from csnb.text.folding import from_code_points, respelled
from csnb.text.segmenting import Segmenter
from csnb.text.whole_words import is_split_by_jieba

_LEAD_WEIGHT, _LENGTH_POWER = 3, 0.6


def _climb(nodes: IntArray, bases: IntArray, parents: IntArray) -> list[tuple[IntArray, IntArray]]:
    """From each term's last symbol to its first: for each step, the terms still climbing, and their symbols.

    A node's symbol is its slot minus its parent's base; a first symbol's is the slot itself.
    """
    steps: list[tuple[IntArray, IntArray]] = []
    terms = np.flatnonzero(nodes)
    nodes = nodes[terms]
    seen = np.zeros(len(parents), bool)
    while len(nodes):
        above = parents[nodes]
        steps.append((terms, nodes - np.where(above < 0, 0, bases[above])))
        seen[nodes] = True
        if len(steps) > np.count_nonzero(seen):
            raise ValueError("its trie has a loop")
        terms, nodes = terms[above >= 0], above[above >= 0]
    return steps


def _spelling(
    trie: dict[str, Any], characters: IntArray, contents: Contents, count: int | None = None
) -> str:
    in_use = np.unpackbits(contents.array(trie["in_use"])).view(bool)
    bases, parents = np.zeros(len(in_use), np.intp), np.full(len(in_use), -1)
    bases[in_use], parents[in_use] = contents.array(trie["bases"]), contents.array(trie["parents"])
    terms = contents.array(trie["terms"])
    # A term that folds like a later one has no node, and stays empty.
    nodes = np.zeros(1 + (len(terms) if count is None else count), np.intp)
    nodes[terms] = np.flatnonzero(in_use)
    steps = _climb(nodes[1:], bases, parents)
    lengths = np.zeros(len(nodes) - 1, np.intp)
    for climbing, _ in steps:
        lengths[climbing] += 1
    ends = (lengths + 1).cumsum() - 1
    points = np.full(len(lengths) + lengths.sum(), ord("\n"), np.uint32)
    for height, (climbing, symbols) in enumerate(steps, 1):
        points[ends[climbing] - height] = characters[symbols]
    return respelled(from_code_points(points))


def _segmenter(entry: dict[str, Any]) -> Segmenter:
    stop_words, user_words = (frozenset(entry[name]["items"]) for name in ("stop_words", "user_words"))
    return Segmenter(entry["engine"], stop_words, user_words)


def _scan_scorer(entry: dict[str, Any], contents: Contents) -> ScanScorer:
    lexicon, table = entry["lexicon"], contents.array(entry["table"])[1:]
    characters = contents.array(lexicon["alphabet"]["characters"])
    silenced = _spelling(lexicon["silenced"], characters, contents) if lexicon["silenced"] else ""
    return ScanScorer(
        Lexicon(
            _spelling(lexicon["trie"], characters, contents, len(table)),
            tuple(filter(None, silenced.split("\n"))),
            lexicon["lead"],
            _LEAD_WEIGHT,
            counts_one_copy=False,
        ),
        table=table,
        weights=contents.array(entry["weights"])[1:],
        bias=contents.array(contents.header["bias"]),
        usual_length=entry["usual_length"],
        length_power=_LENGTH_POWER,
    )


def _word_scorer(entry: dict[str, Any], contents: Contents) -> WordScorer:
    segmenter = _segmenter(entry["segmenter"])
    # Its counts are those of the pieces that jieba made of such words.
    kept_whole = frozenset(word for word in segmenter.user_words if not is_split_by_jieba(word))
    return WordScorer(
        replace(segmenter, user_words=kept_whole),
        terms=entry["words"],
        clusters=contents.array(contents.header["clusters"]["of_term"])[1:],
        log_likelihoods=contents.array(entry["log_likelihoods"]),
        bias=contents.array(contents.header["bias"]),
    )


def unpack(contents: Contents) -> Parts:
    header = contents.header
    scorer, clusters = header["scorer"], header["clusters"]
    return Parts(
        scorer=(_word_scorer if scorer["$"] == "WordScorer" else _scan_scorer)(scorer, contents),
        # Its table and bias are sharpened already.
        decision=Decision(header["labels"], contents.array(header["priors"]), sharpness=1.0),
        clusters=TermClusters(
            contents.array(clusters["of_term"])[1:],
            clusters["keyword_count"],
            contents.array(clusters["strength"]),
        ),
        segmenter=_segmenter(header["segmenter"]),
        info=header["info"],
    )
