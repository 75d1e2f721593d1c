# cython: boundscheck=False, wraparound=False, initializedcheck=False
# mypy: disable-error-code="valid-type,index,operator,attr-defined"
"""Blank out HTML where it stands, in an array of code points.

Elements end as the HTML standard says, but one that never ends takes no prose with it. A parser would
lose the positions that explanations point to, and would read `a<b` as a tag.
"""

from functools import lru_cache

import cython

from csnb.text import elements

Points = cython.typedef(cython.uint[::1])
Index = cython.typedef(cython.Py_ssize_t)

KNOWN = cython.declare(cython.int, elements.KNOWN)
BLOCK = cython.declare(cython.int, elements.BLOCK)
RAW = cython.declare(cython.int, elements.RAW)
HIDDEN = cython.declare(cython.int, elements.HIDDEN)
PROSE = cython.declare(cython.int, elements.PROSE)
NOWHERE = cython.declare(cython.const[Index], -1)
LONGEST_KNOWN_NAME = cython.declare(cython.const[Index], 10)
LONGEST_ENTITY_NAME = cython.declare(cython.const[Index], 31)
LONGEST_GAP_IN_CODE = cython.declare(cython.const[Index], 80)  # between two of = { } ;


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_letter(point: cython.uint) -> cython.bint:
    return ord("a") <= (point | 32) <= ord("z")


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_word_part(point: cython.uint) -> cython.bint:
    return _is_letter(point) or ord("0") <= point <= ord("9") or point == ord("_")


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _ends_name(point: cython.uint) -> cython.bint:
    return point == ord(" ") or point == ord(">") or point == ord("/") or 9 <= point <= 13


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _longer_name(name: cython.ulonglong, point: cython.uint) -> cython.ulonglong:
    """A short name is held as a number, six bits a character, whatever its case."""
    return name << 6 | (point & 31 if _is_letter(point) else point & 31 | 32)


def _numbered(spelling: str) -> int:
    name = 0
    for char in spelling:
        name = _longer_name(name, ord(char))
    return name


_ELEMENTS = cython.declare(dict, {_numbered(name): (name, role) for name, role in elements.ROLES.items()})


@lru_cache(maxsize=4096)
def _unescaped(entity: str) -> str:
    from html import unescape  # slow to import, and most texts need none

    return unescape(entity)


