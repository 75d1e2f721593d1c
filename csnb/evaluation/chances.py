"""One view of every kind of model's probabilities, for ranking texts by doubt."""

import numpy as np

from csnb.aliases import FloatArray
from csnb.model.model import Model
from csnb.model.several import SeveralLabels

_LEAST, _LEAST_REMAINDER = 1e-30, 1e-7  # what single precision still tells from 0, alone and beside 1


def log_chances(model: Model, texts: list[str]) -> FloatArray:
    """Log-probabilities, with a last column for off topic. With several labels, log-odds above thresholds."""
    decision, chances = model.decision, model.predict_proba(texts).astype(np.float64)
    logs = np.log(np.maximum(chances, _LEAST))
    if isinstance(decision, SeveralLabels):
        return logs - np.log(np.maximum(1 - chances, _LEAST_REMAINDER)) - decision.cuts[decision.offered]
    if decision.open_set:
        return np.column_stack([logs, np.log(np.maximum(1 - chances.sum(axis=1), _LEAST_REMAINDER))])
    return logs
