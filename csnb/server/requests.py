"""Admit and check a request. No refusal quotes what was sent."""

import re
from functools import cache
from secrets import compare_digest
from typing import TypeVar

import orjson
from pydantic import ValidationError

from csnb.server.schemas import Question
from csnb.server.settings import ServerSettings

Asked = TypeVar("Asked", bound=Question)
Headers = dict[bytes, bytes]  # names in lower case


class Refusal(Exception):
    def __init__(self, status: int, detail: str, *headers: tuple[bytes, bytes]) -> None:
        self.status, self.detail, self.headers = status, detail, headers


class Access:
    def __init__(self, settings: ServerSettings) -> None:
        names = "|".join(map(re.escape, settings.allowed_hosts or ()))
        self._hosts = re.compile(rf"(?:{names})(?::\d+)?".encode(), re.IGNORECASE) if names else None
        self._token = (settings.token or "").encode()

    def check(self, headers: Headers, needs_token: bool) -> None:
        if self._hosts and not self._hosts.fullmatch(headers.get(b"host", b"")):
            raise Refusal(400, "Invalid host header. Without a token, only loopback names are answered.")
        if needs_token and self._token:
            scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
            if scheme.lower() != b"bearer":
                detail = "Send the service's token in the header Authorization: Bearer TOKEN."
                raise Refusal(401, detail, (b"www-authenticate", b"Bearer"))
            if not compare_digest(given.strip(), self._token):
                challenge = b'Bearer error="invalid_token"'
                raise Refusal(401, "The token is wrong.", (b"www-authenticate", challenge))


@cache
def _fields(shape: type[Question]) -> dict[str, None]:
    return dict.fromkeys(shape.model_fields)


def parse(body: bytes, shape: type[Asked]) -> Asked:
    try:
        given = orjson.loads(body)
    except orjson.JSONDecodeError as error:
        raise Refusal(422, f"The body must be JSON in UTF-8: {error}.") from None
    # pydantic's extra="forbid" would quote every stray key, even a million of them.
    if not isinstance(given, dict) or not given.keys() <= _fields(shape).keys():
        raise Refusal(422, f"body: send an object with no fields but {', '.join(_fields(shape))}.")
    try:
        return shape.__pydantic_validator__.validate_python(given)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, problem['loc']))}: {problem['msg'].removeprefix('Value error, ')}."
            for problem in error.errors(include_input=False)
        )
        raise Refusal(422, " ".join(problems)) from None
