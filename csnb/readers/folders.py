"""The files under a path, be it a file, a folder or an archive."""

import os
from collections.abc import Iterable, Iterator
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple

from csnb.readers.archives import archive_entries, is_archive, readable_name
from csnb.readers.formats import is_named_as_data, stem_and_suffix
from csnb.readers.limits import Allowance
from csnb.readers.options import ReadOptions
from csnb.readers.streams import allowance_for, decompressed, no_such_file, open_packed

_JUNK = ("__macosx", "__pycache__", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r")
_NOTES = ("readme", "license", "licence")
_ARCHIVE_SUFFIXES = ("zip", "tar", "tgz", "tbz2", "txz")

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class Member(NamedTuple):
    """A file that is open until the next one is asked for."""

    name: str
    parts: tuple[str, ...]  # its path below the folder or archive; empty for a file that was named itself
    stream: BufferedReader | None
    allowance: Allowance


class _FileInFolder(type(Path())):  # type: ignore[misc]  # Path itself takes subclasses from Python 3.12
    """Reads as it would as a part of its folder, so that sharded work gets the same records."""


def _is_junk(name: str) -> bool:
    name = name.lower()
    return name.startswith((".", "~$")) or name in _JUNK or name.partition(".")[0] in _NOTES


def _walk(folder: str, above: tuple[str, ...] = ()) -> Iterator[tuple[str, tuple[str, ...]]]:
    real = os.path.realpath(folder)
    if real in above:  # a link back to a parent
        return
    with os.scandir(folder) as scan:
        entries = sorted((readable_name(entry.name), entry.path, entry.is_dir()) for entry in scan)
    for name, path, is_folder in entries:
        if _is_junk(name):
            continue
        if is_folder:
            yield from ((inner, (name, *parts)) for inner, parts in _walk(path, (*above, real)))
        else:
            yield path, (name,)


def as_paths(paths: Paths) -> list[str | os.PathLike[str]]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def data_files(paths: Paths) -> list[Path]:
    """The files under `paths`, each folder's in order of name, without junk."""
    files: list[Path] = []
    for path in as_paths(paths):
        if not path or (str(path) != "-" and _holder(Path(path)) is None):
            raise no_such_file(path)
        files += (
            [_FileInFolder(file) for file, _ in _walk(str(path))] if Path(path).is_dir() else [Path(path)]
        )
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
                if inner and inner[: len(inside)] == inside and not any(map(_is_junk, inner)):
                    is_missing = False
                    yield Member("/".join((name, *inner)), above + inner[len(inside) :], content, allowance)
    if is_missing:
        raise no_such_file("/".join((name, *inside)))


def _in_folder(file: str, parts: tuple[str, ...], options: ReadOptions) -> Iterator[Member]:
    if os.path.isfile(file):  # noqa: PTH113  # pathlib would add a tenth to the time
        return _in_file(file, parts, options)
    return iter([Member(readable_name(file), parts, None, Allowance(file, 0))])  # a broken link, or a pipe


def members(path: str | os.PathLike[str], options: ReadOptions) -> Iterator[Member]:
    """`path` may lead into an archive, as corpus.zip/train does."""
    if isinstance(path, _FileInFolder):
        yield from _in_folder(str(path), (path.name,), options)
    elif not path or (holder := _holder(Path(path))) is None:
        raise no_such_file(path)
    elif holder.is_dir():
        for file, parts in _walk(str(holder)):
            yield from _in_folder(file, parts, options)
    else:
        yield from _in_file(str(holder), (), options, Path(path).relative_to(holder).parts)
