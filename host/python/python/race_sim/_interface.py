"""The options that decide what an agent's observations and actions mean."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._options import require, whole_number

#: The most cars that are seen ahead, and behind.
MAX_SEEN = 5
STANDARD_RANGE_FINDERS = 19


@dataclass(frozen=True)
class Interface:
    """As `race_kit::policy::Interface`, which defines each observation and action."""

    engine: bool
    raw_actions: bool
    wide_actions: bool
    repeat: int
    edge_ranges: bool  #: The simulator's own range finders, which see only the edges.
    angles: tuple[float, ...] | None  #: Of range finders that see everything.
    nearby: int
    behind: int
    terrain: bool
    wheels: bool
    boost: bool
    pit_stops: bool
    sight: float | None


def interface_of(env: Any) -> Interface:
    """That of one of our environments, through any wrappers of Gymnasium."""
    found = getattr(getattr(env, "unwrapped", env), "_interface", None)
    if not isinstance(found, Interface):
        raise TypeError(f"`env` must be an environment of race_sim, not {env!r}")
    return found


def cars_seen(name: str, option: bool | int) -> int:
    if isinstance(option, bool | np.bool_):
        return MAX_SEEN * bool(option)
    return whole_number(name, option, 0, MAX_SEEN)


def angles_of(range_finders: bool | ArrayLike) -> tuple[float, ...] | None:
    """The angles of the option `range_finders`. A number of them is spread over half a circle."""
    if isinstance(range_finders, bool | np.bool_):
        range_finders = STANDARD_RANGE_FINDERS * bool(range_finders)
    angles = np.asarray(range_finders)
    if angles.ndim == 0:
        count = whole_number("range_finders", range_finders, 0, 4096)
        angles = np.zeros(1) if count == 1 else np.linspace(-math.pi / 2, math.pi / 2, count)
    require(
        angles.ndim == 1 and angles.dtype.kind in "fiu",
        "`range_finders` must be True, a number of them, or a list of angles",
    )
    return tuple(angles.astype(float).tolist()) or None
