"""The robot racing simulator `race`: races, drivers in Python, and the environment `Race-v0`."""

import gymnasium

from ._batch import Snapshot, Status
from ._native import RaceError
from ._options import Budgets
from ._race import Result, race
from .driver import Car, Controls, Driver, Nearby, Rival, RoadPoint, Setup, Situation
from .env import RaceEnv, RaceVectorEnv
from .replay import Replay
from .result import CarResult, Outcome, Telemetry
from .track import Segment, Track

__all__ = [
    "Budgets",
    "Car",
    "CarResult",
    "Controls",
    "Driver",
    "Nearby",
    "Outcome",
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
    "race",
]

gymnasium.register(
    "Race-v0", entry_point="race_sim.env:RaceEnv", vector_entry_point="race_sim.env:RaceVectorEnv"
)
