"""Fit LightGBM trees, and write them for ONNX Runtime."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ensemble.adapters.onnx_graphs import Graph


class Boosting(NamedTuple):
    trees: int = 150
    leaves: int = 24
    rate: float = 0.1
    seed: int = 0


def boost(
    features: np.ndarray,
    objective: str | Callable[..., Any],
    boosting: Boosting,
    labels: np.ndarray | None = None,
    weights: np.ndarray | None = None,
) -> Any:
    """An objective of our own needs no labels."""
    import lightgbm

    settings = {
        "objective": objective,
        "learning_rate": boosting.rate,
        "num_leaves": boosting.leaves,
        "max_depth": boosting.leaves.bit_length() + 2,
        "min_data_in_leaf": 40,
        "lambda_l2": 20.0,
        "feature_fraction": 0.6,
        "feature_pre_filter": False,
        "max_bin": 63,
        "seed": boosting.seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }
    dataset = lightgbm.Dataset(
        features, np.zeros(len(features)) if labels is None else labels, weight=weights
    )
    return lightgbm.train(settings, dataset, boosting.trees)


def as_onnx(booster: Any) -> bytes:
    """ONNX Runtime runs the trees, since importing LightGBM takes over a second."""
    nodes: list[tuple[int, int, str, int, float, int, int]] = []
    leaves: list[tuple[int, int, float]] = []

    def walk(tree: int, node: dict[str, Any], number: int) -> int:
        """Number the nodes depth first, and return the next free number."""
        if "leaf_value" in node:
            nodes.append((tree, number, "LEAF", 0, 0.0, 0, 0))
            leaves.append((tree, number, float(node["leaf_value"])))
            return number + 1
        place = len(nodes)
        left = walk(tree, node["right_child"], number + 1)
        threshold = float(np.clip(node["threshold"], -1e30, 1e30))
        branch = (tree, number, "BRANCH_LEQ", node["split_feature"], threshold, left, number + 1)
        nodes.insert(place, branch)
        return walk(tree, node["left_child"], left)

    for index, tree in enumerate(booster.dump_model()["tree_info"]):
        walk(index, tree["tree_structure"], 0)
    node_fields = "treeids nodeids modes featureids values truenodeids falsenodeids".split()
    attributes = {f"nodes_{name}": values for name, values in zip(node_fields, zip(*nodes))}
    for name, values in zip(("treeids", "nodeids", "weights"), zip(*leaves)):
        attributes[f"target_{name}"] = values
    graph = Graph()
    output = graph.op(
        "TreeEnsembleRegressor",
        graph.input("features", np.float32, 2),
        domain="ai.onnx.ml",
        n_targets=1,
        target_ids=[0] * len(leaves),
        **attributes,
    )
    return graph.finish({output: np.float32})
