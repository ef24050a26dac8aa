"""What a driver in Python sees and replies. The fields are those of the driver API, in SI units.

Angles are in radians. Angles, offsets and curvatures are positive to the left.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from .track import Track


@dataclass(slots=True, kw_only=True)
class Controls:
    """What a driver asks of its car for a tick. Those of the other car model are ignored."""

    alpha: float = 0.0  #: Point mass: the angle from the velocity to the nose.
    vc: float = 0.0  #: Point mass: the speed of the tyres' tread.
    steer: float = 0.0  #: Engine car: from -1 to 1.
    throttle: float = 0.0  #: Engine car: from 0 to 1, like the next two.
    brake: float = 0.0
    clutch: float = 0.0
    gear: int = 1  #: -1 is reverse and 0 neutral. With `auto_gearbox` only the sign counts.
    starter: bool = True  #: Affects only a stalled engine.
    auto_clutch: bool = True
    auto_gearbox: bool = True
    pit_limiter: bool = False
    request_pit: bool = False  #: Counts while the car passes the pit entry.
    fuel: float = (
        0.0  #: In the first tick the load, where 0 fills the tank; at a stop, what to add.
    )
    repair: int = 0  #: The damage points to repair at a stop.
    side_vision: bool = False  #: From now on `nearby` also holds cars alongside.
    range_finders: bool = False  #: From now on the situation holds `ranges`.
    boost: bool = False
    gesture: int = 0


@dataclass(slots=True)
class Nearby:
    """Another car close by. `ahead` and `left` are relative to the observer's path."""

    ahead: float
    left: float
    ahead_speed: float  #: Negative when the observer is catching up.
    left_speed: float
    speed: float
    lateral_speed: float
    to_left: float
    to_right: float
    alpha: float
    distance: float
    car: int  #: Its grid slot, from 0.
    laps_done: int
    braking: int
    rejoining: int
    yaw: float = 0.0  #: From `ahead` to its nose.
    length: float = 0.0
    width: float = 0.0


@dataclass(slots=True)
class RoadPoint:
    """A point of the centre line, in a race with limited visibility."""

    ahead: float
    x: float
    y: float
    z: float
    heading: float
    curvature: float
    banking: float
    friction: float
    to_left: float
    to_right: float
    blocked: list[float]  #: The offsets between which obstacles stand; both 0 if none do.
    opening: list[float]  #: The widest clear stretch within `blocked`.


@dataclass(slots=True)
class Situation:
    """The car at the start of a tick."""

    tick: int
    time: float
    x: float
    y: float
    vx: float
    vy: float
    heading: float  #: The direction of travel. The nose points at `heading + alpha`.
    alpha: float
    speed: float
    forward_speed: float  #: Along the road.
    lateral_speed: float  #: Across the road.
    forward_acceleration: float
    lateral_acceleration: float
    distance: float  #: Round the lap.
    offset: float  #: From the centre line.
    to_left: float  #: To the edge of the road; negative beyond it.
    to_right: float
    segment: int
    to_end: float  #: Of the segment.
    ahead: list[tuple[float, float]]  #: The length and curvature of this segment and three more.
    nearby: list[Nearby]  #: Nearest first.
    dead_ahead: int
    ranges: list[float]  #: Once asked for: 19 distances to the edge, from right to left.
    road: list[RoadPoint]  #: With limited visibility.
    vc: float
    power_request: float  #: As a share of the engine's power, like the next.
    power: float
    boost: float  #: How long it would last.
    fuel: float
    fuel_mileage: float
    damage: float
    pit_phase: int  #: 0 while the driver is in control.
    contacts: int
    contact_with: int
    was_hit: int
    position: int  #: 0 leads.
    laps_done: int  #: -1 until the car first crosses the line.
    laps_to_go: int
    new_lap: int
    last_lap: float
    best_lap: float
    start_time: float
    behind_leader: float
    gear: int  #: Engine car, like the rest.
    rpm: float
    shift_warning: int
    stalled: int
    wheel_speed: list[float]  #: Front and rear.
    yaw_rate: float
    slipstream: float = 0.0  #: Any car: the share of the drag that other cars take away.
    roll: float = 0.0  #: Four wheels, like the rest. Positive when the left side rises.
    pitch: float = 0.0  #: Positive when the nose dips.
    wheel_speeds: Sequence[float] = ()  #: Front right, front left, rear right and rear left.
    wheel_loads: Sequence[float] = ()
    tyre_wear: Sequence[float] = ()  #: From 0 to 1.


@dataclass(frozen=True, slots=True)
class Rival:
    """What everybody may know about a car."""

    x: float
    y: float
    vx: float
    vy: float
    distance: float
    offset: float
    fuel: float
    damage: int
    position: int
    laps_done: int
    last_lap: float
    best_lap: float
    state: int  #: 0 running, 1 retired, 2 standing in its pit.
    pit_phase: int
    yaw: float = 0.0  #: The direction of its nose.
    length: float = 0.0
    width: float = 0.0


@dataclass(frozen=True, slots=True)
class Car:
    """What never changes about a car. Those of the other model are zero."""

    has_engine: bool
    length: float
    width: float
    mass: float
    tank: float
    power: float
    drag: float  #: Over speed squared, like `downforce`.
    gravity: float
    grip: float  #: The peak friction coefficient.
    max_damage: float
    max_alpha: float
    steer_lock: float
    axle_distance: list[float]  #: From the centre of gravity: front and rear.
    downforce: list[float]
    max_rpm: float
    gear_ratios: list[float]
    has_four_wheels: bool = False


@dataclass(frozen=True, slots=True)
class Setup:
    """What a driver is told before the start."""

    track: Track | None  #: Nothing if visibility is limited.
    car: Car
    car_index: int
    car_count: int
    laps: int
    surface: int
    seed: int  #: For the driver's own random numbers.
    tick_length: float
    rivals: Callable[[], list[Rival]]  #: All the cars as they stand now, in grid order.


class Driver(Protocol):
    """Any object with this method can take a seat.

    It may also have a `name`, a `colour` as 0xRRGGBB, and a method `start(setup: Setup)`.
    """

    def drive(self, situation: Situation, /) -> Controls:
        """Chooses the controls for a tick."""
        ...
