"""Read the lists of topic words in corpora/. Each line is one theme: `subject[/name] word word ...`."""

import re
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from csnb.text.folding import fold_words

CORPORA = Path(__file__).parent.parent / "corpora"
is_word = re.compile(r"(?!\d+$)(?:[a-z0-9\u4e00-\u9fff]{1,8}|[a-z0-9]{1,16})").fullmatch


class Theme(NamedTuple):
    subject: str
    name: str  # may be empty
    words: list[str]  # folded and distinct
    topic: str  # the broad subject that its subject is a part of, or else that subject itself


def usable(words: list[str]) -> list[str]:
    return [word for word in dict.fromkeys(fold_words(words)) if len(word) > 1 and is_word(word)]


def _lines(file: Path) -> list[list[str]]:
    return [line.split() for line in file.read_text("utf-8").splitlines() if line.strip()]


def read_themes(*patterns: str) -> list[Theme]:
    """From the files that match, or from all the lists."""
    patterns = patterns or ("topics/*.txt", "subjects.txt", "themes/*.txt")
    parents = {part: whole for whole, *parts in _lines(CORPORA / "parents.txt") for part in parts}
    themes = []
    for file in chain.from_iterable(sorted(CORPORA.glob(pattern)) for pattern in patterns):
        for head, *words in _lines(file):
            subject, _, name = head.partition("/")
            themes.append(Theme(subject, name, usable(words), parents.get(subject, subject)))
    return themes
