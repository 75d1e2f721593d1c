"""Stream the texts under a path, labelled or not."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from csnb.errors import CsnbError
from csnb.readers.batch import Batch, Batches, joined
from csnb.readers.formats.catalog import is_named_as_data, is_named_as_other
from csnb.readers.formats.choosing import file_batches
from csnb.readers.formats.plain import article_batch
from csnb.readers.labels import NoLabel
from csnb.readers.limits import BATCH_CHARACTERS, BATCH_ROWS
from csnb.readers.options import DEFAULTS, ReadOptions
from csnb.readers.reasons import NOT_TEXT, UNDECODABLE
from csnb.readers.sources.decoding import BLOCK_SIZE, Undecodable
from csnb.readers.sources.folders import Member, Paths, as_paths, members
from csnb.readers.sources.streams import Held, allowance_for, decompressed

STANDARD_INPUT = "standard input"


def is_pipe(path: str | PathLike[str]) -> bool:
    """Whether it can be read only once."""
    return str(path) == "-" or Path(path).is_fifo() or Path(path).is_char_device()


def input_members(path: str | PathLike[str], options: ReadOptions) -> Iterator[Member]:
    """The files under a path, where "-" is standard input."""
    if str(path) != "-":
        return members(path, options)
    if sys.stdin is None:
        raise CsnbError("Standard input is closed. Name a file.")
    # Not sys.stdin.buffer: Python cannot exit while another thread waits in that.
    stream = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    with suppress(ImportError, AttributeError, OSError):  # on Linux, a wider pipe gives larger batches
        import fcntl

        fcntl.fcntl(stream, fcntl.F_SETPIPE_SZ, BLOCK_SIZE)
    return iter([Member(STANDARD_INPUT, (), stream, allowance_for(stream, STANDARD_INPUT), live=True)])


def member_batches(member: Member, options: ReadOptions) -> Batches:
    """An unreadable article in a folder gives one empty text whose label says why. A data file raises."""
    name, started = member.name, False
    if member.stream is None or (member.parts and is_named_as_other(name)):
        yield article_batch("", name, NoLabel(NOT_TEXT, f"{name} is not a text file."))
        return
    try:
        for batch in file_batches(decompressed(member.stream, name, member.allowance), member, options):
            started = True
            yield batch
    except Undecodable as error:
        if started or not member.parts or is_named_as_data(name):
            raise
        yield article_batch("", name, NoLabel(UNDECODABLE, str(error)))


def is_unreadable(label: Any) -> bool:
    return isinstance(label, NoLabel) and label.reason in (UNDECODABLE, NOT_TEXT)


def _warn_of_losses(batch: Batch) -> None:
    if is_unreadable(batch.labels[0]):
        warnings.warn(f"Read as empty: {batch.labels[0].advice}", stacklevel=3)
    if batch.note:
        warnings.warn(batch.note, stacklevel=3)


def _size(batch: Batch, member: Member) -> int:
    """About how many bytes a small file's batch holds, in all its columns."""
    packed = len(member.stream.getvalue()) if isinstance(member.stream, Held) else 0
    return max(packed, sum(map(len, batch.texts)))


def read_batches(path: str | PathLike[str], options: ReadOptions = DEFAULTS) -> Batches:
    """In flat memory, and never empty. For "-", a batch is what standard input has delivered so far."""
    waiting: list[Batch] = []  # from small files, to be joined
    waiting_shape, rows, size = None, 0, 0
    for member in input_members(path, options):
        is_small = isinstance(member.stream, Held) or member.stream is None
        for batch in member_batches(member, options):
            _warn_of_losses(batch)
            joins = is_small and len(batch) < BATCH_ROWS // 8 and batch.arrow is None
            shape = (batch.by_row or list(batch.columns), batch.text_columns) if joins else None
            if waiting and (shape != waiting_shape or rows >= BATCH_ROWS or size >= 2 * BATCH_CHARACTERS):
                yield joined(waiting)
                waiting, rows, size = [], 0, 0
            if joins:
                waiting.append(batch)
                waiting_shape, rows = shape, rows + len(batch)
                size += _size(batch, member)
            else:
                yield batch
    if waiting:
        yield joined(waiting)


def read_texts(paths: Paths, options: ReadOptions = DEFAULTS) -> Iterator[str]:
    return chain.from_iterable(
        batch.texts for path in as_paths(paths) for batch in read_batches(path, options)
    )
