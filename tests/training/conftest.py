from functools import cache
from pathlib import Path

import pytest

import csnb

NEWS = Path(__file__).parents[2] / "corpora" / "news"


@pytest.fixture(scope="session")
def topic():
    """The project's own sample texts on a topic, by its file's name."""
    return cache(lambda name: csnb.read_labelled(NEWS / f"{name}.jsonl")[0])


@pytest.fixture(scope="session")
def all_news():
    """7,500 texts in 18 classes, sorted by class."""
    return csnb.read_labelled(NEWS)
