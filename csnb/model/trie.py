"""A double-array trie, walked for all positions of a text at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from csnb.aliases import IntArray

NO_TERM = 0  # terms count from 1
_PLACES_AT_ONCE = 2048  # tried together, as the bits of one integer


@dataclass(frozen=True, eq=False)
class Trie:
    """From node n, symbol s leads to node `base[n] + s`, if that node's `parent` is n.

    The node for a first symbol is the symbol itself.
    """

    base: IntArray
    parent: IntArray
    term: IntArray

    @cached_property
    def _has_single_symbols(self) -> bool:
        return bool(self.term[self.parent < 0].any())

    @cached_property
    def _wide(self) -> tuple[IntArray, IntArray]:
        """`base` and `parent` in the type of indices, so that no step has to convert."""
        return self.base.astype(np.intp), self.parent.astype(np.intp)

    def walk(self, ids: IntArray) -> tuple[IntArray, list[IntArray]]:
        """The term of every match, shortest first, and the matches' starts, as an array for each length.

        A match of a mere prefix is NO_TERM. `ids` must end in a symbol that no term holds.
        """
        base, parent = self._wide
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
        return self.term.take(np.concatenate(reached), mode="clip"), all_starts

    def path(self, node: int) -> list[int]:
        """The symbols that lead to a node."""
        symbols = []
        while (parent := int(self.parent[node])) >= 0:
            symbols.append(node - int(self.base[parent]))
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

    size = (
        int(slots.max()) + 2
    )  # steps out of range are clipped to the first or the last slot: no one's child
    trie = Trie(np.zeros(size, np.int32), np.full(size, -1, np.int32), np.zeros(size, np.uint32))
    trie.base[slots] = bases
    trie.parent[slots[alphabet_size:]] = slots[parents]
    trie.term[slots[node_of_term]] = np.arange(1, len(starts) + 1)
    return trie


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
