"""Where the bundled data lies, and how outputs reach the disk whole."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from csnb.aliases import StrPath
from csnb.errors import CsnbError

DATA = Path(__file__).parent / "data"
LOCK = ".lock"
_MOST_LINKS = 40


def _descriptor(path: StrPath) -> int | None:
    """The open file that a path such as /dev/stdout stands for. Opening the path anew would empty it."""
    link = Path(path)
    for _ in range(_MOST_LINKS):
        if link.name.isdecimal() and os.path.realpath(link.parent) == os.path.realpath("/dev/fd"):
            return int(link.name)
        if not link.is_symlink():
            break
        link = link.parent / link.readlink()
    return None


def is_stream(path: StrPath) -> bool:
    """A device, a pipe or an open file must be written to, not replaced."""
    return _descriptor(path) is not None or (Path(path).exists() and not Path(path).is_file())


def _new_scratch(folder: Path, mode: int, ending: str = "") -> Path:
    scratch = folder / f".csnb-{os.urandom(6).hex()}.part{ending}"
    scratch.touch(mode, exist_ok=False)
    return scratch


@contextmanager
def _naming(path: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "its links form a loop" if error.errno == errno.ELOOP else error.strerror
        raise CsnbError(f"{path} cannot be written: {cause}. Write somewhere else.") from None


def check_replaceable(path: StrPath) -> None:
    """Renaming would get past a file's protection, so it is checked here."""
    with _naming(path), suppress(FileNotFoundError):
        mode = Path(path).stat().st_mode
        if stat.S_ISDIR(mode):
            raise CsnbError(f"{path} is a folder. Name a file to write.")
        if stat.S_ISREG(mode) and not (mode & 0o222 and os.access(path, os.W_OK)):
            raise CsnbError(f"{path} is read-only. Make it writable, or write somewhere else.")


def check_writable(path: StrPath) -> None:
    """Fail before long work, not after it."""
    if not os.fspath(path) or os.fspath(path).endswith(("/", os.sep)):
        raise CsnbError(f"The output {os.fspath(path)!r} has no file name. Name a file to write.")
    with _naming(path):
        if (descriptor := _descriptor(path)) is not None:
            os.fstat(descriptor)
            return
        check_replaceable(path)
        if is_stream(path):
            return
        if not (folder := Path(os.path.realpath(path)).parent).is_dir():
            raise CsnbError(f"{path}: the folder {folder} does not exist. Create it first.")
        _new_scratch(folder, 0o600).unlink()


def check_writable_folder(path: StrPath) -> None:
    """The same for a folder of outputs, which need not exist yet."""
    folder = Path(os.path.realpath(path))
    nearest = next((place for place in (folder, *folder.parents) if os.path.lexists(place)), folder)
    with _naming(path):
        if not os.fspath(path) or not stat.S_ISDIR(nearest.stat().st_mode):
            raise CsnbError(f"{os.fspath(path)!r} cannot be a folder. Name a folder to write to.")
        _new_scratch(nearest, 0o600).unlink()


def _set_aside(written: Path, target: Path) -> Path:
    """Give finished work a name that shows, if the folder allows that."""
    spare = target.with_stem(f"{target.stem}-{os.urandom(3).hex()}")
    with suppress(OSError):
        return written.rename(spare)
    return written


def put_in_place(written: Path, path: StrPath) -> None:
    """Rename a finished file to `path`, keeping the old file's mode and owner. If that fails, it stays."""
    target = Path(os.path.realpath(path))
    with suppress(OSError):  # there may be no old file, and some disks know no modes
        old = target.stat()
        for owner in (-1, old.st_uid) if hasattr(os, "chown") else ():
            with suppress(OSError):
                os.chown(written, owner, old.st_gid)
        written.chmod(stat.S_IMODE(old.st_mode))
    try:
        written.replace(target)
    except OSError as error:
        raise CsnbError(
            f"{path} cannot be replaced ({error.strerror or error}). Is it open in another program? "
            f"The results are kept in {_set_aside(written, target)}"
        ) from None


@contextmanager
def atomic_output(path: StrPath, ending: str = "") -> Iterator[Path]:
    """Yield a scratch path, with this `ending`, that replaces `path` only once the block has finished."""
    check_writable(path)
    if is_stream(path):
        from shutil import copyfileobj
        from tempfile import TemporaryDirectory

        with TemporaryDirectory(prefix="csnb-") as folder:
            yield (scratch := Path(folder, f"output{ending}"))
            with scratch.open("rb") as written, open_output(path) as stream:
                copyfileobj(written, stream)
        return
    target = Path(os.path.realpath(path))
    # The old file may be private.
    scratch = _new_scratch(target.parent, 0o600 if target.exists() else 0o666, ending)
    try:
        yield scratch
        with scratch.open("rb+") as finished:
            os.fsync(finished.fileno())
    except BaseException:
        scratch.unlink(missing_ok=True)
        raise
    put_in_place(scratch, path)


def write_whole(path: StrPath, content: bytes) -> None:
    with atomic_output(path) as scratch:
        scratch.write_bytes(content)


@contextmanager
def open_output(path: StrPath) -> Iterator[IO[bytes]]:
    """A file appears once it is whole. A stream gets the bytes as they come."""
    check_writable(path)
    if is_stream(path):
        descriptor = _descriptor(path)
        with open(path if descriptor is None else os.dup(descriptor), "wb") as stream:  # noqa: PTH123
            yield stream
    else:
        with atomic_output(path) as scratch, scratch.open("wb") as stream:
            yield stream


@contextmanager
def sole_writer(state_folder: Path, output: StrPath) -> Iterator[None]:
    """Keep a second run out of a folder of unfinished work. A run that is killed leaves no lock behind."""
    from filelock import FileLock, Timeout

    try:
        held = FileLock(state_folder / LOCK).acquire(blocking=False)
    except Timeout:
        raise CsnbError(
            f"Another csnb run is writing {output}. Wait for it to finish, or write somewhere else."
        ) from None
    with held:
        yield
