"""Run the app on uvicorn, in one process or several."""

import json
import os
from dataclasses import asdict

import uvicorn
from fastapi import FastAPI

from csnb.model.loading import load
from csnb.server.app import create_app
from csnb.server.settings import ServerSettings

SHUTDOWN_SECONDS = 30
_SETTINGS_VARIABLE = "_CSNB_SERVER_SETTINGS"  # uvicorn's workers take no arguments


def worker_app() -> FastAPI:
    settings = ServerSettings(**json.loads(os.environ[_SETTINGS_VARIABLE]))
    return create_app(load(settings.model), settings)


def run_app(app: FastAPI | str, settings: ServerSettings) -> None:
    """`app` is an app, or the import path of a function that makes one."""
    uvicorn.run(
        app,
        factory=isinstance(app, str),
        host=settings.host,
        port=settings.port,
        workers=settings.workers,
        access_log=False,  # a careless client may put an article in the address
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )


def serve(settings: ServerSettings) -> None:
    model = load(settings.model)  # a bad file fails once here, not again and again in each worker
    if settings.workers == 1:
        run_app(create_app(model, settings), settings)
    else:
        os.environ[_SETTINGS_VARIABLE] = json.dumps(asdict(settings))
        run_app(f"{__name__}:{worker_app.__name__}", settings)
