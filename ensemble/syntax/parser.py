"""Dependency trees from a network's states: biaffine arcs, the best tree, then relations."""

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters.onnx_graphs import Session
from ensemble.members.batch import Batch, Indices
from ensemble.members.network import Floats, Network, Prediction
from ensemble.syntax.relations import RELATIONS
from ensemble.syntax.trees import are_trees, best_tree

_ROOT = RELATIONS.index("root")
_GROUP_CELLS = 1_000_000


class Parser:
    def __init__(self, network: Network) -> None:
        self.network = network
        self._arcs = Session(network.files["arcs.onnx"])
        self._relations = Session(network.files["relations.onnx"])

    def parse(self, batch: Batch, prediction: Prediction) -> tuple[list[int], list[str]]:
        """Each token's head, counted from 1 with 0 for the root, and its relation."""
        states = prediction.states
        assert states is not None
        heads, relations = np.zeros((2, len(batch)), np.intp)
        for length in np.unique(batch.lengths[batch.lengths > 0]).tolist():
            starts = batch.starts[batch.lengths == length]
            at_once = max(1, _GROUP_CELLS // length**2)
            for first in range(0, len(starts), at_once):
                tokens = starts[first : first + at_once, None] + np.arange(length)
                heads[tokens], relations[tokens] = self._parse_group(states[tokens])
        return heads.tolist(), [RELATIONS[relation] for relation in relations.tolist()]

    def _parse_group(self, states: Floats) -> tuple[Indices, Indices]:
        scores, dependants, governors = self.arc_scores(states)
        heads = scores.argmax(2)
        for sentence in (~are_trees(heads)).nonzero()[0]:
            heads[sentence] = best_tree(scores[sentence])
        chosen = governors[np.arange(len(heads))[:, None], heads]
        width = chosen.shape[-1]
        logits = self._relations(dependants.reshape(-1, width), chosen.reshape(-1, width))[0]
        logits[:, _ROOT] = -np.inf
        is_root = heads == np.arange(heads.shape[1])
        relations = logits.argmax(1).reshape(heads.shape)
        return np.where(is_root, 0, heads + 1), np.where(is_root, _ROOT, relations)

    def arc_scores(self, states: Floats) -> tuple[NDArray[np.float32], Floats, Floats]:
        """[sentence, dependant, head] with roots on the diagonal, and both roles for relations."""
        scores, by_distance, roots, dependants, governors = self._arcs(states)
        positions, reach = np.arange(states.shape[1]), by_distance.shape[2] // 2
        offsets = (positions - positions[:, None]).clip(-reach, reach) + reach
        scores += by_distance[:, positions[:, None], offsets]
        scores[:, positions, positions] = roots[..., 0]
        return scores, dependants, governors
