"""Write a trained network as the ONNX graphs that `members.network` and the parser run."""

import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ensemble.adapters.onnx_graphs import Graph
from ensemble.members import codes
from ensemble.tagsets import Tag
from ensemble.training.network_model import MAX_LOGIT, Network, rival_codes

Weights = dict[str, NDArray[np.float32]]

BEST_TAGS = 3
_REGISTER = 16  # floats


def export_network(network: Network, tags: Sequence[Tag]) -> dict[str, bytes]:
    """The files of a network member. `tags` are those it may propose unaided."""
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    files = {
        "words.onnx": _words(weights),
        "context.onnx": _context(weights, network.size.layers),
        "tags.onnx": _ranking(tags),
        "tags.txt": "".join(f"{tag}\n" for tag in tags).encode(),
        "arcs.onnx": _arcs(weights),
        "relations.onnx": _relations(weights),
    }
    digest = hashlib.sha256(b"".join(files.values())).hexdigest()[:12]
    return files | {"version.txt": f"{digest}\n".encode()}


def _linear(graph: Graph, weights: Weights, name: str, value: str) -> str:
    return graph.linear(value, weights[f"{name}.weight"], weights[f"{name}.bias"])


def _words(weights: Weights) -> bytes:
    graph = Graph()
    op, constant = graph.op, graph.constant
    fixed = [graph.input(name, np.float32, 2) for name in ("navec", "profiles")]
    table = weights["pieces.weight"]
    scale = np.abs(table).max() / np.float32(127)
    rows = op(
        "Gather",
        constant(np.round(table / scale).astype(np.int8)),
        graph.input("pieces", np.int64, 2),
    )
    bag = op("ReduceSum", graph.to_float(rows), constant([1]), keepdims=0)
    joined = op("Concat", *fixed, op("Mul", bag, constant(scale)), axis=1)
    shape = op(
        "Gather", graph.weights(weights["shapes.weight"]), graph.input("shapes", np.int64, 1)
    )
    total = op("Add", _linear(graph, weights, "project", joined), shape)
    norm = [graph.weights(weights[f"norm.{part}"]) for part in ("weight", "bias")]
    return graph.finish({op("LayerNormalization", total, *norm): np.float32})


def _lstm_weights(weights: Weights, layer: int, part: str) -> NDArray[np.float32]:
    """Both directions, with PyTorch's gates (i, f, g, o) in the order of ONNX (i, o, f, g)."""
    both = np.stack([weights[f"lstms.{layer}.{part}_l0{way}"] for way in ("", "_reverse")])
    gates = np.split(both, 4, axis=1)
    return np.concatenate([gates[index] for index in (0, 3, 1, 2)], axis=1)


def _context(weights: Weights, layers: int) -> bytes:
    graph = Graph()
    op, constant = graph.op, graph.constant
    states = words = graph.input("words", np.float32, 3)
    lengths, real = graph.input("lengths", np.int32, 1), graph.input("real", np.int64, 1)
    for layer in range(layers):
        parts = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        incoming, recurrent, *biases = (_lstm_weights(weights, layer, part) for part in parts)
        stored = map(graph.weights, (incoming, recurrent, np.concatenate(biases, axis=1)))
        size = recurrent.shape[-1]
        output = op("LSTM", states, *stored, lengths, hidden_size=size, direction="bidirectional")
        output = op("Reshape", op("Transpose", output, perm=[0, 2, 1, 3]), constant([0, 0, -1]))
        states = op("Add", states, output) if layer else output
    states, words = (op("Gather", op("Flatten", value, axis=2), real) for value in (states, words))
    hidden = op("Relu", _linear(graph, weights, "tag_hidden", op("Concat", states, words, axis=1)))
    return graph.finish({_log_softmaxes(graph, weights, hidden): np.float32, states: np.float32})


def _log_softmaxes(graph: Graph, weights: Weights, hidden: str) -> str:
    """Rows are padded to whole vector registers.

    ONNX Runtime rounds Exp and Log differently in an array's ragged end, so that a token's
    scores would otherwise depend on whether it comes last in its batch.
    """
    op, constant = graph.op, graph.constant
    softmaxes = np.unique(rival_codes(), axis=0)
    more_softmaxes, more_codes = (-size % _REGISTER for size in softmaxes.shape)
    weight = np.pad(weights["tag_output.weight"], ((0, more_codes), (0, 0)))
    bias = np.pad(weights["tag_output.bias"], (0, more_codes))
    limits = [constant(np.float32(limit)) for limit in (-MAX_LOGIT, MAX_LOGIT)]
    logits = op("Clip", graph.linear(hidden, weight, bias), *limits)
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
    graph = Graph()
    op = graph.op
    roles = op("Relu", _linear(graph, weights, "roles", graph.input("states", np.float32, 3)))
    dependant, head, *relation_roles = graph.multi_op("Split", 4, roles, axis=2)
    kernel = _linear(graph, weights, "arc_kernel", dependant)
    arcs = op("MatMul", kernel, op("Transpose", head, perm=[0, 2, 1]))
    by_distance = _linear(graph, weights, "distance", dependant)
    outputs = [arcs, by_distance, _linear(graph, weights, "root", dependant), *relation_roles]
    return graph.finish(dict.fromkeys(outputs, np.float32))


def _relations(weights: Weights) -> bytes:
    graph = Graph()
    dependant, head = (graph.input(name, np.float32, 2) for name in ("dependant", "head"))
    pair = graph.op("Concat", dependant, head, graph.op("Mul", dependant, head), axis=1)
    return graph.finish({_linear(graph, weights, "relation", pair): np.float32})
