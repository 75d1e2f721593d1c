"""Open a saved model, or the starter model."""

from collections.abc import Iterable
from functools import cache, lru_cache

from csnb.aliases import Label, StrPath
from csnb.files import DATA
from csnb.model.file import container
from csnb.model.model import Model, from_bytes
from csnb.model.results import Prediction
from csnb.text.inputs import checked_text

STARTER = DATA / "starter.csnb"


def load(path: StrPath | None = None) -> Model:
    """The model saved at `path`; with no path, the starter model."""
    return _starter() if path is None else from_bytes(container.read(path), str(path))


@cache
def _starter() -> Model:
    return load(STARTER)


@lru_cache(maxsize=4)
def _narrowed_starter(labels: tuple[Label, ...] | str) -> Model:
    return _starter().narrowed(labels)


def classify(
    text: str, *, labels: Iterable[Label] | None = None, top_k: int = 1, min_probability: float = 0.0
) -> Prediction:
    """Classify one text with the starter model, among all its topics or only `labels`."""
    if labels is None:
        model = _starter()
    else:
        model = _narrowed_starter(labels if isinstance(labels, str) else tuple(labels))
    return model.classify([checked_text(text)], top_k=top_k, min_probability=min_probability)[0]
