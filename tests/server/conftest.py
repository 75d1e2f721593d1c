import socket
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn

from csnb.server.app import create_app
from csnb.server.settings import ServerSettings


@contextmanager
def serving(model, **settings):
    """A real server on a free loopback port, and a client of it."""
    config = uvicorn.Config(
        create_app(lambda: model, ServerSettings(**settings)), log_config=None, ws="none", lifespan="off"
    )
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(base_url=address, trust_env=False, timeout=30) as client:
                yield client
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda model, **settings: stack.enter_context(serving(model, **settings))


@pytest.fixture(scope="module")
def client(model):
    with serving(model) as client:
        yield client
