import importlib.util
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

TESTS = Path(__file__).parent
ROOT = TESTS.parents[2]
PROGRAM = Path(os.environ.get("RACE_PROGRAM", ROOT / "target/debug/race")).absolute()

# `.ci/python` runs that file by its name, in a second environment that has PyTorch.
collect_ignore = [] if importlib.util.find_spec("stable_baselines3") else ["test_sb3.py"]

SEASON = """
format = 1
entries = ["rookie", "follower", "courier.so:number=3:text=2:file=extra.txt", "broken.so"]
tracks = ["home.trk", "road:1"]
laps = 1
repeats = 24
replays = 1
"""


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command_line():
    """Runs the program `race`, and returns its JSON."""
    assert PROGRAM.exists(), "run `cargo build`, or name the program in RACE_PROGRAM"

    def run(*arguments):
        command = [PROGRAM, *arguments, "--json"]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    return run


def compile_driver(source, library, *flags):
    flags = ["-shared", "-fPIC", f"-I{ROOT}/driver-api/include", *flags]
    subprocess.run(["cc", *flags, source, "-lm", "-o", library], check=True)
    return library


@pytest.fixture(scope="session")
def pacer(tmp_path_factory):
    """The library of a driver that keeps the speed and the lane that its parameters give."""
    library = tmp_path_factory.mktemp("drivers") / "pacer.so"
    return compile_driver(ROOT / "host/tests/fixtures/pacer.c", library)


@pytest.fixture
def courier(tmp_path):
    """A library with a data folder. Unless it is confined it creates `marker` in this folder."""
    library = tmp_path / "source/courier.so"
    data = library.with_suffix(".data") / "deep"
    data.mkdir(parents=True)
    (data / "speed.txt").write_text("5")
    return compile_driver(TESTS / "courier.c", library, f'-DMARKER="{tmp_path}/marker"')


@pytest.fixture
def season_file(courier):
    """A season with every kind of thing that must travel to a node."""
    shutil.copy(ROOT / "tracks/oval.trk", courier.with_name("home.trk"))
    courier.with_name("extra.txt").write_text("4")
    courier.with_name("broken.so").write_text("no library")
    (path := courier.with_name("season.toml")).write_text(SEASON)
    return path
