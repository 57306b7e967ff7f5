"""The network in PyTorch: a word encoder, a BiLSTM, a head for tags and a head for trees."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from ensemble.adapters.navec import load_navec
from ensemble.members import codes
from ensemble.members.network_inputs import BUCKETS, PROFILE
from ensemble.members.shapes import Shape
from ensemble.syntax.relations import RELATIONS
from ensemble.training.precision import half_precision

HIDDEN_SHAPES = len(Shape)  # added to the shape of a word whose inflection is hidden
MAX_DISTANCE = 16
MAX_LOGIT = 30.0
_CONTEXT_SCALE = 0.06  # hundreds of inputs would otherwise swamp the rest at the same rate


class Size(NamedTuple):
    word: int
    state: int  # in each direction
    layers: int
    arc: int
    pieces: int = 64
    head: int = 128
    context: int = 0  # the width of a large encoder's vectors, which only a teacher reads


def rival_codes() -> NDArray[np.float32]:
    """Which codes share a softmax. An absent conditional feature stands alone, at log 1."""
    rivals = np.zeros((codes.CODES, codes.CODES), np.float32)
    for name, span in codes.SPAN.items():
        start = span.start + (name in codes.CONDITIONAL)
        rivals[start : span.stop, start : span.stop] = 1
    np.fill_diagonal(rivals, 1)
    return rivals


class Network(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.size = size
        self.dropout = 0.0
        # From tokens' places to their contexts, while a large encoder is trained with a teacher.
        self.encoder: nn.Module | None = None
        self.pieces = nn.EmbeddingBag(BUCKETS, size.pieces, mode="sum", sparse=True, padding_idx=0)
        self.shapes = nn.Embedding(2 * len(Shape), size.word)
        self.project = nn.Linear(2 * load_navec().width + PROFILE + size.pieces, size.word)
        self.norm = nn.LayerNorm(size.word)
        widths = [size.word] + [2 * size.state] * (size.layers - 1)
        self.lstms = nn.ModuleList(nn.LSTM(w, size.state, bidirectional=True) for w in widths)
        self.tag_hidden = nn.Linear(2 * size.state + size.word, size.head)
        self.tag_output = nn.Linear(size.head, codes.CODES)
        # Dependant and head, for arcs and then for relations.
        self.roles = nn.Linear(2 * size.state, 4 * size.arc)
        self.arc_kernel = nn.Linear(size.arc, size.arc)
        self.root = nn.Linear(size.arc, 1)
        self.distance = nn.Linear(size.arc, 2 * MAX_DISTANCE + 1)
        self.relation = nn.Linear(3 * size.arc, len(RELATIONS))
        if size.context:
            self.context = nn.Linear(size.context, size.word + 2 * size.state, bias=False)
            nn.init.zeros_(self.context.weight)
        self.rivals = torch.from_numpy(rival_codes())
        nn.init.normal_(self.pieces.weight, std=0.02)
        nn.init.normal_(self.shapes.weight, std=0.05)
        nn.init.zeros_(self.arc_kernel.weight)
        with torch.no_grad():
            self.pieces.weight[0] = 0
            for name, bias in self.lstms.named_parameters():
                if "bias_ih" in name:
                    bias[size.state : 2 * size.state] += 1  # start by remembering

    def _drop(self, values: Tensor) -> Tensor:
        """One mask for a whole sentence, which is also far quicker to draw."""
        return values * functional.dropout(torch.ones_like(values[:1]), self.dropout, self.training)

    @half_precision()
    def encode(self, vectors: Tensor, pieces: Tensor, shapes: Tensor, profiles: Tensor) -> Tensor:
        """Word inputs shaped [position, sentence, …] to word vectors."""
        bag = self.pieces(pieces.flatten(0, 1)).unflatten(0, pieces.shape[:2])
        fixed = self._drop(torch.cat([vectors.flatten(2), profiles], -1))
        # Two products, so that no gradient is computed for the fixed inputs.
        weights = torch.split(self.project.weight, [fixed.shape[-1], bag.shape[-1]], 1)
        projected = functional.linear(fixed, weights[0], self.project.bias)
        projected = projected + functional.linear(self._drop(bag), weights[1])
        encoded: Tensor = self.norm(projected.float() + self.shapes(shapes))
        return encoded

    @half_precision()
    def read(self, words: Tensor, contexts: Tensor | None) -> Tensor:
        if contexts is None:
            return self._recur(words)
        dropped = functional.dropout(contexts, self.dropout, self.training)
        added: Tensor = self.context(_CONTEXT_SCALE * dropped)
        return self._recur(words + added[..., : self.size.word]) + added[..., self.size.word :]

    def _recur(self, states: Tensor) -> Tensor:
        for layer, lstm in enumerate(self.lstms):
            output = lstm(self._drop(states))[0]
            states = states + output if layer else output
        return self._drop(states)

    def tag(self, words: Tensor, states: Tensor) -> Tensor:
        """The probability of every code."""
        with half_precision():
            logits = self.tag_output(self.tag_hidden(torch.cat([states, words], -1)).relu())
        odds: Tensor = logits.float().clamp(-MAX_LOGIT, MAX_LOGIT).exp()
        return odds / (odds @ self.rivals)

    @half_precision()
    def parse(self, states: Tensor, heads: Tensor) -> tuple[Tensor, Tensor]:
        """Arc scores [sentence, dependant, head], with roots on the diagonal, and relations."""
        roles = self._drop(self.roles(states).relu()).transpose(0, 1)
        dependant, head, relation_dependant, relation_head = roles.chunk(4, -1)
        positions = torch.arange(len(states))
        offsets = (positions - positions[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE)
        by_distance = self.distance(dependant).gather(
            2, (offsets + MAX_DISTANCE).expand(len(roles), -1, -1)
        )
        arcs = self.arc_kernel(dependant) @ head.transpose(1, 2) + by_distance
        arcs = torch.where(offsets == 0, self.root(dependant), arcs)
        chosen = relation_head.gather(1, heads.clamp(min=0)[..., None].expand_as(relation_head))
        pair = torch.cat([relation_dependant, chosen, relation_dependant * chosen], -1)
        return arcs.float(), self.relation(pair).float()
