"""`Race-v0` and `Race-v1` for Gymnasium, single and vector, and races of several agents."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._batch import Batch, Observation, Snapshot
from ._info import Status
from ._native import RaceError
from ._options import PathLike, checked_render_mode, checked_seed
from .replay import Replay
from .result import Outcome


class RaceEnv(gymnasium.Env[Observation, ArrayLike], EzPickle):
    """One car to drive. The reward is the progress round the lap, in metres.

    The options are listed in docs/python.md. They are those of `Race-v0`, or with
    `version=1` those of `Race-v1`. A copy or a pickle keeps only the options.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 18}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        EzPickle.__init__(self, render_mode, **options)
        self.render_mode = checked_render_mode(render_mode)
        self._batch = batch = Batch(1, 1, None, **options)
        self._interface = batch.interface
        self._seeded = self._ended = False
        self.metadata = {**self.metadata, "render_fps": max(1, round(1 / batch.tick_length))}
        self.observation_space, self.action_space = batch.observation_space, batch.action_space
        #: The name of each value of an observation, and of an action.
        self.observation_names, self.action_names = batch.names, batch.action_names
        #: The length of a step, s.
        self.tick_length = batch.tick_length

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins an episode. `options` may fix its track and its start.

        They are `track`, `distance`, `offset`, `angle` and `speed`.
        """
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
        truncated = info["status"] is Status.OUT_OF_TIME
        return observation, reward, self._ended and not truncated, truncated, info

    def expert_action(self) -> NDArray[np.float32]:
        """What the driver of the option `expert` would do now."""
        action: NDArray[np.float32] = self._batch.advice()[0]
        return action

    def snapshot(self) -> Snapshot:
        """The state of the race, its drivers and the episodes to come. It can be pickled."""
        return self._batch.snapshot()

    def restore(self, snapshot: Snapshot) -> tuple[Observation, dict[str, Any]]:
        """Goes to a snapshot of this environment, or of another with the same options."""
        self._batch.restore(snapshot)
        self._seeded = True
        observation, _, info = self._read()
        return observation, info

    def result(self) -> Outcome:
        """The result of the episode's race, as it would be if it stopped now."""
        return self._batch.result(0)

    def tuning(self) -> dict[str, float]:
        """The values of the car that the option `tuning` drew for this episode."""
        return self._batch.tuning(0)

    def save_replay(self, path: PathLike, *, force: bool = False) -> Replay:
        """Writes the episode so far as a replay; over a file of another kind only with `force`."""
        self._batch.save_replay(0, path, force)
        return Replay(path)

    def render(self) -> Any:
        """With `rgb_array`, the view from above as an array of shape (384, 384, 3)."""
        return self._batch.picture(0) if self.render_mode else None

    def close(self) -> None:
        self._batch.close()

    def _read(self) -> tuple[Observation, float, dict[str, Any]]:
        observations, reports = self._batch.read()
        report = reports.ravel().tolist()
        info = self._batch.reports.one(report)
        self._ended = info["status"] is not Status.RUNNING
        return observations[0], report[0], info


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
        self._adopt(Batch(num_envs, threads, None, **options), render_mode)

    def _adopt(self, batch: Batch, render_mode: str | None) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self._batch, self._interface = batch, batch.interface
        self._seeded = False
        self.num_envs = batch.count
        # Gymnasium marks the environments that have each key of `info`.
        self._mask_keys = ["_" + key for key in batch.reports.keys]
        self._masks = np.ones((len(self._mask_keys), batch.count), bool)
        self.metadata = {
            **RaceEnv.metadata,
            "render_fps": max(1, round(1 / batch.tick_length)),
            "autoreset_mode": AutoresetMode.NEXT_STEP,
        }
        spaces = [batch.observation_space, batch.action_space]
        for agents in batch.shape[1:]:
            spaces = [batch_space(space, agents) for space in spaces]
        self.single_observation_space, self.single_action_space = spaces
        self.observation_space = batch_space(self.single_observation_space, batch.count)
        self.action_space = batch_space(self.single_action_space, batch.count)
        #: The name of each column of the observations, and of the actions.
        self.observation_names, self.action_names = batch.names, batch.action_names
        #: The length of a step, s.
        self.tick_length = batch.tick_length

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins episodes as `RaceEnv` does, with `seed + i` or `seed[i]` for environment `i`.

        An option is one value, or one for each environment. `reset_mask` chooses some of them.
        """
        options = dict(options or {})
        mask = options.pop("reset_mask", None)
        if mask is not None and np.shape(mask) != (self.num_envs,):
            raise RaceError(f"`reset_mask` must have the shape {(self.num_envs,)}")
        chosen = None if mask is None else np.asarray(mask, bool).tolist()
        self._batch.reset(self._seeds(seed), options, chosen)
        return self._resume()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        self._batch.step(actions, self.action_space.shape)
        observations, (rewards, flags, info) = self._batch.read_many()
        self._mark(info, flags)
        return observations, rewards, flags[0], flags[1], info

    def expert_action(self) -> NDArray[np.float32]:
        """What the driver of the option `expert` would do now in each agent's place."""
        return self._batch.advice()

    def snapshot(self) -> Snapshot:
        """The state of every environment. It can be pickled."""
        return self._batch.snapshot()

    def restore(self, snapshot: Snapshot) -> tuple[Observation, dict[str, Any]]:
        """Goes to a snapshot of as many environments with the same options, or of a single one."""
        self._batch.restore(snapshot)
        return self._resume()

    def result(self, env: int) -> Outcome:
        """The result of an environment's race, as it would be if it stopped now."""
        return self._batch.result(env)

    def tuning(self, env: int) -> dict[str, float]:
        """The values of the car that the option `tuning` drew for an environment's episode."""
        return self._batch.tuning(env)

    def save_replay(self, env: int, path: PathLike, *, force: bool = False) -> Replay:
        """Writes an environment's episode so far as a replay."""
        self._batch.save_replay(env, path, force)
        return Replay(path)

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

    def _resume(self) -> tuple[Observation, dict[str, Any]]:
        self._seeded = True
        observations, (_, flags, info) = self._batch.read_many()
        self._mark(info, flags)
        return observations, info

    def _mark(self, info: dict[str, Any], flags: NDArray[np.bool_]) -> None:
        """Adds to `info` which of its rows count."""
        masks = self._masks.copy()
        # Iterating over an array is slower, since that ends with an exception.
        for row, key in enumerate(self._mask_keys):
            info[key] = masks[row]


class ParallelVectorEnv(RaceVectorEnv):
    """Many races of `cars` agents each, as `parallel_env` makes one, stepped together in Rust.

    Every array has the axes race and agent. An agent is flagged once, in the step in which it ends,
    and then waits with zeros for its observation and reward. When all of a race have ended, the
    next step resets it. `info["acted"]` says whose action counted in a step, and so which rows are
    transitions.
    """

    def __init__(
        self,
        num_envs: int = 1,
        cars: int = 2,
        threads: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._adopt(Batch(num_envs, threads, cars, **{"version": 1, **options}), render_mode)

    def _mark(self, info: dict[str, Any], flags: NDArray[np.bool_]) -> None:
        info["acted"] = flags[2]
