"""Keep whole the user words that jieba and rjieba split whatever their dictionary says."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

Cutter = Callable[[str], list[str]]

# Both cut at any other character, such as ·, a space, 〇 or α, before they look words up.
_BREAK = re.compile(r"[^\u4e00-\u9fd5a-z0-9+#&._%-]")
_inside_latin_run = re.compile(r"(?<=[a-z0-9])[a-z0-9]").match


def is_split_by_jieba(word: str) -> bool:
    return len(word) > 1 and _BREAK.search(word) is not None


class _BrokenWords:
    """Each is sought only around its first break, so a long dictionary costs no more than a short one."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words: set[str] = set()
        self.shapes: dict[str, set[tuple[int, int]]] = defaultdict(set)  # break: (its offset, word's length)
        for word in words:
            if len(word) > 1 and (found := _BREAK.search(word)):
                self.words.add(word)
                self.shapes[found[0]].add((found.start(), len(word)))
        self.breaks = "|".join(map(re.escape, self.shapes))

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        for found in re.finditer(self.breaks, text):
            for offset, length in self.shapes[found[0]]:
                start = found.start() - offset
                end = start + length
                is_there = start >= 0 and end <= len(text) and text[start:end] in self.words
                if is_there and not (_inside_latin_run(text, start) or _inside_latin_run(text, end)):
                    yield start, end


def keeping_whole(cut: Cutter, user_words: Iterable[str]) -> Cutter:
    """`cut`, for the text between such words. Of two that overlap the earlier wins, then the longer."""
    broken = _BrokenWords(user_words)

    def cut_between(text: str) -> list[str]:
        tokens, done = [], 0
        for start, end in sorted(broken.spans(text), key=lambda span: (span[0], -span[1])):
            if start >= done:
                tokens += [*cut(text[done:start]), text[start:end]]
                done = end
        return tokens + cut(text[done:])

    return cut_between if broken.words else cut
