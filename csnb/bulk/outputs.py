"""Keep an output from replacing an input, or from being read as one."""

from collections.abc import Iterable
from pathlib import Path

from csnb.aliases import StrPath
from csnb.errors import CsnbError


def check_not_an_input(output: StrPath, inputs: Iterable[StrPath]) -> None:
    target = Path(output).resolve()
    if target.is_file() and any(target.is_relative_to(Path(path).resolve()) for path in inputs):
        raise CsnbError(f"{output} is part of the input. Write somewhere else.")
