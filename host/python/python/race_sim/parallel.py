"""Several learning cars in one race, for PettingZoo."""

import warnings
from collections.abc import Mapping
from copy import deepcopy
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray
from pettingzoo import ParallelEnv

from ._batch import RESET_OPTIONS, Batch, Observation, Snapshot
from ._info import ACTED, Status
from ._options import PathLike, checked_render_mode, checked_seed, require
from .replay import Replay
from .result import Outcome

Infos: TypeAlias = dict[str, dict[str, Any]]


class ParallelRaceEnv(ParallelEnv, EzPickle):  # type: ignore[misc]
    """`cars` agents, `agent_0` and on in grid order, each with its own reward and ending.

    It has the options of `Race-v0`, with the defaults of `Race-v1`.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012
        "name": "race_v1",
        "render_modes": ["rgb_array"],
        "is_parallelizable": True,
    }

    def __init__(self, cars: int = 2, render_mode: str | None = None, **options: Any) -> None:
        EzPickle.__init__(self, cars, render_mode, **options)
        self.render_mode = checked_render_mode(render_mode)
        self._batch = batch = Batch(1, 1, cars, **{"version": 1, **options})
        self._interface = batch.interface
        self._seeded = False
        self.metadata = {**self.metadata, "render_fps": max(1, round(1 / batch.tick_length))}
        self.possible_agents = list(batch.agents)
        self.agents: list[str] = []
        # Each agent has spaces of its own, since a space holds its random generator.
        self.observation_spaces = {name: deepcopy(batch.observation_space) for name in batch.agents}
        self.action_spaces = {name: deepcopy(batch.action_space) for name in batch.agents}
        self.state_space = gymnasium.spaces.flatten_space(
            batch_space(batch.observation_space, cars)
        )
        #: The name of each value of an observation, and of an action.
        self.observation_names, self.action_names = batch.names, batch.action_names
        #: The length of a step, s.
        self.tick_length = batch.tick_length

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Begins an episode. `options` may fix its `track`, and the start of `agent_0`."""
        if seed is None and not self._seeded:
            seed = int(np.random.default_rng().integers(1 << 63))
        known = {key: value for key, value in (options or {}).items() if key in RESET_OPTIONS}
        # PettingZoo's API has an environment accept any options.
        for key in (options or {}).keys() - known:
            takes = ", ".join(RESET_OPTIONS)
            warnings.warn(f"`reset` has no option `{key}`; it takes {takes}", stacklevel=2)
        self._batch.reset([None if seed is None else checked_seed(seed)], known)
        return self._resume()

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Takes an action for each of `agents`. Those of agents that have ended are ignored."""
        if not self.agents:
            if actions or not self._seeded:
                raise gymnasium.error.ResetNeeded("no agent is racing; call reset()")
            return {}, {}, {}, {}, {}
        self._batch.step(rows := self._rows(actions), rows.shape)
        observations, reports, infos = self._read()
        acted = [agent for agent, report in reports.items() if report[ACTED]]
        truncated = {agent: infos[agent]["status"] is Status.OUT_OF_TIME for agent in acted}
        return (
            {agent: observations[agent] for agent in acted},
            {agent: reports[agent][0] for agent in acted},
            {agent: agent not in self.agents and not truncated[agent] for agent in acted},
            truncated,
            {agent: infos[agent] for agent in acted},
        )

    def state(self) -> Observation:
        """The observations of all possible agents, one after the other; zeros after an ending."""
        return self._batch.read()[0].ravel()

    def expert_action(self) -> dict[str, NDArray[np.float32]]:
        """What the driver of the option `expert` would do now in the place of each of `agents`."""
        advice = zip(self.possible_agents, self._batch.advice()[0], strict=True)
        return {agent: action for agent, action in advice if agent in self.agents}

    def snapshot(self) -> Snapshot:
        """The state of the race, its drivers and the episodes to come. It can be pickled."""
        return self._batch.snapshot()

    def restore(self, snapshot: Snapshot) -> tuple[dict[str, Observation], Infos]:
        """Goes to a snapshot of this environment, or of another with the same options."""
        self._batch.restore(snapshot)
        return self._resume()

    def result(self) -> Outcome:
        """The result of the episode's race, as it would be if it stopped now."""
        return self._batch.result(0)

    def tuning(self) -> dict[str, float]:
        """The values of the agents' car that the option `tuning` drew for this episode."""
        return self._batch.tuning(0)

    def save_replay(self, path: PathLike, *, force: bool = False) -> Replay:
        """Writes the episode so far as a replay; over a file of another kind only with `force`."""
        self._batch.save_replay(0, path, force)
        return Replay(path)

    def render(self) -> Any:
        """With `rgb_array`, the view from above `agent_0` as an array of shape (384, 384, 3)."""
        return self._batch.picture(0) if self.render_mode else None

    def close(self) -> None:
        self._batch.close()

    def _rows(self, actions: Mapping[str, ArrayLike]) -> NDArray[np.float64]:
        rows = np.zeros((len(self.possible_agents), len(self.action_names)))
        for agent in actions:
            require(agent in self.action_spaces, f"there is no agent {agent!r}")
        for agent, row in zip(self.possible_agents, rows, strict=True):
            if agent in self.agents:
                require(agent in actions, f"there is no action for `{agent}`")
                shape = np.shape(actions[agent])
                rule = f"the action of `{agent}` must have the shape {row.shape}, not {shape}"
                require(shape == row.shape, rule)
                row[:] = actions[agent]
        return rows

    def _resume(self) -> tuple[dict[str, Observation], Infos]:
        self._seeded = True
        observations, _, infos = self._read()
        racing = self.agents
        return {agent: observations[agent] for agent in racing}, {it: infos[it] for it in racing}

    def _read(self) -> tuple[dict[str, Observation], dict[str, list[float]], Infos]:
        """What there is to know of every possible agent. It also brings `agents` up to date."""
        observations, rows = self._batch.read()
        reports = dict(zip(self.possible_agents, rows[0].tolist(), strict=True))
        infos = {agent: self._batch.reports.one(report) for agent, report in reports.items()}
        self.agents = [agent for agent, info in infos.items() if info["status"] is Status.RUNNING]
        return dict(zip(self.possible_agents, observations[0], strict=True)), reports, infos
