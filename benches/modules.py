"""Measures WebAssembly drivers against the same source as a library.

    python3 benches/modules.py RACE_WITH_JIT RACE_WITH_WASMI [ROUNDS]

It needs the toolchains of docs/webassembly.md. Each ratio is taken within a round, and the median
of the rounds is printed with their range.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The laps of the long race. The template makes no pit stops, and a tank lasts a little longer.
LAPS = {"template": 280, "ace": 120}
# The interpreter gets a shorter one.
SHORTER = 10
SEASON = 'entries = ["{}/"]\ntracks = ["track", "oval"]\nreplays = 0\nlaps = 5\nrepeats = 128\n'


def run(*command: str) -> tuple[float, float]:
    """The seconds that a command takes by the clock, and of CPU."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime


def build(race: str) -> None:
    run(race, "drivers", "new", "template", "--lang", "c")
    shutil.copy(ROOT / "drivers/ace/src/lib.rs", "ace.rs")
    for name, source in [("template", "template"), ("ace", "ace.rs")]:
        run(race, "drivers", "build", source, "-o", f"{name}.so")
        run(race, "drivers", "build", source, "-o", f"{name}.wasm", "--wasm")
    for suffix in ("so", "wasm"):
        Path(suffix).mkdir()
        Path(f"{suffix}.toml").write_text(SEASON.format(suffix))
        for copy in range(6):
            shutil.copy(f"template.{suffix}", f"{suffix}/guest{copy}.{suffix}")


def lap_and_start(race: str, driver: str, laps: int) -> tuple[float, float]:
    """The CPU time of a lap by nine cars, and the time by the clock of all that comes before."""
    short, long = (
        run(race, "oval", "9", str(count), "fast", "--trust", "-d", f"./{driver}")
        for count in (1, 1 + laps)
    )
    lap = (long[1] - short[1]) / laps
    return lap, short[0] - lap


def season(race: str, suffix: str) -> float:
    shutil.rmtree(suffix + "-season", ignore_errors=True)
    return run(race, "season", f"{suffix}.toml", "-o", suffix + "-season")[0]


def summary(rounds: int, measure: Callable[[], list[float]]) -> list[str]:
    columns = zip(*(measure() for _ in range(rounds)), strict=True)
    return [f"{statistics.median(it):.2f} ({min(it):.2f} to {max(it):.2f})" for it in columns]


def compare(jit: str, wasmi: str, name: str) -> list[float]:
    library, compiled, interpreted = (
        lap_and_start(jit, f"{name}.so", LAPS[name]),
        lap_and_start(jit, f"{name}.wasm", LAPS[name]),
        lap_and_start(wasmi, f"{name}.wasm", LAPS[name] // SHORTER),
    )
    ratios = [module[0] / library[0] for module in (compiled, interpreted)]
    return ratios + [start for _, start in (library, compiled, interpreted)]


def main() -> None:
    jit, wasmi = (str(Path(program).resolve()) for program in sys.argv[1:3])
    rounds = int(sys.argv[3]) if sys.argv[3:] else 5
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        build(jit)
        for name in LAPS:
            print(name, *summary(rounds, partial(compare, jit, wasmi, name)), sep=" | ")
        print("season:", *summary(rounds, lambda: [season(jit, "so") / season(jit, "wasm")]))


if __name__ == "__main__":
    main()
