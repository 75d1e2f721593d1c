"""How bytes can be read. charset-normalizer names the encodings that fit; a few words may fit several."""

import codecs
import re
from contextlib import suppress
from functools import cache
from itertools import islice

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950"]  # commonest first
_JUDGED_RUNS = 12
_EVERYDAY_MARKS = "\u3000，。、；：？！“”‘’（）《》【】「」—…·"
_SHORT_BYTES = 1000  # in more than these, a wrong encoding meets a byte that it cannot read
_RARE = 3  # the oddness of a rare character, where an everyday one has 0
_CLEAR_LEAD = 2  # in oddness: 1 misreads one lone word in 100, and 3 refuses five times as many short lists
# Some GBK is valid UTF-8, which then has only characters of two bytes: 学校 reads as ѧУ.
_UTF8_BY_CHANCE = re.compile("[\u0180-\u07ff]|[\x80-\u017f]{2}")
_UTF8_FOR_SURE = re.compile("[^\0-\u07ff]")
_NOT_ASCII = re.compile("[^\0-\x7f]{1,8}")


def _euro(error: UnicodeError) -> tuple[str, int]:
    """Windows' GBK writes € as the byte 0x80, which Python's codec rejects."""
    if isinstance(error, UnicodeDecodeError) and error.object[error.start] == 0x80:
        return "€", error.start + 1
    raise error


def _euro_or_mark(error: UnicodeError) -> tuple[str | bytes, int]:
    try:
        return _euro(error)
    except UnicodeError:
        return codecs.replace_errors(error)


codecs.register_error("csnb-strict", _euro)
codecs.register_error("csnb-replace", _euro_or_mark)


def error_handler(encoding: str, policy: str) -> str:
    return f"csnb-{policy}" if encoding == "gb18030" else policy


@cache
def _oddness(char: str) -> int:
    """GB2312 and Big5 both put their common characters in a first level, after their punctuation."""
    from charset_normalizer.utils import is_cjk_uncommon

    simplified, traditional = char.encode("gb2312", "ignore"), char.encode("big5", "ignore")
    if b"\xb0" <= simplified < b"\xd8" or b"\xa4" <= traditional < b"\xc6\xa1":
        return int(is_cjk_uncommon(char))
    if b"\xa1" <= simplified < b"\xa4" or char == "€":
        return int(char not in _EVERYDAY_MARKS)
    return 2 if b"\xa1" <= traditional < b"\xa3" else _RARE


def _oddities(text: str) -> list[int]:
    """Of the distinct characters among the first hundred or so that are not ASCII."""
    runs = [run[0] for run in islice(_NOT_ASCII.finditer(text), _JUDGED_RUNS)]
    return list(map(_oddness, set("".join(runs))))


def _is_gibberish(text: str) -> bool:
    """As UTF-8 that was cut inside a character is, when it is read as GBK."""
    oddities = _oddities(text)
    return oddities.count(_RARE) > max(len(oddities) / 2, 3)


def _beside_gbk(content: bytes, text: str) -> dict[str, str]:
    """Valid UTF-8 stands alone, unless it is no Chinese and the same bytes are ordinary Chinese in GBK."""
    if not _UTF8_FOR_SURE.search(text) and _UTF8_BY_CHANCE.search(text):
        rival = content.decode("gb18030", "replace")
        if _RARE not in _oddities(rival):
            return {"utf_8": text, "gb18030": rival}
    return {"utf_8": text}


def readings(content: bytes) -> dict[str, str]:
    """The text in each encoding that deserves belief, commonest first. More than one is real doubt."""
    from charset_normalizer import from_bytes  # slow to import, and ASCII needs none

    # The library's own ranking is cut short: it takes most of the time, and misreads a few words of Big5.
    matches = from_bytes(
        content, steps=1, chunk_size=4, threshold=100, cp_isolation=ENCODINGS, preemptive_behaviour=False
    )
    found = {match.encoding: match for match in matches}
    if match := found.get("utf_8"):
        return {"utf_8": str(match)} if match.bom else _beside_gbk(content, str(match))
    if match := found.get("utf_16"):
        return {"utf_16": str(match)}
    texts = {name: str(found[name]) for name in ENCODINGS if name in found}
    if not texts and b"\x80" in content:
        with suppress(UnicodeError):
            texts["gb18030"] = content.decode("gb18030", "csnb-strict")
    if len(texts) > 1:
        oddness = {name: sum(_oddities(text)) for name, text in texts.items()}
        texts = {name: texts[name] for name in texts if oddness[name] < min(oddness.values()) + _CLEAR_LEAD}
    if len(content) < _SHORT_BYTES:
        return {name: text for name, text in texts.items() if not _is_gibberish(text)}
    return texts
