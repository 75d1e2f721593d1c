"""Where the service listens, and who may call it."""

import re
from dataclasses import dataclass, field
from ipaddress import ip_address

from csnb.errors import CsnbError
from csnb.threads import worker_count


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class ServerSettings:
    model: str | None = None
    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = 1
    token: str | None = field(default=None, repr=False)
    no_token: bool = False  # the user's explicit choice to answer anyone

    def __post_init__(self) -> None:
        worker_count(self.workers)
        if not 0 <= self.port <= 65535:
            raise CsnbError(f"--port must be from 0 to 65535, not {self.port}.")
        if self.token is not None and not re.fullmatch(r"[!-~]+", self.token):
            raise CsnbError("The token must be ASCII letters, digits or punctuation, with no spaces.")
        if not (self.token or self.no_token or _is_loopback(self.host)):
            raise CsnbError(
                f"--host {self.host} is open to other machines, so it needs a token. "
                "Set CSNB_TOKEN, or pass --no-token to answer anyone."
            )

    @property
    def allowed_hosts(self) -> list[str] | None:
        """Without a token, a web site could reach loopback by pointing its own name at it."""
        if self.token or self.no_token:
            return None
        return ["localhost", "127.0.0.1", "[::1]", self.host]
