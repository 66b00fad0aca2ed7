"""DINOv2-small as an ONNX graph, built from the publisher's weights so that no torch is needed.

It takes one (1, 3, side, side) image and gives (1 + patches, 384) tokens: the class token, then
the patches row by row.
"""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quant_pre_process, quantize_dynamic
from safetensors.numpy import load_file

PATCH_PX, WIDTH, HEADS, LAYERS = 14, 384, 6, 12
TRAINED_GRID = 37

Weights = Mapping[str, NDArray[np.float32]]


def write_network(weights_file: Path, target: Path, side_px: int) -> None:
    """With 8-bit weights, which is twice as fast and changes a token's direction by under 1%."""
    with TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        network = _network(load_file(weights_file), side_px)
        quant_pre_process(network, draft, skip_optimization=True, skip_symbolic_shape=True)
        # Processors without VNNI overflow on the full 8-bit range.
        quantize_dynamic(draft, draft, ["MatMul"], per_channel=True, reduce_range=True)
        draft.replace(target)  # At once, as another process may be waiting to load it.


class _Graph:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        """Returns the name of the new node's output. An input is such a name, or a constant."""
        output = f"{operator}_{len(self.nodes)}"
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, names, [output], output, **attributes))
        return output

    def linear(self, tokens: str, layer: str, scale: NDArray[np.float32] | float = 1) -> str:
        matrix, bias = self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"]
        return self.add("Add", self.add("MatMul", tokens, matrix.T * scale), bias * scale)

    def normalised(self, tokens: str, layer: str) -> str:
        scale, bias = self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"]
        return self.add("LayerNormalization", tokens, scale, bias, epsilon=1e-6)

    def _constant(self, values: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant_{len(self.constants)}"))
        return self.constants[-1].name


def _network(weights: Weights, side_px: int) -> onnx.ModelProto:
    graph, grid = _Graph(weights), side_px // PATCH_PX
    tokens = _embedded(graph, grid)
    for number in range(LAYERS):
        layer = f"encoder.layer.{number}"
        tokens = graph.add("Add", tokens, _attention(graph, tokens, layer))
        tokens = graph.add("Add", tokens, _perceptron(graph, tokens, layer))
    output = graph.normalised(tokens, "layernorm")
    image = helper.make_tensor_value_info("image", TensorProto.FLOAT, (1, 3, side_px, side_px))
    result = helper.make_tensor_value_info(output, TensorProto.FLOAT, (1 + grid**2, WIDTH))
    whole = helper.make_graph(graph.nodes, "dinov2-small", [image], [result], graph.constants)
    return helper.make_model_gen_version(whole, opset_imports=[helper.make_opsetid("", 20)])


def _embedded(graph: _Graph, grid: int) -> str:
    layer = "embeddings.patch_embeddings.projection"
    kernel, bias = graph.weights[f"{layer}.weight"], graph.weights[f"{layer}.bias"]
    patches = graph.add("Conv", "image", kernel, bias, strides=[PATCH_PX] * 2)
    patches = graph.add("Transpose", graph.add("Reshape", patches, np.array([WIDTH, -1])))
    positions = graph.weights["embeddings.position_embeddings"][0]
    planes = positions[1:].T.reshape(WIDTH, TRAINED_GRID, TRAINED_GRID)
    resized = [cv2.resize(each, (grid, grid), interpolation=cv2.INTER_CUBIC) for each in planes]
    patches = graph.add("Add", patches, np.reshape(resized, (WIDTH, -1)).T)
    first = graph.weights["embeddings.cls_token"][0] + positions[:1]
    return graph.add("Concat", first, patches, axis=0)


def _attention(graph: _Graph, tokens: str, layer: str) -> str:
    normalised = graph.normalised(tokens, f"{layer}.norm1")

    def by_head(part: str, order: list[int], scale: float = 1) -> str:
        values = graph.linear(normalised, f"{layer}.attention.attention.{part}", scale)
        split = graph.add("Reshape", values, np.array([0, HEADS, -1]))
        return graph.add("Transpose", split, perm=order)

    queries = by_head("query", [1, 0, 2], (WIDTH / HEADS) ** -0.5)
    shares = graph.add("Softmax", graph.add("MatMul", queries, by_head("key", [1, 2, 0])))
    mixed = graph.add("MatMul", shares, by_head("value", [1, 0, 2]))
    joined = graph.add("Reshape", graph.add("Transpose", mixed, perm=[1, 0, 2]), np.array([0, -1]))
    scale = graph.weights[f"{layer}.layer_scale1.lambda1"]
    return graph.linear(joined, f"{layer}.attention.output.dense", scale)


def _perceptron(graph: _Graph, tokens: str, layer: str) -> str:
    hidden = graph.linear(graph.normalised(tokens, f"{layer}.norm2"), f"{layer}.mlp.fc1")
    scale = graph.weights[f"{layer}.layer_scale2.lambda1"]
    return graph.linear(graph.add("Gelu", hidden), f"{layer}.mlp.fc2", scale)
