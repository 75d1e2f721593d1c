import pytest

from csnb.comparison.gathering import gather
from csnb.training.settings import Settings


@pytest.fixture(scope="session")
def corpus_of():
    return lambda texts, labels: gather((texts, labels), None, None, Settings(workers=1))[0]


@pytest.fixture(scope="session")
def corpus(corpus_of, news):
    return corpus_of(*news)
