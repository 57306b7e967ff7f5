"""Write a trained network as the ONNX graphs that members and parsers run, and read it back."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from ensemble.adapters.onnx_graphs import Graph, constants
from ensemble.members import codes
from ensemble.tagsets import Tag
from ensemble.training.network_model import MAX_LOGIT, Network, Size, rival_codes

Weights = dict[str, NDArray[np.float32]]

BEST_TAGS = 3
_REGISTER = 16  # floats


def export_network(network: Network, tags: Sequence[Tag]) -> dict[str, bytes]:
    """The files of a network member. `tags` are those it may propose unaided."""
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    files = {
        "words.onnx": _words(weights),
        "context.onnx": _context(weights, network.size),
        "tags.onnx": _ranking(tags),
        "tags.txt": "".join(f"{tag}\n" for tag in tags).encode(),
        "arcs.onnx": _arcs(weights),
        "relations.onnx": _relations(weights),
    }
    digest = hashlib.sha256(b"".join(files.values())).hexdigest()[:12]
    return files | {"version.txt": f"{digest}\n".encode()}


def import_network(files: Mapping[str, bytes]) -> Network:
    """The inverse of `export_network`, for training further."""
    graphs = (content for name, content in files.items() if name.endswith(".onnx"))
    stored = {name: value for graph in graphs for name, value in constants(graph).items()}
    stored["pieces.weight"] = stored["pieces.weight"] * stored["pieces.scale"]
    size = Size(
        word=len(stored["norm.bias"]),
        state=stored["lstms.0.weight_hh_l0"].shape[1],
        layers=sum(name.endswith("weight_hh_l0") for name in stored),
        arc=len(stored["arc_kernel.bias"]),
        pieces=stored["pieces.weight"].shape[1],
        head=len(stored["tag_hidden.bias"]),
    )
    network = Network(size)
    network.load_state_dict({name: torch.tensor(stored[name]) for name in network.state_dict()})
    return network


class _WeightedGraph(Graph):
    """Weights keep PyTorch's names and shapes. ONNX Runtime rearranges them once, on loading."""

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self._weights = weights

    def weight(self, name: str) -> str:
        return self.to_float(self.constant(self._weights[name].astype(np.float16), name))

    def linear(self, name: str, value: str, more_outputs: int = 0) -> str:
        op, constant = self.op, self.constant
        weight = op("Transpose", self.weight(f"{name}.weight"), perm=[1, 0])
        bias = self.weight(f"{name}.bias")
        if more_outputs:
            weight = op("Pad", weight, constant([0, 0, 0, more_outputs]))
            bias = op("Pad", bias, constant([0, more_outputs]))
        return op("Add", op("MatMul", value, weight), bias)

    def both_directions(self, name: str) -> str:
        """An LSTM's weights, with PyTorch's gates (i, f, g, o) in ONNX's order (i, o, f, g)."""
        rows = np.arange(len(self._weights[name])).reshape(4, -1)[[0, 3, 1, 2]].reshape(1, -1)
        order = self.constant(rows)
        ways = (self.op("Gather", self.weight(name + way), order) for way in ("", "_reverse"))
        return self.op("Concat", *ways, axis=0)


def _words(weights: Weights) -> bytes:
    graph = _WeightedGraph(weights)
    op, constant = graph.op, graph.constant
    fixed = [graph.input(name, np.float32, 2) for name in ("navec", "profiles")]
    table = weights["pieces.weight"]
    scale = np.abs(table).max() / np.float32(127)
    rounded = constant(np.round(table / scale).astype(np.int8), "pieces.weight")
    rows = op("Gather", rounded, graph.input("pieces", np.int64, 2))
    bag = op("ReduceSum", graph.to_float(rows), constant([1]), keepdims=0)
    joined = op("Concat", *fixed, op("Mul", bag, constant(scale, "pieces.scale")), axis=1)
    shape = op("Gather", graph.weight("shapes.weight"), graph.input("shapes", np.int64, 1))
    total = op("Add", graph.linear("project", joined), shape)
    norm = map(graph.weight, ("norm.weight", "norm.bias"))
    return graph.finish({op("LayerNormalization", total, *norm): np.float32})


