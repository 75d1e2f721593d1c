"""Finished work, filed under a digest of all that it depends on, so that a run can resume."""

from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from csnb.files import write_whole
from csnb.vectors.word_vectors import WordVectors

Json = dict[str, Any]


@lru_cache(maxsize=2)
def _vectors_digest(vectors: WordVectors) -> str:
    return digest(vectors.words, vectors.rows, vectors.matrix)


def _plain(value: Any) -> Any:
    if isinstance(value, WordVectors):
        return _vectors_digest(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return sha256(value.tobytes()).hexdigest()
    return sorted(value)


def digest(*parts: Any) -> str:
    """Of JSON values, sets, arrays and word vectors."""
    return sha256(orjson.dumps(parts, _plain, orjson.OPT_PASSTHROUGH_DATACLASS)).hexdigest()


def write_json(path: Path, value: Json, option: int = 0) -> None:
    write_whole(path, orjson.dumps(value, option=option | orjson.OPT_APPEND_NEWLINE))


class Store:
    """Keeps a folder a system, or with no folder, keeps all in memory."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._kept: dict[tuple[str, str], Json] = {}

    def recall(self, system: str, key: str, work: Callable[[], Json]) -> Json:
        """What `work` returns, or returned before under this key."""
        if (system, key) not in self._kept:
            path = self._folder and self._folder / system / f"{key[:32]}.json"
            self._kept[system, key] = self._from_file(path, work) if path else work()
        return self._kept[system, key]

    @staticmethod
    def _from_file(path: Path, work: Callable[[], Json]) -> Json:
        try:
            return orjson.loads(path.read_bytes())
        except (FileNotFoundError, orjson.JSONDecodeError):
            path.parent.mkdir(parents=True, exist_ok=True)
        result = work()
        write_json(path, result)
        return result
