"""Small files of words: stop words, user words, synonyms, seed words, and names for hosts and classes."""

import json
import re
from collections.abc import Iterator
from os import PathLike
from typing import Any

from csnb.errors import CsnbError
from csnb.readers.cells import trimmed
from csnb.readers.sources.decoding import Undecodable
from csnb.readers.sources.streams import open_binary
from csnb.readers.sources.text_files import TextFile

_SEPARATORS = r"[\s,，、;；|\"]+"
_JIEBA_TAG = r"eng|[b-hj-z]|n[grstwz]|nrt|nrfg|v[dgnq]|a[dg]|m[gq]|r[grz]|u[dgjlvz]|[dtz]g|PER|LOC|ORG|TIME"
# A word, then its frequency or its tag or both. "the a" is two stop words, although a is a tag.
_JIEBA_ENTRY = (
    rf"(.*?\S)\s+\d+(?:\s+[a-zA-Z]+)?|(\S*[^a-z\s]\S*)\s+(?:a|an|i)|(\S*[^\0-\x7f]\S*)\s+[a-z]{{1,4}}"
    rf"|(\S\S+)\s+(?:{_JIEBA_TAG})"
)
_NUMBERED_NAMES = (r"(?P<number>\d+)[\s,，:：=、]+(?P<name>.+)", r"(?P<name>.+?)[\s,，:：=]+(?P<number>\d+)")
_CILIN_CODE = r"[A-L][a-z]\d\d[A-Z]\d\d[=#@]"


def _lines(path: str | PathLike[str], encoding: str | None) -> Iterator[tuple[int, str]]:
    try:
        with open_binary(path) as stream:
            for number, line in TextFile(stream, str(path), encoding).numbered_lines():
                if line := trimmed(line):
                    yield number, line
    except Undecodable as error:  # a word list is often encoded unlike the data, so it has its own option
        raise Undecodable(str(error).replace("--encoding", "--words-encoding")) from None


def _split(line: str) -> list[str]:
    return [word for word in re.split(_SEPARATORS, line) if word]


def _is_comment(line: str) -> bool:
    return line.startswith("# ")


def read_words(path: str | PathLike[str], encoding: str | None = None) -> list[str]:
    """A word a line, as in jieba's dictionaries, or several with commas or spaces between them."""
    words = []
    for _, line in _lines(path, encoding):
        if len(line) < 100 and (entry := re.fullmatch(_JIEBA_ENTRY, line)):
            words.append(next(filter(None, entry.groups())))
        elif not _is_comment(line):
            words += _split(line) or [line]  # a comma may be a stop word itself
    return list(dict.fromkeys(words))


def read_synonyms(path: str | PathLike[str], encoding: str | None = None) -> list[list[str]]:
    """Groups of two words or more: Cilin's lines whose code ends in =, or else one group a line."""
    lines = [line for _, line in _lines(path, encoding) if not _is_comment(line)]
    if coded := [line for line in lines if re.match(_CILIN_CODE, line)]:
        lines = [line[8:] for line in coded if line[7] == "="]
    groups = [group for line in lines if len(group := list(dict.fromkeys(_split(line)))) > 1]
    if not groups:
        raise CsnbError(
            f"{path} holds no synonyms. Write a group on each line, with spaces between the words."
        )
    return groups


def read_seed_words(path: str | PathLike[str], encoding: str | None = None) -> dict[str, list[str]]:
    """Each line is a class, then its words. A class may have several lines."""
    seeds: dict[str, list[str]] = {}
    for _, line in _lines(path, encoding):
        if not _is_comment(line) and (words := _split(re.sub("[:：]", " ", line, count=1))):
            seeds.setdefault(words[0], []).extend(words[1:])
    if empty := [label for label, words in seeds.items() if not words]:
        raise CsnbError(f"{path}: {empty[0]:.40} has no words. Write a class, then its words, on each line.")
    return {label: list(dict.fromkeys(words)) for label, words in seeds.items()}


def read_host_labels(path: str | PathLike[str]) -> dict[str, str]:
    """Each line is a host or the start of a URL, and its label, in either order."""
    labels = {}
    for number, line in _lines(path, None):
        if _is_comment(line):
            continue
        pair = sorted(_split(line), key=lambda word: "." not in word)
        if len(pair) != 2:
            raise CsnbError(
                f"{path}, line {number}: write a host and its label, such as: sports.sohu.com 体育"
            )
        labels[re.sub(r"^\w+://", "", pair[0].lower()).rstrip("/")] = pair[1]
    return labels


def _names_in_json(content: Any) -> list[tuple[Any, Any]]:
    """A list of names, or an object from numbers to names or from names to numbers."""
    pairs = list(content.items() if isinstance(content, dict) else enumerate(content))
    return pairs if all(str(number).isdecimal() for number, _ in pairs) else [pair[::-1] for pair in pairs]


def _names_in_lines(lines: list[str]) -> list[tuple[Any, Any]]:
    for pattern in _NUMBERED_NAMES:
        entries = [entry for line in lines if (entry := re.fullmatch(pattern, line[:1000]))]
        if len(entries) == len(lines):
            return [(entry["number"], entry["name"]) for entry in entries]
    return list(enumerate(lines))


def read_label_names(path: str | PathLike[str]) -> dict[int, str]:
    """One name per line, counted from 0, unless each line has its number. Or the same in JSON."""
    try:
        lines = [line for _, line in _lines(path, None)]
    except Undecodable:
        raise CsnbError(f"{path}: its encoding is not clear. Save it as UTF-8.") from None
    try:
        is_json = bool(lines) and lines[0].startswith(("{", "["))
        pairs = _names_in_json(json.loads("".join(lines))) if is_json else _names_in_lines(lines)
        names = {int(number): name.strip() for number, name in pairs}
    except (ValueError, TypeError, AttributeError, RecursionError):
        names, pairs = {}, []
    if not names or len(names) < len(pairs):
        raise CsnbError(f"{path}: write one class name per line, or a number and its name, each number once.")
    return names
