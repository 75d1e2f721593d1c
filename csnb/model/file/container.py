"""What all versions share: a signature, the version, a JSON header, raw arrays and a checksum. No pickle."""

import json
import struct
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from csnb.aliases import StrPath
from csnb.errors import CsnbError

SIGNATURE = b"\x89CSNB\r\n\x1a"
NEWEST = 2
_PREFIX = struct.Struct("<8sII")  # signature, version, bytes of header
_CHECKSUM_BYTES = 32
_ALIGNMENT = 16
_TYPES = ("|u1", "<u2", "<u4", "<u8", "<i2", "<i4", "<i8", "<f2", "<f4", "<f8")

Array = np.ndarray[Any, Any]


class Contents(NamedTuple):
    version: int
    header: Any
    body: memoryview

    def array(self, entry: dict[str, Any]) -> Array:
        """NumPy checks that it lies within the body."""
        shape, offset = entry["shape"], entry["offset"]
        if entry["dtype"] not in _TYPES or min(offset, *shape) < 0 or offset % _ALIGNMENT:
            raise ValueError("an array's type or place is wrong")
        return np.ndarray(shape, entry["dtype"], self.body, offset)


def checksum(content: bytes | memoryview) -> bytes:
    return sha256(content).digest()


def seal(version: int, header: Any, body: bytes) -> bytes:
    encoded = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")
    encoded += b" " * (-len(encoded) % _ALIGNMENT)
    content = _PREFIX.pack(SIGNATURE, version, len(encoded)) + encoded + body
    return content + checksum(content)


def laid_out(arrays: dict[str, Array]) -> tuple[dict[str, Any], bytes]:
    """An entry for each array, and the body that they point into."""
    entries, body = {}, bytearray()
    for name, array in arrays.items():
        dtype = array.dtype.newbyteorder("<")
        entries[name] = {"dtype": dtype.str, "shape": array.shape, "offset": len(body)}
        body += array.astype(dtype, copy=False).tobytes()
        body += bytes(-len(body) % _ALIGNMENT)
    return entries, bytes(body)


def _prefix(content: bytes, name: str) -> tuple[int, int]:
    if len(content) < _PREFIX.size or not content.startswith(SIGNATURE):
        raise CsnbError(f"{name} is not a csnb model. Make one with csnb train.")
    _, version, size = _PREFIX.unpack_from(content)
    if version > NEWEST:
        raise CsnbError(f"{name} has format {version}, newer than this csnb reads ({NEWEST}). Upgrade csnb.")
    return version, _PREFIX.size + size


def damaged(name: str, fault: object) -> CsnbError:
    return CsnbError(f"{name} is damaged: {fault!s:.100}. Copy it again, or train it again.")


def unseal(content: bytes, name: str) -> Contents:
    version, header_end = _prefix(content, name)
    sealed = memoryview(content)[:-_CHECKSUM_BYTES]
    if checksum(sealed) != content[-_CHECKSUM_BYTES:]:
        raise damaged(name, "cut short or altered")
    try:
        return Contents(version, json.loads(content[_PREFIX.size : header_end]), sealed[header_end:])
    except (ValueError, RecursionError) as error:
        raise damaged(name, "its header is not JSON") from error


def read(path: StrPath) -> bytes:
    try:
        with Path(path).open("rb") as file:
            start = file.read(_PREFIX.size)
            _prefix(start, str(path))  # refuse a huge foreign file before reading it
            return start + file.read()
    except (FileNotFoundError, IsADirectoryError):
        raise CsnbError(f"{path}: no such model file. Make one with csnb train.") from None
