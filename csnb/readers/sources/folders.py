"""The files under a path, be it a file, a folder or an archive."""

import os
from collections.abc import Iterable, Iterator
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from csnb.errors import CsnbError
from csnb.junk import is_junk
from csnb.readers.formats.catalog import is_named_as_data
from csnb.readers.limits import Allowance
from csnb.readers.options import ReadOptions
from csnb.readers.sources.archives import archive_entries, is_archive
from csnb.readers.sources.names import readable_name, stem_and_suffix
from csnb.readers.sources.streams import (
    Stream,
    allowance_for,
    decompressed,
    held_if_small,
    no_such_file,
    open_packed,
)

_ARCHIVE_SUFFIXES = ("zip", "tar", "tgz", "tbz2", "txz")

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class Member(NamedTuple):
    """A file that is open until the next one is asked for."""

    name: str
    parts: tuple[str, ...]  # its path below the folder or archive; empty for a file that was named itself
    stream: Stream | None
    allowance: Allowance
    live: bool = False  # read as it arrives, so that nothing can look ahead for its format


class _FileInFolder(type(Path())):  # type: ignore[misc]  # Path itself takes subclasses from Python 3.12
    """Reads as it would as a part of its folder, so that sharded work gets the same records."""


def _walk(
    folder: str, parts: tuple[str, ...] = (), above: tuple[str, ...] = ()
) -> Iterator[tuple[str, tuple[str, ...], bool]]:
    """Each path, its parts, and whether it is a file rather than a broken link or a pipe."""
    real = os.path.realpath(folder)
    if real in above:  # a link back to a parent
        return
    with os.scandir(folder) as scan:
        entries = sorted(((readable_name(entry.name), entry) for entry in scan), key=itemgetter(0))
    for name, entry in entries:
        if is_junk(name):
            continue
        if entry.is_dir():
            yield from _walk(entry.path, (*parts, name), (*above, real))
        else:
            yield entry.path, (*parts, name), entry.is_file()


def _holds_no_files(path: str | os.PathLike[str]) -> CsnbError:
    return CsnbError(f"{path} holds no files to read. Name a file, or the folder that has your texts.")


def as_paths(paths: Paths) -> list[str | os.PathLike[str]]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def data_files(paths: Paths) -> list[Path]:
    """The files under `paths`, each folder's in order of name, without junk."""
    files: list[Path] = []
    for path in as_paths(paths):
        if not path or (str(path) != "-" and _holder(Path(path)) is None):
            raise no_such_file(path)
        found = (
            [_FileInFolder(file) for file, *_ in _walk(str(path))] if Path(path).is_dir() else [Path(path)]
        )
        if not found:
            raise _holds_no_files(path)
        files += found
    return files


def _holder(path: Path) -> Path | None:
    """The path itself, or the archive that it leads into."""
    return path if path.exists() else next((parent for parent in path.parents if parent.is_file()), None)


def _in_file(
    path: str, parts: tuple[str, ...], options: ReadOptions, inside: tuple[str, ...] = ()
) -> Iterator[Member]:
    name = readable_name(path)
    stem, suffix = stem_and_suffix(name)
    with open_packed(path) as packed:
        allowance = allowance_for(packed, name)
        if parts and suffix not in _ARCHIVE_SUFFIXES:
            yield Member(name, parts, packed, allowance)
            return
        stream = decompressed(packed, name, allowance)
        is_missing = bool(inside)
        if is_named_as_data(name) or options.input_format == "excel" or not is_archive(stream):
            if not inside:
                yield Member(name, parts, stream, allowance)
        else:
            above = (*parts[:-1], stem) if parts else ()
            for inner, content in archive_entries(stream, name, allowance):
                if inner and inner[: len(inside)] == inside and not any(map(is_junk, inner)):
                    is_missing = False
                    yield Member("/".join((name, *inner)), above + inner[len(inside) :], content, allowance)
    if is_missing:
        raise no_such_file("/".join((name, *inside)))


def _in_folder(file: str, parts: tuple[str, ...], is_file: bool, options: ReadOptions) -> Iterable[Member]:
    small = (
        held_if_small(file) if is_file and stem_and_suffix(parts[-1])[1] not in _ARCHIVE_SUFFIXES else None
    )
    if is_file and small is None:
        return _in_file(file, parts, options)
    name = readable_name(file)
    return [Member(name, parts, small, Allowance(name, 0))]


def _members(path: str | os.PathLike[str], options: ReadOptions) -> Iterable[Member]:
    if isinstance(path, _FileInFolder):
        return _in_folder(str(path), (path.name,), path.is_file(), options)
    if not path or (holder := _holder(Path(path))) is None:
        raise no_such_file(path)
    if holder.is_dir():
        return (member for found in _walk(str(holder)) for member in _in_folder(*found, options))
    return _in_file(str(holder), (), options, Path(path).relative_to(holder).parts)


def members(path: str | os.PathLike[str], options: ReadOptions) -> Iterator[Member]:
    """`path` may lead into an archive, as corpus.zip/train does."""
    member = None
    for member in _members(path, options):
        yield member
    if member is None and not isinstance(path, _FileInFolder):
        raise _holds_no_files(path)
