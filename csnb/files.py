"""Where the bundled data lies, and how outputs reach the disk whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from csnb.errors import CsnbError

DATA = Path(__file__).parent / "data"


def check_writable(path: str | os.PathLike[str]) -> None:
    """Fail before long work, not after it."""
    target = Path(path)
    if target.is_dir():
        raise CsnbError(f"{path} is a folder. Name a file to write.")
    if not target.parent.is_dir():
        raise CsnbError(f"{path}: the folder {target.parent} does not exist. Create it first.")


@contextmanager
def atomic_output(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only once the block has finished."""
    check_writable(path)
    if Path(path).exists() and not Path(path).is_file():
        yield Path(path)  # a device or a pipe must be written to, not replaced
        return
    target = Path(path).resolve()
    scratch = target.with_name(f".csnb-{os.urandom(6).hex()}.part")
    try:
        # A private file stays private when it is rewritten.
        scratch.touch(mode=target.stat().st_mode & 0o777 | 0o600 if target.exists() else 0o666)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
