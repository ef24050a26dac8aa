"""Replays, which show as the browser viewer in a notebook."""

import html
import json
import shutil
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._interface import interface_of
from ._options import PathLike
from .result import Outcome, Telemetry, as_arrays


class Replay:
    """A replay file, such as `race --record` writes. `height` is that of the viewer, in pixels."""

    def __init__(self, path: PathLike, *, height: int = 560) -> None:
        self.path = Path(path).absolute()
        self.height = height

    @classmethod
    def _temporary(cls) -> "Replay":
        """One that is yet to be recorded, and whose file lasts as long as the object."""
        folder = tempfile.mkdtemp(prefix="race-replay-")
        replay = cls(Path(folder, "replay.race"))
        weakref.finalize(replay, shutil.rmtree, folder, ignore_errors=True)
        return replay

    def result(self) -> Outcome:
        """Plays the race again, and gives its result."""
        result: Outcome = json.loads(_native.replay_result(self.path))
        return result

    def telemetry(self) -> Telemetry:
        """Plays the race again, and gives its telemetry."""
        return as_arrays(_native.replay_telemetry(self.path))

    def demonstrations(
        self, env: Any, cars: Sequence[int] | None = None
    ) -> dict[str, NDArray[Any]]:
        """What its drivers saw and did, as the `observations` and `actions` of an environment.

        There is a row for each step in which a driver was in control, with its `car`, which is the
        grid slot from 1, and its `tick`. `cars` chooses some of the slots.
        """
        interface = interface_of(env)
        seen, done, places = _native.replay_demonstrations(self.path, interface, cars)
        (inputs, outputs), (car, tick) = _native.widths(interface), _rows(places, np.int64, 2).T
        return {
            "observations": _rows(seen, np.float32, inputs),
            "actions": _rows(done, np.float64, outputs).astype(np.float32),
            "car": car,
            "tick": tick,
        }

    def write_page(self, path: PathLike, *, force: bool = False) -> None:
        """Writes the viewer and the race as one HTML page that needs no network.

        It writes over a file of another kind only with `force`, and never over the replay.
        """
        _native.replay_page(self.path, path, force)

    def _repr_html_(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "replay.html")
            self.write_page(page)
            source = html.escape(page.read_text(encoding="utf-8"))
        return (
            f'<iframe title="Replay" sandbox="allow-scripts" allow="fullscreen" srcdoc="{source}"'
            f' style="width: 100%; height: {self.height:d}px; border: 0"></iframe>'
        )

    def __repr__(self) -> str:
        return f"Replay({str(self.path)!r})"


def _rows(data: bytearray, kind: type[np.generic], width: int) -> NDArray[Any]:
    return np.frombuffer(data, kind).reshape(-1, width)
