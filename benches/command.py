#!/usr/bin/env python3
"""What whole commands cost, with start-up and planning.

Usage: benches/command.py count RACE             instructions of the README's race; needs valgrind
       benches/command.py compare RACE EARLIER   CPU time against an earlier build; needs ../shared
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from modules import run

SPA = Path(__file__).resolve().parents[2] / "shared/circuits/Spa.csv"
README_RACE = ["track.trk", "9", "12", "fast"]
RACES = [README_RACE, [str(SPA), "9", "3", "fast"], ["track", "9", "12", "fast", "--car", "gt"]]
ROUNDS = 9


def count(program: str) -> None:
    for seed in range(5):
        callgrind = ["valgrind", "--tool=callgrind", "--callgrind-out-file=counts", "--quiet"]
        command = [*callgrind, program, *README_RACE, "--seed", str(seed)]
        subprocess.run(command, capture_output=True, check=True)
        (total,) = re.findall(r"^totals: (\d+)", Path("counts").read_text(), re.MULTILINE)
        print(f"seed {seed}: {int(total) / 1e6:.0f} million")


def compare(program: str, earlier: str) -> None:
    for race in RACES:
        rounds = [(run(program, *race), run(earlier, *race)) for _ in range(ROUNDS)]
        clock, cpu = (median(own[kind] for own, _ in rounds) for kind in (0, 1))
        ratios = [own[1] / other[1] for own, other in rounds]
        ratio = f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        print(
            " ".join([Path(race[0]).name, *race[1:]]),
            f"{cpu:.3f}",
            f"{clock:.3f}",
            ratio,
            sep=" | ",
        )


def main() -> None:
    programs = [str(Path(path).resolve()) for path in sys.argv[2:]]
    with tempfile.TemporaryDirectory() as folder:
        # Where no driver has been dropped in.
        os.chdir(folder)
        match sys.argv[1:2], programs:
            case ["count"], [program]:
                count(program)
            case ["compare"], [program, earlier]:
                compare(program, earlier)
            case _:
                sys.exit(__doc__)


if __name__ == "__main__":
    main()
