"""What every output format is written from, and written to."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from csnb.readers import Batch

Column = Any  # a list or tuple of values, or an array of probabilities


class Rows(NamedTuple):
    """Some rows, held as columns because an object for each would cost more than scoring its text."""

    own: dict[str, Column]  # csnb's columns, which come first and are the same in every batch
    given: Batch  # the input's


class Output(NamedTuple):
    stream: IO[bytes]
    file: Path | None = None  # where the stream leads, if it is a new file that may be rewritten

    @contextmanager
    def scratch_folder(self) -> Iterator[Path]:
        """On the output's disk, since the temporary folder may be small."""
        from tempfile import TemporaryDirectory

        with TemporaryDirectory(prefix=".csnb-", dir=self.file and self.file.parent) as folder:
            yield Path(folder)


def carried_name(name: str, own: Collection[str], given: Collection[str]) -> str:
    """An input column named like one of csnb's, such as `label`, becomes `input_label`."""
    if name in own:
        while name in own or name in given:
            name = f"input_{name}"
    return name


class Layout:
    """A table's columns so far. They keep their order, and a later row or file may add to them."""

    def __init__(self) -> None:
        self._own: Collection[str] = ()
        self._given: dict[str, None] = {}

    def names(self) -> list[str]:
        return [*self._own, *(carried_name(name, self._own, self._given) for name in self._given)]

    def arrange(self, own: dict[str, Column], given: dict[str, Column]) -> list[Column]:
        """The values under each of `names`."""
        self._own = list(own)
        self._given |= dict.fromkeys(given)
        absent = [None] * len(own[self._own[0]]) if len(given) < len(self._given) else None
        return [*own.values(), *(given.get(name, absent) for name in self._given)]
