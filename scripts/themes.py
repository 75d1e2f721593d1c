"""Read the lists of topic words in corpora/. Each line is one theme: `subject[/name] word word ...`."""

import re
from pathlib import Path
from typing import NamedTuple

from csnb.text.folding import fold_words

CORPORA = Path(__file__).parent.parent / "corpora"
is_word = re.compile(r"(?!\d+$)(?:[a-z0-9\u4e00-\u9fff]{1,8}|[a-z0-9]{1,16})").fullmatch


class Theme(NamedTuple):
    subject: str
    name: str  # may be empty
    words: list[str]  # folded and distinct


def usable(words: list[str]) -> list[str]:
    return [word for word in dict.fromkeys(fold_words(words)) if len(word) > 1 and is_word(word)]


def read_lines(file: Path) -> list[list[str]]:
    return [line.split() for line in file.read_text("utf-8").splitlines() if line.strip()]


def read_themes(*patterns: str) -> list[Theme]:
    """From the files that match, or from all the lists."""
    patterns = patterns or ("topics/*.txt", "subjects.txt", "themes/*.txt")
    files = [file for pattern in patterns for file in sorted(CORPORA.glob(pattern))]
    lines = [line for file in files for line in read_lines(file)]
    return [Theme(*head.partition("/")[::2], usable(words)) for head, *words in lines]
