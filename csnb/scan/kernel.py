# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
# mypy: disable-error-code="valid-type,index,operator,attr-defined"
"""The scan: texts to symbols, symbols to terms, terms to counts, and counts to margins.

The inner loops hardly branch: each writes its result whatever it is, and moves on only if it is wanted.
Most of their time is spent waiting for memory, so a bare loop first touches what the next one will read.
No index comes from a file. The trie is built here from the terms, and `Table` checks its sizes.
The steps share one file because compiled modules can call each other only through Python.
"""

import warnings
from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import log, sqrt

from csnb.errors import CsnbError
from csnb.scan import symbols as symbol_rules
from csnb.text import spacing
from csnb.text.markup import blank_markup_at

if not cython.compiled:
    warnings.warn(
        "csnb was installed without its compiled scan, and is about a hundred times slower. Install "
        "Python's headers (such as python3-dev or python3-devel), then install csnb again.",
        stacklevel=1,
    )

Index = cython.typedef(cython.Py_ssize_t)
Number = cython.typedef(cython.uint)
Entry = cython.typedef(cython.ulonglong)
Numbers = cython.typedef(cython.uint[::1])
Floats = cython.typedef(cython.float[::1])

FIRST_LATIN = cython.declare(Number, symbol_rules.FIRST_LATIN)
GOES_ON = cython.declare(Number, symbol_rules.GOES_ON)
CONTINUES = cython.declare(Number, symbol_rules.CONTINUES)
DIFFERENCES = cython.declare(Numbers, symbol_rules.symbol_differences().data)
CHARACTERS_A_SPACE = cython.declare(Index, spacing.MOST_CHARACTERS_A_SPACE)
SYMBOL_BITS = cython.declare(cython.const[Number], 18)
LAST_SYMBOL = cython.declare(cython.const[Number], 0x3FFFF)  # later planes hold no letters, and share it
STOP = cython.declare(cython.const[Number], 0)  # no term holds it, so no match crosses it

# A trie entry is, from the top: the key, the child node, and these two flags.
KEY_SHIFT = cython.declare(cython.const[Number], 24)
LOW_BITS = cython.declare(cython.const[Entry], 0xFFFFFF)
LONGEST_TEXT = cython.declare(cython.const[Index], 0xFFFFF0)  # a start must fit in those bits
NODE_MASK = cython.declare(cython.const[Number], 0x3FFFFF)
FLAG_BITS = cython.declare(cython.const[Number], 2)
HAS_CHILDREN = cython.declare(cython.const[Number], 1)
OVERFLOWED = cython.declare(cython.const[Number], 2)  # a key that found this slot taken lies further on

# Short texts go through each step together, so that their reads from memory overlap.
GROUP_SYMBOLS = cython.declare(cython.const[Index], 1024)
GROUP_TEXTS = cython.declare(cython.const[Index], 64)
IN_LEAD = cython.declare(cython.const[Number], 0x1000000)  # a count's top 8 bits count its part in the lead
LONGEST_LEAD = 255
SEAM_SHARE = cython.declare(cython.const[Number], 10)  # 1 term in so many may lie outside the copies
TABULATED_COUNTS = cython.declare(cython.const[Number], 256)
FREQUENCIES = cython.declare(Floats, (1 + np.log(np.arange(256).clip(min=1))).astype(np.float32).data)
NOT_A_NUMBER = cython.declare(cython.float, float("nan"))
MOST_KEPT_SYMBOLS = cython.declare(cython.const[Index], 2_000_000)  # one huge text holds no memory after
GIL_CHARACTERS = cython.declare(cython.const[Index], 4000)  # for less, getting the GIL back costs more


def _numbers(size: int) -> Any:
    return np.zeros(size, np.uint32).data


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _to_symbols(points: Numbers, start: Index, end: Index, size: Index, origins: Numbers) -> Index:
    """Fold `points[start:end]` into `points[size:]`, with `size` <= `start`, and give the new size.

    Ignored characters go, and a run of white space becomes one space. Unless `origins` is empty, it gets
    the place that each symbol came from.
    """
    previous: Number = STOP
    tracks: cython.bint = len(origins) > 0
    for place in range(start, end):
        symbol: Number = min(points[place] ^ DIFFERENCES[points[place]], LAST_SYMBOL)
        if symbol <= ord(" "):
            if symbol == STOP or previous == ord(" "):
                continue
        elif symbol & ~(GOES_ON - 1) == FIRST_LATIN and previous & ~(2 * CONTINUES - 1) == FIRST_LATIN:
            points[size - 1] = previous + GOES_ON
            symbol += CONTINUES
        if tracks:
            origins[size] = place
        points[size] = previous = symbol
        size += 1
    return size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _hash(key: Entry) -> Entry:
    """Fibonacci hashing: the top bits are well mixed."""
    return key * cython.cast(Entry, 0x61C8864680B583EB) & cython.cast(Entry, 0xFFFFFFFFFFFFFFFF)


