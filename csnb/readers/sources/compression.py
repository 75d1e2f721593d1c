"""gzip, bzip2 and xz. bz2.open and lzma.open drop a later stream that is damaged or follows padding."""

import re
from importlib import import_module
from typing import Any

COMPRESSION = re.compile(rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9](?:1AY|\x17rE))|(?P<lzma>\xfd7zXZ)")
_DECOMPRESSORS = {"bz2": "BZ2Decompressor", "lzma": "LZMADecompressor"}
_PACKED_BLOCK = 2**16


class _EveryStream:
    """Files that were joined with cat, or packed in parallel, hold several streams."""

    def __init__(self, method: str, packed: Any) -> None:
        self._new_decompressor = getattr(import_module(method), _DECOMPRESSORS[method])
        self._decompressor, self._packed = self._new_decompressor(), packed

    def _after_padding(self) -> bytes:
        rest = self._decompressor.unused_data.lstrip(b"\0")
        while not rest and (block := self._packed.read1(_PACKED_BLOCK)):
            rest = block.lstrip(b"\0")
        return rest

    def read(self, size: int) -> bytes:
        while True:
            block = b""
            if self._decompressor.eof:
                if not (block := self._after_padding()):
                    return b""
                self._decompressor = self._new_decompressor()
            elif self._decompressor.needs_input and not (block := self._packed.read1(_PACKED_BLOCK)):
                raise EOFError("its end is missing")
            if content := self._decompressor.decompress(block, size):
                return content


def unpacking(method: str, packed: Any) -> Any:
    """Something to `read` from. `method` is a group's name in COMPRESSION."""
    return import_module("gzip").open(packed) if method == "gzip" else _EveryStream(method, packed)
