"""Walk a JSON file of any size, one value at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from csnb.errors import CsnbError
from csnb.readers.limits import MAX_ROW_LENGTH, row_too_long
from csnb.readers.text_files import TextFile

_LONGEST_TOKEN = len("-Infinity")


def _may_be_unfinished(error: Exception, text: str) -> bool:
    """Whether the value could go on in the next block."""
    if not isinstance(error, json.JSONDecodeError):
        return False
    return error.msg.startswith("Unterminated") or error.pos >= len(text) - _LONGEST_TOKEN


def invalid_json(where: str, cause: Exception | str) -> CsnbError:
    if isinstance(cause, Exception):
        cause = getattr(cause, "msg", "too deep or too long")
    return CsnbError(f"{where} is not valid JSON ({cause}). Mend it, or get the file again.")


def json_values(file: TextFile) -> Iterator[Any]:
    """The items of top-level arrays, and any values that stand outside one."""
    decode = json.JSONDecoder(strict=False).raw_decode
    next_token = re.compile(r"[^\s,\ufeff]").search
    text, line, in_array = "", 1, False

    def where(position: int) -> str:
        breaks = text.count("\n", 0, position)
        return f"{file.name}, line {line + breaks}"

    for block in file.blocks():
        text, start = text + block, 0
        while token := next_token(text, start):
            start = token.start()
            if token[0] == ("]" if in_array else "["):
                start, in_array = start + 1, not in_array
                continue
            try:
                value, start = decode(text, start)
            except (ValueError, RecursionError) as error:
                if _may_be_unfinished(error, text):
                    break
                raise invalid_json(where(getattr(error, "pos", start)), error) from None
            yield value
        start = start if token else len(text)
        if len(text) - start > MAX_ROW_LENGTH:
            raise row_too_long(where(start))
        line += text.count("\n", 0, start)
        text = text[start:]
    if text or in_array:
        raise invalid_json(where(0), "it ends too soon")