NO_ORIGINS = cython.declare(Numbers, _numbers(0))


@cython.final
@cython.cclass
class Trie:
    """Node n + 1 is term n, and the nodes after those are mere prefixes.

    An edge's key is its parent and its symbol. The parent is a first symbol, or LAST_SYMBOL + a node.
    """

    terms = cython.declare(Number, visibility="readonly")
    nodes: Number
    longest: Index
    singles: Numbers  # the entry of each symbol that is a term by itself
    has_singles: cython.bint
    edges: Entry[::1]
    edges_shift: Number
    sieve: Entry[::1]  # a bit for each hash. It stays in cache, and turns most absent keys away
    sieve_shift: Number

    def __init__(self, spelling: str) -> None:
        """`spelling` is the terms, each followed by a line feed. Of two alike, the first counts."""
        points: Numbers = memoryview(bytearray(spelling + "\0", "utf-32-le", "surrogatepass")).cast("I")
        self.terms = self.nodes = spelling.count("\n")
        firsts: Numbers = _numbers(self.terms)
        start: Index = 0
        size: Index = 0
        term: Index = 0
        edges: Index = 0
        for place in range(len(points)):
            if points[place] == ord("\n"):
                firsts[term] = size
                size = _to_symbols(points, start, place, size, NO_ORIGINS)
                points[size] = STOP
                edges += max(size - firsts[term] - 1, 0)
                start, size, term = place + 1, size + 1, term + 1
        self.singles, self.has_singles = _numbers(LAST_SYMBOL + 1), False
        slot_bits = (edges + edges // 2 + 8).bit_length()
        self.edges_shift, self.sieve_shift = 64 - slot_bits, 64 - slot_bits - 2
        # Keys that overflow go on past the last home slot. Memory that none reaches is never paged in.
        self.edges = np.zeros(2**slot_bits + edges, np.uint64).data
        self.sieve = np.zeros(2**slot_bits // 16, np.uint64).data
        self.grow(points, firsts)

    @cython.cfunc
    def grow(self, symbols: Numbers, firsts: Numbers) -> cython.void:
        """A level at a time, and whole terms before prefixes, so that a term's node has the term's number."""
        live: Numbers = _numbers(self.terms)
        parents: Numbers = _numbers(self.terms)
        alive: Index = 0
        for term in range(self.terms):
            first: Number = symbols[firsts[term]]
            if first != STOP and symbols[firsts[term] + 1] != STOP:
                live[alive], parents[term], alive = term, first, alive + 1
            elif first != STOP and not self.singles[first]:
                self.singles[first], self.has_singles = (term + 1) << FLAG_BITS, True
        depth: Index = 1
        while alive:
            kept: Index = 0
            for i in range(alive):
                term = live[i]
                if symbols[firsts[term] + depth + 1] == STOP:
                    self.add(parents[term], symbols[firsts[term] + depth], term + 1, 0)
                else:
                    live[kept], kept = term, kept + 1
            for i in range(kept):
                term = live[i]
                node: Number = self.add(
                    parents[term], symbols[firsts[term] + depth], self.nodes + 1, HAS_CHILDREN
                )
                parents[term], self.nodes = LAST_SYMBOL + node, max(self.nodes, node)
            alive, depth = kept, depth + 1
        self.longest = depth

    @cython.cfunc
    def add(self, parent: Entry, symbol: Number, node: Number, flags: Number) -> Number:
        """The node that this edge leads to: `node`, if the edge is new."""
        if node > NODE_MASK - LAST_SYMBOL:
            raise CsnbError(f"The terms have over {node - 1:,} distinct beginnings. Keep fewer keywords.")
        key: Entry = parent << SYMBOL_BITS | symbol
        slot, bit = self.home(key), _hash(key) >> self.sieve_shift
        self.sieve[bit >> 6] |= cython.cast(Entry, 1) << (bit & 63)
        while self.edges[slot] and self.edges[slot] >> KEY_SHIFT != key:
            self.edges[slot] |= OVERFLOWED
            slot += 1
        self.edges[slot] = (self.edges[slot] or key << KEY_SHIFT | node << FLAG_BITS) | flags
        return self.edges[slot] >> FLAG_BITS & NODE_MASK

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def home(self, key: Entry) -> Entry:
        return _hash(key) >> self.edges_shift

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def may_hold(self, key: Entry) -> Entry:
        bit: Entry = _hash(key) >> self.sieve_shift
        return self.sieve[bit >> 6] >> (bit & 63) & 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def child(self, key: Entry) -> Entry:
        """The edge's node and flags, or 0."""
        slot: Entry = self.home(key)
        entry: Entry = self.edges[slot]
        while (entry >> KEY_SHIFT != key) * (entry & OVERFLOWED):
            slot += 1
            entry = self.edges[slot]
        return (entry & LOW_BITS) * (entry >> KEY_SHIFT == key)


@cython.final
@cython.cclass
class Table:
    """A row for each term: what it adds to a text's length, then to each class's score."""

    cells: Floats
    bias: Floats
    terms: Index
    classes: Index
    width: Index
    usual_length: cython.double
    length_power: cython.double

    def __init__(
        self, weights: Any, scores: Any, bias: Any, usual_length: float, length_power: float
    ) -> None:
        self.terms, self.classes = len(weights), len(bias)
        self.width = (self.classes + 4) // 4 * 4  # whole vector registers
        cells = np.zeros((1 + self.terms, self.width), np.float32)  # nodes count from 1
        cells[1:, 0], cells[1:, 1 : 1 + self.classes] = weights, scores
        self.cells, self.bias = cells.ravel().data, np.array(bias, np.float32).data
        self.usual_length, self.length_power = usual_length, length_power

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def divisor(self, length: cython.double) -> cython.double:
        if length <= self.usual_length:
            return length
        return length * (length / self.usual_length) ** self.length_power


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _frequency(count: Number) -> cython.float:
    return FREQUENCIES[count] if count < TABULATED_COUNTS else 1 + log(count)


@cython.final
@cython.cclass
class Scanner:
    """One thread's scratch space, and the steps of the scan. They take a group of texts at a time."""

    trie: Trie
    silenced: Trie
    lead: Index
    lead_weight: Number
    counts_one_copy: cython.bint
    symbols: Numbers
    buffer: Any  # `symbols`, as other modules take it
    loaded: Numbers  # text i's code points lie from loaded[i] to loaded[i + 1], between spaces, then a gap
    folded: Numbers  # the same for the group's symbols, with STOP in the gap
    matches: Entry[::1]  # those of one length, in order: a key or a trie entry, then the start
    matched: Index
    reaches: Numbers  # where the longest silenced phrase from each place ends
    counts: Numbers  # by node; all 0 between texts
    # The tally: for each text of the group and each term that it holds, in no set order.
    tally_nodes: Numbers
    tally_counts: Numbers
    tally_texts: Numbers
    distinct: Numbers  # for each text of the group, how many terms it holds
    once: Numbers  # and how many of them only once
    sums: Floats  # for each text of the group, a sum of the table's rows
    squares: Floats  # and of its squared weights
    touched: Entry  # only there so that the compiler keeps the reads that fill the cache

    def __init__(self, trie: Trie, silenced: Trie, lead: int, lead_weight: int, one_copy: bool) -> None:
        self.counts_one_copy, self.distinct, self.once = (
            one_copy,
            _numbers(GROUP_TEXTS),
            _numbers(GROUP_TEXTS),
        )
        self.trie, self.silenced, self.lead, self.lead_weight = trie, silenced, lead, lead_weight
        self.symbols = self.buffer = _numbers(0)
        self.loaded, self.folded, self.counts = (
            _numbers(0),
            _numbers(GROUP_TEXTS + 1),
            _numbers(trie.terms + 1),
        )
        most = 1 + max(trie.terms, GROUP_SYMBOLS * min(trie.longest, GROUP_SYMBOLS))
        self.tally_nodes, self.tally_counts, self.tally_texts = _numbers(most), _numbers(most), _numbers(most)
        self.sums, self.squares = np.zeros(0, np.float32).data, np.zeros(GROUP_TEXTS, np.float32).data

    @cython.cfunc
    def make_room(self, texts: tuple[Any, ...]) -> Index:
        size: Index = 0
        for text in texts:
            length: Index = len(text) if type(text) is str else str.__len__(text)
            if length > LONGEST_TEXT:
                raise ValueError("a text is too long to scan")
            size += length + 3
        if size > len(self.symbols):
            self.symbols = self.buffer = _numbers(size + size // 4)
            self.matches, self.reaches = (
                np.empty(len(self.symbols), np.uint64).data,
                _numbers(len(self.symbols)),
            )
        if len(texts) >= len(self.loaded):
            self.loaded = _numbers(2 * len(texts) + 1)
        return size

    @cython.cfunc
    def load(self, texts: tuple[Any, ...]) -> Index:
        """Copy the texts' code points in, and blank markup and a segmenter's spaces. Gives their size."""
        size: Index = self.make_room(texts)
        for number in range(len(texts)):
            start: Index = self.loaded[number] + 1
            end: Index = start
            for char in cython.cast(str, texts[number]):
                self.symbols[end] = ord(char)
                end += 1
            marks: Number = 0
            spaces: Number = 0
            for place in range(start, end):
                marks += self.symbols[place] == ord("<")
                marks += self.symbols[place] == ord("&")
                spaces += self.symbols[place] == ord(" ")
            if marks:
                blank_markup_at(self.buffer, start, end)
            if marks or spaces * CHARACTERS_A_SPACE >= end - start:
                spacing.blank_inserted_spaces(self.buffer, start, end)
            self.symbols[start - 1] = self.symbols[end] = ord(" ")
            self.loaded[number + 1] = end + 2
        return size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fold(self, first: Index, texts: Index, origins: Numbers) -> Index:
        """Turn a group's code points into symbols, at the front, where earlier groups are done with."""
        size: Index = 0
        for text in range(texts):
            start, end = self.loaded[first + text], self.loaded[first + text + 1] - 1
            size = _to_symbols(self.symbols, start, end, size, origins) + 1
            self.symbols[size - 1], self.folded[text + 1] = STOP, size
        return size - 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def node(self, match: Index) -> Number:
        return self.matches[match] >> KEY_SHIFT + FLAG_BITS

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def start(self, match: Index) -> Index:
        return self.matches[match] & LOW_BITS

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def walk(self, trie: Trie, size: Index, length: Index) -> cython.bint:
        """Find the matches of this length, from those one shorter. False once nothing more can match."""
        kept: Index = 0
        start: Index
        key: Entry
        if length == 1:
            for start in range(size if trie.has_singles else 0):
                entry: Entry = trie.singles[self.symbols[start]]
                self.matches[kept] = entry << KEY_SHIFT | start
                kept += entry != 0
            self.matched = kept
            return True
        if length == 2:
            for start in range(size):
                key = cython.cast(Entry, self.symbols[start]) << SYMBOL_BITS | self.symbols[start + 1]
                self.matches[kept] = key << KEY_SHIFT | start
                kept += trie.may_hold(key)
        else:
            for i in range(self.matched):
                start, entry = self.start(i), self.matches[i] >> KEY_SHIFT
                key = (LAST_SYMBOL + (entry >> FLAG_BITS)) << SYMBOL_BITS | self.symbols[start + length - 1]
                self.matches[kept] = key << KEY_SHIFT | start
                kept += trie.may_hold(key) & entry & HAS_CHILDREN
        touched: Entry = 0
        for i in range(kept):
            touched += trie.edges[trie.home(self.matches[i] >> KEY_SHIFT)]
        likely, kept, self.touched = kept, 0, touched
        for i in range(likely):
            start, entry = self.start(i), trie.child(self.matches[i] >> KEY_SHIFT)
            self.matches[kept] = entry << KEY_SHIFT | start
            kept += entry != 0
        self.matched = kept
        return kept > 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def silence(self, size: Index) -> cython.void:
        """Turn the silenced phrases into STOPs. They may overlap, so all are found first."""
        if not self.silenced.terms:
            return
        for place in range(size):
            self.reaches[place] = 0
        length: Index = 1
        while self.walk(self.silenced, size, length):
            for i in range(self.matched):
                if self.node(i) <= self.silenced.terms:
                    self.reaches[self.start(i)] = self.start(i) + length
            length += 1
        reach: Index = 0
        for place in range(size):
            reach = max(reach, self.reaches[place])
            self.symbols[place] *= place >= reach

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def tally(self, first_text: Index, texts: Index) -> Index:
        """Count the group's terms, and give the size of the tally. A term's matches all have one length."""
        size: Index = self.fold(first_text, texts, NO_ORIGINS)
        self.silence(size)
        terms: Number = self.trie.terms
        self.counts[0] = 1  # mere prefixes count there, and so are never listed
        listed: Index = 0
        length: Index = 1
        while self.walk(self.trie, size, length):
            touched: Entry = 0
            for i in range(self.matched):
                touched += self.counts[min(self.node(i), terms)]
            i, text, self.touched = 0, 0, touched
            while i < self.matched:
                first: Index = listed
                end, lead_end = self.folded[text + 1], self.folded[text] + self.lead
                while i < self.matched and self.start(i) < end:
                    node: Number = self.node(i) * (self.node(i) <= terms)
                    count: Number = self.counts[node]
                    self.counts[node] = count + (1 + IN_LEAD if self.start(i) < lead_end else 1)
                    self.tally_nodes[listed] = node
                    listed += count == 0
                    i += 1
                once: Number = 0
                for j in range(first, listed):
                    node = self.tally_nodes[j]
                    count, self.counts[node] = self.counts[node], 0
                    self.tally_counts[j], self.tally_texts[j] = count, text
                    once += count % IN_LEAD == 1
                self.distinct[text] += listed - first
                self.once[text] += once
                self.counts[0], text = 1, text + 1
            length += 1
        self.weigh(texts, listed)
        return listed

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def weigh(self, texts: Index, listed: Index) -> cython.void:
        """Count a text that is pasted several times as one copy, and the lead for more."""
        for text in range(texts):
            few: Number = self.distinct[text] // SEAM_SHARE
            if self.counts_one_copy and self.distinct[text] and self.once[text] <= few:
                self.keep_one_copy(text, listed, few)
            self.distinct[text] = self.once[text] = 0
        for i in range(listed if self.lead else 0):
            count: Number = self.tally_counts[i]
            self.tally_counts[i] = count % IN_LEAD + count // IN_LEAD * (self.lead_weight - 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def keep_one_copy(self, text: Number, listed: Index, few: Number) -> cython.void:
        """The number of copies is the largest that all but `few` of the text's terms reach."""
        copies: Number = 1
        step: Number = 1
        while step:
            below: Number = 0
            for i in range(listed):
                below += (self.tally_texts[i] == text) & (self.tally_counts[i] % IN_LEAD < copies + step)
            copies, step = (copies + step, 2 * step) if below <= few else (copies, step // 2)
        for i in range(listed):
            if self.tally_texts[i] == text:
                count: Number = self.tally_counts[i] % IN_LEAD
                self.tally_counts[i] -= count - max((count + copies // 2) // copies, 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_rows(self, table: Table, texts: Index, listed: Index) -> cython.void:
        width: Index = table.width
        touched: cython.float = 0
        for i in range(listed):
            row: Index = self.tally_nodes[i] * width
            touched += table.cells[row] + table.cells[row + width - 1]
        self.touched = touched != 0
        for j in range(texts * width):
            self.sums[j] = 0
        for i in range(listed):
            row, total = self.tally_nodes[i] * width, self.tally_texts[i] * width
            frequency: cython.float = _frequency(self.tally_counts[i])
            for j in range(width):
                self.sums[total + j] += frequency * table.cells[row + j]
            self.squares[self.tally_texts[i]] += (frequency * table.cells[row]) ** 2

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def score(self, table: Table, margins: cython.float[:, ::1]) -> cython.void:
        first: Index = 0
        while first < len(margins):
            texts: Index = 1
            while (
                texts < min(GROUP_TEXTS, len(margins) - first)
                and self.loaded[first + texts + 1] - self.loaded[first] <= GROUP_SYMBOLS
            ):
                texts += 1
            self.add_rows(table, texts, self.tally(first, texts))
            for text in range(texts):
                squares, self.squares[text] = self.squares[text], 0
                scale: cython.float = 1 / table.divisor(sqrt(squares)) if squares > 0 else NOT_A_NUMBER
                for j in range(table.classes):
                    margins[first + text, j] = self.sums[text * table.width + 1 + j] * scale + table.bias[j]
            first += texts

    @cython.cfunc
    def margins(self, texts: tuple[Any, ...], table: Table) -> Any:
        """Shape (texts, classes). The row of a text that holds no term is NaN."""
        if table.terms != self.trie.terms:
            raise ValueError("the table is not that of these terms")
        if len(self.sums) < GROUP_TEXTS * table.width:
            self.sums = np.empty(GROUP_TEXTS * table.width, np.float32).data
        result = np.empty((len(texts), table.classes), np.float32)
        margins: cython.float[:, ::1] = result
        if self.load(texts) < GIL_CHARACTERS:
            self.score(table, margins)
        else:
            with cython.nogil:
                self.score(table, margins)
        return result

    def count(self, texts: tuple[Any, ...]) -> tuple[Any, Any, Any]:
        """Counts and their terms, text after text, and where each text's begin."""
        room: Index = self.load(texts)
        terms: Numbers = np.empty(room, np.uint32)
        counts: Numbers = np.empty(room, np.uint32)
        bounds: Numbers = _numbers(len(texts) + 1)
        size: Index = 0
        with cython.nogil:
            for number in range(len(bounds) - 1):
                listed: Index = self.tally(number, 1)
                if size + listed > room:
                    with cython.gil:
                        room = 2 * (size + listed)
                        terms, counts = np.resize(terms, room), np.resize(counts, room)
                for i in range(listed):
                    terms[size + i], counts[size + i] = self.tally_nodes[i] - 1, self.tally_counts[i]
                size += listed
                bounds[number + 1] = size
        return np.array(counts[:size]), np.array(terms[:size]), np.asarray(bounds)

    def read(self, texts: tuple[Any, ...]) -> Any:
        """The texts' symbols, each text's followed by STOP."""
        read: Numbers = np.empty(self.load(texts), np.uint32)
        count: Index = len(texts)
        end: Index = 0
        with cython.nogil:
            for number in range(count):
                size: Index = self.fold(number, 1, NO_ORIGINS)
                self.silence(size)
                for place in range(size + 1):
                    read[end + place] = self.symbols[place]
                end += size + 1
        return np.asarray(read)[:end]

    def locate(self, text: Any) -> tuple[Any, Any, list[int]]:
        """The text's symbols; their places in it; and each occurrence's term, start and length, in a row."""
        origins = np.empty(self.load((text,)), np.uint32)
        size: Index = self.fold(0, 1, origins.data)
        symbols = np.array(self.buffer[:size])
        occurrences: list[int] = []
        self.silence(size)
        length: Index = 1
        while self.walk(self.trie, size, length):
            for i in range(self.matched):
                if self.node(i) <= self.trie.terms:
                    occurrences += (self.node(i) - 1, self.start(i), length)
            length += 1
        return symbols, origins[:size].astype(np.intp) - 1, occurrences


@cython.final
@cython.cclass
class Scanners:
    """Lends each call a scanner of its own, so that threads can share a lexicon. A failure drops it."""

    settings: tuple[Any, ...]
    idle: list[Scanner]

    def __init__(self, *settings: Any) -> None:
        """They are those of `Scanner`."""
        self.settings, self.idle = settings, []

    @cython.cfunc
    def borrow(self) -> Scanner:
        try:
            return self.idle.pop()
        except IndexError:
            return Scanner(*self.settings)

    @cython.cfunc
    def give_back(self, scanner: Scanner, result: Any) -> Any:
        if len(scanner.symbols) <= MOST_KEPT_SYMBOLS:
            self.idle.append(scanner)
        return result

    def margins(self, texts: tuple[Any, ...], table: Table) -> Any:
        scanner: Scanner = self.borrow()
        return self.give_back(scanner, scanner.margins(texts, table))

    def count(self, texts: tuple[Any, ...]) -> Any:
        scanner: Scanner = self.borrow()
        return self.give_back(scanner, scanner.count(texts))

    def read(self, texts: tuple[Any, ...]) -> Any:
        scanner: Scanner = self.borrow()
        return self.give_back(scanner, scanner.read(texts))

    def locate(self, text: Any) -> Any:
        scanner: Scanner = self.borrow()
        return self.give_back(scanner, scanner.locate(text))
