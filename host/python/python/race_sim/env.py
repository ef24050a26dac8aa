"""`Race-v0` for Gymnasium, single and vector."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._batch import INFO, Batch, Observation, Snapshot, Status
from ._native import RaceError
from ._options import checked_seed
from .result import Outcome


def _checked_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "rgb_array"):
        raise RaceError(f'`render_mode` must be None or "rgb_array", not {render_mode!r}')
    return render_mode


class RaceEnv(gymnasium.Env[Observation, ArrayLike], EzPickle):
    """One car to drive, a tick to a step. The reward is the progress round the lap, in metres.

    The options are listed in docs/python.md. A copy or a pickle keeps only the options.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 18}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        EzPickle.__init__(self, render_mode, **options)
        self.render_mode = _checked_mode(render_mode)
        self._batch = batch = Batch(1, 1, **options)
        self._seeded = self._ended = False
        self.metadata = {**self.metadata, "render_fps": round(1 / batch.tick_length)}
        self.observation_space, self.action_space = batch.observation_space, batch.action_space
        #: The name of each value of an observation.
        self.observation_names = batch.names
        #: The length of a step, s.
        self.tick_length = batch.tick_length

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins an episode. `options` may fix its `distance`, `offset`, `angle` and `speed`."""
        seed = None if seed is None else checked_seed(seed)
        super().reset(seed=seed)
        if seed is None and not self._seeded:
            seed = int(self.np_random.integers(1 << 63))
        self._batch.reset([seed], options or {})
        self._seeded = True
        observation, _, info = self._read()
        return observation, info

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._ended:
            raise gymnasium.error.ResetNeeded("the episode has ended; call reset()")
        self._batch.step(action, self.action_space.shape)
        observation, reward, info = self._read()
        truncated = info["status"] == Status.OUT_OF_TIME
        return observation, reward, self._ended and not truncated, truncated, info

    def snapshot(self) -> Snapshot:
        """The state of the simulation, the episode and the random starts to come."""
        return self._batch.snapshot()

    def restore(self, snapshot: Snapshot) -> tuple[Observation, dict[str, Any]]:
        """Goes back to a snapshot of this environment. Opponents' drivers are created anew."""
        self._batch.restore(snapshot)
        observation, _, info = self._read()
        return observation, info

    def result(self) -> Outcome:
        """The result of the episode's race, as it would be if it stopped now."""
        return self._batch.result(0)

    def render(self) -> Any:
        """With `rgb_array`, the view from above as an array of shape (384, 384, 3)."""
        return self._batch.picture(0) if self.render_mode else None

    def close(self) -> None:
        self._batch.close()

    def _read(self) -> tuple[Observation, float, dict[str, Any]]:
        observations, reports = self._batch.read()
        reward, *values = reports[0].tolist()
        info = {key: kind(value) for (key, kind), value in zip(INFO.items(), values, strict=True)}
        info["status"] = Status(info["status"])
        self._ended = info["status"] != Status.RUNNING
        return observations[0], reward, info


class RaceVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Many `RaceEnv`s, stepped in Rust without the GIL. No result depends on `threads`.

    An environment whose episode has ended is reset by the next step, which ignores its action.
    """

    def __init__(
        self,
        num_envs: int = 1,
        threads: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.render_mode = _checked_mode(render_mode)
        self._batch = batch = Batch(num_envs, threads, **options)
        self._seeded = False
        self.num_envs = num_envs
        self.metadata = {
            **RaceEnv.metadata,
            "render_fps": round(1 / batch.tick_length),
            "autoreset_mode": AutoresetMode.NEXT_STEP,
        }
        self.single_observation_space = batch.observation_space
        self.single_action_space = batch.action_space
        self.observation_space = batch_space(batch.observation_space, num_envs)
        self.action_space = batch_space(batch.action_space, num_envs)
        #: The name of each column of the observations.
        self.observation_names = batch.names
        #: The length of a step, s.
        self.tick_length = batch.tick_length

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins episodes as `RaceEnv` does, with `seed + i` or `seed[i]` for environment `i`.

        The option `reset_mask` chooses some of the environments.
        """
        options = dict(options or {})
        mask = options.pop("reset_mask", None)
        if mask is not None and np.shape(mask) != (self.num_envs,):
            raise RaceError(f"`reset_mask` must have the shape {(self.num_envs,)}")
        chosen = None if mask is None else np.asarray(mask, bool).tolist()
        self._batch.reset(self._seeds(seed), options, chosen)
        self._seeded = True
        observations, _, info = self._read()
        return observations, info

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        self._batch.step(actions, self.action_space.shape)
        observations, rewards, info = self._read()
        truncated = info["status"] == Status.OUT_OF_TIME.value
        return observations, rewards, info["status"].astype(bool) ^ truncated, truncated, info

    def snapshot(self) -> Snapshot:
        """The state of every environment."""
        return self._batch.snapshot()

    def restore(self, snapshot: Snapshot) -> tuple[Observation, dict[str, Any]]:
        """Goes back to a snapshot of these environments. Opponents' drivers are created anew."""
        self._batch.restore(snapshot)
        observations, _, info = self._read()
        return observations, info

    def result(self, env: int) -> Outcome:
        """The result of an environment's race, as it would be if it stopped now."""
        return self._batch.result(env)

    def render(self) -> Any:
        """With `rgb_array`, a picture of each environment."""
        return tuple(map(self._batch.picture, range(self.num_envs))) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        self._batch.close()

    def _seeds(self, seed: int | Sequence[int | None] | None) -> list[int | None]:
        seeds: list[int | None] = [None] * self.num_envs
        if isinstance(seed, int | np.integer):
            first = checked_seed(seed)
            super().reset(seed=first)
            seeds = [(first + env) % (1 << 64) for env in range(self.num_envs)]
        elif seed is not None:
            seeds = [None if one is None else checked_seed(one) for one in seed]
        if len(seeds) != self.num_envs:
            raise RaceError(f"{self.num_envs} environments cannot take {len(seeds)} seeds")
        if self._seeded:
            return seeds
        return [int(self.np_random.integers(1 << 63)) if one is None else one for one in seeds]

    def _read(self) -> tuple[Observation, NDArray[np.float64], dict[str, Any]]:
        observations, reports = self._batch.read()
        rewards, *columns = reports.T
        info: dict[str, Any] = {}
        present = np.ones((len(INFO), self.num_envs), bool)
        for (key, kind), column, mask in zip(INFO.items(), columns, present, strict=True):
            info[key], info["_" + key] = column.astype(kind), mask
        return observations, rewards.copy(), info
