#!/usr/bin/env python3
"""Measures ace and race learn through the real command, and prints Markdown.

Usage: benches/ace.py [champions] [passing] [pack] [cars] [learning]
RACE names the program (default target/release/race), and DRIVER another driver than ace.
The exit status is 1 if a figure misses its mark.
"""

import csv
import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
RACE = os.environ.get("RACE", ROOT / "target/release/race")
DRIVER = os.environ.get("DRIVER", "ace")
STOCK_TRACKS = sorted(path.stem for path in (ROOT / "tracks").glob("*.t*"))

Json = dict[str, Any]


def run(*words: object) -> Json:
    done = subprocess.run([RACE, *map(str, words), "--json"], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    result: Json = json.loads(done.stdout)
    return result


def race(track: object, cars: int, laps: int, *options: object, field: str = DRIVER) -> list[Json]:
    return list(run(track, cars, laps, "fast", "--trust", "-d", field, *options)["cars"])


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(*cells: str) -> None:
    row(*cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")


def table(name: str) -> dict[str, dict[str, str]]:
    with (SHARED / "rars" / name).open(newline="") as file:
        return {entry["track"]: entry for entry in csv.DictReader(file)}


def champions() -> bool:
    limits, ratios, gaps, cpu, wins = table("limit.csv"), [], [], [], 0
    head("Track", "Champion", "Its lap", "Our lap", "Ratio", "Its total", "Our total", "Over limit")
    for name, record in table("champions.csv").items():
        if name == "longrand.trk":
            continue
        [car] = race(SHARED / "rars/tracks" / name, 1, 5, "--no-noise", "--fuel", 68.03)
        lap, total = car["best_lap_s"], car["total_time_s"]
        best, best_total = float(record["best"]), float(record["best_total"])
        wins += lap < best and total < best_total and (car["laps"], car["off_road_ticks"]) == (5, 0)
        ratios.append(lap / best)
        cpu.append(car["cpu_s"])
        gap = ""
        if name in limits:
            gaps.append(lap / float(limits[name]["limit_lap"]) - 1)
            gap = f"{gaps[-1]:.2%}"
        times = (
            f"{best:.3f}",
            f"{lap:.3f}",
            f"{lap / best:.4f}",
            f"{best_total:.2f}",
            f"{total:.2f}",
        )
        row(name.removesuffix(".trk"), record["best_robot"], *times, gap)
    print(f"\nBoth records beaten, with no tick off the road: {wins} of {len(ratios)} tracks.")
    print(f"Lap ratio: median {median(ratios):.4f}, worst {max(ratios):.4f}.")
    print(f"Over the limit: median {median(gaps):.2%}, worst {max(gaps):.2%}.")
    print(f"CPU for planning and five laps: median {median(cpu):.2f} s, worst {max(cpu):.2f} s.")
    return wins == len(ratios) and median(ratios) <= 0.993 and max(gaps) <= 0.003 and max(cpu) < 1


def passing() -> bool:
    seeds, wins = range(20), 0
    head("Track", f"Wins of {len(seeds)}", "Median margin, s")
    for track in STOCK_TRACKS:
        margins = []
        for seed in seeds:
            cars = race(track, 9, 10, "--seed", seed, field="sharpy," * 8 + DRIVER)
            own = next(car for car in cars if car["grid"] == 9)
            other = next(car for car in cars if car["grid"] != 9)
            gap = abs(other["total_time_s"] - own["total_time_s"])
            margins.append(gap if own["position"] == 1 else -gap)
        won = sum(margin > 0 for margin in margins)
        wins += won
        row(track, won, f"{median(margins):.1f}")
    races = len(seeds) * len(STOCK_TRACKS)
    print(f"\nFrom last behind eight sharpy: {wins} wins in {races} races of ten laps.")
    return wins >= 0.9 * races


def pack() -> bool:
    retired = 0
    head("Track", "Retired of 12", "Contacts", "Most damage", "Pit stops")
    for track in STOCK_TRACKS:
        cars = race(track, 12, 50)
        out = sum(car["status"] != "finished" for car in cars)
        retired += out
        contacts, stops = (sum(car[key] for car in cars) for key in ("contacts", "pit_stops"))
        row(track, out, contacts, max(car["damage"] for car in cars), stops)
    return retired == 0


def engine_cars() -> bool:
    faults = 0
    head("Car", f"Clean races of {len(STOCK_TRACKS)}")
    samples = sorted(map(str, (SHARED / "racer/samples").glob("*/")))
    for name in ["gt", "hatch", "formula", *samples]:
        results = [race(track, 1, 2, "--car", name)[0] for track in STOCK_TRACKS]
        clean = sum(car["laps"] == 2 and car["damage"] == 0 for car in results)
        faults += len(results) - clean
        row(Path(name).name, clean)
    return faults == 0


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def learning() -> bool:
    gaps, cpu = [], []
    head("Track", "follower", "Learnt", "Raced", DRIVER, "Learnt, over it", "CPU, s")
    for track in STOCK_TRACKS:
        with tempfile.TemporaryDirectory() as folder:
            replay, line = Path(folder, "teacher.race"), Path(folder, "learnt.line")
            [teacher] = race(track, 1, 2, "--record", replay, field="follower")
            before = children_cpu()
            learnt = run("learn", track, "--from", replay, "--laps", 2000, "-o", line)
            cpu.append(children_cpu() - before)
            [pupil], [master] = (
                race(track, 1, 2, field=it) for it in (f"learner:line={line}", DRIVER)
            )
        gaps.append(learnt["best_lap_s"] / master["best_lap_s"] - 1)
        laps = (f"{result['best_lap_s']:.2f}" for result in (teacher, learnt, pupil, master))
        row(track, *laps, f"{gaps[-1]:.1%}", f"{cpu[-1]:.1f}")
    print(f"\nMedian over {DRIVER}: {median(gaps):.1%}. Longest: {max(cpu):.1f} s.")
    return median(gaps) <= 0.05 and max(cpu) < 30


PARTS: dict[str, Callable[[], bool]] = {
    "champions": champions,
    "passing": passing,
    "pack": pack,
    "cars": engine_cars,
    "learning": learning,
}

if __name__ == "__main__":
    names = sys.argv[1:] or list(PARTS)
    if not set(names) <= set(PARTS):
        sys.exit(__doc__)
    missed = []
    for part in names:
        print(f"\n## {part}\n")
        if not PARTS[part]():
            missed.append(part)
    sys.exit(f"missed the mark: {', '.join(missed)}" if missed else 0)
