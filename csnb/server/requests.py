"""Admit, read and check a request. No refusal quotes what was sent."""

from collections.abc import Callable, Coroutine
from secrets import compare_digest
from typing import Any, TypeVar

import orjson
from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import ValidationError
from starlette.requests import ClientDisconnect, HTTPConnection

from csnb.server.schemas import MAX_BODY_BYTES, Question

Asked = TypeVar("Asked", bound=Question)


class DirectRoute(APIRoute):
    """Hands the request to each dependency, then to the endpoint.

    FastAPI's injection of parameters would double the service's own time on a small request.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        guards = [guard.dependency for guard in self.dependencies if guard.dependency]

        async def handle(request: Request) -> Response:
            for guard in guards:
                await guard(request)
            return await self.endpoint(request)

        return handle


class TokenCheck(HTTPBearer):
    def __init__(self, token: str) -> None:
        super().__init__(scheme_name="token", auto_error=False)
        self._token = token.encode()

    async def __call__(self, request: HTTPConnection) -> None:
        given = await super().__call__(request)
        if given is None or not compare_digest(given.credentials.encode(), self._token):
            message = "Send the service's token in the header Authorization: Bearer TOKEN."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def _check_size(size: int) -> None:
    # Starlette's own limit answers in plain text, and does not say what the limit is.
    if size > MAX_BODY_BYTES:
        raise HTTPException(413, f"The body is over {MAX_BODY_BYTES:,} bytes. Send fewer texts a request.")


async def read_body(request: Request) -> bytes:
    _check_size(int(request.headers.get("content-length", 0)))
    chunks, size = [], 0
    try:
        async for chunk in request.stream():
            size += len(chunk)
            _check_size(size)  # a chunked body declares no length
            chunks.append(chunk)
    except ClientDisconnect:
        raise HTTPException(400, "The body was cut short.") from None
    return b"".join(chunks)


def parse(body: bytes, shape: type[Asked]) -> Asked:
    try:
        return shape.model_validate(orjson.loads(body))
    except orjson.JSONDecodeError as error:
        raise HTTPException(422, f"The body must be JSON in UTF-8: {error}.") from None
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, problem['loc'])) or 'body'}: {problem['msg'].removeprefix('Value error, ')}."
            for problem in error.errors(include_input=False)
        )
        raise HTTPException(422, " ".join(problems)) from None
