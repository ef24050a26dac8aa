"""WebAssembly drivers. These tests need a toolchain for C, which `.ci/wasm --env` installs."""

from pathlib import Path

import pytest
from conftest import ROOT

import race_sim


@pytest.fixture
def module(command_line):
    """A driver whose speed depends on all that it remembers of the race."""
    source = (ROOT / "drivers/examples/example.c").read_text()
    forgetful = "return sqrt(limit);"
    assert forgetful in source
    remembering = "static double sum; sum += now->speed; return 10 + fmod(sum / 100, 10);"
    Path("mine.c").write_text(source.replace(forgetful, remembering))
    command_line("drivers", "build", "mine.c", "--wasm", "-o", "mine.wasm")
    return "mine.wasm"


def test_a_module_races_as_on_the_command_line(module, command_line):
    expected = command_line("oval", "2", "1", "fast", "-d", module)
    assert race_sim.race("oval", 2, 1, drivers=[module])["hash"] == expected["hash"]
    assert expected["cars"][0]["status"] == "finished"


def test_a_snapshot_restores_a_module_exactly(module):
    env = race_sim.RaceEnv(opponents=[module], stay_on_road=False)
    env.reset(seed=4)

    def hash_after(steps):
        for _ in range(steps):
            env.step([0.0, 0.1])
        return env.result()["hash"]

    hash_after(60)
    snapshot = env.snapshot()
    future = hash_after(100)
    env.restore(snapshot)
    assert hash_after(100) == future
