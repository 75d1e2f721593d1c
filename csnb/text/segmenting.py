"""Raw text to words, for word2vec, the paper's method and explanations."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from csnb.errors import CsnbError, needs_extra
from csnb.files import DATA
from csnb.silencing import ignoring_warnings
from csnb.text.folding import fold, fold_words
from csnb.text.markup import blank_markup
from csnb.text.whole_words import Cutter, keeping_whole

ENGINES = ("rjieba", "jieba")
_has_letter = re.compile(r"[^\W_]").search


def word_set(words: Iterable[str]) -> frozenset[str]:
    """Users' words, folded as texts are."""
    if isinstance(words, str):
        raise CsnbError(f"Expected a list of words, not the single string {words[:40]!r}.")
    return frozenset(fold_words(list(words))) - {""}


@cache
def default_stop_words() -> frozenset[str]:
    return word_set((DATA / "stop_words.txt").read_text("utf-8").split())


def _jieba() -> Any:
    with needs_extra("jieba"), ignoring_warnings():
        import jieba

        tokenizer = jieba.Tokenizer()
        # Left to itself, jieba would load an unchecked cache from the shared temporary folder.
        tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


@lru_cache(maxsize=4)
def _cutter(engine: str, user_words: frozenset[str]) -> Cutter:
    if engine == "jieba":
        tokenizer = _jieba()
    else:
        import rjieba

        if not user_words:
            return rjieba.cut
        tokenizer = rjieba.Jieba()
    for word in sorted(user_words, key=lambda word: (len(word), word)):
        tokenizer.add_word(word, None, None)
    return keeping_whole(tokenizer.lcut if engine == "jieba" else tokenizer.cut, user_words)


@dataclass(frozen=True)
class Segmenter:
    """Stop words and user words are folded already: see `of`."""

    engine: str = "rjieba"
    stop_words: frozenset[str] = field(default_factory=default_stop_words)
    user_words: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise CsnbError(f"Unknown segmenter {self.engine!r}. Choose {' or '.join(ENGINES)}.")

    @classmethod
    def of(
        cls, engine: str, stop_words: Iterable[str] | None, user_words: Iterable[str] | None
    ) -> "Segmenter":
        """From users' settings. A user word overrules the default stop words, but not the user's own."""
        kept = word_set(() if user_words is None else user_words)
        return cls(engine, default_stop_words() - kept if stop_words is None else word_set(stop_words), kept)

    def tokens(self, folded: str) -> list[str]:
        """Every piece of a folded text, so that they join to it again."""
        return _cutter(self.engine, self.user_words)(folded)

    def is_word(self, token: str) -> bool:
        return token not in self.stop_words and (token.isalnum() or _has_letter(token) is not None)

    def words(self, text: str) -> list[str]:
        """The folded words of a raw text, without markup, punctuation and stop words."""
        return list(filter(self.is_word, self.tokens(fold(blank_markup(text)))))
