"""What the wrappers of an environment do to its observations."""

import os
import pickle
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from .._interface import Interface, interface_of
from .._native import RaceError
from .._options import PathLike
from . import Layers

NORMALISING = {"VecNormalize", "NormalizeObservation"}
#: These change neither observations nor what an action does.
HARMLESS = {
    *("OrderEnforcing", "PassiveEnvChecker", "TimeLimit", "Autoreset", "ClipAction"),
    *("RecordEpisodeStatistics", "RecordVideo", "RenderCollection", "HumanRendering"),
    *("NormalizeReward", "DictInfoToList", "NumpyToTorch", "DummyVecEnv", "SubprocVecEnv"),
    *("Monitor", "VecMonitor", "VecCheckNan", "VecVideoRecorder", "SyncVectorEnv"),
}
REWARD_WRAPPERS = (gymnasium.RewardWrapper, gymnasium.vector.VectorRewardWrapper)


def unwrap(env: Any) -> tuple[Interface, Any, list[str]]:
    """Its interface, its wrapper that normalises if any, and the names of those we do not know."""
    normaliser, unknown = None, []
    while (inner := _inner(env)) is not None:
        name = type(env).__name__
        if name in NORMALISING and normaliser is None:
            normaliser = env
        elif name not in HARMLESS and not isinstance(env, REWARD_WRAPPERS):
            unknown.append(name)
        env = inner
    if type(env).__name__ == "SubprocVecEnv":
        return env.get_attr("_interface", 0)[0], normaliser, unknown
    return interface_of(env), normaliser, unknown


def _inner(env: Any) -> Any:
    own = getattr(env, "__dict__", {})
    return own.get("venv") or own.get("env") or next(iter(own.get("envs", ())), None)


def add_normalisation(layers: Layers, source: Any) -> None:
    """From a wrapper that normalises, its pickle, or a pair of mean and standard deviation."""
    if isinstance(source, str | os.PathLike):
        source = _load(source)
    name = type(source).__name__
    if isinstance(source, tuple | list) and len(source) == 2:
        layers.normalise(*source)
    elif name not in NORMALISING:
        raise TypeError(f"`normalisation` must be a VecNormalize, its file, or a pair, not {name}")
    elif name != "VecNormalize" or source.norm_obs:
        layers.normalise(source.obs_rms.mean, np.sqrt(source.obs_rms.var + source.epsilon))
        if name == "VecNormalize":
            layers.clip(-source.clip_obs, source.clip_obs)


def _load(path: PathLike) -> Any:
    try:
        return pickle.loads(Path(path).read_bytes())
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        raise RaceError(f"{os.fspath(path)}: cannot be read as a VecNormalize: {error}") from error
