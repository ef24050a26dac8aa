"""Networks from other libraries as the layers of a policy's file."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native import RaceError
from .._options import require

Array: TypeAlias = NDArray[Any]

SUPPORTED = "a policy may have only dense layers, scaling, clipping, and the activations Tanh, \
ReLU, LeakyReLU, ELU, Sigmoid and SiLU"


def unsupported(kind: str, name: str) -> RaceError:
    return RaceError(f"the {kind} `{name}` is not supported: {SUPPORTED}")


class Layers:
    """The layers so far, each as its name in `race_kit::policy::Layer` and its numbers."""

    def __init__(self, width: int) -> None:
        #: The number of values that come out of them.
        self.width = width
        self.items: list[tuple[str, list[float]]] = []

    def dense(self, matrix: ArrayLike, bias: ArrayLike | None = None) -> None:
        """`matrix` has a row for each input."""
        matrix = np.asarray(matrix, np.float32)
        require(
            matrix.ndim == 2, f"a layer's weights must be a matrix, not of shape {matrix.shape}"
        )
        rule = f"a layer takes {len(matrix)} values, but is given {self.width}"
        if not any(name == "dense" for name, _ in self.items):
            rule += ", an observation; export it with the environment that it was trained in"
        require(len(matrix) == self.width, rule)
        self.items.append(("dense", matrix.ravel().tolist()))
        self.width = matrix.shape[1]
        if bias is not None:
            self.each("add", bias)

    def each(self, name: str, numbers: ArrayLike) -> None:
        """A layer with a number for each value, given as a vector or as one for all."""
        vector = np.asarray(numbers, np.float32).ravel()
        rule = f"a vector of {len(vector)} numbers does not fit {self.width} values"
        require(len(vector) in (1, self.width), rule)
        self.items.append((name, np.broadcast_to(vector, self.width).tolist()))

    def clip(self, low: ArrayLike | None, high: ArrayLike | None) -> None:
        largest = np.finfo(np.float32).max
        for name, limit in (("at_least", low), ("at_most", high)):
            if limit is not None:
                self.each(name, np.clip(limit, -largest, largest))

    def normalise(self, mean: ArrayLike, deviation: ArrayLike) -> None:
        require(bool(np.all(np.not_equal(deviation, 0))), "the network divides by zero")
        self.each("add", np.negative(mean))
        self.each("multiply", np.divide(1.0, deviation))

    def activation(self, name: str, parameter: float | None = None) -> None:
        """One by its name in lower case, with its slope or alpha if that is not the usual one."""
        if name in ("tanh", "sigmoid", "silu"):
            self.items.append((name, []))
        elif name == "relu":
            self.each("at_least", 0)
        elif name in ("leakyrelu", "leaky_relu"):
            self.each("leaky_relu", 0.01 if parameter is None else parameter)
        elif name == "elu":
            self.each("elu", 1 if parameter is None else parameter)
        else:
            raise unsupported("layer", name)
