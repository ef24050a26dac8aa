"""Measures what large input costs: below each limit, and beyond it.

    python3 benches/limits.py [RACE] [NAME...]

Below a limit it prints the CPU time of two sizes, one ten times the other, and their ratio. Beyond
it, the time and the peak memory of the refusal.
"""

import json
import math
import random
import resource
import shutil
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FROZEN = ROOT / "host/tests/frozen/v1"
RACER = ROOT / "host/formats/src/car/tests/testcar"
MIB = 1 << 20


def trk(count: int) -> str:
    """A circle with a segment of 3 m for each count."""
    head = f"{count}\n0 0\n40\n0 0 0\n0 0\n0 0\n0 0\n0.5\n"
    return head + f"{count * 10 / math.tau:.3f} {math.tau / count:.12f}\n" * count


def toml(count: int) -> str:
    row = f"{{left={360 / count:.9g},radius={count // 2}}},\n"
    return f"segments=[\n{row * count}]\n"


def spirals(count: int) -> str:
    row = "{left=90,radius=[100,200],width=[10,12],height=[1,2],verge=[1,2]},\n"
    return f"segments=[\n{row * count}]\n"


def obstacles(count: int) -> str:
    rows = "".join(f"{{at={10 * at},offset=5,length=1,width=1}},\n" for at in range(count))
    return f"segments=[{{left=360,radius={2 * count}}}]\nobstacles=[\n{rows}]\n"


