"""Blank out HTML where it stands.

A parser would lose the positions that explanations point to, and would read `a<b` as a tag.
"""

import re
from functools import cache

_HIDDEN = "script|style|noscript|template|svg|nav"
_BLOCKS = (
    "address article aside blockquote body br caption center dd div dl dt figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 head header hr html li main ol option p pre section table tbody td tfoot th thead "
    "title tr ul"
)
_INLINE = (
    "a abbr area audio b base bdi big button canvas cite code col colgroup del em embed font i iframe img "
    "input ins kbd label link map mark marquee meta nobr object param picture q rp rt ruby s select small "
    "source span strike strong sub sup textarea time tt u video wbr"
)
_BREAKS_LINE = frozenset(_BLOCKS.split())
_KNOWN = _BREAKS_LINE | frozenset(_INLINE.split()) | frozenset(_HIDDEN.split("|"))


@cache
def _tags() -> re.Pattern[str]:
    # No part may run past the start of another tag, which keeps the time linear.
    quoted = "|".join(rf"{quote}(?:[^{quote}<]++|<(?![a-z!]))*+{quote}" for quote in "\"'")
    attributes = rf"""(?P<attributes>(?:\s*+[a-z_:@][-\w:.@]*+(?:\s*+=\s*+(?:{quoted}|[^\s<>]*+))?)*+)"""
    return re.compile(
        rf"<(?:!--.*?(?:-->|\Z)|(?:!doctype|\?xml|!\[endif)[^<>]*+>|!\[cdata\["
        rf"|(?P<hidden>{_HIDDEN})(?:\s[^<>]*+)?(?<!/)>.*?(?:</(?P=hidden)\s*>|(?P<unclosed>\Z))"
        rf"|(?P<closing>/)?(?P<name>[a-z][-\w:]*+){attributes}[\s/]*+>"
        r"|(?P<sloppy>[a-z][a-z0-9]*+)\s++[^\s<>=]++=[\"'][^<>]*+>)",
        re.ASCII | re.DOTALL | re.IGNORECASE,
    )


@cache
def _entities() -> re.Pattern[str]:
    """Also where they were escaped twice, and &nbsp with no semicolon."""
    name = r"#\d{1,7};?|#[xX][\da-fA-F]{1,6};?|\w{2,31};"
    return re.compile(rf"&(?:amp;)?(?:(?P<spaces>nbsp;?(?:&nbsp;?)*+)|(?P<name>{name}))", re.ASCII)


def _blank_tag(match: re.Match[str]) -> str:
    name = (match["name"] or match["sloppy"] or "").lower()
    if match["name"] and not (
        name in _KNOWN or match["closing"] or ":" in name or "=" in match["attributes"]
    ):
        return match[0]  # a title in angle brackets, such as <Halo>
    if match["unclosed"] is not None and not re.search("[{=]", match[0][:100]):
        return match[0]  # prose that names a tag, not code that was cut off
    return ("\n" if name in _BREAKS_LINE else "").ljust(len(match[0]), "\0")


def _decode_entity(match: re.Match[str]) -> str:
    if match["spaces"]:
        return " " * len(match[0])
    from html import unescape  # slow to import, and most texts need none

    return unescape(f"&{match['name']}").ljust(len(match[0]), "\0")


def blank_markup(text: str) -> str:
    """The text at its old length, with entities decoded, and tags and scripts turned into NULs."""
    if "<" in text:
        text = _tags().sub(_blank_tag, text)
    return _entities().sub(_decode_entity, text) if "&" in text else text
