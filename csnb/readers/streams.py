"""Open a file's bytes, compressed or not."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from importlib import import_module
from math import inf
from typing import Any

from csnb.errors import CsnbError
from csnb.readers.limits import MAX_EXPANSION, Allowance

_COMPRESSION = rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9](?:1AY|\x17rE))|(?P<lzma>\xfd7zXZ)"
_TRIAL_BYTES = 2**18
_UNSUPPORTED = (b"Rar!\x1a", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd", b"PAR1\x15")


@contextmanager
def naming_damage(name: str) -> Iterator[None]:
    """Wrap calls to an unpacking library. Each has errors of its own, with no common base."""
    try:
        yield
    except (CsnbError, MemoryError):
        raise
    except Exception as error:
        raise CsnbError(f"{name} is damaged or cut short ({error}). Get or save it again.") from error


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


def _refuse_early(unpacked: io.BufferedReader, packed: io.BufferedReader) -> None:
    """Run ahead while the file unpacks suspiciously well, to meet the limit before any slow work."""
    size = 0
    while packed.tell() < _TRIAL_BYTES + size / MAX_EXPANSION and (block := unpacked.read(_TRIAL_BYTES)):
        size += len(block)
    packed.seek(0)


def decompressed(stream: io.BufferedReader, name: str, allowance: Allowance) -> io.BufferedReader:
    start = stream.peek(8)
    if start.startswith(_UNSUPPORTED):
        raise CsnbError(f"{name}: rar, 7z, zstd and Parquet files are not read. Unpack or convert it first.")
    if compression := re.match(_COMPRESSION, start):
        unpack = import_module(str(compression.lastgroup)).open
        if stream.seekable() and stream.tell() == 0:
            _refuse_early(guarded(unpack(stream), name, copy(allowance)), stream)
        return guarded(unpack(stream), name, allowance)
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


@contextmanager
def open_binary(path: str | os.PathLike[str]) -> Iterator[io.BufferedReader]:
    """The content of a plain, gz, bz2 or xz file, whatever its name."""
    with open_packed(path) as stream:
        yield decompressed(stream, str(path), allowance_for(stream, str(path)))
