"""Stream the records under a path, labelled or not."""

import sys
import warnings
from collections.abc import Iterator
from itertools import chain, groupby
from os import PathLike
from typing import Any, cast

from csnb.readers.batch import Batch
from csnb.readers.decoding import Undecodable
from csnb.readers.folders import Member, Paths, as_paths, members
from csnb.readers.formats import file_batches, is_named_as_data, is_named_as_other
from csnb.readers.options import DEFAULTS, ReadOptions
from csnb.readers.records import Batches, NoLabel, Record, in_batches
from csnb.readers.streams import allowance_for, decompressed

UNDECODABLE = "not readable as text"
_OTHER_KIND = "not a text file"


def member_batches(member: Member, options: ReadOptions) -> Batches:
    """An unreadable article in a folder gives one empty record that says why. A data file raises."""
    name, started = member.name, False
    if member.stream is None or (member.parts and is_named_as_other(name)):
        yield [Record("", NoLabel(_OTHER_KIND, f"{name} is not a text file."), {"file": name}, name)]
        return
    try:
        stream = decompressed(member.stream, name, member.allowance)
        for batch in file_batches(stream, name, options, member.allowance, in_folder=bool(member.parts)):
            started = True
            yield batch
    except Undecodable as error:
        if started or not member.parts or is_named_as_data(name):
            raise
        yield [Record("", NoLabel(UNDECODABLE, str(error)), {"file": name}, name)]


def is_unreadable(record: Record) -> bool:
    return isinstance(record.given_label, NoLabel) and record.given_label.reason in (UNDECODABLE, _OTHER_KIND)


def standard_input_batches(options: ReadOptions) -> Batches:
    name, packed = "standard input", cast(Any, sys.stdin.buffer)
    allowance = allowance_for(packed, name)
    return file_batches(decompressed(packed, name, allowance), name, options, allowance, live=True)


def _warning_of_unreadable(batches: Batches) -> Iterator[Record]:
    for batch in batches:
        if is_unreadable(batch[0]):
            warnings.warn(f"Read as empty: {batch[0].given_label.advice}", stacklevel=2)
        yield from batch


def _record_lists(path: str | PathLike[str], options: ReadOptions = DEFAULTS) -> Batches:
    """Lists of records, in flat memory. For "-", each list is what standard input has delivered so far."""
    if str(path) == "-":
        yield from standard_input_batches(options)
        return
    for in_folder, files in groupby(members(path, options), lambda member: bool(member.parts)):
        batches = chain.from_iterable(member_batches(member, options) for member in files)
        yield from in_batches(_warning_of_unreadable(batches)) if in_folder else batches


def read_batches(path: str | PathLike[str], options: ReadOptions = DEFAULTS) -> Iterator[Batch]:
    for records in filter(None, _record_lists(path, options)):
        yield Batch([record.text for record in records], rows=[record.fields for record in records])


def read_records(path: str | PathLike[str], options: ReadOptions = DEFAULTS) -> Iterator[Record]:
    """One record for each row, line or article, empty ones included."""
    return chain.from_iterable(_record_lists(path, options))


def read_texts(paths: Paths, options: ReadOptions = DEFAULTS) -> Iterator[str]:
    return (record.text for path in as_paths(paths) for record in read_records(path, options))
