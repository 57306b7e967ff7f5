"""Turn parsed prose into something like verse: another word order, and often no punctuation.

The labels stay, so a network has to find the subject and the object by their meaning.
"""

import random

import numpy as np

from ensemble.syntax.relations import RELATIONS
from ensemble.training.examples import UNLABELLED, Examples

_MOVABLE = frozenset("nsubj obj iobj obl xcomp advmod amod det nmod".split())
_MOVES = [name.partition(":")[0] in _MOVABLE for name in RELATIONS]
_PUNCTUATION = RELATIONS.index("punct")
_MOVED = 0.35  # of the phrases that may move
_UNPUNCTUATED = 0.4  # of the inverted sentences


def inverted(examples: Examples, share: float, seed: int) -> Examples:
    """The examples with this share of their sentences inverted."""
    chance = random.Random(seed)
    tokens = examples.tokens.copy()
    kept = []
    for start, length in zip(examples.starts().tolist(), examples.lengths.tolist()):
        heads, relations = tokens[start : start + length, 2:].T
        order = np.arange(length)
        is_chosen = chance.random() < share and UNLABELLED not in heads
        if is_chosen and (moved := _new_order(heads.tolist(), relations.tolist(), chance)):
            order, positions = np.array(moved), np.zeros(length, np.int32)
            positions[order] = np.arange(len(order))
            heads[:] = positions[heads]
        kept.append(start + order)
    lengths = np.array(list(map(len, kept)), np.int32)
    return examples._replace(tokens=tokens).with_tokens(np.concatenate(kept), lengths)


def _new_order(heads: list[int], relations: list[int], chance: random.Random) -> list[int]:
    """Empty unless the heads make one tree."""
    children: list[list[int]] = [[] for _ in heads]
    for token, head in enumerate(heads):
        children[head].append(token)

    def phrase(head: int) -> list[int]:
        parts = sorted({head, *children[head]})
        movable = [part for part in parts if part == head or _MOVES[relations[part]]]
        placed = movable.copy()
        for part in movable:
            if part != head and chance.random() < _MOVED:
                placed.remove(part)
                placed.insert(chance.randint(0, len(placed)), part)
        replacement = dict(zip(movable, placed))
        parts = [replacement.get(part, part) for part in parts]
        return [token for part in parts for token in ([head] if part == head else phrase(part))]

    roots = [token for token, head in enumerate(heads) if token == head]
    order = phrase(roots[0]) if roots else []
    if len(order) < len(heads):
        return []
    if chance.random() < _UNPUNCTUATED:
        return [token for token in order if relations[token] != _PUNCTUATION or children[token]]
    return order
