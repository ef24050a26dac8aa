"""What the single and the vector environment share: their options, spaces and native half."""

import enum
import json
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._native import RaceError, Snapshot
from ._options import Budgets, Hosting, PathLike, Rules
from ._picture import picture
from .driver import Car
from .result import Outcome
from .track import Track

__all__ = ["INFO", "Batch", "Observation", "Snapshot", "Status", "Task"]

Observation: TypeAlias = NDArray[np.float32]

#: The keys of `info` and their types, in the order of a report's columns after the reward.
INFO = {
    "status": int,
    "progress_m": float,
    "time_s": float,
    "laps": int,
    "last_lap_s": float,
    "position": int,
}
#: What `reset` may fix of the start, with the range of each.
START = {"distance": (-1e9, 1e9), "offset": (-1e3, 1e3), "angle": (-7, 7), "speed": (0, 200)}
MAX_ENVS = 1 << 16
AGENT = ("agent", 0xFFFFFF)


class Status(enum.IntEnum):
    """How an episode stands. The last is a truncation; the three before it are terminations."""

    RUNNING = 0
    FINISHED = 1
    RETIRED = 2
    OFF_ROAD = 3
    OUT_OF_TIME = 4


@dataclass(frozen=True)
class Task:
    range_finders: bool
    nearby: bool
    raw_actions: bool
    random_start: bool
    stay_on_road: bool
    max_steps: int


class Batch:
    """`count` environments. The keywords are the options of `Race-v0`."""

    def __init__(
        self,
        count: int,
        threads: int | None,
        *,
        track: PathLike | Track | Sequence[PathLike | Track] = "track",
        car: PathLike = "cinder",
        opponents: PathLike | Sequence[PathLike] = (),
        grid: int | None = None,
        laps: int = 1,
        time_limit: float = 600.0,
        max_episode_steps: int | None = None,
        start: Literal["random", "grid"] = "random",
        stay_on_road: bool = True,
        range_finders: bool = False,
        nearby: bool | None = None,
        raw_actions: bool = False,
        surface: int = 1,
        noise: bool = True,
        fuel: float | None = None,
        boost: bool = False,
        rubber_band: bool = False,
        visibility: float | None = None,
        physics: int | None = None,
        model: str | None = None,
        rules: str | None = None,
        skill: str | None = None,
        no_damage: bool = False,
        no_fuel: bool = False,
        no_lap_limit: bool = False,
        noisy_sensors: bool = False,
        tank: float | None = None,
        tyre_wear: float = 0.0,
        scale: float = 1.0,
        setups: Mapping[str, PathLike] | None = None,
        trust: bool = False,
        budgets: Budgets | None = None,
    ) -> None:
        _require(1 <= count <= MAX_ENVS, f"`num_envs` must be from 1 to {MAX_ENVS:,}")
        _require(threads is None or 1 <= threads <= 1024, "`threads` must be from 1 to 1,024")
        _require(start in ("random", "grid"), '`start` must be "random" or "grid"')
        _require(time_limit > 0, "`time_limit` must be above 0 s")
        _require(max_episode_steps is None or max_episode_steps > 0, "an episode needs a step")
        _require(grid is None or grid >= 1, "`grid` counts from 1")
        rivals = [os.fspath(name) for name in _listed(opponents)]
        field = _native.Field(
            car=car,
            drivers=rivals,
            externals=[(grid - 1 if grid else 1 << 16, *AGENT)],
            cars=None,
            setups=sorted((setups or {}).items()),
            hosting=Hosting(trust, budgets or Budgets()),
            rules=Rules.among(locals()),
        )
        _require((grid or 1) <= len(field), f"`grid` must be from 1 to {len(field)}")
        self.count, self.tracks = count, _load(track, scale)
        self.car, self.tick_length = Car(**field.car()), field.tick_length()
        steps = math.ceil(min(time_limit / self.tick_length, max_episode_steps or 1e18))
        nearby = bool(rivals) if nearby is None else nearby
        task = Task(range_finders, nearby, raw_actions, start == "random", stay_on_road, steps)
        threads = threads or _useful_threads(count, self.car, len(field), range_finders)
        tracks = [track._native for track in self.tracks]
        self._envs = _native.Envs(field, tracks, task, count, threads)
        self._closed = self._started = False
        self.names = self._envs.observation_names()
        self.observation_space = _box([-10] * len(self.names), [10] * len(self.names))
        self.action_space = _action_space(self.car, raw_actions)

    def reset(
        self,
        seeds: Sequence[int | None],
        options: Mapping[str, Any],
        chosen: list[bool] | None = None,
    ) -> None:
        for key, value in options.items():
            _require(key in START, f"`reset` has no option `{key}`; it takes {', '.join(START)}")
            low, high = START[key]
            _require(low <= value <= high, f"`{key}` must be from {low:g} to {high:g}, not {value}")
        envs = self._open() if chosen is None else self._running()
        envs.reset(chosen or [True] * self.count, seeds, tuple(map(options.get, START)))
        self._started = True

    def step(self, actions: ArrayLike, shape: tuple[int, ...] | None) -> None:
        array = np.asarray(actions, dtype=np.float64, order="C")
        if array.shape != shape:
            raise RaceError(f"the action must have the shape {shape}, not {array.shape}")
        self._running().step(array)

    def read(self) -> tuple[Observation, NDArray[np.float64]]:
        """New arrays of the observations and the reports: the reward, then the values of `INFO`."""
        observations = np.empty((self.count, len(self.names)), np.float32)
        reports = np.empty((self.count, 1 + len(INFO)))
        self._envs.read(observations, reports)
        return observations, reports

    def snapshot(self) -> Snapshot:
        return self._running().snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        self._running().restore(snapshot)

    def result(self, env: int) -> Outcome:
        result: Outcome = json.loads(self._running().result(range(self.count)[env]))
        return result

    def picture(self, env: int) -> NDArray[np.uint8]:
        track, cars = self._running().scene(env)
        return picture(self.tracks[track], self.car, cars)

    def close(self) -> None:
        """Ends the threads, and the workers of confined opponents."""
        if not self._closed:
            self._closed = True
            del self._envs

    def _open(self) -> _native.Envs:
        _require(not self._closed, "the environment is closed")
        return self._envs

    def _running(self) -> _native.Envs:
        if not self._started:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._open()


def _require(rule: bool, cause: str) -> None:
    if not rule:
        raise RaceError(cause)


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str | os.PathLike | Track) else list(value)


def _load(names: PathLike | Track | Sequence[PathLike | Track], scale: float) -> list[Track]:
    tracks: list[Track] = []
    for name in _listed(names):
        if isinstance(name, Track):
            tracks.append(name)
        else:
            tracks += map(Track, _native.load_tracks(name, 0, scale))
    _require(bool(tracks), "`track` must name at least one track")
    return tracks


def _useful_threads(count: int, car: Car, cars: int, range_finders: bool) -> int:
    """Waking a thread costs about as much as stepping 500 lone point masses."""
    weight = 8 if car.has_engine or range_finders or cars > 1 else 1
    return max(1, min(_native.cores(), count * weight // 512))


def _box(low: Sequence[float], high: Sequence[float]) -> gymnasium.Space[Any]:
    return gymnasium.spaces.Box(np.array(low, np.float32), np.array(high, np.float32))


def _action_space(car: Car, raw: bool) -> gymnasium.Space[Any]:
    if not raw:
        return _box([-1, -1], [1, 1])
    if car.has_engine:
        return _box([-1, 0, 0], [1, 1, 1])
    return _box([-car.max_alpha, -10], [car.max_alpha, 150])
