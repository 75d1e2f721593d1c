"""A double-array trie, walked for all positions of a text at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from csnb.aliases import IntArray

NO_TERM = 0  # terms count from 1
_PLACES_AT_ONCE = 2048  # tried together, as the bits of one integer


@dataclass(frozen=True, eq=False)
class Trie:
    """From node n, symbol s leads to node `base[n] + s`, if that node's `parent` is n.

    The node for a first symbol is the symbol itself. Most slots are empty, so the fields hold only
    those that are in use.
    """

    in_use: np.ndarray[Any, np.dtype[np.uint8]]  # a bit for each slot
    bases: IntArray
    parents: IntArray
    terms: IntArray

    @cached_property
    def _slots(self) -> IntArray:
        return np.unpackbits(self.in_use).view(bool).nonzero()[0]

    def _spread(self, values: IntArray, empty: int, dtype: type) -> IntArray:
        slots: IntArray = np.full(8 * len(self.in_use), empty, dtype)
        slots[self._slots] = values
        return slots

    @cached_property
    def _arrays(self) -> tuple[IntArray, IntArray, IntArray]:
        """Base, parent and term by slot. The first two are as wide as indices, so no step converts."""
        base, parent = self._spread(self.bases, 0, np.intp), self._spread(self.parents, -1, np.intp)
        return base, parent, self._spread(self.terms, NO_TERM, np.uint32)

    @cached_property
    def _has_single_symbols(self) -> bool:
        return bool(self.terms[self.parents < 0].any())

    def walk(self, ids: IntArray) -> tuple[IntArray, list[IntArray]]:
        """The term of every match, shortest first, and the matches' starts, as an array for each length.

        A match of a mere prefix is NO_TERM. `ids` must end in a symbol that no term holds.
        """
        base, parent, term = self._arrays
        symbols = ids.astype(np.intp)
        singles = len(ids) if self._has_single_symbols else 0
        reached: list[IntArray] = [symbols[:singles]]
        all_starts: list[IntArray] = [np.arange(singles)]
        steps = base.take(symbols[:-1], mode="clip")
        steps += symbols[1:]
        starts = (parent.take(steps, mode="clip") == symbols[:-1]).nonzero()[0]
        nodes = steps[starts]
        while len(nodes):
            reached.append(nodes)
            all_starts.append(starts)
            steps = base[nodes]
            steps += symbols[len(reached) :][starts]
            alive = (parent.take(steps, mode="clip") == nodes).nonzero()[0]
            nodes, starts = steps[alive], starts[alive]
        return term.take(np.concatenate(reached), mode="clip"), all_starts

    @cached_property
    def _nodes(self) -> IntArray:
        nodes = np.zeros(int(self.terms.max()) + 1, np.intp)
        nodes[self.terms] = self._slots
        return nodes

    def symbols_of(self, term: int) -> list[int]:
        (base, parents, _), node, symbols = self._arrays, int(self._nodes[term]), []
        while (parent := int(parents[node])) >= 0:
            symbols.append(node - int(base[parent]))
            node = parent
        return [node, *reversed(symbols)]


def build_trie(symbols: IntArray, starts: IntArray, lengths: IntArray, alphabet_size: int) -> Trie:
    """Term i + 1 is `symbols[starts[i]:][:lengths[i]]`."""
    node_of_term = symbols[starts].astype(np.int64)
    edges, node_count = [np.empty(0, np.int64)], alphabet_size
    for depth in range(1, int(lengths.max(initial=0))):
        longer = np.flatnonzero(lengths > depth)
        keys = node_of_term[longer] * alphabet_size + symbols[starts[longer] + depth]
        level, children = np.unique(keys, return_inverse=True)
        node_of_term[longer] = node_count + children
        node_count += len(level)
        edges.append(level)
    parents, labels = np.divmod(np.concatenate(edges), alphabet_size)
    bases = _place(parents, labels, node_count, alphabet_size)
    slots = np.concatenate([np.arange(alphabet_size), bases[parents] + labels])

    terms = np.zeros(node_count, np.uint32)
    terms[node_of_term] = np.arange(1, len(starts) + 1)
    parent_slots = np.concatenate([np.full(alphabet_size, -1), slots[parents]])
    in_use = np.zeros(slots.max() + 2, bool)  # a step out of range is clipped to a slot with no parent
    in_use[slots], order = True, slots.argsort()
    return Trie(
        np.packbits(in_use), bases[order].astype(np.int32), parent_slots[order].astype(np.int32), terms[order]
    )


def _first_fit(taken: bytearray, cursor: int, offsets: list[int]) -> int:
    """Take the first slots, from byte `cursor` on, that lie at these offsets from one another."""
    size = (_PLACES_AT_ONCE + offsets[-1]) // 8 + 1
    while True:
        window = int.from_bytes(taken[cursor : cursor + size], "little")
        free = (1 << _PLACES_AT_ONCE) - 1
        for offset in offsets:
            free &= ~(window >> offset)
            if not free:
                break
        else:
            break
        cursor += _PLACES_AT_ONCE // 8
    first = 8 * cursor + (free & -free).bit_length() - 1
    taken.extend(bytes(max(0, cursor + size - len(taken))))
    for offset in offsets:
        taken[(first + offset) >> 3] |= 1 << ((first + offset) & 7)
    return first


def _place(parents: IntArray, labels: IntArray, node_count: int, alphabet_size: int) -> IntArray:
    """A base for each node, such that no two edges (sorted by parent) share a slot."""
    bases = np.zeros(node_count, np.int64)
    nodes, firsts, sizes = np.unique(parents, return_index=True, return_counts=True)
    offsets = (labels - labels[firsts].repeat(sizes)).tolist()
    taken = bytearray(b"\xff" * (alphabet_size // 8 + 1))

    # Large nodes go first, and leave holes. Each smaller size starts over, to fill those.
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 1)]
    cursor = magnitude = 0
    for node, first, size in zip(*(part[order].tolist() for part in (nodes, firsts, sizes)), strict=True):
        if size.bit_length() != magnitude:
            cursor, magnitude = 0, size.bit_length()
        slot = _first_fit(taken, cursor, offsets[first : first + size])
        bases[node], cursor = slot, slot // 8

    # An only child fits anywhere.
    only = nodes[sizes == 1]
    bits = np.unpackbits(np.frombuffer(taken + bytes(len(only) // 8 + 1), np.uint8), bitorder="little")
    bases[only] = np.flatnonzero(bits == 0)[: len(only)]
    bases[nodes] -= labels[firsts]
    return bases