@cython.final
@cython.cclass
class _Page:
    """Searches give an index or NOWHERE. One that failed is never repeated, which keeps the time linear."""

    points: Points
    end: Index
    unclosed: set[str]  # what has no end in the rest of the text
    open_blocks: dict[str, int]
    hidden: str  # the outermost hidden element that is open, or ""
    hidden_start: Index
    hidden_prose: Index
    open_in_hidden: dict[str, int]

    def __init__(self, points: Points, end: Index) -> None:
        self.points, self.end, self.hidden = points, end, ""
        self.unclosed, self.open_blocks = set(), {}

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def at(self, place: Index) -> cython.uint:
        return self.points[place] if place < self.end else 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def find(self, point: cython.uint, place: Index) -> Index:
        while place < self.end:
            if self.points[place] == point:
                return place
            place += 1
        return NOWHERE

    @cython.cfunc
    def says(self, word: str, place: Index) -> cython.bint:
        for char in word:
            point: cython.uint = self.at(place)
            if (point | 32 if _is_letter(point) else point) != ord(char):
                return False
            place += 1
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def fill(self, start: Index, end: Index, point: cython.uint) -> Index:
        place: Index
        for place in range(start, end):
            self.points[place] = point
        return end

    @cython.cfunc
    def blank_tags(self, place: Index) -> cython.void:
        while (place := self.find(ord("<"), place)) != NOWHERE:
            after: cython.uint = self.at(place + 1)
            if _is_letter(after) or (after == ord("/") and _is_letter(self.at(place + 2))):
                place = self.tag(place)
            elif self.says("<!--", place):
                place = self.fill(place, self.comment_end(place), 0)
            elif after == ord("!") or after == ord("?"):
                place = self.declaration(place)
            else:
                place += 1
        if self.hidden and self.hidden_prose != NOWHERE:
            self.fill(self.hidden_start, self.hidden_prose, 0)

    @cython.cfunc
    def comment_end(self, start: Index) -> Index:
        place: Index = NOWHERE if "<!--" in self.unclosed else self.find(ord(">"), start)
        while place != NOWHERE:
            if self.says("--", place - 2) or (place > start + 6 and self.says("--!", place - 3)):
                return place + 1
            place = self.find(ord(">"), place + 1)
        self.unclosed.add("<!--")
        return start + 4

    @cython.cfunc
    def declaration(self, start: Index) -> Index:
        """Such as <!DOCTYPE html>, <?xml ...?> and <![endif]>."""
        if self.says("<![cdata[", start):
            return self.fill(start, start + 9, 0)
        place: Index = start + 2
        if not (_is_letter(self.at(place)) or self.at(place) == ord("[")):
            return place
        while 0 < self.at(place) < 128 and self.at(place) != ord("<"):
            place += 1
            if self.at(place - 1) == ord(">"):
                return self.fill(start, place, 0)
        return place

    @cython.cfunc
    def quoted_end(self, start: Index) -> Index:
        """Past the closing quote; or at the first >, if the quote was left open."""
        closing: Index = self.find(self.at(start), start + 1)
        if closing != NOWHERE and _ends_name(self.at(closing + 1)):
            return closing + 1
        place: Index
        for place in range(start, self.end if closing == NOWHERE else closing):
            if self.points[place] == ord(">"):
                return place
        return start + 1 if closing == NOWHERE else closing + 1

    @cython.cfunc
    def tag(self, start: Index) -> Index:
        """Blank the tag at `start` if it is one, and say where to read on."""
        is_closing: cython.bint = self.at(start + 1) == ord("/")
        place: Index = start + 1 + is_closing
        first, number = cython.declare(Index, place), cython.declare(cython.ulonglong, 0)
        has_prefix: cython.bint = False  # as in <o:p>
        while _is_word_part(point := self.at(place)) or point == ord("-") or point == ord(":"):
            has_prefix |= point == ord(":")
            number = _longer_name(number, point) if place - first < LONGEST_KNOWN_NAME else 0
            place += 1
        if not _ends_name(point):
            return place
        length: Index = place - first
        has_value = has_quotes = has_word = has_prose = after_equals = in_value = False
        while (point := self.at(place)) != ord(">"):
            if place >= self.end or point == ord("<"):
                return place
            if after_equals and (point == ord('"') or point == ord("'")):
                place, has_quotes, after_equals, in_value = self.quoted_end(place), True, False, False
                continue
            if point == ord("=") and not in_value:
                has_value = after_equals = True
            elif point <= ord(" "):
                in_value = False
            elif after_equals or in_value:
                after_equals, in_value = False, True
            elif point == ord("-"):  # as in data-v-1
                has_value = True
            elif point != ord("/"):
                has_word = True
                has_prose |= not (_is_word_part(point) or point in (ord(":"), ord("."), ord("@")))
            place += 1
        name, role = _ELEMENTS.get(number) or ("", 0)
        if has_prose and not has_quotes:  # a<b 且 c>d
            return place
        if not has_value and ((has_word and length == 1) or not (role or is_closing or has_prefix)):
            return place  # a<b and c>d; a title, such as <Halo>
        return self.element(name, role, start, place + 1)

    @cython.cfunc
    def element(self, name: str, role: cython.int, start: Index, end: Index) -> Index:
        is_closing: cython.bint = self.at(start + 1) == ord("/")
        is_empty: cython.bint = self.at(end - 2) == ord("/")
        if role & RAW and not (is_closing or is_empty):
            return self.raw_element(name, start, end)
        self.fill(start, end, 0)
        if role & BLOCK:
            self.points[start] = ord("\n")
        if role & (BLOCK | HIDDEN):
            if is_closing:
                self.close(name, start)
            elif not is_empty:
                self.open(name, role, start)
        return end

    @cython.cfunc
    def open(self, name: str, role: cython.int, start: Index) -> cython.void:
        if role & HIDDEN and not self.hidden:
            self.hidden, self.hidden_start, self.hidden_prose, self.open_in_hidden = name, start, NOWHERE, {}
            return
        counts = self.open_in_hidden if self.hidden else self.open_blocks
        counts[name] = counts.get(name, 0) + 1
        if self.hidden and role & PROSE and self.hidden_prose == NOWHERE:
            self.hidden_prose = start

    @cython.cfunc
    def close(self, name: str, start: Index) -> cython.void:
        if self.hidden and self.open_in_hidden.get(name):
            self.open_in_hidden[name] -= 1
        elif name == self.hidden:
            self.fill(self.hidden_start, start, 0)
            self.hidden = ""
        elif self.open_blocks.get(name) and name not in ("body", "html"):  # those two close nothing
            self.open_blocks[name] -= 1
            if self.hidden:
                self.fill(self.hidden_start, start if self.hidden_prose == NOWHERE else self.hidden_prose, 0)
                self.hidden = ""

    @cython.cfunc
    def raw_element(self, name: str, start: Index, content: Index) -> Index:
        place: Index = NOWHERE if name in self.unclosed else self.find(ord("<"), content)
        while place != NOWHERE:
            after: Index = place + 2 + len(name)
            if self.at(place + 1) == ord("/") and self.says(name, place + 2) and _ends_name(self.at(after)):
                while after < self.end and self.at(after) != ord(">") and self.at(after) != ord("<"):
                    after += 1
                return self.fill(start, after + 1 if self.at(after) == ord(">") else place + 2 + len(name), 0)
            place = self.find(ord("<"), place + 1)
        self.unclosed.add(name)
        end: Index = self.code_end(content)
        if end == content == start + len(name) + 2:
            return content  # prose that names a tag
        return self.fill(start, end, 0)

    @cython.cfunc
    def code_end(self, start: Index) -> Index:
        """How far a script that was cut off still reads as code."""
        end, quote = cython.declare(Index, start), cython.declare(cython.uint, 0)
        place: Index
        for place in range(start, self.end):
            point: cython.uint = self.points[place]
            if quote:
                end, quote = place + 1, 0 if point == quote or point == ord("\n") else quote
            elif point > 127 or point == ord("<") or place - end > LONGEST_GAP_IN_CODE:
                break
            elif point in (ord("="), ord("{")) or (end > start and point in (ord("}"), ord(";"))):
                end = place + 1
            elif end > start and place - end < 2 and point in (ord('"'), ord("'")):
                quote = point
        return end

    @cython.cfunc
    def decode_entities(self, place: Index) -> cython.void:
        """Also where they were escaped twice, and &nbsp with no semicolon."""
        while (place := self.find(ord("&"), place)) != NOWHERE:
            name: Index = place + 1
            if self.says("amp;", name) and self.entity_end(name + 4) != NOWHERE:
                name += 4
            end: Index = self.entity_end(name)
            if end == NOWHERE:
                place += 1
            elif self.says("nbsp", name):
                place = self.fill(place, end, ord(" "))
            else:
                for char in _unescaped("&" + "".join([chr(self.points[i]) for i in range(name, end)])):
                    self.points[place] = ord(char)
                    place += 1
                place = self.fill(place, end, 0)

    @cython.cfunc
    def entity_end(self, name: Index) -> Index:
        place: Index = name
        if self.says("nbsp", name):
            place += 4
        elif self.at(name) == ord("#"):
            is_hex: cython.bint = self.says("#x", name)
            place = digits = name + 1 + is_hex
            while place < name + 8 and (
                ord("0") <= self.at(place) <= ord("9")
                or (is_hex and ord("a") <= self.at(place) | 32 <= ord("f"))
            ):
                place += 1
            if place == digits:
                return NOWHERE
        else:
            while place < name + LONGEST_ENTITY_NAME and _is_word_part(self.at(place)):
                place += 1
            if place < name + 2 or self.at(place) != ord(";"):
                return NOWHERE
        return place + (self.at(place) == ord(";"))


def blank_markup_at(points: Points, start: Index, end: Index) -> None:
    page: _Page = _Page(points, end)
    page.blank_tags(start)
    page.decode_entities(start)


def blank_markup(text: str) -> str:
    """The text at its old length, with entities decoded, and tags and scripts turned into NULs."""
    if "<" not in text and "&" not in text:
        return text
    points = bytearray(text, "utf-32-le", "surrogatepass")
    blank_markup_at(memoryview(points).cast("I"), 0, len(text))
    return points.decode("utf-32-le", "surrogatepass")
