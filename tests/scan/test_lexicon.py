"""The scan against a plain loop over substrings."""

import math
import re
from collections import Counter
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from csnb.model.scoring import ScanScorer
from csnb.scan.candidates import Candidates
from csnb.scan.lexicon import Lexicon
from csnb.text.folding import fold_characters
from csnb.text.markup import blank_markup
from csnb.text.runs import checked_runs


def without_inserted_spaces(text):
    words = text.split()
    if text.count(" ") * 6 < len(text) or len(words) < 3 or sum(map(len, words)) >= 3 * len(words):
        return text
    latin = "[0-9A-Za-z０-９Ａ-Ｚａ-ｚ]"
    return re.sub(f"(?<={latin}) +(?={latin})| {{3,}}", "\t", text).replace(" ", "")


def tidy(text):
    pieces = fold_characters(without_inserted_spaces(blank_markup(text))).replace("\0", "").split()
    return " ".join(["", *pieces, ""])


def spans(term, text):
    for start in range(len(text)):
        end = start + len(term)
        edges = text[max(start - 1, 0) : start + 1], text[end - 1 : end + 1]
        if text[start:end] == term and not any(re.fullmatch("[a-z0-9]{2}", edge) for edge in edges):
            yield start, end


def count_by_loop(terms, text, silenced=(), lead=0, one_copy=True):
    text = tidy(text)
    silent = {place for phrase in silenced for span in spans(phrase, text) for place in range(*span)}
    counts, leading = Counter(), Counter()
    for term in terms:
        for start, end in spans(term, text):
            if silent.isdisjoint(range(start, end)):
                counts[term] += 1
                leading[term] += start < lead
    copies = sorted(counts.values())[len(counts) // 10] if counts and one_copy else 1
    return {term: max(int(count / copies + 0.5), 1) + 2 * leading[term] for term, count in counts.items()}


def count_by_scan(terms, texts, silenced=(), lead=0):
    lexicon = Lexicon.of(terms, silenced, lead)
    for run in checked_runs(texts):
        counts, found, bounds = lexicon.count(run)
        for start, end in pairwise(bounds):
            assert len(set(found[start:end])) == end - start
            yield dict(zip([terms[term] for term in found[start:end]], counts[start:end], strict=True))


term_lists = st.lists(
    st.text("中国人ab1 ,𠀀", min_size=1, max_size=5).filter(lambda term: "  " not in term),
    min_size=1,
    max_size=30,
    unique=True,
)
pieces = st.sampled_from(
    [*"中國国人民aＡb1 \n\r\u3000，𠀀😀\0\u200b\ud800\uffff<&", "<b>", "&nbsp;", "中国人"]
)
text_lists = st.lists(st.lists(pieces, max_size=40).map("".join), min_size=1, max_size=6)


silenced_lists = st.sampled_from([(), ["国人"], ["ab", "人中", "中国人", "民"]])
leads = st.sampled_from([0, 4])


@given(term_lists, text_lists, silenced_lists, leads)
def test_the_scan_counts_what_a_loop_counts(terms, texts, silenced, lead):
    expected = [count_by_loop(terms, text, silenced, lead) for text in texts]
    assert list(count_by_scan(terms, texts, silenced, lead)) == expected


def test_a_worked_count():
    terms = ["中国", "国人", "中国人", "a股", "nba", "ba", "20"]
    [counts] = count_by_scan(terms, ["中國人看ＮＢＡ，中国A股2024，NBA股"])
    assert counts == {"中国": 2, "国人": 1, "中国人": 1, "nba": 2, "a股": 1}


@pytest.mark.parametrize("copies", [2, 10, 1000])
def test_a_text_pasted_several_times_counts_as_one_copy(copies):
    text = "中国人民银行今天宣布，人民币存款准备金率下调。"
    terms = sorted({text[at : at + 2] for at in range(len(text) - 1)} | {"转载"})
    once, pasted = count_by_scan(terms, ["转载" + text, "转载" + text * copies], lead=4)
    assert pasted == once
    assert (once["人民"], once["中国"], once["存款"]) == (2, 3, 1)


def test_a_crowded_trie():
    random = Random(0)
    characters = [chr(0x4E00 + index) for index in range(3000)]
    characters = [char for char in characters if fold_characters(char) == char]
    weights = [1 / rank for rank in range(1, len(characters) + 1)]

    def some(length):
        return "".join(random.choices(characters, weights, k=length))

    terms = sorted({some(random.randint(1, 4)) for _ in range(8000)})
    texts, known = [some(random.randint(0, 60)) for _ in range(500)], set(terms)
    substrings = (
        [text[at : at + n] for n in range(1, 5) for at in range(len(text) - n + 1)] for text in texts
    )
    assert list(count_by_scan(terms, texts)) == [
        Counter(filter(known.__contains__, found)) for found in substrings
    ]


@given(term_lists, text_lists, silenced_lists)
def test_occurrences_are_where_a_loop_finds_them(terms, texts, silenced):
    found = Lexicon.of(terms, silenced).occurrences(texts[0])
    assert found.read == tidy(texts[0])
    located = [found.read[start:][:length] for start, length in zip(found.starts, found.lengths, strict=True)]
    assert located == [terms[term] for term in found.terms]
    assert Counter(located) == count_by_loop(terms, texts[0], silenced, one_copy=False)
    cleaned = fold_characters(blank_markup(texts[0]))
    assert all(
        char in (" ", cleaned[at : at + 1]) for char, at in zip(found.read, found.origins, strict=True)
    )


def margins_by_loop(scorer, text):
    lexicon, sums, squares = scorer.lexicon, np.zeros(len(scorer.bias)), 0.0
    for term, count in count_by_loop(lexicon.terms, text, lexicon.silenced, lexicon.lead).items():
        row, frequency = lexicon.terms.index(term), 1 + math.log(count)
        sums += frequency * scorer.table[row].astype(float)
        squares += (frequency * float(scorer.weights[row])) ** 2
    length = math.sqrt(squares) or math.nan
    return sums / length / max(1, length / (scorer.usual_length or math.inf)) ** 0.6 + scorer.bias


def random_scorer(lexicon, classes, usual_length=None):
    random = np.random.default_rng(0)
    table, weights = random.normal(size=(len(lexicon), classes)), random.uniform(0.5, 2, len(lexicon))
    return ScanScorer(
        lexicon, table.astype("f2"), weights.astype("f2"), random.normal(size=classes), usual_length
    )


@given(
    term_lists, text_lists, silenced_lists, leads, st.sampled_from([2, 3, 4, 21]), st.sampled_from([None, 2])
)
def test_margins_are_those_of_a_loop(terms, texts, silenced, lead, classes, usual_length):
    scorer = random_scorer(Lexicon.of(terms, silenced, lead), classes, usual_length)
    expected = [margins_by_loop(scorer, text) for text in texts]
    np.testing.assert_allclose(scorer.margins(tuple(texts)), expected, atol=1e-4)


def test_a_texts_margins_do_not_depend_on_its_neighbours():
    random = Random(0)
    sizes = [0] * 70 + [random.choice([1, 5, 20, 20, 20, 500, 1021, 3000]) for _ in range(40)]
    texts = ["".join(random.choices("中国人民 ab", k=size)) for size in sizes]
    scorer = random_scorer(Lexicon.of(["中", "中国", "国人", "中国人", "ab", "b民 "], ["民民"], 4), 5)
    together = scorer.margins(tuple(texts))
    np.testing.assert_array_equal(together, [scorer.margins((text,))[0] for text in texts])
    np.testing.assert_allclose(together, [margins_by_loop(scorer, text) for text in texts], atol=1e-4)


def test_a_text_may_hold_more_terms_than_characters():
    text = "".join(map(chr, range(0x3400, 0x3400 + 30))).translate({0x3400: "中"})
    terms = [text[start:end] for end in range(31) for start in range(end)]
    assert list(count_by_scan(terms, [text] * 3)) == [dict.fromkeys(terms, 1)] * 3
    scorer = random_scorer(Lexicon.of(terms), 2)
    np.testing.assert_array_equal(scorer.margins((text,) * 31), [scorer.margins((text,))[0]] * 31)


any_text = st.text(st.sampled_from("中国a <&\n\0\ud800\U000e0001\U0010ffff") | st.characters(), max_size=30)


@given(any_text, st.lists(any_text.map(lambda text: text.replace("\n", "")), max_size=3), st.lists(any_text))
def test_no_terms_or_texts_lead_out_of_bounds(spelling, silenced, texts):
    """Interpreted, every index is checked."""
    scorer = random_scorer(Lexicon(spelling, tuple(silenced), 3), 2)
    texts = (*texts, spelling)
    counts, terms, bounds = scorer.lexicon.count(texts)
    assert ((terms >= 0) & (terms < len(scorer.lexicon)) & (counts > 0)).all()
    assert list(np.isnan(scorer.margins(texts)[:, 0])) == list(np.diff(bounds) == 0)


def test_the_kernel_refuses_what_does_not_fit():
    scorer = random_scorer(Lexicon.of(["中国"]), 2)
    with pytest.raises(ValueError, match="not that of these terms"):
        Lexicon.of(["中国", "人"]).scanners.margins(("人",), scorer._table)
    with pytest.raises(TypeError):
        scorer.margins((b"bytes",))
    with pytest.raises(ValueError, match="too long"):
        scorer.margins(("a" * 2**24,))


@given(text_lists, st.sampled_from([1, 2]))
def test_candidates_are_all_that_could_match(texts, fewest):
    candidates = Candidates()
    for text in texts:
        candidates.add([text])
    read = list(map(tidy, texts))
    for found, size in (candidates.characters(fewest), 1), (candidates.pairs(fewest), 2):
        pieces = {text[at : at + size] for text in read for at in range(len(text) - size + 1)}
        counts = {piece: sum(len(list(spans(piece, text))) for text in read) for piece in pieces}
        assert set(found) == {p for p in pieces if counts[p] >= fewest and not re.fullmatch("[a-z0-9]{2}", p)}
        assert [counts[piece] for piece in found] == sorted(map(counts.get, found), reverse=True)
    runs = Counter(re.findall("[a-z0-9]{2,}", "".join(read)))
    assert set(candidates.latin_runs(fewest)) == {run for run in runs if runs[run] >= fewest}
