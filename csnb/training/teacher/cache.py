"""One encoder's vectors on disk, so that no text is encoded twice."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import numpy as np

from csnb.aliases import FloatArray
from csnb.errors import CsnbError, needs_extra

STORED = np.dtype("<f2")
_PATIENCE = 60  # seconds to wait for another run's write


def _cache_folder() -> Path:
    if chosen := os.environ.get("CSNB_CACHE"):
        return Path(chosen)
    with needs_extra("teacher"):
        from platformdirs import user_cache_path
    return user_cache_path("csnb", appauthor=False)


def _key(text: str) -> bytes:
    return sha256(text.encode("utf-8", "surrogatepass")).digest()


@dataclass(frozen=True)
class Cache:
    """It holds hashes, not texts. Each `add` is a transaction, so runs may overlap or be killed."""

    database: sqlite3.Connection

    def find(self, texts: Sequence[str]) -> dict[str, FloatArray]:
        query = "SELECT vector FROM vectors WHERE text = ?"
        rows = ((text, self.database.execute(query, [_key(text)]).fetchone()) for text in texts)
        return {text: np.frombuffer(row[0], STORED) for text, row in rows if row}

    def add(self, texts: Sequence[str], vectors: FloatArray) -> None:
        rows = zip(map(_key, texts), map(np.ndarray.tobytes, vectors.astype(STORED)), strict=True)
        with self.database:
            self.database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)


@contextmanager
def open_cache(encoder_id: str) -> Iterator[Cache]:
    path = _cache_folder() / f"teacher-{encoder_id}.sqlite"
    try:
        # Vectors tell much of their texts, so only their owner may read them.
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):  # closing a file that another thread has open would drop its locks
            path.touch(0o600, exist_ok=False)
    except OSError as error:
        raise CsnbError(
            f"The teacher's cache cannot be kept in {path.parent}: {error.strerror}. "
            "Set CSNB_CACHE to another folder."
        ) from None
    try:
        with closing(sqlite3.connect(path, _PATIENCE)) as database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB NOT NULL)"
            )
            yield Cache(database)
    except sqlite3.DatabaseError as error:
        raise CsnbError(
            f"The teacher's cache {path} cannot be used: {error}. "
            "Delete it, or set CSNB_CACHE to another folder."
        ) from None
