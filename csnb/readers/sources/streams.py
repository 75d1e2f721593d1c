"""Open a file's bytes, compressed or not."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from math import inf
from typing import Any

from csnb.errors import CsnbError
from csnb.readers.limits import MAX_EXPANSION, Allowance
from csnb.readers.sources.compression import COMPRESSION, unpacking

SMALL_FILE = 2**16  # bytes
_TRIAL_BYTES = 2**18
_UNSUPPORTED = (b"Rar!\x1a", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd")


@contextmanager
def naming_damage(name: str) -> Iterator[None]:
    """Wrap calls to an unpacking library. Each has errors of its own, with no common base."""
    try:
        yield
    except (CsnbError, MemoryError):
        raise
    except Exception as error:
        raise CsnbError(f"{name} is damaged or cut short ({error}). Get or save it again.") from error


class Held(io.BytesIO):
    """A small file, read in one go. Over a folder of articles, buffers cost more than the reading."""

    def peek(self, size: int) -> bytes:
        start = self.tell()
        return self.getvalue()[start : start + size]


Stream = io.BufferedReader | Held


class _Unpacked(io.RawIOBase):
    def __init__(self, stream: Any, name: str, allowance: Allowance) -> None:
        self._stream, self._name, self._allowance = stream, name, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with naming_damage(self._name):
            data = self._stream.read(len(buffer))
        self._allowance.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


def guarded(stream: Any, name: str, allowance: Allowance) -> io.BufferedReader:
    """An unpacking stream that stops at the limit, and names the file if it is damaged."""
    return io.BufferedReader(_Unpacked(stream, name, allowance))


def _refuse_early(unpacked: io.BufferedReader, packed: Stream) -> None:
    """Run ahead while the file unpacks suspiciously well, to meet the limit before any slow work."""
    size = 0
    while packed.tell() < _TRIAL_BYTES + size / MAX_EXPANSION and (block := unpacked.read(_TRIAL_BYTES)):
        size += len(block)
    packed.seek(0)


def decompressed(stream: Stream, name: str, allowance: Allowance) -> Stream:
    start = stream.peek(8)
    if start.startswith(_UNSUPPORTED):
        raise CsnbError(f"{name}: rar, 7z and zstd files are not read. Unpack it first.")
    if compression := COMPRESSION.match(start):
        method = str(compression.lastgroup)
        if stream.seekable() and stream.tell() == 0:
            _refuse_early(guarded(unpacking(method, stream), name, copy(allowance)), stream)
        return guarded(unpacking(method, stream), name, allowance)
    return stream


def allowance_for(stream: io.BufferedReader, name: str) -> Allowance:
    return Allowance(name, os.fstat(stream.fileno()).st_size or inf)  # a pipe has no size


def no_such_file(path: str | os.PathLike[str]) -> CsnbError:
    return CsnbError(f"{path or 'An empty path'}: no such file or folder. Check the name.")


def open_packed(path: str | os.PathLike[str]) -> io.BufferedReader:
    try:
        return open(path, "rb")  # noqa: PTH123  # quicker, over many small files
    except FileNotFoundError:
        raise no_such_file(path) from None
    except OSError as error:
        raise CsnbError(f"{path} cannot be opened: {error.strerror}.") from None


def held_if_small(path: str) -> Held | None:
    try:
        file = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            content = os.read(file, SMALL_FILE)
            return Held(content) if len(content) < SMALL_FILE and not os.read(file, 1) else None
        finally:
            os.close(file)
    except OSError:
        return None  # `open_packed` says why


def seekable(stream: Stream) -> Stream:
    return stream if stream.seekable() else Held(stream.read())


@contextmanager
def open_binary(path: str | os.PathLike[str]) -> Iterator[Stream]:
    """The content of a plain, gz, bz2 or xz file, whatever its name."""
    with open_packed(path) as stream:
        yield decompressed(stream, str(path), allowance_for(stream, str(path)))
