"""The rules of a race, how drivers are run, and checks of arguments that several calls take."""

import operator
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, SupportsIndex, TypeAlias

from . import _native
from ._native import RaceError

PathLike: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class Budgets:
    """What each confined driver may use."""

    planning: float = 10.0  #: CPU time before the start, s.
    tick: float = 0.005  #: CPU time in each tick, s.
    reserve: float = 3.0  #: CPU time for ticks that take longer, s.
    memory: int = 512  #: MiB.

    def __post_init__(self) -> None:
        for name in ("planning", "tick", "reserve"):
            if not 1e-6 <= getattr(self, name) <= 1e6:
                raise RaceError(f"the budget `{name}` must be from a microsecond to 1,000,000 s")
        if not 16 <= self.memory < 1 << 30:
            raise RaceError("the budget `memory` must be from 16 to 2^30 MiB")


@dataclass(frozen=True)
class Rules:
    """The options of a race, which the native half checks."""

    laps: int
    surface: int
    noise: bool
    fuel: float | None
    boost: bool
    rubber_band: bool
    visibility: float | None
    physics: int | None
    model: str | None
    rules: str | None
    skill: str | None
    no_damage: bool
    no_fuel: bool
    no_lap_limit: bool
    noisy_sensors: bool
    tank: float | None
    tyre_wear: float

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> "Rules":
        """The rules among a call's arguments, which have the same names."""
        return cls(**{field.name: arguments[field.name] for field in fields(cls)})


@dataclass(frozen=True)
class Hosting:
    """How native drivers are run."""

    trust: bool = False
    budgets: Budgets = Budgets()
    store: PathLike | None = None

    @property
    def worker(self) -> list[str]:
        """The command that starts a confined worker on this machine."""
        program = Path(__file__).with_name("_worker.py")
        return [sys.executable, "-I", "-S", str(program), _native.__file__]


def require(rule: bool, cause: str) -> None:
    if not rule:
        raise RaceError(cause)


def whole_number(name: str, value: Any, least: int, greatest: int) -> int:
    is_whole = hasattr(value, "__index__") and least <= value <= greatest
    require(is_whole, f"`{name}` must be a whole number from {least} to {greatest}, not {value!r}")
    return operator.index(value)


def checked_render_mode(mode: str | None) -> str | None:
    require(mode in (None, "rgb_array"), f'`render_mode` must be None or "rgb_array", not {mode!r}')
    return mode


def checked_seed(seed: SupportsIndex) -> int:
    number = operator.index(seed)
    if not 0 <= number < 1 << 64:
        raise RaceError(f"a seed must be from 0 to 2^64 - 1, not {number}")
    return number
