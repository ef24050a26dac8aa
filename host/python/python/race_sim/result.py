"""The result of a race."""

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

#: The columns of `race --telemetry`, with a row for each car in each tick.
Telemetry: TypeAlias = dict[str, NDArray[Any]]


class TrackSummary(TypedDict):
    name: str
    length_m: float


class CarResult(TypedDict):
    """How a car did. `position` and `grid` count from 1."""

    position: int
    grid: int
    driver: str
    status: Literal["finished", "retired"]
    reason: str | None
    detail: NotRequired[str | None]
    laps: int
    lap_times_s: list[float]
    best_lap_s: float | None
    total_time_s: float
    laps_led: int
    damage: int
    fuel_kg: float
    pit_stops: int
    off_road_ticks: int
    contacts: int
    incidents: NotRequired[int]
    cpu_s: NotRequired[float]


class Outcome(TypedDict):
    """What `race --json` prints."""

    format: int
    track: TrackSummary
    car: str
    laps: int
    options: dict[str, Any]
    seed: int
    ticks: int
    hash: str
    cars: list[CarResult]  #: In finishing order.
    incidents: NotRequired[list[dict[str, Any]]]  #: An environment's result has none.
    incidents_omitted: NotRequired[int]


def as_arrays(columns: list[tuple[str, str, bytearray]]) -> Telemetry:
    return {name: np.frombuffer(data, np.dtype(kind)) for name, kind, data in columns}
