"""csnb serve"""

import os
from argparse import ArgumentParser, Namespace

from csnb.cli.printing import MODEL_HELP
from csnb.errors import needs_extra
from csnb.server.settings import ServerSettings


def add_arguments(parser: ArgumentParser) -> None:
    defaults = ServerSettings()
    parser.add_argument("--model", "-m", help=MODEL_HELP)
    parser.add_argument("--host", default=defaults.host, help="the address to listen on (%(default)s)")
    parser.add_argument("--port", type=int, default=defaults.port, help="0 picks a free one (%(default)s)")
    parser.add_argument("--workers", type=int, default=defaults.workers, help="processes (%(default)s)")
    access = parser.add_mutually_exclusive_group()
    access.add_argument(
        "--token", help="the bearer token that callers must send; CSNB_TOKEN keeps it out of process lists"
    )
    access.add_argument("--no-token", action="store_true", help="answer anyone, on any address or name")


def run(arguments: Namespace) -> None:
    token = arguments.token
    if token is None and not arguments.no_token:
        token = os.environ.get("CSNB_TOKEN") or None
    settings = ServerSettings(
        arguments.model, arguments.host, arguments.port, arguments.workers, token, arguments.no_token
    )
    with needs_extra("serve"):
        from csnb.server.running import serve
    serve(settings)
