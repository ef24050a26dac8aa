"""Tracks."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._native import RaceError
from ._options import PathLike, checked_seed


@dataclass(frozen=True, slots=True)
class Segment:
    """A piece of road of constant curvature. A pair holds the values at its start and its end."""

    x: float  #: The start of the centre line, m.
    y: float
    heading: float  #: At the start, rad, anticlockwise from x.
    length: float  #: m.
    curvature: float  #: 1/m, positive turning left.
    distance: float  #: The lap distance at its start, m.
    left: list[float]  #: From the centre line to the edge, m: a pair.
    right: list[float]
    friction: float  #: The factor on grip.
    height: list[float]  #: m: a pair.
    banking: list[float]  #: rad, positive where the left edge is the higher: a pair.
    next: int  #: The index of the segment after it.
    route: int  #: 0 on the main route.


_LoadOptions = tuple[float, float | None, str | None, str | None]


def _load_options(
    scale: float, width: float | None, columns: str | None, part: int | str | None
) -> _LoadOptions:
    return scale, width, columns, None if part is None else str(part)


class Track:
    """A track. Make one with `Track.load`."""

    def __init__(self, native: _native.Track) -> None:
        self._native = native
        about = native.describe()
        self.name: str = about["name"]
        #: Of a lap, m.
        self.length: float = about["length"]
        #: The lap distance at which cars turn into the pits, m, if there are any.
        self.pit_entry: float | None = about["pit_entry"]
        #: The corners of each obstacle, anticlockwise, m: shape (n, 4, 2).
        self.obstacles: NDArray[np.float64] = np.reshape(about["obstacles"], (-1, 4, 2))

    @classmethod
    def load(
        cls,
        name: PathLike | None = None,
        *,
        seed: int = 0,
        scale: float = 1.0,
        width: float | None = None,
        columns: str | None = None,
        part: int | str | None = None,
    ) -> "Track":
        """The track of a name or a path, or `STYLE:SEED` for a generated one.

        `seed` is that of the track called `random`. The rest are for a CSV, GeoJSON or GPX file:
        the factor on its lengths, its road's width in metres, the names of its columns as in
        `"x,y,skip"`, and the number or name of the line to use.
        """
        options = _load_options(scale, width, columns, part)
        first, *others = _native.load_tracks(name, checked_seed(seed), options)
        if others:
            raise RaceError(f"`{name}` is {1 + len(others)} tracks; name one")
        return cls(first)

    @classmethod
    def load_all(
        cls,
        names: Iterable[PathLike],
        *,
        scale: float = 1.0,
        width: float | None = None,
        columns: str | None = None,
        part: int | str | None = None,
    ) -> list["Track"]:
        """The tracks of several names, each of which may be a range such as `road:1-100`."""
        names = [names] if isinstance(names, str) else names
        options = _load_options(scale, width, columns, part)
        return [cls(track) for name in names for track in _native.load_tracks(name, 0, options)]

    @cached_property
    def segments(self) -> list[Segment]:
        """The segments of all routes, the main one first."""
        return [Segment(**fields) for fields in self._native.segments()]

    @cached_property
    def paving(self) -> NDArray[np.float64]:
        """The road as short quadrilaterals, anticlockwise, m: shape (n, 4, 2)."""
        return np.array(self._native.paving(4.0))

    def pose_at(self, distance: float, offset: float = 0.0) -> tuple[float, float, float]:
        """x, y and heading at a lap distance, `offset` metres left of the centre line."""
        if not math.isfinite(distance + offset):
            raise RaceError("a place on a track must be finite")
        return self._native.pose_at(distance, offset)

    def __repr__(self) -> str:
        return f"<Track {self.name!r}, {self.length:.0f} m>"
