"""What a model is made of, and so what its file must hold."""

from dataclasses import dataclass
from typing import Any

from csnb.model.clusters import TermClusters
from csnb.model.decision import Decision
from csnb.model.scoring import ScanScorer
from csnb.model.seen import SeenTexts
from csnb.model.several import SeveralLabels
from csnb.model.word_scoring import WordScorer
from csnb.text.segmenting import Segmenter


@dataclass(frozen=True, eq=False, repr=False)
class Parts:
    scorer: ScanScorer | WordScorer  # text to margins
    decision: Decision | SeveralLabels  # margins to labels
    clusters: TermClusters
    segmenter: Segmenter
    info: dict[str, Any]
    seen: SeenTexts | None = None  # None where the training texts are not known
