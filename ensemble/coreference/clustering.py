"""From confidences of pairs to chains. Each method gives every mention its chain's number."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ensemble.coreference.pairs import Pairs
from ensemble.members.batch import Indices
from ensemble.selector.candidates import Groups

Confidences = NDArray[np.floating[Any]]

_MARKOV_ROUNDS = 16
_INFLATION = 1.25


def linked(count: int, pairs: Pairs) -> Indices:
    graph = sparse.coo_array((np.ones(len(pairs.anaphors)), tuple(pairs)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], np.intp)


def all_positive(count: int, pairs: Pairs, confidences: Confidences, threshold: float) -> Indices:
    return linked(count, pairs.subset(np.flatnonzero(confidences > threshold)))


def most_confident(count: int, pairs: Pairs, confidences: Confidences, threshold: float) -> Indices:
    best = Groups(pairs.anaphors).argmax(confidences)
    return linked(count, pairs.subset(best[confidences[best] > threshold]))


def closest(count: int, pairs: Pairs, confidences: Confidences, threshold: float) -> Indices:
    positive = pairs.subset(np.flatnonzero(confidences > threshold))
    return linked(count, positive.subset(Groups(positive.anaphors).starts))


def easy_first(count: int, pairs: Pairs, confidences: Confidences, threshold: float) -> Indices:
    """Merge in order of confidence, unless the two chains' pairs are on the whole against it."""
    chain = list(range(count))
    members = [[index] for index in chain]
    # For each chain and each neighbour of it, the sum of the pairs' confidences and their number.
    between: list[dict[int, list[float]]] = [{} for _ in chain]
    for one, other, confidence in zip(*(each.tolist() for each in (*pairs, confidences))):
        between[one][other] = between[other][one] = [confidence, 1]
    positive = np.flatnonzero(confidences > threshold)
    ordered = pairs.subset(positive[np.argsort(-confidences[positive], kind="stable")])
    for one, other in zip(*(each.tolist() for each in ordered)):
        small, large = sorted((chain[one], chain[other]), key=lambda each: len(members[each]))
        if small == large or between[small][large][0] < between[small][large][1] * threshold / 2:
            continue  # confident negatives block the merge
        del between[small][large], between[large][small]
        for neighbour, (total, size) in between[small].items():
            del between[neighbour][small]
            joined = between[neighbour][large] = between[large].setdefault(neighbour, [0.0, 0])
            joined[:] = joined[0] + total, joined[1] + size
        for member in members[small]:
            chain[member] = large
        members[large] += members[small]
    return np.array(chain, np.intp)


def markov(count: int, pairs: Pairs, confidences: Confidences, threshold: float) -> Indices:
    """Markov clustering, with weight 2·confidence − 1 on the pairs over the threshold."""
    weights = 2 * confidences - 1
    kept = np.flatnonzero((weights > 0) & (confidences > threshold))
    flow = sparse.coo_array((weights[kept], tuple(pairs.subset(kept))), shape=(count, count))
    flow = (flow + flow.T + 0.1 * sparse.eye_array(count)).tocsr()
    for _ in range(_MARKOV_ROUNDS):
        flow = sparse.diags_array(1 / flow.sum(axis=1)) @ flow
        flow = (flow @ flow).power(_INFLATION)
        flow = sparse.diags_array(1 / flow.max(axis=1).toarray().ravel()) @ flow
        flow.data[flow.data < 0.01] = 0
        flow.eliminate_zeros()
    return linked(count, Pairs(*flow.nonzero()))


METHODS: dict[str, Callable[[int, Pairs, Confidences, float], Indices]] = {
    "easy-first": easy_first,
    "all-positive": all_positive,
    "most-confident": most_confident,
    "closest": closest,
    "markov": markov,
}
