"""Inputs split into their files, and stamps that tell whether finished work still fits them."""

import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from csnb import __version__
from csnb.aliases import StrPath
from csnb.readers import ReadOptions, Record, data_files, read_records
from csnb.readers.batches import is_unreadable, member_records
from csnb.readers.folders import members

STANDARD_INPUT = Path("-")


@dataclass(frozen=True)
class Source:
    path: Path  # absolute, since a cluster's workers have folders of their own
    in_folder: bool = False

    def size(self) -> int:
        return self.path.stat().st_size if self.path.is_file() else 0

    def records(self, options: ReadOptions) -> Iterator[Record]:
        """As its folder would give them: there, a plain text file is one article."""
        if not self.in_folder:
            yield from read_records(self.path, options)
            return
        for member in members(self.path, options):
            for record in member_records(member._replace(parts=member.parts or (self.path.name,)), options):
                if is_unreadable(record):
                    warnings.warn(f"Read as empty: {record.given_label.advice}", stacklevel=1)
                yield record


def list_sources(paths: Iterable[StrPath]) -> list[Source]:
    """Each file once, in order. A missing one is reported before any work starts."""
    sources = []
    for path in map(Path, paths):
        if path == STANDARD_INPUT:
            sources.append(Source(path))
        elif any(parent.is_file() for parent in path.parents):  # it leads into an archive
            sources.append(Source(path.absolute()))
        else:
            in_folder = path.is_dir()
            files = (file for file in data_files(path) if file.is_file() or not in_folder)
            sources += [Source(file.absolute(), in_folder) for file in files]
    return list(dict.fromkeys(sources))


def _identity(path: Path) -> object:
    file = next((parent for parent in path.parents if parent.is_file()), path)
    if path == STANDARD_INPUT or not file.is_file():
        return os.urandom(16)  # a pipe never holds the same twice
    status = file.stat()
    # The change time moves even where a tool puts the modification time back.
    return str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns


def stamp(sources: Iterable[Source], *settings: object) -> str:
    """Changes with the files, the settings' `repr` and csnb's version. No file is read."""
    identities = [(_identity(source.path), source.in_folder) for source in sources]
    return sha256(ascii((__version__, identities, settings)).encode()).hexdigest()[:32]
