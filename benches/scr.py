#!/usr/bin/env python3
"""Races the clients of scr_client.c through the SCR server, and compares their laps with TORCS's.

It needs torcs-data and ../shared, and fails if a lap is out of tolerance. RACE names the program.
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT.parent / "shared/torcs/scr/laps.csv"
#: The speeds of the clients' upshifts, m/s.
UPSHIFTS = {"car1-trb1": (21, 33, 45, 58, 71), "car1-ow1": (32, 44, 56, 69, 78)}
#: The most by which any lap and the median lap may differ from TORCS's, as shares.
TOLERANCES = {"steady": (0.002, 0.002), "fast": (0.01, 0.002)}
#: The same for a race's top speed, km/h, and for the share of the fuel that it uses.
SPEED_TOLERANCE, FUEL_TOLERANCE = 2.0, 0.02
#: The races of `--part`: both clients and cars, a road, hills, an oval and dirt.
PART = {
    ("g-track-1", "car1-trb1", "steady"),
    ("g-track-1", "car1-trb1", "fast"),
    ("corkscrew", "car1-ow1", "fast"),
    ("michigan", "car1-ow1", "fast"),
    ("dirt-1", "car1-trb1", "fast"),
}


@dataclass
class Race:
    """How a race of three laps differs from TORCS's."""

    client: str
    lap_errors: list[float]  #: Shares.
    top_speed_error: float  #: km/h.
    fuel_error: float  #: A share of the fuel used.
    race_time: float  #: s.
    real_time: float  #: From the client's start to its end, s.


def race(row: dict[str, str], client: Path) -> Race:
    program = os.environ.get("RACE", ROOT / "target/release/race")
    words = f"{row['track']} 1 3 fast --json --car {row['car']} -d scr:port=0".split()
    pipe = subprocess.PIPE
    with subprocess.Popen([program, *words], stdout=pipe, stderr=pipe, text=True) as server:
        try:
            messages = ""
            while not (port := re.search(r"client on port (\d+)", messages)):
                assert server.stderr
                messages += server.stderr.readline() or sys.exit(f"no server: {messages}")
            start = time.monotonic()
            style = [row["client"], row["k"], *map(str, UPSHIFTS[row["car"]])]
            report = subprocess.check_output([client, port[1], *style], timeout=1200)
            real_time = time.monotonic() - start
            [car] = json.loads(server.communicate()[0])["cars"]
        finally:
            server.kill()
    laps, name = car["lap_times_s"], " ".join([row["track"], row["car"], row["client"]])
    if len(laps) < 3:
        sys.exit(f"{name}: retired after {len(laps)} laps: {car['reason']}")
    errors = [lap / float(row[f"lap{number}"]) - 1 for number, lap in enumerate(laps, 1)]
    top_speed, first_fuel, last_fuel = map(float, report.split())
    fuel_error = (first_fuel - last_fuel) / (first_fuel - float(row["fuelLeft"])) - 1
    shown = " ".join(f"{error:+.3%}" for error in errors)
    print(f"{name:28} {shown}  damage {car['damage']} for {row['damage']}", file=sys.stderr)
    speed_error = top_speed - float(row["topSpeed"])
    return Race(row["client"], errors, speed_error, fuel_error, car["total_time_s"], real_time)


def compare(races: list[Race]) -> bool:
    """Prints a table, and returns whether all is within tolerance."""
    differences = "Median difference | Largest | In top speed, km/h | In fuel used"
    print(f"| Client | Laps | {differences} | Times real time |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    is_within = True
    for client, (most, most_in_median) in TOLERANCES.items():
        own = [race for race in races if race.client == client]
        errors = [abs(error) for race in own for error in race.lap_errors]
        speed = max(abs(race.top_speed_error) for race in own)
        fuel = max(abs(race.fuel_error) for race in own)
        laps = f"{len(errors)} | {median(errors):.3%} | {max(errors):.3%}"
        pace = median(race.race_time / race.real_time for race in own)
        print(f"| {client.title()} | {laps} | {speed:.1f} | {fuel:.1%} | {pace:.0f} |")
        is_within &= max(errors) <= most and median(errors) <= most_in_median
        is_within &= speed <= SPEED_TOLERANCE and fuel <= FUEL_TOLERANCE
    return is_within


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="store_true", help="only five of the 32 races")
    is_part = parser.parse_args().part
    rows = list(csv.DictReader(REFERENCE.read_text().splitlines()))
    rows = [row for row in rows if not is_part or (row["track"], row["car"], row["client"]) in PART]
    with tempfile.TemporaryDirectory() as folder:
        client = Path(folder, "client")
        source = ROOT / "benches/scr_client.c"
        subprocess.run(["cc", "-O2", source, "-lm", "-o", client], check=True)
        races = [race(row, client) for row in rows]
    sys.exit(0 if compare(races) else "some races are out of tolerance")


if __name__ == "__main__":
    main()
