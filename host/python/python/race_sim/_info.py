"""From the native half's reports to rewards and `info`."""

import enum
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray


class Status(enum.IntEnum):
    """How an episode stands. The last is a truncation; the three before it are terminations."""

    RUNNING = 0
    FINISHED = 1
    RETIRED = 2
    OFF_ROAD = 3
    OUT_OF_TIME = 4


STATUSES = tuple(Status)

# A report holds the reward, BASIC, and whether the agent acted. A full one goes on with DETAILS and
# the indices of the track and the car.
BASIC = ("status", "progress_m", "time_s", "laps", "last_lap_s", "position")
ACTED = 1 + len(BASIC)
DETAILS = (
    *("x_m", "y_m", "yaw_rad", "speed_mps", "distance_m", "offset_m"),
    *("contacts", "damage", "grip"),
)
INTEGERS = {"status", "laps", "position", "contacts", "damage"}

#: The rewards; the flags terminated, truncated and acted, along the first axis; and `info`.
Many: TypeAlias = tuple[NDArray[np.float64], NDArray[np.bool_], dict[str, Any]]


class Reports:
    """Reads the reports of a batch of this `shape`. `other` names an unlisted track."""

    def __init__(
        self,
        shape: tuple[int, ...],
        full: bool,
        tracks: Sequence[str],
        cars: Sequence[str],
        other: Callable[[int], str],
    ) -> None:
        self._full, self._other_track = full, other
        self._tracks, self._cars = np.array(tracks, object), np.array(cars, object)
        self._names = b"", self._tracks, self._cars
        self._has_others = False
        columns = [*enumerate(BASIC, 1), *enumerate(DETAILS if full else (), ACTED + 1)]
        self._columns = [(key, column, key in INTEGERS) for column, key in columns]
        #: Those of `info`.
        self.keys = [key for _, key in columns] + ["track", "car"] * full
        #: The numbers in a report.
        self.width = ACTED + 1 + (len(DETAILS) + 2 if full else 0)
        integers = {column for column, key in columns if key in INTEGERS}
        integers.update([self.width - 2, self.width - 1] * full)
        #: Which of those are whole.
        self.are_integers = bytes(column in integers for column in range(self.width))
        self._numbers_shape, self._flags_shape = (self.width, *shape), (3, *shape)

    def one(self, report: list[float]) -> dict[str, Any]:
        """The `info` of an agent of the first environment."""
        info: dict[str, Any] = {
            "status": STATUSES[int(report[1])],
            "progress_m": report[2],
            "time_s": report[3],
            "laps": int(report[4]),
            "last_lap_s": report[5],
            "position": int(report[6]),
        }
        if self._full:
            for key, column, is_integer in self._columns[len(BASIC) :]:
                info[key] = int(report[column]) if is_integer else report[column]
            track, car = int(report[-2]), int(report[-1])
            info["track"] = self._other_track(0) if track < 0 else self._tracks[track]
            info["car"] = self._cars[car]
        return info

    def many(self, columns: bytearray) -> Many:
        """What `read_columns` says of all agents."""
        reals: NDArray[np.float64] = np.ndarray(self._numbers_shape, np.float64, columns)
        integers = reals.view(np.int64)
        flags: NDArray[np.bool_] = np.ndarray(self._flags_shape, np.bool_, columns, reals.nbytes)
        info = {
            key: integers[column] if is_integer else reals[column]
            for key, column, is_integer in self._columns
        }
        if self._full:
            # Arrays of names are slow to make, and seldom change.
            drawn = integers[-2:].tobytes()
            if drawn != self._names[0] or self._has_others:
                self._names = drawn, *self._name(*integers[-2:])
            _, info["track"], info["car"] = self._names
        return reals[0], flags, info

    def _name(self, tracks: NDArray[Any], cars: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        track_names, car_names = self._tracks.take(tracks), self._cars.take(cars)
        others = set(np.nonzero(tracks < 0)[0].tolist())
        self._has_others = bool(others)
        for env in others:
            track_names[env] = self._other_track(env)
        track_names.flags.writeable = car_names.flags.writeable = False
        return track_names, car_names
