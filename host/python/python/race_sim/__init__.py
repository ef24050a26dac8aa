"""The robot racing simulator `race`: races, drivers in Python, and environments to learn in."""

from typing import TYPE_CHECKING, Any

import gymnasium

from ._info import Status
from ._native import RaceError, Snapshot
from ._options import Budgets
from ._race import Result, race
from .driver import Car, Controls, Driver, Nearby, Rival, RoadPoint, Setup, Situation
from .env import ParallelVectorEnv, RaceEnv, RaceVectorEnv
from .export import Policy, export_driver
from .replay import Replay
from .result import CarResult, Outcome, Telemetry
from .track import Segment, Track

if TYPE_CHECKING:
    from .parallel import ParallelRaceEnv

__all__ = [
    "Budgets",
    "Car",
    "CarResult",
    "Controls",
    "Driver",
    "Nearby",
    "Outcome",
    "ParallelVectorEnv",
    "Policy",
    "RaceEnv",
    "RaceError",
    "RaceVectorEnv",
    "Replay",
    "Result",
    "Rival",
    "RoadPoint",
    "Segment",
    "Setup",
    "Situation",
    "Snapshot",
    "Status",
    "Telemetry",
    "Track",
    "export_driver",
    "parallel_env",
    "race",
]


def parallel_env(cars: int = 2, **options: Any) -> "ParallelRaceEnv":
    """A PettingZoo parallel environment of `cars` agents, with the options of `Race-v1`."""
    from .parallel import ParallelRaceEnv

    return ParallelRaceEnv(cars, **options)


_ENTRY_POINTS: dict[str, Any] = {
    "entry_point": "race_sim.env:RaceEnv",
    "vector_entry_point": "race_sim.env:RaceVectorEnv",
}
gymnasium.register("Race-v0", **_ENTRY_POINTS)
gymnasium.register("Race-v1", **_ENTRY_POINTS, kwargs={"version": 1})
