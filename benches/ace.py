#!/usr/bin/env python3
"""Measures the stock drivers and race learn through the real command, and prints Markdown.

Usage: benches/ace.py [laps] [champions] [traffic] [passing] [pack] [cars] [torcs] [learning]
RACE names the program (default target/release/race), and DRIVER another driver than ace.
For traffic, ROUNDS is the number of races on each track (default 3), and VETERAN may name
host/tests/fixtures/veteran.rs already built.
Standard output is the same on every machine; CPU times go to standard error.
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
STOCK_FIELD = ["ace", "vixen", "bulldog", "sunny", "warden", "sharpy", "rookie", "follower"]
TORCS = Path("/usr/share/games/torcs")
# The best of 20 laps by TORCS's robot bt, measured in TORCS, s.
TORCS_LAP = 40.30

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


def note(text: str) -> None:
    print(text, file=sys.stderr)


def table(name: str) -> dict[str, dict[str, str]]:
    with (ROOT / "host/tests/reference/rars" / name).open(newline="") as file:
        return {entry["track"]: entry for entry in csv.DictReader(file)}


def stock_laps() -> bool:
    finished = True
    head("Driver", "Best lap, s")
    for driver in STOCK_FIELD:
        [car] = race("track", 1, 3, field=driver)
        finished &= car["laps"] == 3
        row(f"`{driver}`", f"{car['best_lap_s']:.1f}")
    return finished


def torcs() -> bool:
    track, car = TORCS / "tracks/road/g-track-1/g-track-1.xml", TORCS / "cars/car1-trb1"
    head("Simulator, driver", "Best lap, s")
    row("TORCS 1.3.7, `bt`", f"{TORCS_LAP:.2f}")
    for driver in ("sharpy", DRIVER):
        lap = race(track, 1, 20, "--car", car, field=driver)[0]["best_lap_s"]
        row(f"`race`, `{driver}`", f"{lap:.2f}")
    return bool(abs(lap / TORCS_LAP - 1) < 0.1)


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
    note(f"CPU for planning and five laps: median {median(cpu):.2f} s, worst {max(cpu):.2f} s.")
    return wins == len(ratios) and median(ratios) <= 0.993 and max(gaps) <= 0.003 and max(cpu) < 1


def against_veterans(name: str, library: Path, seed: int) -> Json:
    """The driver's result from the back of the field, its `loss` and its `lap` time alone."""
    track, laps = SHARED / "rars/tracks" / name, 30
    field = "".join(f"{library}:rank={rank}," for rank in range(13)) + DRIVER
    alone = race(track, 1, laps)[0]["total_time_s"]
    own = next(it for it in race(track, 14, laps, "--seed", seed, field=field) if it["grid"] == 14)
    # A car that was lapped or retired is judged by the laps that it drove.
    loss = own["total_time_s"] * laps / own["laps"] / alone - 1 if own["laps"] else float("inf")
    note(f"{name}, seed {seed}: P{own['position']}, {loss:.2%} lost, {own['damage']} damage")
    return own | {"loss": loss, "lap": alone / laps}


def traffic() -> bool:
    tracks = [name for name in table("champions.csv") if name != "longrand.trk"]
    names = tracks * int(os.environ.get("ROUNDS", "3"))
    with tempfile.TemporaryDirectory() as folder:
        if "VETERAN" not in os.environ:
            run("drivers", "build", ROOT / "host/tests/fixtures/veteran.rs", "-o", folder)
        library = Path(os.environ.get("VETERAN") or next(Path(folder).glob("veteran.*")))
        results = [against_veterans(name, library, seed) for seed, name in enumerate(names)]
    head("Lap", "Races", "Wins", "Median loss", "Worst loss", "Most damage", "Retired")
    groups = {"Under 1 min": (0, 60), "1 to 2 min": (60, 120), "Over 2 min": (120, 1e9)}
    for title, (least, most) in (groups | {"All": (0, 1e9)}).items():
        cars = [car for car in results if least <= car["lap"] < most]
        wins = sum(car["position"] == 1 for car in cars)
        losses = [car["loss"] for car in cars]
        retired = sum(car["status"] != "finished" for car in cars)
        damage = max(car["damage"] for car in cars)
        row(title, len(cars), wins, f"{median(losses):.2%}", f"{max(losses):.1%}", damage, retired)
    return bool(wins >= 0.7 * len(cars) and median(losses) <= 0.02 and retired == 0)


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
    head("Track", "follower", "Learnt", "Raced", DRIVER, "Learnt, over it")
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
        row(track, *laps, f"{gaps[-1]:.1%}")
    print(f"\nMedian over {DRIVER}: {median(gaps):.1%}.")
    note(f"The longest took {max(cpu):.1f} s of CPU.")
    return median(gaps) <= 0.05 and max(cpu) < 30


PARTS: dict[str, Callable[[], bool]] = {
    "laps": stock_laps,
    "champions": champions,
    "traffic": traffic,
    "passing": passing,
    "pack": pack,
    "cars": engine_cars,
    "torcs": torcs,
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