def _context(weights: Weights, size: Size) -> bytes:
    graph = _WeightedGraph(weights)
    op, constant = graph.op, graph.constant
    states = words = graph.input("words", np.float32, 3)
    lengths, real = graph.input("lengths", np.int32, 1), graph.input("real", np.int64, 1)
    for layer in range(size.layers):
        parts = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        incoming, recurrent, *biases = (
            graph.both_directions(f"lstms.{layer}.{part}_l0") for part in parts
        )
        inputs = (states, incoming, recurrent, op("Concat", *biases, axis=1), lengths)
        output = op("LSTM", *inputs, hidden_size=size.state, direction="bidirectional")
        output = op("Reshape", op("Transpose", output, perm=[0, 2, 1, 3]), constant([0, 0, -1]))
        states = op("Add", states, output) if layer else output
    states, words = (op("Gather", op("Flatten", value, axis=2), real) for value in (states, words))
    hidden = op("Relu", graph.linear("tag_hidden", op("Concat", states, words, axis=1)))
    return graph.finish({_log_softmaxes(graph, hidden): np.float32, states: np.float32})


def _log_softmaxes(graph: _WeightedGraph, hidden: str) -> str:
    """Rows are padded to whole vector registers.

    ONNX Runtime rounds Exp and Log differently in an array's ragged end, so that a token's
    scores would otherwise depend on whether it comes last in its batch.
    """
    op, constant = graph.op, graph.constant
    softmaxes = np.unique(rival_codes(), axis=0)
    more_softmaxes, more_codes = (-size % _REGISTER for size in softmaxes.shape)
    limits = [constant(np.float32(limit)) for limit in (-MAX_LOGIT, MAX_LOGIT)]
    logits = op("Clip", graph.linear("tag_output", hidden, more_codes), *limits)
    summing = np.pad(softmaxes, ((0, 0), (0, more_codes)))
    summing = np.pad(summing, ((0, more_softmaxes), (0, 0)), mode="edge")
    totals = op("Log", op("MatMul", op("Exp", logits), constant(summing.T)))
    spreading = np.pad(softmaxes, ((0, more_softmaxes), (0, more_codes)))
    scores = op("Sub", logits, op("MatMul", totals, constant(spreading)))
    return op("Slice", scores, constant([0]), constant([codes.CODES]), constant([1]))


def _ranking(tags: Sequence[Tag]) -> bytes:
    graph = Graph()
    members = np.zeros((len(tags), codes.CODES), np.int8)
    np.put_along_axis(members, codes.encode_all(tags), 1, axis=1)
    table = graph.to_float(graph.constant(members.T))
    totals = graph.op("MatMul", graph.input("scores", np.float32, 2), table)
    scores, best = graph.multi_op("TopK", 2, totals, graph.constant([BEST_TAGS]))
    return graph.finish({scores: np.float32, best: np.int64})


def _arcs(weights: Weights) -> bytes:
    """For sentences of one length: arc scores with roots on the diagonal, and relation roles."""
    graph = _WeightedGraph(weights)
    op = graph.op
    roles = op("Relu", graph.linear("roles", graph.input("states", np.float32, 3)))
    dependant, head, *relation_roles = graph.multi_op("Split", 4, roles, axis=2)
    kernel = graph.linear("arc_kernel", dependant)
    arcs = op("MatMul", kernel, op("Transpose", head, perm=[0, 2, 1]))
    by_distance = graph.linear("distance", dependant)
    outputs = [arcs, by_distance, graph.linear("root", dependant), *relation_roles]
    return graph.finish(dict.fromkeys(outputs, np.float32))


def _relations(weights: Weights) -> bytes:
    graph = _WeightedGraph(weights)
    dependant, head = (graph.input(name, np.float32, 2) for name in ("dependant", "head"))
    pair = graph.op("Concat", dependant, head, graph.op("Mul", dependant, head), axis=1)
    return graph.finish({graph.linear("relation", pair): np.float32})
