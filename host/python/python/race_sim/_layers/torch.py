"""The layers of a PyTorch module, and of a model of Stable-Baselines3."""

import os
from typing import Any

import gymnasium
from torch import nn

from .._native import RaceError
from .._options import PathLike
from . import Layers, unsupported

ACTIVATIONS = (nn.Tanh, nn.ReLU, nn.LeakyReLU, nn.ELU, nn.Sigmoid, nn.SiLU)


def add_module(layers: Layers, module: Any) -> None:
    """Only exact types count, since a subclass may compute anything."""
    kind = type(module)
    if kind is nn.Sequential:
        for child in module:
            add_module(layers, child)
    elif kind is nn.Linear:
        bias = None if module.bias is None else module.bias.detach().cpu().numpy()
        layers.dense(module.weight.detach().cpu().numpy().T, bias)
    elif kind in ACTIVATIONS:
        parameter = getattr(module, "negative_slope", getattr(module, "alpha", None))
        layers.activation(kind.__name__.lower(), parameter)
    elif kind is nn.Hardtanh:
        layers.clip(module.min_val, module.max_val)
    elif kind not in (nn.Identity, nn.Flatten, nn.Dropout):
        raise unsupported("layer", kind.__name__)


def load_policy(path: PathLike) -> Any:
    """The policy in the file that a model's `save` wrote. Like any pickle, that can run code."""
    from stable_baselines3.common.save_util import load_from_zip_file

    try:
        data, weights, _ = load_from_zip_file(os.fspath(path), device="cpu")
        settings = data["policy_kwargs"] | ({"use_sde": True} if data.get("use_sde") else {})
        spaces = data["observation_space"], data["action_space"]
        policy = data["policy_class"](*spaces, lambda _: 0.0, **settings)
        policy.load_state_dict(weights["policy"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = f"cannot be read as a model of Stable-Baselines3: {error}"
        raise RaceError(f"{os.fspath(path)}: {cause}") from error
    return policy


def add_policy(layers: Layers, policy: Any) -> None:
    """Adds what `policy.predict(observation, deterministic=True)` does."""
    from stable_baselines3.common.policies import ActorCriticPolicy
    from stable_baselines3.common.torch_layers import FlattenExtractor, MlpExtractor

    space = policy.action_space
    if not isinstance(space, gymnasium.spaces.Box):
        raise RaceError(f"the model's actions are {space}, and not those of the environment")
    for module in policy.modules():
        if isinstance(module, nn.RNNBase):
            raise unsupported("layer", type(module).__name__)
    actor = getattr(policy, "actor", None)
    if isinstance(policy, ActorCriticPolicy):
        if type(policy.mlp_extractor) is not MlpExtractor:
            raise unsupported("layer", type(policy.mlp_extractor).__name__)
        extractor = policy.pi_features_extractor
        modules = [policy.mlp_extractor.policy_net, policy.action_net]
        modules += [nn.Tanh()] if policy.squash_output else []
    elif actor is not None and hasattr(actor, "latent_pi"):
        extractor, modules = actor.features_extractor, [actor.latent_pi, actor.mu, nn.Tanh()]
    elif actor is not None and hasattr(actor, "mu"):
        extractor, modules = actor.features_extractor, [actor.mu]
    else:
        raise unsupported("policy", type(policy).__name__)
    if type(extractor) is not FlattenExtractor:
        raise unsupported("layer", type(extractor).__name__)
    for module in modules:
        add_module(layers, module)
    if policy.squash_output:
        layers.each("multiply", (space.high - space.low) / 2)
        layers.each("add", (space.high + space.low) / 2)
    else:
        layers.clip(space.low, space.high)
