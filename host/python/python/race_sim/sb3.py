"""The native vector environments for Stable-Baselines3. It needs the extra `sb3`."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from ._batch import Observation
from .env import RaceVectorEnv

__all__ = ["RaceVecEnv"]


class RaceVecEnv(VecEnv):  # type: ignore[misc]
    """What `gymnasium.make_vec` or `ParallelVectorEnv` gives, as a `VecEnv` with a row per agent.

    Stable-Baselines3 cannot let an agent wait. So when one ends, its race is reset at once, and the
    episodes of its other agents count as truncated.
    """

    def __init__(self, envs: gymnasium.vector.VectorEnv[Any, Any, Any]) -> None:
        if not isinstance(envs, RaceVectorEnv):
            raise TypeError(
                f"RaceVecEnv takes a vector environment of race_sim with no wrappers, not {envs!r}"
            )
        self._races, self._interface = envs, envs._interface
        self._agents = len(envs._batch.agents)
        self._actions = np.empty(0)
        spaces = envs._batch.observation_space, envs._batch.action_space
        super().__init__(envs.num_envs * self._agents, *spaces)

    def reset(self) -> Observation:
        # A race takes the seed and the options of its first agent.
        seeds, options = self._seeds[:: self._agents], self._options[:: self._agents]
        keys = {key for own in options for key in own}
        merged = {key: [own.get(key) for own in options] for key in keys}
        observations, info = self._races.reset(seed=seeds, options=merged)
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = _listed(info)
        return observations.reshape(self.num_envs, -1)

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = np.reshape(actions, self._races.action_space.shape or ())

    def step_wait(self) -> tuple[Observation, NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, info = self._races.step(self._actions)
        observations, infos = observations.reshape(self.num_envs, -1), _listed(info)
        ended = (terminated | truncated).reshape(-1, self._agents).any(axis=1)
        dones = ended.repeat(self._agents)
        for own, is_cut in zip(infos, (dones & ~terminated.ravel()).tolist(), strict=True):
            own["TimeLimit.truncated"] = is_cut
        if ended.any():
            rows = np.flatnonzero(dones)
            first, info = self._races.reset(options={"reset_mask": ended})
            for row, own in zip(rows, _listed(info, rows), strict=True):
                infos[row]["terminal_observation"], self.reset_infos[row] = observations[row], own
            observations = first.reshape(self.num_envs, -1)
        return observations, rewards.astype(np.float32).ravel(), dones, infos

    def expert_action(self) -> NDArray[np.float32]:
        """What the driver of the option `expert` would do now in each row."""
        return self._races.expert_action().reshape(self.num_envs, -1)

    def close(self) -> None:
        self._races.close()

    def get_images(self) -> Sequence[NDArray[np.uint8] | None]:
        pictures = self._races.render() or [None] * self._races.num_envs
        return [picture for picture in pictures for _ in range(self._agents)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        """An attribute of the vector environment, which all rows share."""
        return [getattr(self._races, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        """Sets an attribute of the vector environment, which all rows share."""
        setattr(self._races, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kw: Any) -> list[Any]:
        """Calls `result`, `tuning` or `save_replay` for the race of each row."""
        if method_name not in ("result", "tuning", "save_replay"):
            raise AttributeError(f"`{method_name}` cannot be called for single races")
        method = getattr(self._races, method_name)
        return [method(row // self._agents, *args, **kw) for row in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


def _listed(info: dict[str, Any], rows: Any = slice(None)) -> list[dict[str, Any]]:
    """A dictionary of arrays as a dictionary for each row."""
    keys = [key for key in info if not key.startswith("_")]
    columns = [info[key].ravel()[rows].tolist() for key in keys]
    return [dict(zip(keys, values, strict=True)) for values in zip(*columns, strict=True)]
