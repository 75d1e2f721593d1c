"""Tell whether finished work still fits its inputs and settings."""

import os
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from csnb import __version__

STANDARD_INPUT = Path("-")


def files_named_in(reading: object) -> list[Path]:
    """The files that reading options bring in, beside the data."""
    return [Path(path) for name in ("host_labels", "label_names") if (path := getattr(reading, name, None))]


def _identity(path: Path) -> object:
    file = next((parent for parent in path.parents if parent.is_file()), path)  # it may lead into an archive
    if path == STANDARD_INPUT or not file.is_file():
        return os.urandom(16)  # a pipe never holds the same twice
    status = file.stat()
    # The path's type says whether it reads as a part of a folder, and so it goes in by its `repr`.
    # The change time moves even where a tool puts the modification time back.
    return repr(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns


def stamp(files: Iterable[Path], *settings: object) -> str:
    """Changes with the files, the settings' `repr` and csnb's version. No file is read."""
    return sha256(ascii((__version__, list(map(_identity, files)), settings)).encode()).hexdigest()[:32]
