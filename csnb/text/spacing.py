"""Undo the spaces that a segmenter put between words."""

import re

_BETWEEN_LATIN = r" (?<=[0-9A-Za-z０-９Ａ-Ｚａ-ｚ] )(?= *+[0-9A-Za-z０-９Ａ-Ｚａ-ｚ])"


def blank_inserted_spaces(text: str) -> str:
    """The text at its old length; if it was segmented, with NULs for the spaces that raw text lacks."""
    # Segmented Chinese has under two characters a word; headlines and English have far more.
    if text.count(" ") * 6 < len(text):
        return text
    words = text.split()
    if len(words) < 3 or sum(map(len, words)) >= 3 * len(words):
        return text
    # A segmenter sets off a space of the raw text with one more on each side.
    return re.sub(_BETWEEN_LATIN, "\t", text).replace("   ", "\t\t\t").replace(" ", "\0")
