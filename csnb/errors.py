"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class CsnbError(ValueError):
    """Says where, what, and what to do. The command line prints it without a traceback."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional library, so that its absence says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise CsnbError(
            f"{error.name} is not installed. It comes with the {extra} extra: "
            f'in the csnb folder, run pip install ".[{extra}]"'
        ) from error


@contextmanager
def needs_gensim(task: str) -> Iterator[None]:
    """Wrap the import of gensim, which is not installed on Python 3.14."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise CsnbError(
            f"{task} needs gensim, which is not installed ({error}). gensim 4.4 does not run on Python 3.14: "
            "use Python 3.11 to 3.13 for this step. A model trained there works here."
        ) from error
