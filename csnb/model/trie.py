"""A double-array trie, walked for all positions of a text at once."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from csnb.aliases import IntArray

NO_TERM = 0  # terms count from 1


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

    def walk(self, ids: IntArray) -> tuple[IntArray, list[IntArray]]:
        """The term of every match, shortest first, and the matches' starts, as an array for each length.

        A match of a mere prefix is NO_TERM. `ids` must end in a symbol that no term holds.
        """
        nodes = following = ids.astype(np.intp)
        singles = len(ids) if self._has_single_symbols else 0
        reached, all_starts = [nodes[:singles]], [np.arange(singles)]
        following = following[1:]
        # The mode only skips bounds checks, except on `steps`, which may point anywhere.
        steps = self.base.take(nodes[:-1], mode="clip") + following
        starts = (self.parent.take(steps, mode="clip") == ids[:-1]).nonzero()[0]
        nodes = steps.take(starts, mode="clip")
        while len(nodes):
            reached.append(nodes)
            all_starts.append(starts)
            following = following[1:]
            steps = self.base.take(nodes, mode="clip") + following.take(starts, mode="clip")
            alive = (self.parent.take(steps, mode="clip") == nodes).nonzero()[0]
            nodes, starts = steps.take(alive, mode="clip"), starts.take(alive, mode="clip")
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


def _place(parents: IntArray, labels: IntArray, node_count: int, alphabet_size: int) -> IntArray:
    """A base for each node, such that no two edges (sorted by parent) share a slot."""
    bases = np.zeros(node_count, np.int64)
    branching = np.bincount(parents, minlength=node_count)[parents] > 1
    nodes, firsts = np.unique(parents[branching], return_index=True)
    children = labels[branching].tolist()

    # First fit, with a big integer for the taken slots of a sliding window.
    taken, offset, window = 0, alphabet_size, 2 * alphabet_size
    for node, (start, end) in zip(nodes.tolist(), pairwise([*firsts.tolist(), len(children)]), strict=True):
        blocked = shape = 0
        lowest = children[start]
        for label in children[start:end]:
            blocked |= taken >> (label - lowest)
            shape |= 1 << (label - lowest)
        fit = (~blocked & (blocked + 1)).bit_length() - 1
        bases[node] = offset + fit - lowest
        taken |= shape << fit
        passed = max(0, taken.bit_length() - window)
        taken, offset = taken >> passed, offset + passed

    # An only child fits anywhere, so these fill the holes.
    only = ~branching
    free = np.ones(offset + window + int(only.sum()), bool)
    free[:alphabet_size] = free[bases[parents[branching]] + labels[branching]] = False
    bases[parents[only]] = np.flatnonzero(free)[: only.sum()] - labels[only]
    return bases
