"""What all the environments share: their options, spaces and native half."""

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
from ._info import Many, Reports
from ._interface import Interface, angles_of, cars_seen
from ._native import RaceError, Snapshot
from ._options import Budgets, Hosting, PathLike, Rules, require, whole_number
from ._picture import picture
from .driver import Car
from .result import Outcome
from .track import Track, _load_options, _LoadOptions

__all__ = ["RESET_OPTIONS", "Batch", "Observation", "Snapshot", "Task"]

Observation: TypeAlias = NDArray[np.float32]
#: A number, or the least and the greatest between which each episode draws one.
Drawn: TypeAlias = float | tuple[float, float]

#: What `reset` may fix of the start, with the range of each.
START = {"distance": (-1e9, 1e9), "offset": (-1e3, 1e3), "angle": (-7, 7), "speed": (0, 200)}
RESET_OPTIONS = (*START, "track")
MAX_ENVS = 1 << 16
MAX_CARS = 256
WHITE = 0xFFFFFF


@dataclass(frozen=True)
class Task:
    interface: Interface
    random_start: bool
    stay_on_road: bool
    whole_laps: bool
    full_info: bool
    max_ticks: int
    max_time: float
    grip: tuple[float, float]
    tuning: float | dict[str, tuple[float, float]]


class Batch:
    """`count` environments, each with so many `agents`; `None` is one, with no axis of its own.

    The keywords are the options of `Race-v0`. `version` 1 has the defaults of `Race-v1`.
    """

    def __init__(
        self,
        count: int,
        threads: int | None,
        agents: int | None,
        *,
        version: int = 0,
        track: PathLike | Track | Sequence[PathLike | Track] = "track",
        car: PathLike | Sequence[PathLike] = "cinder",
        tuning: float | Mapping[str, Drawn] | None = None,
        grip: Drawn = 1.0,
        opponents: PathLike | Sequence[PathLike] = (),
        expert: PathLike | None = None,
        grid: int | Sequence[int] | None = None,
        laps: int = 1,
        whole_laps: bool | None = None,
        time_limit: float = 600.0,
        max_episode_steps: int | None = None,
        start: Literal["random", "grid"] = "random",
        stay_on_road: bool = True,
        range_finders: bool | ArrayLike = False,
        nearby: bool | int | None = None,
        behind: bool | int | None = None,
        terrain: bool = False,
        wheels: bool = False,
        raw_actions: bool = False,
        wide_actions: bool | None = None,
        repeat: int = 1,
        pit_stops: bool = False,
        full_info: bool | None = None,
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
        width: float | None = None,
        columns: str | None = None,
        part: int | str | None = None,
        setups: Mapping[str, PathLike] | None = None,
        trust: bool = False,
        budgets: Budgets | None = None,
    ) -> None:
        require(1 <= count <= MAX_ENVS, f"`num_envs` must be from 1 to {MAX_ENVS:,}")
        require(threads is None or 1 <= threads <= 1024, "`threads` must be from 1 to 1,024")
        require(version in (0, 1), "`version` must be 0 or 1")
        require(start in ("random", "grid"), '`start` must be "random" or "grid"')
        require(time_limit > 0, "`time_limit` must be above 0 s")
        require(max_episode_steps is None or max_episode_steps > 0, "an episode needs a step")
        require(not wheels or model == "four-wheel", '`wheels` needs model="four-wheel"')
        race_rules, hosting = Rules.among(locals()), Hosting(trust, budgets or Budgets())
        #: The name of each agent, in grid order.
        self.agents = ["agent"] if agents is None else _agent_names(agents)
        slots = _slots(grid, len(self.agents))
        rivals = [os.fspath(name) for name in _listed(opponents)]
        fields = [
            _native.Field(
                car=one,
                drivers=rivals,
                externals=[(*pair, WHITE) for pair in zip(slots, self.agents, strict=True)],
                cars=None,
                setups=sorted((setups or {}).items()),
                hosting=hosting,
                rules=race_rules,
            )
            for one in _listed(car)
        ]
        require(bool(fields), "`car` must name at least one car")
        cars, starters = [Car(**field.car()) for field in fields], len(fields[0])
        require(len({car.has_engine for car in cars}) == 1, "all cars or none must have an engine")
        require(grid is None or slots[-1] < starters, f"`grid` must be from 1 to {starters}")

        def since_v1(option: bool | None) -> bool:
            return bool(version if option is None else option)

        edge_ranges = version == 0 and isinstance(range_finders, bool | np.bool_)
        self.interface = Interface(
            engine=cars[0].has_engine,
            raw_actions=raw_actions,
            wide_actions=since_v1(wide_actions),
            repeat=whole_number("repeat", repeat, 1, 1000),
            edge_ranges=edge_ranges and bool(range_finders),
            angles=None if edge_ranges else angles_of(range_finders),
            nearby=cars_seen("nearby", starters > 1 if nearby is None else nearby),
            behind=cars_seen("behind", version * starters > 1 if behind is None else behind),
            terrain=terrain,
            wheels=wheels,
            boost=bool(version and boost),
            pit_stops=pit_stops,
            sight=visibility if version else None,
        )
        inputs, _ = _native.widths(self.interface)
        tick = fields[0].tick_length()
        #: The length of a step, s.
        self.tick_length = tick * repeat
        # Under TORCS's rules ticks differ in length, and some come before the start.
        ticks, max_time = (1e18, time_limit) if rules == "torcs" else (time_limit / tick, math.inf)
        task = Task(
            self.interface,
            random_start=start == "random",
            stay_on_road=bool(stay_on_road),
            whole_laps=since_v1(whole_laps),
            full_info=since_v1(full_info),
            max_ticks=math.ceil(min(ticks, (max_episode_steps or 1e18) * repeat, 1e18)),
            max_time=max_time,
            grip=_span("grip", grip, 0.1, 3),
            tuning=_tuning(tuning),
        )
        self.count, self._load_options = count, _load_options(scale, width, columns, part)
        self._tracks = _load(track, self._load_options)
        self._chosen = dict[Any, _native.Track | int]()
        threads = threads or _useful_threads(count, self.interface, starters)
        adviser = None if expert is None else (os.fspath(expert), hosting)
        natives = [track._native if track else None for track in self._tracks]
        self._envs = _native.Envs(fields, natives, task, adviser, count, threads)
        self._closed = self._started = False
        self._drawn: dict[_native.Track, Track] = {}
        track_names = [track.name if track else "" for track in self._tracks]
        car_names = [field.car_name() for field in fields]
        #: The axes of the arrays before that of their values.
        self.shape = (count,) if agents is None else (count, agents)
        self.reports = Reports(
            self.shape, task.full_info, track_names, car_names, self._envs.track_name
        )
        self.names = self._envs.observation_names()
        self.action_names, low, high = map(list, zip(*self._envs.action_ranges(), strict=True))
        self.observation_space = _box([-10] * inputs, [10] * inputs)
        self.action_space = _box(low, high)
        self._observed = (*self.shape, inputs)
        self._reports = np.empty((*self.shape, self.reports.width))

    def reset(
        self,
        seeds: Sequence[int | None],
        options: Mapping[str, Any],
        chosen: list[bool] | None = None,
    ) -> None:
        for key in options:
            known = ", ".join(RESET_OPTIONS)
            require(key in RESET_OPTIONS, f"`reset` has no option `{key}`; it takes {known}")
        fixed: list[Any] = [((None,) * len(START), None)]
        if options:
            starts = zip(*(self._starts(key, options.get(key)) for key in START), strict=True)
            tracks = map(self._choose, self._each("track", options.get("track")))
            fixed = list(zip(starts, tracks, strict=True))
        envs = self._open() if chosen is None else self._running()
        envs.reset(chosen or [True] * self.count, seeds, fixed)
        self._started = True

    def step(self, actions: ArrayLike, shape: tuple[int, ...] | None) -> None:
        array = np.asarray(actions, dtype=np.float64, order="C")
        if array.shape != shape:
            raise RaceError(f"the action must have the shape {shape}, not {array.shape}")
        self._running().step(array)

    def read(self) -> tuple[Observation, NDArray[np.float64]]:
        """A new array of the observations, and the reports, which the next call overwrites."""
        observations = np.empty(self._observed, np.float32)
        self._envs.read(observations, self._reports)
        return observations, self._reports

    def read_many(self) -> tuple[Observation, Many]:
        """New arrays of the observations and of all that the reports say."""
        observations = np.empty(self._observed, np.float32)
        columns = self._envs.read_columns(observations, self.reports.are_integers)
        return observations, self.reports.many(columns)

    def advice(self) -> NDArray[np.float32]:
        actions = np.empty((*self.shape, len(self.action_names)))
        self._running().advice(actions)
        return actions.astype(np.float32)

    def snapshot(self) -> Snapshot:
        return self._running().snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        self._open().restore(snapshot)
        self._started = True

    def result(self, env: int) -> Outcome:
        result: Outcome = json.loads(self._running().result(range(self.count)[env]))
        return result

    def tuning(self, env: int) -> dict[str, float]:
        return self._running().tuning(range(self.count)[env])

    def save_replay(self, env: int, path: PathLike, force: bool) -> None:
        self._running().save_replay(range(self.count)[env], path, force)

    def picture(self, env: int) -> NDArray[np.uint8]:
        native, cars, size = self._running().scene(env)
        # A track keeps its paving, which is slow to make.
        if native not in self._drawn:
            if len(self._drawn) > self.count + len(self._tracks):
                self._drawn.clear()
            self._drawn[native] = Track(native)
        return picture(self._drawn[native], size, cars)

    def close(self) -> None:
        """Ends the threads, and the workers of confined opponents."""
        if not self._closed:
            self._closed = True
            del self._envs, self.reports

    def _each(self, key: str, value: Any) -> list[Any]:
        """An option of `reset` for each environment, from one value or from one for each."""
        if not isinstance(value, list | tuple) and np.ndim(value) == 0:
            return [value] * self.count
        require(len(value) == self.count, f"`{key}` must be one value, or a list of {self.count}")
        return list(value)

    def _starts(self, key: str, option: Any) -> list[Any]:
        values, (low, high) = self._each(key, option), START[key]
        for value in values:
            if value is not None and not (np.ndim(value) == 0 and low <= value <= high):
                raise RaceError(f"`{key}` must be from {low:g} to {high:g}, not {value}")
        return values

    def _choose(self, track: PathLike | Track | int | None) -> _native.Track | int | None:
        """The index of a track that the environment has, or else that track."""
        if track is None:
            return None
        if not isinstance(track, str | os.PathLike | Track):
            return whole_number("track", track, 0, len(self._tracks) - 1)
        if track not in self._chosen:
            if len(self._chosen) > MAX_ENVS // 64:
                self._chosen.clear()
            self._chosen[track] = self._find(track)
        return self._chosen[track]

    def _find(self, name: PathLike | Track) -> _native.Track | int:
        for index, own in enumerate(self._tracks):
            # `info` gives a track's own name, which for a generated one is no name to load.
            if own and (own is name or own.name == name):
                return index
        track, *others = _load(name, self._load_options)
        require(not others, f"`{name}` is {1 + len(others)} tracks; name one")
        if track is None:
            require(None in self._tracks, "to draw `random`, give it to the environment's `track`")
            return self._tracks.index(None)
        return track._native

    def _open(self) -> _native.Envs:
        require(not self._closed, "the environment is closed")
        return self._envs

    def _running(self) -> _native.Envs:
        if not self._started:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._open()


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str | os.PathLike | Track) else list(value)


