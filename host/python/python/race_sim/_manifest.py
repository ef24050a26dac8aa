"""A season taken apart for other machines: a manifest, and contents known by their SHA-256."""

import hashlib
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._native import RaceError
from ._options import Hosting

Hash: TypeAlias = str
Put: TypeAlias = Callable[[bytes], Hash]
Fetch: TypeAlias = Callable[[Hash], bytes]


def content_hash(content: bytes) -> Hash:
    return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class Driver:
    """A native driver with all that decides how it drives."""

    stem: str
    library: Hash | None  #: Nothing for a stock driver, which every node has.
    suffix: str  #: Of the library's file, without the dot.
    data: dict[str, Hash] | None  #: The files of its data folder.
    values: list[tuple[str, str]]
    files: list[tuple[str, str, Hash]]  #: Each file parameter's key, file name and content.
    setup: Hash | None  #: The car setup that the season names for it.
    content_hash: str  #: By which the node knows that it has made the same driver.

    @classmethod
    def pack(cls, fields: dict[str, Any], put: Put) -> "Driver":
        library, data = fields.pop("library"), fields.pop("data")
        files = [(key, Path(path)) for key, path in fields.pop("files")]
        setup = fields.pop("setup")
        return cls(
            setup=setup and put(Path(setup).read_bytes()),
            library=library and put(library),
            data=data and {name: put(content) for name, content in read_files(Path(data)).items()},
            files=[(key, path.name, put(path.read_bytes())) for key, path in files],
            **fields,
        )

    def unpack(self, folder: Path, fetch: Fetch) -> dict[str, Any]:
        """Writes its files into `folder`, and describes it by their paths."""

        def write(name: str, content: Hash) -> Path:
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(fetch(content))
            return path

        if self.data is not None:
            (folder / f"{self.stem}.data").mkdir(parents=True)
        for name, content in (self.data or {}).items():
            write(f"{self.stem}.data/{name}", content)
        return vars(self) | {
            "library": self.library and write(f"{self.stem}.{self.suffix}", self.library),
            "setup": self.setup and write("setup.toml", self.setup),
            "files": [
                (key, write(f"{content}/{name}", content)) for key, name, content in self.files
            ],
        }


@dataclass(frozen=True)
class Manifest:
    """A season that names no file of the machine where it was opened."""

    rules: str
    tracks: list[Hash]
    competitors: list[tuple[str, Driver | str]]  #: A driver, or why it cannot race.
    hosting: Hosting

    @classmethod
    def pack(cls, season: _native.Season, hosting: Hosting, put: Put) -> "Manifest":
        competitors = [
            (name, driver if isinstance(driver, str) else Driver.pack(driver, put))
            for name, driver in season.competitors()
        ]
        tracks = [put(track.encode()) for track in season.tracks()]
        return cls(season.rules(), tracks, competitors, hosting)


class Unpacked:
    """A season put together again. Its files last as long as the object."""

    def __init__(self, manifest: Manifest, fetch: Fetch) -> None:
        def checked(name: Hash) -> bytes:
            if content_hash(content := fetch(name)) != name:
                raise RaceError(f"the content {name} was damaged on its way to this node")
            return content

        self._folder = tempfile.TemporaryDirectory(prefix="race-season-")
        root = Path(self._folder.name)
        competitors = [
            (
                name,
                driver if isinstance(driver, str) else driver.unpack(root / str(number), checked),
            )
            for number, (name, driver) in enumerate(manifest.competitors)
        ]
        tracks = [checked(track).decode() for track in manifest.tracks]
        self._season = _native.Season(manifest.rules, tracks, competitors, manifest.hosting)

    def run(self, races: list[int]) -> dict[str, bytes]:
        """Runs races, and gives the records and replays that they add to a season's folder."""
        with tempfile.TemporaryDirectory(prefix="race-results-") as folder:
            self._season.run(races, folder)
            return {name: data for name, data in read_files(Path(folder)).items() if "/" in name}


def read_files(folder: Path) -> dict[str, bytes]:
    """The plain files under a folder, by relative path. Links are never followed."""
    files: dict[str, bytes] = {}
    for path in sorted(folder.iterdir()):
        if path.is_symlink():
            continue
        if path.is_dir():
            files |= {f"{path.name}/{name}": content for name, content in read_files(path).items()}
        elif path.is_file():
            files[path.name] = path.read_bytes()
    return files
