"""Which model is in service, and how a new one takes its place."""

import logging
from ctypes import c_uint64
from multiprocessing import get_context
from pathlib import Path

from csnb.files import write_whole
from csnb.model.file import container
from csnb.model.loading import STARTER
from csnb.model.model import Model, from_bytes

log = logging.getLogger("uvicorn.error")


def _ready(content: bytes, name: str) -> Model:
    """Tried once, so that no request waits for what is made on first use."""
    model = from_bytes(content, name)
    model.rank(["新闻"])
    _ = model.fingerprint
    return model


class ModelCopy:
    """The service's own copy of the model file. Workers read only this, since the user's may have changed.

    Each worker gets a pickle of it, and all of them see the one count of versions.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / "model.csnb"
        self._version = get_context("spawn").RawValue(c_uint64, 0)
        self._held: tuple[int, Model] | None = None

    def replace(self, content: bytes) -> None:
        write_whole(self._path, content)
        self._version.value += 1

    def current(self) -> Model:
        """Asked at each request, so once any worker has answered from a new model, none uses the old."""
        version = self._version.value
        if self._held is None or self._held[0] != version:
            self._held = version, _ready(container.read(self._path), str(self._path))
        return self._held[1]


class ModelFile:
    """The user's file, as it was when it was last read whole."""

    def __init__(self, path: str | None, copy: ModelCopy | None = None) -> None:
        self._path, self._copy = str(STARTER) if path is None else path, copy
        self._model = self._read()

    def _read(self) -> Model:
        content = container.read(self._path)
        model = _ready(content, self._path)
        if self._copy is not None:
            self._copy.replace(content)
        return model

    def current(self) -> Model:
        return self._model

    def reload(self) -> None:
        try:
            self._model = self._read()
        except Exception as error:  # whatever is wrong with the new model, the old one still works
            reason = str(error) or type(error).__name__
            log.error("Reload failed, still serving model %s. %s", self._model.fingerprint, reason)
        else:
            log.info("Reloaded %s, now serving model %s", self._path, self._model.fingerprint)
