"""Values as JSON, for the command line, the output files and the service."""

import json
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from numbers import Number
from typing import Any

import orjson

# Labels, which are keys in places, may be numbers.
_OPTIONS = orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY
_SEAM = orjson.Fragment(b"\n")  # no line of JSON holds one


def _unusual(value: Any) -> Any:
    """What the readers give beyond JSON's own types."""
    if isinstance(value, Number):  # a `JsonNumber` or a `Decimal`, which keeps its digits
        return orjson.Fragment(str(value))
    if isinstance(value, bytes):
        from base64 import b64encode

        return b64encode(value).decode()
    if isinstance(value, tuple):
        return list(value)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def to_json(value: Any) -> bytes:
    """One line of UTF-8. Dataclasses become objects."""
    try:
        return orjson.dumps(value, _unusual, _OPTIONS)
    except TypeError:  # orjson takes no lone surrogate, no whole number of over 64 bits, and no deep nesting
        pass
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, dict):
        pairs = zip(map(to_json, map(str, value)), map(to_json, value.values()), strict=True)
        return b"{%s}" % b",".join(map(b":".join, pairs))
    if isinstance(value, list | tuple):
        return b"[%s]" % b",".join(map(to_json, value))
    return json.dumps(value, default=_unusual).encode()


def each_to_json(values: Sequence[Any], opening: bytes = b"") -> list[bytes]:
    """`to_json` of one value or more, without the `opening` that they share. One call serves them all."""
    parted = [_SEAM] * (2 * len(values) - 1)
    parted[::2] = values
    each = to_json(parted).split(b",\n," + opening)
    each[0] = each[0].removeprefix(b"[" + opening)
    each[-1] = each[-1].removesuffix(b"]")
    return each
