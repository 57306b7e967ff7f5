"""Build and run small ONNX graphs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_OPSETS = {"": 17, "ai.onnx.ml": 3}
_IR_VERSION = 8


class Graph:
    """Collects nodes; each method returns the name of the value that it made."""

    def __init__(self) -> None:
        import onnx  # slow to import, and most runs build no graph

        self._onnx = onnx
        self._nodes: list[Any] = []
        self._inputs: list[Any] = []
        self._constants: list[Any] = []

    def input(self, name: str, dtype: type[np.generic], rank: int) -> str:
        self._inputs.append(self._describe(name, dtype, [None] * rank))
        return name

    def constant(self, value: ArrayLike, name: str = "") -> str:
        name = name or f"constant{len(self._constants)}"
        self._constants.append(self._onnx.numpy_helper.from_array(np.asarray(value), name))
        return name

    def to_float(self, value: str) -> str:
        return self.op("Cast", value, to=self._onnx.TensorProto.FLOAT)

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.multi_op(kind, 1, *inputs, **attributes)[0]

    def multi_op(self, kind: str, count: int, *inputs: str, **attributes: Any) -> list[str]:
        names = [f"{kind}{len(self._nodes)}_{index}" for index in range(count)]
        self._nodes.append(self._onnx.helper.make_node(kind, inputs, names, **attributes))
        return names

    def finish(self, outputs: Mapping[str, type[np.generic]]) -> bytes:
        helper = self._onnx.helper
        described = [self._describe(name, dtype, None) for name, dtype in outputs.items()]
        graph = helper.make_graph(self._nodes, "graph", self._inputs, described, self._constants)
        opsets = [helper.make_opsetid(*opset) for opset in _OPSETS.items()]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        return bytes(model.SerializeToString())

    def _describe(self, name: str, dtype: type[np.generic], shape: list[None] | None) -> Any:
        helper = self._onnx.helper
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        return helper.make_tensor_value_info(name, kind, shape)


def constants(graph: bytes) -> dict[str, NDArray[Any]]:
    import onnx

    stored = onnx.load_from_string(graph).graph.initializer
    return {each.name: onnx.numpy_helper.to_array(each) for each in stored}


class Session:
    """A graph that runs on the calling thread alone, which is safe across a fork."""

    def __init__(self, graph: bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # keeps a plan for every input shape it has seen
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._names = [value.name for value in self._session.get_inputs()]

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return list(self._session.run(None, dict(zip(self._names, inputs, strict=True))))
