"""Admit, read and check a request. No refusal quotes what was sent."""

from collections.abc import Awaitable, Callable
from secrets import compare_digest
from typing import Annotated, TypeVar

import orjson
from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from csnb.server.schemas import MAX_BODY_BYTES, Question

Asked = TypeVar("Asked", bound=Question)
Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def token_check(token: str) -> Callable[[Credentials], Awaitable[None]]:
    async def check(given: Credentials) -> None:
        if given is None or not compare_digest(given.credentials.encode(), token.encode()):
            message = "Send the service's token in the header Authorization: Bearer TOKEN."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})

    return check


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
