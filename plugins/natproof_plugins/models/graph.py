"""Compiles a DeBERTa-v3 encoder into an int8 ONNX graph for one unpadded input.

An exported graph would project all 512 relative positions again in every layer of every pass, which costs
more than a short input does. Here they are projected once, and a pass slices out the few that it needs.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

Weights = Callable[[str], NDArray[Any]]

# Without VNNI, x86 adds pairs of 8-bit products in 16 bits. Seven-bit weights cannot overflow that, so
# every processor gives the same answer.
_WEIGHT_LIMIT = 63


def compile_encoder(config: Mapping[str, Any], weights: Weights, layers: Sequence[int]) -> ModelProto:
    """A graph from the pieces' embeddings to the hidden states of `layers`, without the layers above.

    The table of embeddings is larger than all the rest, so it stays on disk, in the model's own file.
    """
    graph = _Graph(config, weights)
    hidden = graph.norm("words", "embeddings.LayerNorm")
    outputs = []
    for layer in range(max(layers)):
        hidden = graph.layer(hidden, f"encoder.layer.{layer}")
        if layer + 1 in layers:
            outputs.append(helper.make_tensor_value_info(hidden, TensorProto.FLOAT, None))
    shapes: dict[str, list[Any]] = {"first": [1], "last": [1]}
    shapes |= {name: [graph.heads, "n", "n"] for name in ("by_query", "by_key")}
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name, shape in shapes.items()]
    inputs.append(helper.make_tensor_value_info("words", TensorProto.FLOAT, ["n", config["hidden_size"]]))
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )


class _Graph:
    def __init__(self, config: Mapping[str, Any], weights: Weights) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        self._weights: Weights = lambda name: weights(name).astype(np.float32)
        raw = self._weights("encoder.rel_embeddings.weight")
        centred = (raw - raw.mean(1, keepdims=True)) / np.sqrt(raw.var(1, keepdims=True) + self._epsilon)
        self._relative = centred * self._weights("encoder.LayerNorm.weight")
        self._relative += self._weights("encoder.LayerNorm.bias")

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        # ONNX Runtime before 1.22 needs every node to have a name.
        name = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], name, **attributes))
        return name

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def norm(self, x: str, name: str) -> str:
        scale, bias = (self.constant(self._weights(f"{name}.{part}")) for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, bias, epsilon=self._epsilon)

    def linear(self, x: str, weight: NDArray[Any], bias: NDArray[Any]) -> str:
        """Each token gets a scale of its own, since a few have activations far larger than the rest."""
        step = np.maximum(abs(weight).max(1), 1e-8) / _WEIGHT_LIMIT
        rounded = self.constant(np.round(weight.T / step).astype(np.int8))
        peak = self.op("ReduceMax", self.op("Abs", x), self.constant([1]))
        product = self.op(
            "DynamicQuantizeMatMul",
            self.op("Div", x, peak),
            rounded,
            self.constant(step),
            domain="com.microsoft",
        )
        return self.op("Add", self.op("Mul", product, peak), self.constant(bias))

    def dense(self, name: str) -> tuple[NDArray[Any], NDArray[Any]]:
        return self._weights(f"{name}.weight"), self._weights(f"{name}.bias")

    def layer(self, x: str, name: str) -> str:
        attended = self.linear(
            self.attention(x, f"{name}.attention.self"), *self.dense(f"{name}.attention.output.dense")
        )
        x = self.norm(self.op("Add", attended, x), f"{name}.attention.output.LayerNorm")
        wide = self.op(
            "Gelu", self.linear(x, *self.dense(f"{name}.intermediate.dense")), domain="com.microsoft"
        )
        narrow = self.linear(wide, *self.dense(f"{name}.output.dense"))
        return self.norm(self.op("Add", narrow, x), f"{name}.output.LayerNorm")

    def attention(self, x: str, name: str) -> str:
        parts = [self.dense(f"{name}.{part}_proj") for part in ("query", "key", "value")]
        width = len(parts[0][1]) // self.heads
        parts[0] = (parts[0][0] / math.sqrt(3 * width), parts[0][1] / math.sqrt(3 * width))
        fused = self.linear(x, *(np.concatenate(side) for side in zip(*parts, strict=True)))
        split = self.op("Reshape", fused, self.constant([-1, 3, self.heads, width]))
        by_head = self.op("Transpose", split, perm=[1, 2, 0, 3])
        query, key, value = (self.op("Gather", by_head, self.constant(at)) for at in range(3))
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 2, 1]))
        scores = self.op("Add", scores, self.against_positions(query, parts[1], "by_query"))
        from_keys = self.op("Transpose", self.against_positions(key, parts[0], "by_key"), perm=[0, 2, 1])
        mixed = self.op("MatMul", self.op("Softmax", self.op("Add", scores, from_keys)), value)
        return self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), self.constant([0, -1]))

    def against_positions(self, content: str, dense: tuple[NDArray[Any], NDArray[Any]], index: str) -> str:
        # Unlike `@`, einsum uses no BLAS, whose rounding depends on the number of threads.
        projected = np.einsum("pi,oi->po", self._relative, dense[0]) + dense[1]
        projected = projected.reshape(len(self._relative), self.heads, -1)
        table = self.constant(np.ascontiguousarray(projected.transpose(1, 2, 0)))
        needed = self.op("Slice", table, "first", "last", self.constant([2]))
        return self.op("GatherElements", self.op("MatMul", content, needed), index, axis=2)
