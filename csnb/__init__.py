"""Classify Chinese news. Names load on first use, so that predicting never imports what training needs."""

from typing import TYPE_CHECKING

from csnb.lazy import lazy_names

if TYPE_CHECKING:
    from csnb.comparison import compare as compare
    from csnb.errors import CsnbError as CsnbError
    from csnb.estimator import CSNBClassifier as CSNBClassifier
    from csnb.evaluation.audit import audit as audit
    from csnb.evaluation.evaluate import evaluate as evaluate
    from csnb.evaluation.suggest import suggest as suggest
    from csnb.model.loading import classify as classify
    from csnb.model.loading import load as load
    from csnb.model.model import Model as Model
    from csnb.readers import read_labelled as read_labelled
    from csnb.training.train import train as train
    from csnb.training.train import train_from_seed_words as train_from_seed_words
    from csnb.vectors.files import load_vectors as load_vectors
    from csnb.vectors.word2vec import embed as embed

__version__ = "0.2.0"

_HOMES = {
    "CSNBClassifier": "estimator",
    "CsnbError": "errors",
    "Model": "model.model",
    "audit": "evaluation.audit",
    "classify": "model.loading",
    "compare": "comparison",
    "embed": "vectors.word2vec",
    "evaluate": "evaluation.evaluate",
    "load": "model.loading",
    "load_vectors": "vectors.files",
    "read_labelled": "readers",
    "suggest": "evaluation.suggest",
    "train": "training.train",
    "train_from_seed_words": "training.train",
}
__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
