"""Which code a stored run came from. The version number stays the same while the code changes."""

from functools import cache
from hashlib import file_digest
from importlib import metadata
from pathlib import Path

from csnb.comparison.store import digest
from csnb.files import DATA

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "rjieba", "jieba")


def files_digest(package: Path) -> str:
    """Of the names and bytes of all its files: sources, compiled kernels and data."""

    def content(path: Path) -> str:
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()

    names = sorted(path.relative_to(package) for path in package.rglob("*") if path.is_file())
    kept = [name for name in names if "__pycache__" not in name.parts]
    return digest({name.as_posix(): content(package / name) for name in kept})


@cache
def installation() -> str:
    """Every system depends on it, since csnb also cleans and segments the texts of the others."""
    versions = [[found.version for found in metadata.distributions(name=name)] for name in _LIBRARIES]
    return digest(files_digest(DATA.parent), versions)
