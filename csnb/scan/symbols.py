"""What the kernel reads: one symbol for all the code points that fold alike.

A symbol is the folded code point. A Latin letter or digit is moved among the surrogates, which no folded
text holds. It has four symbols there, by whether its run goes on before and after it, so runs match whole.
"""

from functools import cache

import numpy as np

from csnb.aliases import IntArray
from csnb.text.folding import CODE_POINTS, code_points, folded_forms, from_code_points

LATIN = "0123456789abcdefghijklmnopqrstuvwxyz"
FIRST_LATIN, GOES_ON, CONTINUES = 0xD800, 128, 256


@cache
def symbol_differences() -> IntArray:
    """Each code point XOR its symbol. Most are 0, so most of the table is never paged in."""
    symbols = np.concatenate([folded_forms(), code_points(LATIN + "\n").repeat(2).reshape(-1, 2)])
    points, forms = symbols.T
    forms[forms == ord("\n")] = ord(" ")
    forms[np.isin(forms, code_points(LATIN), kind="table")] += FIRST_LATIN
    differences = np.zeros(CODE_POINTS, np.uint32)
    differences[points] = points ^ forms
    return differences


def spelled(symbols: IntArray) -> str:
    is_latin = symbols - FIRST_LATIN < 2 * CONTINUES
    return from_code_points(np.where(is_latin, symbols % GOES_ON, symbols))
