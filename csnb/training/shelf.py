"""Data of any size in bounded memory: taken in parts, and kept on a shelf that spills to a temporary file."""

import pickle
import threading
import weakref
from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from tempfile import TemporaryFile, gettempdir
from typing import BinaryIO, Generic, TypeVar

from csnb.errors import CsnbError

Item = TypeVar("Item")

MOST_BYTES = 250_000_000  # of one shelf in memory. Training holds four at most
_PART_TEXTS, _PART_CHARACTERS = 10_000, 4_000_000  # a sweep over one part takes well under a second


def in_parts(texts: Iterable[str]) -> Iterator[list[str]]:
    part, size = [], 0
    for text in texts:
        part.append(text)
        size += len(text)
        if size >= _PART_CHARACTERS or len(part) >= _PART_TEXTS:
            yield part
            part, size = [], 0
    if part:
        yield part


class Shelf(Generic[Item]):
    """Threads may read it at once. The file has no name, so nothing else reads it and nothing is left."""

    def __init__(self, size_of: Callable[[Item], int], items: Iterable[Item] = ()) -> None:
        self._size_of, self._room = size_of, MOST_BYTES
        self._held: list[Item] = []
        self._ends = array("q", [0])
        self._lock = threading.Lock()
        for item in items:
            self.append(item)

    @cached_property
    def _file(self) -> BinaryIO:
        file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def append(self, item: Item) -> None:
        self._room -= self._size_of(item)
        if self._room >= 0:
            self._held.append(item)
        else:
            self._write(item)

    def _write(self, item: Item) -> None:
        try:
            self._file.seek(self._ends[-1])
            pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
            self._file.flush()
        except OSError as error:
            raise CsnbError(
                f"Training on this much text needs scratch space in {gettempdir()}: {error.strerror}. "
                "Set TMPDIR to a folder with more room."
            ) from error
        self._ends.append(self._file.tell())

    def __len__(self) -> int:
        return len(self._held) + len(self._ends) - 1

    def __getitem__(self, index: int) -> Item:
        if index < len(self._held):
            return self._held[index]
        with self._lock:
            self._file.seek(self._ends[index - len(self._held)])
            item: Item = pickle.load(self._file)
        return item

    def __iter__(self) -> Iterator[Item]:
        return map(self.__getitem__, range(len(self)))