def _agent_names(agents: int) -> list[str]:
    return [f"agent_{agent}" for agent in range(whole_number("cars", agents, 1, MAX_CARS))]


def _slots(grid: int | Sequence[int] | None, agents: int) -> list[int]:
    """The agents' grid slots from 0, where one beyond the grid means the last that is free."""
    if grid is None:
        return [MAX_CARS] * agents
    given = np.asarray(grid)
    require(given.dtype.kind in "iu" and given.ndim <= 1, "`grid` must be a slot or a list of them")
    slots: list[int] = (given - 1 + (0 if given.ndim else np.arange(agents))).tolist()
    require(len(slots) == agents, f"`grid` must have a slot for each of the {agents} agents")
    require(slots == sorted(set(slots)), "the slots of `grid` must rise")
    require(slots[0] >= 0, "`grid` counts from 1")
    return slots


def _span(name: str, value: Drawn, least: float, greatest: float) -> tuple[float, float]:
    ends = np.asarray(value)
    rule = f"`{name}` must be a number, or a pair with the lower first"
    require(ends.dtype.kind in "fiu" and ends.shape in ((), (2,)), rule)
    low, high = map(float, np.broadcast_to(ends, 2))
    require(low <= high, rule)
    require(least <= low and high <= greatest, f"`{name}` must be from {least:g} to {greatest:g}")
    return low, high