def centre_line(count: int) -> str:
    """A wavy ring with a point to the metre."""
    angles = (math.tau * point / count for point in range(count))
    polar = ((count / math.tau + 8 * math.sin(count // 400 * at), at) for at in angles)
    return "".join(f"{far * math.cos(at):.2f},{far * math.sin(at):.2f},6,6\n" for far, at in polar)


def trace(count: int) -> list[tuple[float, float]]:
    """Laps of a ring of 3 km in longitude and latitude, with a point every 5 m and 2 m of noise."""
    noise = random.Random(1).gauss
    angles = (math.tau * point / 600.3 for point in range(count))
    metres = ((480 * math.cos(at) + noise(0, 2), 480 * math.sin(at) + noise(0, 2)) for at in angles)
    return [(round(10 + x / 71_696, 6), round(50 + y / 111_229, 6)) for x, y in metres]


def lon_lat(count: int) -> str:
    return "lon,lat\n" + "".join(f"{lon:.4f},{lat:.4f}\n" for lon, lat in trace(count))


def geojson(count: int) -> str:
    return json.dumps({"type": "LineString", "coordinates": trace(count)})


def many_lines(count: int) -> str:
    return json.dumps({"type": "MultiLineString", "coordinates": [[[1, 1], [2, 2]]] * count})


def gpx(count: int) -> str:
    rows = "".join(f'<trkpt lon="{lon}" lat="{lat}"/>\n' for lon, lat in trace(count))
    return f'<gpx version="1.1"><trk><trkseg>\n{rows}</trkseg></trk></gpx>'


def torcs(count: int) -> str:
    keys = (
        f'<attstr name="type" val="lft"/><attnum name="radius" val="{count // 2}"/>'
        f'<attnum name="arc" val="{math.tau / count:.9g}"/>'
    )
    rows = "".join(f'<section name="{number}">{keys}</section>\n' for number in range(count))
    return (
        '<params><section name="Header"><attnum name="version" val="4"/></section>'
        f'<section name="Main Track"><section name="Track Segments">{rows}</section></section>'
        "</params>"
    )


def names(count: int) -> str:
    return (RACER / "car.ini").read_text() + "".join(f"k{key}{{a}}\n" for key in range(count))


def line(count: int) -> str:
    head, _ = (FROZEN / "learnt.line").read_text().split("points = [")
    return head + "points = [\n" + "[0,0,0,0],\n" * count + "]\n"


def replay(key: str, count: int) -> bytes:
    """The set-up of a replay, with the first item of one list repeated."""
    first, rest = (FROZEN / "point-mass.race").read_bytes().split(b"\n", 1)
    spec = json.loads(zlib.decompress(rest[13:], wbits=-15))
    owner = spec if key in spec else spec["track"]
    owner[key] = owner[key][:1] * count
    block = b"S" + zlib.compress(json.dumps(spec, separators=(",", ":")).encode(), wbits=-15)
    head = struct.pack("<3I", len(block), ~len(block) & 0xFFFFFFFF, zlib.crc32(block))
    return first + b"\n" + head + block


def season(entries: list[str], tracks: list[str]) -> str:
    return f"cars = 2\nentries = {json.dumps(entries)}\ntracks = {json.dumps(tracks)}\n"


@dataclass
class Case:
    file: str
    command: str
    make: Callable[[int], str | bytes]
    below: int | None
    beyond: int | None


CHECK = "tracks check {}"
CASES = [
    Case("segments.trk", CHECK, trk, 99_000, 500_000),
    Case("blank.trk", CHECK, lambda count: "\n" * count, None, 16 * MIB),
    Case("huge.trk", CHECK, lambda count: "\n" * count, None, 200 * MIB),
    Case("segments.toml", CHECK, toml, 99_000, 500_000),
    Case("spirals.toml", CHECK, spirals, None, 99_000),
    Case("empty.toml", CHECK, lambda count: "segments=[" + "{}," * count + "]", None, 5 * MIB),
    Case("numbers.toml", CHECK, lambda count: "segments=[" + "1," * count + "]", None, 7 * MIB),
    Case("obstacles.toml", CHECK, obstacles, 10_000, 380_000),
    Case("points.csv", CHECK, centre_line, 190_000, 680_000),
    Case("zeros.csv", CHECK, lambda count: "0,0\n" * count, None, 4 * MIB),
    Case("cells.csv", CHECK, lambda count: "0," * count, None, 8 * MIB),
    Case("trace.csv", CHECK, lon_lat, 400_000, 1_040_000),
    Case("trace.geojson", CHECK, geojson, 199_000, 600_000),
    Case("lines.geojson", CHECK, many_lines, None, 250_000),
    Case("values.geojson", CHECK, lambda count: '{"a":[' + "{}," * count + "0]}", None, 5 * MIB),
    Case("trace.gpx", CHECK, gpx, 199_000, 380_000),
    Case("tracks.gpx", CHECK, lambda count: "<gpx>" + "<trk/>" * count, None, 2 * MIB),
    Case("segments.xml", CHECK, torcs, 49_000, 115_000),
    Case(
        "sections.xml",
        CHECK,
        lambda count: "<params>" + "".join(f'<section name="{name:x}"/>' for name in range(count)),
        None,
        690_000,
    ),
    Case("car.ini", "cars show {}", names, 90_000, 1_400_000),
    Case("car.toml", "cars show {}", lambda count: "a=[" + "{}," * count + "]", None, 5 * MIB),
    Case("inputs.txt", "dragster run {}", lambda count: "0" * count, 15 * MIB, 17 * MIB),
    Case("points.line", "sprint.trk 1 1 fast -d learner:line={}", line, 1_400_000, 4 * MIB),
    Case("pieces.race", "replay {} fast", lambda count: replay("pieces", count), None, 110_000),
    Case("cars.race", "replay {} fast", lambda count: replay("entrants", count), None, 1_000_000),
    Case(
        "entries.toml", "season {}", lambda count: season(["ace"] * count, ["oval"]), None, 2 * MIB
    ),
    Case("more.toml", "season {}", lambda count: season(["ace"] * count, ["oval"]), None, 1001),
    Case(
        "races.toml",
        "season {}",
        lambda count: season(["ace"], ["road:1-10000"]) + f"repeats = {count}",
        None,
        1001,
    ),
]


def cpu_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(race: Path, folder: Path, case: Case, size: int) -> tuple[float, int, str]:
    """The least CPU seconds of three runs, the peak MiB and the last message."""
    contents = case.make(size)
    (folder / case.file).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    # A child of this process would count this process's memory as its own.
    timer = ["time", "--quiet", "--format=%M", "timeout", "60"]
    command = [*timer, str(race), *case.command.format(case.file).split()]
    times = []
    for _ in range(3):
        before = cpu_time()
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        times.append(cpu_time() - before)
    *messages, peak = run.stderr.splitlines()
    return min(times), int(peak) >> 10, "".join(messages[-1:])


def main() -> None:
    race = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "target/release/race").resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in [*RACER.glob("*.crv"), FROZEN / "sprint.trk"]:
            shutil.copy(file, folder)
        for case in (case for case in CASES if case.file in sys.argv[2:] or not sys.argv[2:]):
            if case.below:
                small, _, _ = measure(race, folder, case, case.below // 10)
                large, peak, said = measure(race, folder, case, case.below)
                ratio = f"{large / small:.1f} times"
                print(f"{case.file:15} below  {large:5.2f} s {peak:4} MiB  {ratio}  {said:.70}")
            if case.beyond:
                time, peak, said = measure(race, folder, case, case.beyond)
                print(f"{case.file:15} beyond {time:5.2f} s {peak:4} MiB  {said:.110}", flush=True)


if __name__ == "__main__":
    main()
