"""Rebuild csnb/data/folding.bin from Unicode's compatibility forms and OpenCC's dictionaries."""

import sys
import unicodedata

import numpy as np
from opencc import OpenCC

from csnb.files import DATA
from csnb.text.folding import IGNORED

INVISIBLE = {0x034F, *range(0xFE00, 0xFE10), 0xFFFD}
# The halves of pairs that NFKC leaves apart, though typists and width converters swap them.
PUNCTUATION = dict(zip("“”「」『』‘’‧・•—–―−⋯", '""""""\'\'···----…', strict=True))
# OpenCC settles these by the word that they stand in. `folding.py` spells the exceptions back.
BY_WORD = dict(zip("么瞭甦藉彷揹薰甯瑯俱覆锺", "么了苏借仿背熏宁琅具复钟", strict=True))


def plain_form(char: str) -> str:
    """Width, case and white space."""
    if char.isspace():
        return "\n" if char in "\n\r\u2028\u2029\x85" else " "
    if unicodedata.category(char) in {"Cc", "Cf", "Cs"} or ord(char) in INVISIBLE:
        return chr(IGNORED)
    if "\ue000" <= char <= "\uf8ff":
        return " "  # private use: what old encodings made of layout marks
    for form in (unicodedata.normalize("NFKC", char).lower(), char.lower()):
        if len(form) == 1:
            return PUNCTUATION.get(form, form)
    return char


def main() -> None:
    converters = [OpenCC(name) for name in ("t2s", "tw2s", "hk2s")]

    def folded(char: str) -> str:
        for _ in range(3):  # a variant may lead to a Traditional form first
            char = plain_form(char)
            if char in BY_WORD:
                char = BY_WORD[char]
            elif unicodedata.category(char) == "Lo":
                forms = (converter.convert(char) for converter in converters)
                char = next((form for form in forms if form != char and len(form) == 1), char)
        return char

    pairs = {point: ord(folded(chr(point))) for point in range(sys.maxunicode + 1)}
    changed = [(point, target) for point, target in pairs.items() if point != target]
    assert all(pairs[target] == target for _, target in changed), "folding twice must change nothing"
    (DATA / "folding.bin").write_bytes(np.array(changed, "<u4").tobytes())


if __name__ == "__main__":
    main()
