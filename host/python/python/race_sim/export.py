"""From a trained network to a driver."""

import importlib
import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._layers import Layers
from ._layers.wrappers import add_normalisation, unwrap
from ._options import PathLike, require

SUFFIX = ".policy"


def export_driver(
    model: Any,
    path: PathLike,
    env: Any = None,
    *,
    normalisation: Any = None,
    rescue: bool = False,
    force: bool = False,
) -> Path:
    """Writes a multilayer perceptron as `NAME.policy`, which races and is entered as a library is.

    `model` is a model or a policy of Stable-Baselines3 or its `.zip`, an ONNX model or its file, a
    `torch.nn.Sequential`, or a list such as `[(weights, bias), "tanh", (weights, bias)]` whose
    weights have a row for each input. `env` is any environment with the options that it was trained
    with; by default the model's own. `normalisation` is a `VecNormalize`, its file, or a pair of
    mean and standard deviation; by default that of the environment's wrappers. With `rescue`, the
    driver recovers from spins and stops for fuel as the stock drivers do. `force` lets the file go
    over one of another kind.
    """
    path = Path(path)
    path = path if path.suffix else path.with_suffix(SUFFIX)
    require(path.suffix.lower() == SUFFIX, f"{path}: the name of a policy must end in {SUFFIX}")
    own_env = model.get_env() if hasattr(model, "get_env") else None
    env = own_env if env is None else env
    require(env is not None, "give `env`, an environment with the options used in training")
    interface, normaliser, unknown = unwrap(env)
    if normaliser is None and hasattr(model, "get_vec_normalize_env"):
        normaliser = model.get_vec_normalize_env()
    for name in unknown:
        effect = (
            "if it changes observations or actions, the driver will not drive as the policy did"
        )
        warnings.warn(f"the wrapper `{name}` is left out; {effect}", stacklevel=2)
    layers = Layers(_native.widths(interface)[0])
    if (source := normaliser if normalisation is None else normalisation) is not None:
        add_normalisation(layers, source)
    _add_model(layers, model)
    inputs = [Path(it) for it in (model, normalisation) if isinstance(it, str | os.PathLike)]
    _native.Policy(interface, layers.items, bool(rescue)).save(path, inputs, force)
    return path


def _add_model(layers: Layers, model: Any) -> None:
    if isinstance(model, str | os.PathLike):
        is_zip = Path(model).suffix.lower() == ".zip"
        model = _reader("torch").load_policy(model) if is_zip else _reader("onnx").load(model)
    if isinstance(model, list | tuple):
        for layer in model:
            if isinstance(layer, str):
                layers.activation(layer.lower())
            else:
                require(len(layer) == 2, "a layer is a pair of weights and bias, or an activation")
                layers.dense(*layer)
    elif type(model).__name__ == "ModelProto":
        _reader("onnx").add_model(layers, model)
    elif hasattr(model, "predict"):
        _reader("torch").add_policy(layers, getattr(model, "policy", model))
    elif hasattr(model, "state_dict"):
        _reader("torch").add_module(layers, model)
    else:
        raise TypeError(f"a model is from ONNX, PyTorch or Stable-Baselines3, unlike {model!r}")


def _reader(library: str) -> Any:
    """The module that reads a library's models. It is imported late, since that is optional."""
    try:
        return importlib.import_module(f"._layers.{library}", __package__)
    except ModuleNotFoundError as error:
        extra = "sb3" if library == "torch" else library
        error.add_note(f"Install it with: pip install 'race-sim[{extra}]'")
        raise


class Policy:
    """The network of a `.policy` file. Called with observations, it gives its driver's actions."""

    def __init__(self, path: PathLike) -> None:
        self._native = _native.Policy.load(path)

    def __call__(self, observations: ArrayLike) -> NDArray[np.float32]:
        """One observation, or an array of them with any axes before the last."""
        array = np.asarray(observations, np.float32, order="C")
        inputs, outputs = self._native.widths()
        rule = f"an observation must have {inputs} values; the shape is {array.shape}"
        require(array.shape[-1:] == (inputs,), rule)
        actions = np.empty((*array.shape[:-1], outputs), np.float32)
        self._native.act(array, actions)
        return actions
