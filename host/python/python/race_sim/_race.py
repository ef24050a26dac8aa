"""One race, between native drivers and objects in Python."""

import json
import logging
import os
from collections.abc import Mapping, Sequence
from typing import NotRequired

from . import _native
from ._native import RaceError
from ._options import Budgets, Hosting, PathLike, Rules, checked_seed
from .driver import Car, Controls, Driver, Nearby, Rival, RoadPoint, Setup, Situation
from .replay import Replay
from .result import Outcome, Telemetry, as_arrays
from .track import Track

#: The ticks that native drivers run between Python's chances to notice Ctrl-C.
TICKS_AT_ONCE = 256
#: The `state` of a rival that is out of the race.
RETIRED = 1

log = logging.getLogger("race_sim")


class Result(Outcome):
    """The outcome of a race, with its telemetry and its replay if they were asked for."""

    telemetry: NotRequired[Telemetry]
    replay: NotRequired[Replay]


def race(
    track: PathLike | Track | None = None,
    cars: int | None = None,
    laps: int = 4,
    *,
    drivers: PathLike | Driver | Sequence[PathLike | Driver] = (),
    car: PathLike = "cinder",
    setups: Mapping[str, PathLike] | None = None,
    seed: int = 0,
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
    trust: bool = False,
    budgets: Budgets | None = None,
    store: PathLike | None = None,
    telemetry: bool = False,
    replay: bool | PathLike = False,
    force: bool = False,
) -> Result:
    """Runs a race as `race TRACK CARS LAPS fast --json` does, and returns the same result.

    `drivers` is the grid order: names or paths with any `:key=value`, which are cycled to fill the
    grid, and objects with a `drive` method, which get one car each. An exception in an object ends
    the race and is raised here. `telemetry` and `replay` add those keys to the result; a replay
    goes to the path given, or else to a temporary file. It is written over a file of another kind
    only with `force`, and never over an input of the race.
    """
    seed = checked_seed(seed)
    circuit = (
        track
        if isinstance(track, Track)
        else Track.load(track, seed=seed, scale=scale, width=width, columns=columns, part=part)
    )
    names, objects = _sort_drivers(drivers)
    field = _native.Field(
        car=car,
        drivers=names,
        externals=[(slot, *_name_and_colour(driver)) for slot, driver in objects.items()],
        cars=cars,
        setups=sorted((setups or {}).items()),
        hosting=Hosting(trust, budgets or Budgets(), store),
        rules=Rules.among(locals()),
    )
    recording = Replay._temporary() if replay is True else Replay(replay) if replay else None
    path = recording.path if recording else None
    session = _native.Session(field, circuit._native, seed, telemetry, path, force)
    by_car = dict(zip(field.external_cars(), objects.values(), strict=True))
    try:
        _brief(session, by_car, circuit if visibility is None else None)
        _run(session, by_car)
    finally:
        # After an exception in a driver the replay is still ended properly.
        outcome = "" if session.has_failed() else session.finish()
        _pass_on_log(session)
    result: Result = json.loads(outcome)
    if telemetry:
        result["telemetry"] = as_arrays(session.take_telemetry())
    if recording:
        result["replay"] = recording
    return result


def _sort_drivers(
    drivers: PathLike | Driver | Sequence[PathLike | Driver],
) -> tuple[list[str], dict[int, Driver]]:
    """The native drivers, and the objects by their grid slots."""
    if isinstance(drivers, str) or not isinstance(drivers, Sequence):
        drivers = [drivers]
    names: list[str] = []
    objects: dict[int, Driver] = {}
    for slot, driver in enumerate(drivers):
        if isinstance(driver, str | os.PathLike):
            names.append(os.fspath(driver))
        elif isinstance(driver, type):
            raise TypeError(f"a driver is an object, not a class: write {driver.__name__}()")
        elif callable(getattr(driver, "drive", None)):
            objects[slot] = driver
        else:
            raise TypeError(
                f"a driver is a name, a path or has a `drive` method, unlike {driver!r}"
            )
    return names, objects


def _name_and_colour(driver: Driver) -> tuple[str, int]:
    name, colour = str(getattr(driver, "name", type(driver).__name__)), getattr(driver, "colour", 0)
    if not (isinstance(colour, int) and 0 <= colour <= 0xFFFFFF):
        raise RaceError(f"the colour of `{name}` must be a number 0xRRGGBB, not {colour!r}")
    return name, colour


def _brief(session: _native.Session, by_car: dict[int, Driver], track: Track | None) -> None:
    def rivals() -> list[Rival]:
        return [Rival(**session.rival(car)) for car in range(session.briefing(0)["car_count"])]

    for car, driver in by_car.items():
        if callable(start := getattr(driver, "start", None)):
            fields = session.briefing(car)
            start(Setup(track=track, rivals=rivals, car=Car(**fields.pop("car")), **fields))


def _run(session: _native.Session, by_car: dict[int, Driver]) -> None:
    while not session.is_over():
        replies = []
        for car, driver in by_car.items():
            if fields := session.situation(car):
                fields["nearby"] = [Nearby(**other) for other in fields["nearby"]]
                fields["road"] = [RoadPoint(**point) for point in fields["road"]]
                replies.append((car, _ask(driver, Situation(**fields))))
        # A car that is not driven now may be back from its pit in the next tick.
        is_racing = replies or any(session.rival(car)["state"] != RETIRED for car in by_car)
        session.advance(replies, 1 if is_racing else TICKS_AT_ONCE)
        _pass_on_log(session)


def _ask(driver: Driver, situation: Situation) -> Controls:
    controls = driver.drive(situation)
    if not isinstance(controls, Controls):
        name = type(driver).__name__
        raise TypeError(f"{name}.drive must return race_sim.Controls, not {controls!r}")
    return controls


def _pass_on_log(session: _native.Session) -> None:
    for car, tick, text in session.take_log():
        log.info("[car %d, tick %d] %s", car + 1, tick, text)