def _tuning(option: float | Mapping[str, Drawn] | None) -> float | dict[str, tuple[float, float]]:
    if option is None or isinstance(option, Mapping):
        return {key: _span(key, value, -1e12, 1e12) for key, value in (option or {}).items()}
    rule = "`tuning` must be a share from 0 to 1, or a dictionary of the car's values"
    require(isinstance(option, int | float | np.floating) and 0 <= option <= 1, rule)
    return float(option) or {}


def _load(
    names: PathLike | Track | Sequence[PathLike | Track], options: _LoadOptions
) -> list[Track | None]:
    """The tracks, with `None` for the one that is generated from each race's seed."""
    tracks: list[Track | None] = []
    for name in _listed(names):
        if isinstance(name, Track):
            tracks.append(name)
            continue
        loaded = [Track(native) for native in _native.load_tracks(name, 0, options)]
        is_random = os.path.basename(name).lower() in ("random", "random.trk")  # noqa: PTH119
        tracks += [None] if is_random and loaded[0].name == "road-0" else loaded
    require(bool(tracks), "`track` must name at least one track")
    return tracks


def _useful_threads(count: int, interface: Interface, cars: int) -> int:
    """Waking a thread costs about as much as stepping 500 lone point masses."""
    is_heavy = interface.engine or interface.edge_ranges or interface.angles or cars > 1
    work = count * (8 if is_heavy else 1) * interface.repeat
    return max(1, min(_native.cores(), work // 512))


def _box(low: Sequence[Any], high: Sequence[Any]) -> gymnasium.Space[Any]:
    return gymnasium.spaces.Box(np.array(low, np.float32), np.array(high, np.float32))
