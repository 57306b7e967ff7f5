"""Dependency trees: the members' arcs vote, the best tree is found, then its relations."""

from collections.abc import Sequence

import numpy as np

from ensemble.adapters import Tree
from ensemble.adapters.onnx_graphs import Session
from ensemble.members.batch import Batch, Flags, Indices
from ensemble.members.network import Floats, Network
from ensemble.model import TUNED_PARSER
from ensemble.syntax.relations import RELATIONS
from ensemble.syntax.trees import are_trees, best_tree

_ROOT, _PUNCT = RELATIONS.index("root"), RELATIONS.index("punct")
_GOES_WITH = RELATIONS.index("goeswith")  # UD allows it only with tags that we never give
_GROUP_CELLS = 1_000_000

# In log odds: the weight of each network's scores, and what an outside parser's arc is worth.
_WEIGHTS = {TUNED_PARSER: 1.0, "parser": 1.0, "network": 0.6}
_OUTSIDE_VOTE = 1.0


def can_parse(network: Network) -> bool:
    return network.name in _WEIGHTS


class _Scorer:
    """One network's biaffine arcs and relations."""

    def __init__(self, network: Network) -> None:
        self.weight = np.float32(_WEIGHTS[network.name])
        self._arcs = Session(network.files["arcs.onnx"])
        self._relations = Session(network.files["relations.onnx"])

    def arcs(self, states: Floats) -> tuple[Floats, Floats, Floats]:
        """[sentence, dependant, head] with roots on the diagonal, and both roles for relations."""
        scores, by_distance, roots, dependants, governors = self._arcs(states)
        positions, reach = np.arange(states.shape[1]), by_distance.shape[2] // 2
        offsets = (positions - positions[:, None]).clip(-reach, reach) + reach
        scores += by_distance[:, positions[:, None], offsets]
        scores[:, positions, positions] = roots[..., 0]
        return self.weight * scores, dependants, governors

    def relations(self, heads: Indices, dependants: Floats, governors: Floats) -> Floats:
        chosen = governors[np.arange(len(heads))[:, None], heads].reshape(heads.size, -1)
        logits = self._relations(dependants.reshape(chosen.shape), chosen)[0]
        return np.asarray(self.weight * logits)


class Parser:
    def __init__(self, networks: Sequence[Network]) -> None:
        self.networks = networks
        self._scorers = list(map(_Scorer, networks))

    def parse(
        self,
        batch: Batch,
        is_punctuation: Flags,
        states: Sequence[Floats],
        outside: Sequence[Sequence[Tree]],
    ) -> tuple[list[int], list[str]]:
        """Each token's head, counted from 1 with 0 for the root, and its relation.

        `states` has each network's, and `outside` each outside parser's trees.
        """
        votes = [np.array([head for tree in trees for head in tree.heads]) for trees in outside]
        heads, relations = np.zeros((2, len(batch)), np.intp)
        for length in set(batch.lengths.tolist()) - {0}:
            starts = batch.starts[batch.lengths == length]
            at_once = max(1, _GROUP_CELLS // length**2)
            for first in range(0, len(starts), at_once):
                tokens = starts[first : first + at_once, None] + np.arange(length)
                own = ([each[tokens] for each in arrays] for arrays in (states, votes))
                heads[tokens], relations[tokens] = self._parse_group(is_punctuation[tokens], *own)
        return heads.tolist(), [RELATIONS[relation] for relation in relations.tolist()]

    def _parse_group(
        self, is_punctuation: Flags, states: list[Floats], votes: list[Indices]
    ) -> tuple[Indices, Indices]:
        scored = [scorer.arcs(own) for scorer, own in zip(self._scorers, states, strict=True)]
        scores = np.sum([arcs for arcs, *_ in scored], axis=0)
        positions = np.arange(scores.shape[1])
        for voted in votes:
            scores += _OUTSIDE_VOTE * (
                np.where(voted, voted - 1, positions)[..., None] == positions
            )
        heads = scores.argmax(2)
        for sentence in (~are_trees(heads)).nonzero()[0]:
            heads[sentence] = best_tree(scores[sentence])
        each = (scorer.relations(heads, *own[1:]) for scorer, own in zip(self._scorers, scored))
        logits = np.sum(list(each), axis=0)
        logits[:, [_ROOT, _GOES_WITH]] = -np.inf
        logits[:, _PUNCT] = np.where(is_punctuation.ravel(), np.inf, -np.inf)
        is_root = heads == positions
        relations = logits.argmax(1).reshape(heads.shape)
        return np.where(is_root, 0, heads + 1), np.where(is_root, _ROOT, relations)
