"""Read a request's body, within its limit and the room that there is."""

from asyncio import timeout
from contextlib import suppress

from starlette.types import Message, Receive

from csnb.server.lanes import INLINE_BYTES, Place
from csnb.server.requests import Headers, Refusal
from csnb.server.schemas import MAX_BODY_BYTES

SILENCE_SECONDS = 30  # a sender that has stalled must not keep its room for ever
DISCARD_SECONDS = 10


class Body:
    def __init__(self, receive: Receive, headers: Headers, place: Place) -> None:
        self._receive, self._declared, self.place = receive, int(headers.get(b"content-length", 0)), place
        self.is_coming = True

    async def read(self) -> bytes:
        """A body of over `INLINE_BYTES` then holds its place."""
        chunks: list[bytes] = []
        size, expected = 0, self._declared
        while True:
            if expected > MAX_BODY_BYTES:
                raise Refusal(413, f"The body is over {MAX_BODY_BYTES:,} bytes. Send fewer texts a request.")
            if expected > INLINE_BYTES:
                self.place.hold(expected)
            if not self.is_coming:
                return b"".join(chunks)
            message = await (self._next_in_time() if expected > INLINE_BYTES else self._receive())
            self.is_coming = message.get("more_body", False)
            if message["type"] == "http.disconnect":
                raise Refusal(400, "The body was cut short.")
            chunks.append(message.get("body", b""))
            size += len(chunks[-1])
            expected = max(expected, size)  # a chunked body declares no length

    async def _next_in_time(self) -> Message:
        try:
            async with timeout(SILENCE_SECONDS):
                return await self._receive()
        except TimeoutError:
            raise Refusal(408, f"No more of the body came for {SILENCE_SECONDS} seconds.") from None

    async def discard(self) -> None:
        """If the connection closed on a client that is still sending, it would never read its refusal."""
        with suppress(TimeoutError):
            async with timeout(DISCARD_SECONDS):
                while (await self._receive()).get("more_body"):
                    pass
