"""The standard streams, which may be missing, closed, or read in Windows' code page."""

import codecs
import io
import os
import re
import stat
import sys
from contextlib import suppress

from csnb.errors import CsnbError

_CHINESE_CODE_PAGES = ("gbk", "gb2312", "gb18030", "cp950", "big5", "big5hkscs")


def _is_read_as_chinese(stream: io.TextIOWrapper) -> bool:
    """On Chinese Windows, the program at the other end of a pipe expects GBK or Big5. A file gets UTF-8."""
    is_chinese = codecs.lookup(stream.encoding).name in _CHINESE_CODE_PAGES
    with suppress(OSError):
        return is_chinese and not stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    return is_chinese


def prepare_streams() -> None:
    if sys.stderr is None:  # as under pythonw. `print` would send messages to standard output instead
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        if _is_read_as_chinese(sys.stdout):
            sys.stdout.reconfigure(errors="backslashreplace")
        else:
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")


def drop_output() -> None:
    """What cannot be written now must go, or Python would try again at exit and report that too."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def output_is_utf8() -> bool:
    return sys.stdout.encoding in ("utf-8", None)


def ascii_json(text: str) -> str:
    """The same JSON with escapes, which is right whether it is read as UTF-8 or in a code page."""
    import json

    return re.sub(r"[^\0-\x7f]+", lambda match: json.dumps(match[0])[1:-1], text)


class RecodedOutput(io.BytesIO):
    """Takes whole lines of UTF-8, for a standard output that has another encoding."""

    def __init__(self, is_json: bool) -> None:
        self._is_json = is_json

    def write(self, lines: bytes) -> int:  # type: ignore[override]
        text = ascii_json(lines.decode()) if self._is_json else lines.decode()
        sys.stdout.write(text)
        sys.stdout.flush()
        return len(lines)


def prompt_for_texts() -> None:
    """Call it before reading standard input."""
    if sys.stdin is None:
        raise CsnbError("Standard input is closed. Give the texts as arguments, or in a file.")
    if sys.stdin.isatty():
        end = "Ctrl-Z and then Enter" if sys.platform == "win32" else "Ctrl-D"
        print(f"Type a text on each line. End with {end}.", file=sys.stderr)
