"""Run the app on uvicorn, in one process or several."""

import os
import shutil
import signal
import time
from asyncio import to_thread
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing import parent_process
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

import uvicorn
from uvicorn.supervisors import Multiprocess

from csnb.server.app import create_app
from csnb.server.reloading import ModelCopy, ModelFile
from csnb.server.settings import ServerSettings

SHUTDOWN_SECONDS = 30
WORKER_SILENCE_SECONDS = 20  # then it is replaced. Many workers that start at once can be slow to answer.
TOUCH_SECONDS = 3600


def configured(app_factory: Callable[[], Any], settings: ServerSettings) -> uvicorn.Config:
    return uvicorn.Config(
        app_factory,
        factory=True,
        host=settings.host,
        port=settings.port,
        workers=settings.workers,
        access_log=False,  # a careless client may put an article in the address
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        timeout_worker_healthcheck=WORKER_SILENCE_SECONDS,
    )


def _on_hangup(handler: Any) -> None:
    if hasattr(signal, "SIGHUP"):  # not on Windows
        signal.signal(signal.SIGHUP, handler)


class _OneProcess(uvicorn.Server):
    def __init__(self, settings: ServerSettings) -> None:
        self._should_reload = False
        _on_hangup(self._ask_to_reload)
        self._file = ModelFile(settings.model)
        super().__init__(configured(partial(create_app, self._file.current, settings), settings))

    def _ask_to_reload(self, *_: object) -> None:
        self._should_reload = True

    async def on_tick(self, counter: int) -> bool:
        if self._should_reload:
            self._should_reload = False
            await to_thread(self._file.reload)
        return await super().on_tick(counter)


def _stop_with_parent(folder: Path) -> None:
    if parent := parent_process():
        parent.join()
        shutil.rmtree(folder, ignore_errors=True)  # a parent that was killed has left it
        signal.raise_signal(signal.SIGTERM)


def _worker_app(copy: ModelCopy, settings: ServerSettings, folder: Path) -> Any:
    _on_hangup(signal.SIG_IGN)  # it may be sent to the whole group, and the parent acts on it
    Thread(target=_stop_with_parent, args=(folder,), daemon=True).start()
    return create_app(copy.current, settings, folder)


class _Parent(Multiprocess):
    """uvicorn would reload by restarting the workers, which closes the connections that clients keep."""

    def __init__(self, settings: ServerSettings, folder: Path) -> None:
        _on_hangup(signal.SIG_IGN)  # until uvicorn takes it
        copy = ModelCopy(folder)
        self._file, self._folder, self._touched = ModelFile(settings.model, copy), folder, time.monotonic()
        config = configured(partial(_worker_app, copy, settings, folder), settings)
        listener = config.bind_socket()
        listener.listen(config.backlog)  # early callers wait for the first worker
        super().__init__(config, [listener])

    def handle_hup(self) -> None:
        self._file.reload()

    def keep_subprocess_alive(self) -> None:
        if (
            time.monotonic() - self._touched > TOUCH_SECONDS
        ):  # systems delete temporary files that look unused
            self._touched = time.monotonic()
            for path in self._folder.glob("*"):
                with suppress(OSError):
                    os.utime(path)
        super().keep_subprocess_alive()


def serve(settings: ServerSettings) -> None:
    if settings.workers == 1:
        with suppress(KeyboardInterrupt):  # uvicorn raises it again once it has stopped
            _OneProcess(settings).run()
    else:
        with TemporaryDirectory(prefix="csnb-serve-", ignore_cleanup_errors=True) as folder:
            _Parent(settings, Path(folder)).run()
