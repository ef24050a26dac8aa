"""The layers of an ONNX model. It needs the extra `onnx`."""

import os
from typing import Any

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

from .._native import RaceError
from .._options import PathLike, require
from . import Array, Layers, unsupported

ACTIVATIONS = {"Tanh", "Relu", "LeakyRelu", "Elu", "Sigmoid"}
ARITHMETIC = {"Add", "Sub", "Mul", "Div", "Min", "Max"}
#: These leave the values of one observation as they are.
RESHAPING = {"Identity", "Flatten", "Reshape", "Expand", "Squeeze", "Unsqueeze", "Dropout", "Cast"}
KNOWN = {"Gemm", "MatMul", "Clip", "Neg", *ACTIVATIONS, *ARITHMETIC, *RESHAPING}


def load(path: PathLike) -> Any:
    try:
        return onnx.load(os.fspath(path))
    # Its parsers have no error in common.
    except Exception as error:
        raise RaceError(f"{os.fspath(path)}: cannot be read as ONNX: {error}") from error


def add_model(layers: Layers, model: Any) -> None:
    """Adds the nodes from the model's input to its first output."""
    graph = model.graph
    stored = {tensor.name for tensor in graph.initializer}
    inputs = [value for value in graph.input if value.name not in stored]
    rule = f"the model must have one input, the observation, and not {len(inputs)}"
    require(len(inputs) == 1 and len(graph.output) > 0, rule)
    varying = _varying(graph, inputs[0].name)
    path = _path(graph, varying)
    values = _trace(model, inputs[0], layers.width)
    for node, is_silu in path:
        if is_silu:
            layers.activation("silu")
        else:
            _add_node(layers, node, varying, values)
        if values[node.output[0]].size != layers.width:
            raise unsupported("layer", f"{node.op_type} of several rows")


def _varying(graph: Any, observation: str) -> set[str]:
    """The names of the tensors that depend on the observation's values."""
    varying = {observation}
    for node in graph.node:
        if node.op_type not in ("Shape", "Size") and varying.intersection(node.input):
            varying.update(node.output)
    return varying


def _path(graph: Any, varying: set[str]) -> list[tuple[Any, bool]]:
    """The nodes that lead to the first output, each with whether it is the product of a SiLU."""
    makers = {name: node for node in graph.node for name in node.output}
    name, branch = graph.output[0].name, None
    path: list[tuple[Any, bool]] = []
    require(name in varying, "the model's first output does not depend on its input")
    while name in makers and len(path) <= len(graph.node):
        node = makers[name]
        if node.op_type not in KNOWN:
            raise unsupported("layer", node.op_type)
        sources = [source for source in node.input if source in varying]
        gated = _gated(node, sources, makers)
        if len(sources) > 1 and not gated:
            branch = branch or node
        path.append((node, bool(gated)))
        name = gated or sources[0]
    if branch:
        # An unknown layer on another branch, such as a random one, is the more telling cause.
        others = [node for node in graph.node if node.op_type.startswith("Random")]
        raise unsupported("layer", others[0].op_type if others else f"{branch.op_type} of branches")
    return path[::-1]


def _gated(node: Any, sources: list[str], makers: dict[str, Any]) -> str | None:
    """The x of a node that is x * Sigmoid(x)."""
    if node.op_type == "Mul" and len(sources) == 2:
        for value, gate in (sources, sources[::-1]):
            maker = makers.get(gate)
            if maker is not None and maker.op_type == "Sigmoid" and maker.input[0] == value:
                return value
    return None


def _trace(model: Any, observation: Any, width: int) -> dict[str, Array]:
    """Every tensor of the model for one observation of zeros, and so all its constants."""
    tensor = observation.type.tensor_type
    sizes = [dimension.dim_value for dimension in tensor.shape.dim] or [1, 0]
    rule = f"the model takes {sizes[-1]} values, but an observation has {width}"
    require(
        sizes[-1] in (0, width), f"{rule}; export it with the environment that it was trained in"
    )
    require(max(sizes[:-1], default=1) <= 1, "the model must take one observation, or any number")
    kind = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
    zeros = np.zeros([*[1] * (len(sizes) - 1), width], kind)
    try:
        with np.errstate(all="ignore"):
            found = ReferenceEvaluator(model).run(
                None, {observation.name: zeros}, intermediate=True
            )
    except Exception as error:
        raise RaceError(f"the model cannot be run on an observation: {error}") from error
    return dict(found)


def _add_node(layers: Layers, node: Any, varying: set[str], values: dict[str, Array]) -> None:
    kind = node.op_type
    settings = {item.name: onnx.helper.get_attribute_value(item) for item in node.attribute}
    constants = [values[name] if name else None for name in node.input if name not in varying]
    first, second = [*constants, None, None][:2]
    comes_first = node.input[0] in varying
    if kind in ACTIVATIONS:
        layers.activation(kind.lower(), settings.get("alpha"))
    elif kind in RESHAPING:
        if values[node.output[0]].dtype.kind != "f":
            raise unsupported("layer", f"{kind} to whole numbers")
    elif kind in ("Gemm", "MatMul") and comes_first and first is not None:
        matrix = settings.get("alpha", 1) * (first.T if settings.get("transB") else first)
        layers.dense(matrix, None if second is None else settings.get("beta", 1) * second)
    elif kind == "Clip" and comes_first:
        layers.clip(settings.get("min", first), settings.get("max", second))
    elif kind == "Neg":
        layers.each("multiply", -1)
    elif kind in ARITHMETIC and first is not None and second is None:
        _add_arithmetic(layers, kind, first, comes_first)
    else:
        raise unsupported("layer", f"{kind} in this form")


def _add_arithmetic(layers: Layers, kind: str, constant: Array, comes_first: bool) -> None:
    if kind == "Sub":
        layers.each("add", -constant)
        if not comes_first:
            layers.each("multiply", -1)
    elif kind == "Div":
        if not comes_first:
            raise unsupported("layer", "Div by a value")
        layers.normalise(0, constant)
    elif kind in ("Max", "Min"):
        layers.clip(*((constant, None) if kind == "Max" else (None, constant)))
    else:
        layers.each("add" if kind == "Add" else "multiply", constant)
