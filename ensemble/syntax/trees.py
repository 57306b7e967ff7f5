"""The best tree over arc scores.

Chu-Liu-Edmonds is written out here because the library for it, ufal.chu-liu-edmonds, has no
wheels for Python 3.13 and newer, and installing must not need a compiler.
"""

import numpy as np
from numpy.typing import NDArray

Heads = NDArray[np.intp]


def are_trees(heads: Heads) -> NDArray[np.bool_]:
    """For [sentence, token] heads, in which a root heads itself: one root and no cycle?"""
    sentences, length = heads.shape
    ancestors = heads + length * np.arange(sentences)[:, None]
    for _ in range(length.bit_length()):
        ancestors = ancestors.take(ancestors)
    one_root = (heads == np.arange(length)).sum(1) == 1
    result: NDArray[np.bool_] = one_root & (ancestors == ancestors[:, :1]).all(1)
    return result


def best_tree(scores: NDArray[np.floating]) -> Heads:
    """The maximum spanning tree with one root, for [dependant, head] with roots on the diagonal."""
    size = len(scores)
    incoming = np.full((2 * size, size + 1), -np.inf)
    incoming[:size, :size] = scores
    # Column `size` is an outside root, so dear that only one token takes it.
    incoming[:size, size] = scores.diagonal() - 1e6
    incoming[np.arange(size), np.arange(size)] = -np.inf
    # Rows past `size` are contracted cycles; `entry` has the token that each arc really enters.
    entry = np.empty(incoming.shape, np.int32)
    entry[:size] = np.arange(size)[:, None]
    group = np.arange(size + 1)
    group[size] = -1
    container: dict[int, int] = {}
    chosen: dict[int, tuple[int, int]] = {}
    attached = {-1}
    nodes = size
    columns = np.arange(size + 1)
    for token in range(size):
        path = [int(group[token])]
        while path[-1] not in attached:
            node = path[-1]
            head = int(incoming[node].argmax())
            chosen[node] = int(entry[node, head]), head
            incoming[node] -= incoming[node, head]
            parent = int(group[head])
            if parent in path:
                cycle = path[path.index(parent) :]
                del path[-len(cycle) :]
                best = np.take(cycle, incoming[cycle].argmax(0))
                incoming[nodes], entry[nodes] = incoming[best, columns], entry[best, columns]
                for member in cycle:
                    container[member] = nodes
                    group[group == member] = nodes
                incoming[nodes, group == nodes] = -np.inf
                parent, nodes = nodes, nodes + 1
            path.append(parent)
        attached.update(path)
    return _expanded(chosen, container, size)


def _expanded(chosen: dict[int, tuple[int, int]], container: dict[int, int], size: int) -> Heads:
    """An arc into a cycle displaces the arcs that the cycles around its token had chosen."""
    heads = np.empty(size, np.intp)
    displaced: set[int] = set()
    for node in sorted(chosen, reverse=True):
        if node not in displaced:
            token, head = chosen[node]
            heads[token] = token if head == size else head
            while token != node:
                displaced.add(token)
                token = container[token]
    return heads
