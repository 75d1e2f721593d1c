"""Tell a file's format from its name and its start, and hand it to that format's reader."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module

from csnb.readers.batch import Batches
from csnb.readers.cells import trimmed
from csnb.readers.formats.catalog import BY_SUFFIX, FORMATS
from csnb.readers.limits import MAX_ROW_LENGTH
from csnb.readers.options import ReadOptions
from csnb.readers.sources.folders import Member
from csnb.readers.sources.names import stem_and_suffix
from csnb.readers.sources.streams import Stream
from csnb.readers.sources.text_files import TextFile

_PREVIEW_LENGTH = 20_000
_MAGIC = {magic: name for name, entry in FORMATS.items() for magic in entry.magic}


@cache
def _reader(input_format: str) -> Callable[..., Batches]:
    module, _, function = FORMATS[input_format].reader.partition(".")
    return getattr(import_module(f"csnb.readers.formats.{module}"), function)


@cache
def _patterns(kind: str) -> re.Pattern[str]:
    patterns = {name: getattr(entry, kind) for name, entry in FORMATS.items()}
    return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items() if pattern))


def _matching(kind: str, start: str) -> str | None:
    match = _patterns(kind).match(start)
    return match.lastgroup if match else None


def _binary_format(stream: Stream, member: Member, named: str | None) -> str | None:
    if member.live or not (named or not member.parts):  # an article in a folder is not examined
        return None
    start = stream.peek(8)
    return next((name for magic, name in _MAGIC.items() if start.startswith(magic)), None)


def _unmarked_format(file: TextFile, member: Member, options: ReadOptions) -> str:
    if member.parts:
        return "article" if len(file.preview(MAX_ROW_LENGTH + 1)) <= MAX_ROW_LENGTH else "lines"
    if options.text_column or options.label_column:
        return "csv"
    from csnb.readers.formats.delimited import find_delimiter

    return "tsv" if find_delimiter(file, options, ("\t",)) else "lines"


def _text_format(file: TextFile, member: Member, named: str | None, options: ReadOptions) -> str:
    if member.live:
        return "csv" if options.delimiter else "lines"
    start = trimmed(file.preview(_PREVIEW_LENGTH))
    if named and FORMATS[named].magic:
        named = "csv"  # exports often call a text table .xls
    return (
        _matching("signature", start)
        or named
        or ("csv" if options.delimiter else _matching("hint", start))
        or _unmarked_format(file, member, options)
    )


def file_batches(stream: Stream, member: Member, options: ReadOptions) -> Batches:
    """`stream` is the member's content, decompressed."""
    named = BY_SUFFIX.get(stem_and_suffix(member.name)[1])
    chosen = _binary_format(stream, member, named) or options.input_format
    if chosen and FORMATS[chosen].magic:
        return _reader(chosen)(stream, member, options)
    file = TextFile(stream, member.name, options.encoding, live=member.live)
    return _reader(chosen or _text_format(file, member, named, options))(file, options)
