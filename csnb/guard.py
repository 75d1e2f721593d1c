"""No output replaces an input, or lies where it would be read as one. Files go by identity, not by name."""

import os
import stat
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from csnb.aliases import StrPath
from csnb.errors import CsnbError
from csnb.junk import is_junk

Place = StrPath | int  # a path, or the descriptor of a standard stream
Identity = tuple[int, int] | str

STANDARD_INPUT, STANDARD_OUTPUT = 0, 1


def _identity(place: Place) -> Identity | None:
    """None for a terminal, a pipe or a device, which loses nothing by being both read and written."""
    with suppress(OSError, ValueError):
        status = os.stat(place)  # noqa: PTH116  # it also takes a descriptor
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
            return None
        if status.st_ino:  # some network drives number no files
            return status.st_dev, status.st_ino
    return None if isinstance(place, int) else os.path.normcase(os.path.realpath(place))


def _home(output: StrPath) -> Path | None:
    """The nearest existing folder whose reader would come upon this output."""
    place = Path(os.path.realpath(output))
    while not is_junk(place.name) and place != place.parent:
        place = place.parent
        if os.path.isdir(place):  # noqa: PTH112  # pathlib's raises for a folder that is closed to us
            return place
    return None


def _places_within(folder: StrPath, inodes: Container[int], seen: set[Identity | None]) -> Iterator[str]:
    """The subfolders, the links, and the files with these numbers: no other file can be an output."""
    if (identity := _identity(folder)) in seen:
        return
    seen.add(identity)
    with suppress(OSError), os.scandir(folder) as entries:  # the reader reports what cannot be read
        for entry in entries:
            if (entry.is_symlink() or entry.is_dir() or entry.inode() in inodes) and not is_junk(entry.name):
                yield entry.path
                if os.path.isdir(entry):  # noqa: PTH112
                    yield from _places_within(entry.path, inodes, seen)


def _places_read(given: StrPath, inodes: Container[int]) -> Iterator[Place]:
    if os.fspath(given) == "-":
        yield STANDARD_INPUT
    elif os.path.isdir(given):  # noqa: PTH112
        yield given
        yield from _places_within(given, inodes, set())
    else:  # it may lead into an archive, as corpus.zip/train does
        yield next(filter(os.path.isfile, Path(given).parents), given)


def _named(place: Place) -> str:
    return ("standard input", "Standard output")[place] if isinstance(place, int) else os.fspath(place)


def protect_inputs(inputs: Iterable[StrPath | None], outputs: Iterable[Place]) -> None:
    """Call it before any work. An input of "-" is standard input, and None is one that was not given."""
    replaced = {identity: output for output in outputs if (identity := _identity(output))}
    if not replaced:
        return
    added_to = {
        _identity(home): output
        for output in replaced.values()
        if not isinstance(output, int) and (home := _home(output))
    }
    inodes = {identity[1] for identity in replaced if isinstance(identity, tuple)}
    for given in filter(None, inputs):
        for place in _places_read(given, inodes):
            identity = _identity(place)
            if identity in replaced:
                raise CsnbError(
                    f"{_named(replaced[identity])} is part of the input ({_named(place)}). "
                    "Write somewhere else."
                )
            if identity in added_to:
                raise CsnbError(
                    f"{added_to[identity]} lies in the input folder {given}, so it would be read as part of "
                    "the input. Write somewhere outside that folder."
                )
