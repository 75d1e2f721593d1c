"""The NumPy scan against a plain loop over substrings."""

import re
from collections import Counter
from itertools import pairwise
from random import Random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from csnb.model.alphabet import Alphabet
from csnb.model.lexicon import LEAD_WEIGHT, Lexicon, batches
from csnb.text.folding import code_points, fold_characters
from csnb.text.markup import blank_markup
from csnb.text.spacing import blank_inserted_spaces


def tidy(text):
    pieces = fold_characters(blank_inserted_spaces(blank_markup(text))).replace("\0", "").split()
    return " ".join(["", *pieces, ""])


def spans(term, text):
    for start in range(len(text)):
        end = start + len(term)
        edges = text[max(start - 1, 0) : start + 1], text[end - 1 : end + 1]
        if text[start:end] == term and not any(re.fullmatch("[a-z0-9]{2}", edge) for edge in edges):
            yield start, end


def count_by_loop(terms, text, silenced=(), lead=0):
    text = tidy(text)
    silent = {place for phrase in silenced for span in spans(phrase, text) for place in range(*span)}
    counts = Counter()
    for term in terms:
        for start, end in spans(term, text):
            if silent.isdisjoint(range(start, end)):
                counts[term] += LEAD_WEIGHT if start < lead else 1
    return counts


def count_by_scan(terms, texts, silenced=(), lead=0):
    alphabet = Alphabet.of(np.bincount(code_points("".join([*terms, *silenced]))))
    lexicon = Lexicon.of(terms, alphabet, silenced, lead)
    for run in batches(texts):
        found, counts, bounds = lexicon.count(lexicon.encode(run))
        for start, end in pairwise(bounds):
            yield {
                terms[term - 1]: count
                for term, count in zip(found[start:end], counts[start:end], strict=True)
                if term
            }


term_lists = st.lists(
    st.text("中国人ab1 ,𠀀", min_size=1, max_size=5).filter(str.strip), min_size=1, max_size=30, unique=True
)
pieces = st.sampled_from(
    [*"中國国人民aＡb1 \n\r\u3000，𠀀😀\0\u200b\ud800\uffff<&", "<b>", "&nbsp;", "中国人"]
)
text_lists = st.lists(st.lists(pieces, max_size=40).map("".join), min_size=1, max_size=6)


@given(term_lists, text_lists, st.sampled_from([(), ["国人"], ["ab", "人中"]]), st.sampled_from([0, 4]))
def test_the_scan_counts_what_a_loop_counts(terms, texts, silenced, lead):
    expected = [count_by_loop(terms, text, silenced, lead) for text in texts]
    assert list(count_by_scan(terms, texts, silenced, lead)) == expected


def test_a_worked_count():
    terms = ["中国", "国人", "中国人", "a股", "nba", "ba", "20"]
    [counts] = count_by_scan(terms, ["中國人看ＮＢＡ，中国A股2024，NBA股"])
    assert counts == {"中国": 2, "国人": 1, "中国人": 1, "nba": 2, "a股": 1}


def test_a_crowded_trie_and_many_batches():
    random = Random(0)
    characters = [chr(0x4E00 + index) for index in range(3000)]
    characters = [char for char in characters if fold_characters(char) == char]
    weights = [1 / rank for rank in range(1, len(characters) + 1)]

    def some(length):
        return "".join(random.choices(characters, weights, k=length))

    terms = sorted({some(random.randint(1, 4)) for _ in range(20_000)})
    texts, known = [some(random.randint(0, 60)) for _ in range(2500)], set(terms)
    substrings = (
        [text[at : at + n] for n in range(1, 5) for at in range(len(text) - n + 1)] for text in texts
    )
    assert list(count_by_scan(terms, texts)) == [
        Counter(filter(known.__contains__, found)) for found in substrings
    ]


def test_terms_are_spelled_back_from_the_trie():
    terms = ["著名", "iphone", "a股", "股", "中华人民共和国"]
    lexicon = Lexicon.of(terms, Alphabet.of(np.bincount(code_points(fold_characters("".join(terms))))))
    assert [lexicon.word(term) for term in range(1, 6)] == terms
