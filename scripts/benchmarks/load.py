"""A load generator. It sends ready-made bytes, so that it costs far less than the server that it measures."""

import asyncio
import re
import time
from dataclasses import dataclass, field
from itertools import cycle

import orjson

_content_length = re.compile(rb"content-length: (\d+)", re.IGNORECASE)
TIMEOUT_SECONDS = 30


@dataclass
class Load:
    seconds: float = 0.0
    errors: int = 0
    latencies: list[float] = field(default_factory=list)  # of the requests that were answered with 200


def post(path: str, texts: list[str]) -> bytes:
    body = orjson.dumps({"texts": texts})
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


async def _keep_asking(port: int, requests: "cycle[bytes]", until: float, load: Load) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        while (start := time.perf_counter()) < until:
            writer.write(next(requests))
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(_content_length.findall(head)[0]))
            if head.startswith(b"HTTP/1.1 200"):
                load.latencies.append(time.perf_counter() - start)
            else:
                load.errors += 1
    except (OSError, asyncio.IncompleteReadError):
        load.errors += 1
    finally:
        writer.close()


async def generate_load(port: int, requests: list[bytes], connections: int, seconds: float) -> Load:
    """Each connection sends its next request as soon as the last is answered."""
    load, endless, start = Load(), cycle(requests), time.perf_counter()
    async with asyncio.timeout(seconds + TIMEOUT_SECONDS):
        await asyncio.gather(
            *(_keep_asking(port, endless, start + seconds, load) for _ in range(connections))
        )
    load.seconds = time.perf_counter() - start
    return load
