"""Seasons on a Ray cluster. Every node needs the same wheel of `race_sim`, and nothing else."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from . import _native
from ._manifest import Hash, Manifest, Unpacked, content_hash
from ._native import RaceError
from ._options import Budgets, Hosting, PathLike

try:
    import ray
except ModuleNotFoundError as error:
    error.add_note("race_sim.ray needs Ray: pip install './host/python[ray]'")
    raise

__all__ = ["season"]

#: The most races in a task, unless the caller says otherwise.
BATCH = 64
#: The files that a node may send back.
RESULT_FILE = re.compile(r"races/[0-9a-f]+\.json|replays/[0-9a-f]+\.(race|html)")

#: In a Ray worker, the last season that it unpacked, by the hash of its manifest.
_unpacked: dict[Hash, Unpacked] = {}


def season(
    file: PathLike,
    output: PathLike | None = None,
    *,
    trust: bool = False,
    budgets: Budgets | None = None,
    batch: int | None = None,
    retries: int = 8,
    progress: Callable[[int, int], object] | None = None,
) -> dict[str, Any]:
    """Runs a season file over the cluster, and returns the standings.

    It writes the folder that `race season FILE -o OUTPUT` writes, and runs only the races which
    that lacks. A task is `batch` races on one CPU, and is run again up to `retries` times if its
    worker or node is lost. `progress(done, total)` is called as races are saved. Call `ray.init`
    first to choose a cluster; without it Ray does as it does for any task.
    """
    if batch is not None and batch < 1:
        raise RaceError(f"`batch` must be 1 or more, not {batch}")
    path, hosting = Path(file), Hosting(trust, budgets or Budgets())
    opened = _native.Season.open(path, hosting)
    destination = Path(output or path.with_suffix("" if path.suffix else ".results"))
    with closing(opened.open_folder(destination)) as folder:
        races, done = opened.missing(folder), 0
        for count, files in _spread(opened, hosting, races, batch, retries) if races else ():
            _save(files, destination)
            done += count
            if progress:
                progress(done, len(races))
        if lacking := len(opened.missing(folder)):
            raise RaceError(
                f"{lacking} races came back as those of another season;"
                " install the same wheel of race_sim on every node"
            )
        standings: dict[str, Any] = json.loads(opened.publish(folder))
    return standings


def _spread(
    opened: _native.Season, hosting: Hosting, races: list[int], batch: int | None, retries: int
) -> Iterator[tuple[int, dict[str, bytes]]]:
    """The number of races and the files of each task, as it ends."""
    contents: dict[Hash, Any] = {}

    def put(content: bytes) -> Hash:
        name = content_hash(content)
        if name not in contents:
            contents[name] = ray.put(content)
        return name

    manifest = Manifest.pack(opened, hosting, put)
    name, payload = content_hash(repr(manifest).encode()), ray.put((manifest, contents))
    task = ray.remote(num_cpus=1, max_retries=retries)(_run)
    size = batch or max(1, min(BATCH, len(races) // (4 * _cpus())))
    waiting = (races[first : first + size] for first in range(0, len(races), size))
    running: dict[Any, int] = {}
    try:
        while True:
            # Enough to keep a growing cluster busy, but not a whole season's results in memory.
            for numbers in islice(waiting, max(0, 4 * _cpus() - len(running))):
                running[task.remote(name, payload, numbers)] = len(numbers)
            if not running:
                return
            for ended in ray.wait(list(running))[0]:
                yield running.pop(ended), ray.get(ended)
    finally:
        for unfinished in running:
            ray.cancel(unfinished)


def _cpus() -> int:
    return max(1, int(ray.cluster_resources().get("CPU", 1)))


def _run(
    name: Hash, payload: tuple[Manifest, dict[Hash, Any]], races: list[int]
) -> dict[str, bytes]:
    """The task. Ray brings each content to a node once, however many tasks ask for it."""
    if name not in _unpacked:
        manifest, contents = payload
        _unpacked.clear()
        _unpacked[name] = Unpacked(manifest, lambda content: ray.get(contents[content]))
    return _unpacked[name].run(races)


def _save(files: dict[str, bytes], folder: Path) -> None:
    """Writes each file whole or not at all. Replays go first, as a record says they exist."""
    for name in sorted(files, key=lambda name: name.startswith("races/")):
        if not RESULT_FILE.fullmatch(name):
            raise RaceError(f"a node sent {name!r}, which is no file of a season")
        draft = folder / f"{name}.{os.getpid()}.part"
        try:
            draft.write_bytes(files[name])
            draft.replace(folder / name)
        finally:
            draft.unlink(missing_ok=True)
