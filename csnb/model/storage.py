"""The model file: a signature, a version, a JSON header, raw arrays and a checksum. No pickle.

The header mirrors the model's dataclasses field by field, so renaming a field changes the format.
"""

import json
import struct
from dataclasses import fields, is_dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from csnb.aliases import StrPath
from csnb.errors import CsnbError
from csnb.files import atomic_output

SIGNATURE = b"\x89CSNB\r\n\x1a"
VERSION = 1
_PREFIX = struct.Struct("<8sII")  # signature, version, bytes of header
_CHECKSUM_BYTES = 32
_ALIGNMENT = 16


def checksum(content: bytes | memoryview) -> bytes:
    return sha256(content).digest()


def pack(root: Any) -> bytes:
    """A tree of dataclasses, arrays, sets and JSON's types, as a file's content."""
    body = bytearray()

    def describe(value: Any) -> Any:
        if is_dataclass(value):
            values = {field.name: getattr(value, field.name) for field in fields(value)}
            return {"$": type(value).__name__, **values}
        if isinstance(value, frozenset):
            return {"$": "set", "items": sorted(value)}
        dtype, offset = value.dtype.newbyteorder("<"), len(body)
        body.extend(value.astype(dtype, copy=False).tobytes())
        body.extend(bytes(-len(body) % _ALIGNMENT))
        return {"$": "array", "dtype": dtype.str, "shape": value.shape, "offset": offset}

    header = json.dumps(root, default=describe, ensure_ascii=False, separators=(",", ":"))
    encoded = header.encode("utf-8", "replace")
    encoded += b" " * (-len(encoded) % _ALIGNMENT)
    content = _PREFIX.pack(SIGNATURE, VERSION, len(encoded)) + encoded + body
    return content + checksum(content)


def _header_size(content: bytes, name: str) -> int:
    if len(content) < _PREFIX.size or not content.startswith(SIGNATURE):
        raise CsnbError(f"{name} is not a csnb model. Make one with csnb train.")
    _, version, size = _PREFIX.unpack_from(content)
    if version > VERSION:
        raise CsnbError(f"{name} has format {version}, newer than this csnb reads ({VERSION}). Upgrade csnb.")
    return int(size)


def unpack(content: bytes, classes: tuple[type, ...], name: str) -> Any:
    """The tree again. Only `classes` can be made, and the first of them must be the root."""
    header_end = _PREFIX.size + _header_size(content, name)
    damaged = CsnbError(f"{name} is damaged: cut short or altered. Copy it again, or train it again.")
    if checksum(memoryview(content)[:-_CHECKSUM_BYTES]) != content[-_CHECKSUM_BYTES:]:
        raise damaged

    def array(dtype: str, shape: list[int], offset: int) -> Any:
        return np.ndarray(shape, np.dtype(dtype) if dtype[1] in "fiu" else "?", content, header_end + offset)

    makers: dict[str, Any] = {cls.__name__: cls for cls in classes}
    makers |= {"array": array, "set": lambda items: frozenset(items)}

    def make(entry: dict[str, Any]) -> Any:
        return makers[entry.pop("$")](**entry) if isinstance(entry.get("$"), str) else entry

    try:
        root = json.loads(content[_PREFIX.size : header_end], object_hook=make)
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise damaged from error
    if not isinstance(root, classes[0]):
        raise damaged
    return root


def read(path: StrPath) -> bytes:
    try:
        with Path(path).open("rb") as file:
            prefix = file.read(_PREFIX.size)
            _header_size(prefix, str(path))  # refuse a huge foreign file before reading it
            return prefix + file.read()
    except (FileNotFoundError, IsADirectoryError):
        raise CsnbError(f"{path}: no such model file. Make one with csnb train.") from None


def write(path: StrPath, content: bytes) -> None:
    with atomic_output(path) as scratch:
        scratch.write_bytes(content)
