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
