"""The terms that come from the training texts: character pairs, Latin runs and their pairs, characters."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import filterfalse

from csnb.scan.candidates import Candidates
from csnb.scan.lexicon import Lexicon
from csnb.scan.symbols import LATIN
from csnb.text.runs import checked_runs
from csnb.training.plus.recipe import Recipe
from csnb.training.shelf import in_parts

LONGEST_LATIN_RUN = 16
# With the vectors' words and all their prefixes, these stay under the trie's limit.
_MOST_PAIRS, _MOST_LATIN_RUNS, _MOST_WORD_PAIRS = 600_000, 120_000, 60_000
_MOST_TALLIED = 2_000_000
_WORD_PAIR = re.compile(f"(?<![{LATIN}])(?=([a-z]{{1,12}} [a-z]{{1,12}})(?![{LATIN}]))")


def is_mostly_latin(texts: list[str]) -> bool:
    letters = "".join(filter(str.isalpha, "".join(text[:1000] for text in texts[:: 1 + len(texts) // 100])))
    return len(letters.encode("ascii", "ignore")) > 0.8 * len(letters)


def _word_pairs(runs: Iterable[tuple[str, ...]], silenced: list[str], fewest: int) -> list[str]:
    reader, pairs = Lexicon.of((), silenced), Counter[str]()
    for run in runs:
        if len(pairs) < _MOST_TALLIED:
            pairs.update(_WORD_PAIR.findall(reader.read(run)))
    return [pair for pair, count in pairs.most_common(_MOST_WORD_PAIRS) if count >= max(fewest, 2)]


def candidate_terms(
    texts: list[str], stop_words: frozenset[str], silenced: list[str], recipe: Recipe, latin: bool
) -> list[str]:
    """A term needs a character that is neither punctuation nor a stop word."""
    candidates, runs = Candidates(silenced), [run for part in in_parts(texts) for run in checked_runs(part)]
    for run in runs:
        candidates.add(run)
    characters = [c for c in candidates.characters() if c.isalnum() and (c.isascii() or c not in stop_words)]
    pairs = filterfalse(set(characters).isdisjoint, candidates.pairs(recipe.fewest)[:_MOST_PAIRS])
    words = [word for word in candidates.latin_runs(recipe.fewest) if len(word) <= LONGEST_LATIN_RUN]
    return [
        *pairs,
        *words[:_MOST_LATIN_RUNS],
        *(_word_pairs(runs, silenced, recipe.fewest) if latin else ()),
        *(characters if recipe.single_characters else ()),
    ]
