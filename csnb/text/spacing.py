# cython: boundscheck=False, wraparound=False, initializedcheck=False
# mypy: disable-error-code="valid-type,index,operator,attr-defined"
"""Undo the spaces that a segmenter put between words, in an array of code points."""

import cython
import numpy as np

Points = cython.typedef(cython.uint[::1])
Index = cython.typedef(cython.Py_ssize_t)

# Segmented Chinese has under two characters a word; headlines and English have far more.
MOST_CHARACTERS_A_SPACE = 6
_CHARACTERS_A_SPACE = cython.declare(Index, MOST_CHARACTERS_A_SPACE)
_MOST_CHARACTERS_A_WORD, _FEWEST_WORDS = 3, 3
LAST_SPACE = cython.declare(cython.const[cython.uint], 0x3000)
IS_SPACE = cython.declare(
    cython.uchar[::1], np.strings.isspace(np.arange(0x3001, dtype="u4").view("U1")).view("u1").data
)
_KEPT_RUN = cython.declare(cython.const[Index], 3)  # a space of the raw text gets one more on each side


@cython.cfunc
@cython.exceptval(check=False)
def _is_latin(point: cython.uint) -> cython.bint:
    if ord("０") <= point <= ord("ｚ"):
        point -= ord("０") - ord("0")
    return ord("0") <= point <= ord("9") or ord("a") <= (point | 32) <= ord("z")


@cython.cfunc
def _is_segmented(points: Points, start: Index, end: Index) -> cython.bint:
    spaces: Index = 0
    for place in range(start, end):
        spaces += points[place] == ord(" ")
    if spaces * _CHARACTERS_A_SPACE < end - start:
        return False
    words: Index = 0
    characters: Index = 0
    in_word: cython.bint = False
    for place in range(start, end):
        is_solid: cython.bint = points[place] > LAST_SPACE or not IS_SPACE[points[place]]
        words += is_solid & (not in_word)
        characters += is_solid
        in_word = is_solid
    return words >= _FEWEST_WORDS and characters < _MOST_CHARACTERS_A_WORD * words


def blank_inserted_spaces(points: Points, start: Index, end: Index) -> None:
    """If the text was segmented, turn the spaces that raw text lacks into NULs."""
    if not _is_segmented(points, start, end):
        return
    first: Index = start  # of the run of spaces that ends here
    for place in range(start, end + 1):
        if place < end and points[place] == ord(" "):
            continue
        parts_latin = (
            start < first < place < end and _is_latin(points[first - 1]) and _is_latin(points[place])
        )
        if place - first < _KEPT_RUN and not parts_latin:
            for space in range(first, place):
                points[space] = 0
        first = place + 1
