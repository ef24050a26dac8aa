"""The sections of docs/performance.md: the benchmark that each runs, and how its output is read.

A section is a function. Its docstring is the method that the page gives, and its result the table.
Its argument asks for the shortest form of the benchmark.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Measure = Callable[[bool], str]


class BenchmarkError(Exception):
    """A benchmark failed, or printed something else than its figures."""


@dataclass
class Section:
    title: str
    timed: bool
    needs: str
    method: str
    measure: Measure


SECTIONS: dict[str, Section] = {}


def section(title: str, *, timed: bool, needs: str = "") -> Callable[[Measure], Measure]:
    def register(measure: Measure) -> Measure:
        SECTIONS[measure.__name__] = Section(title, timed, needs, measure.__doc__ or "", measure)
        return measure

    return register


def output(*command: str, **variables: str) -> str:
    """The standard output of a command that is run in the checkout."""
    try:
        done = subprocess.run(
            command,
            cwd=ROOT,
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
    except OSError as error:
        raise BenchmarkError(f"`{command[0]}` cannot be run: {error.strerror}") from error
    if done.returncode:
        print(done.stdout, file=sys.stderr)
        raise BenchmarkError(f"`{' '.join(command)}` ended with status {done.returncode}")
    return done.stdout


def cargo_bench(name: str, quick: bool, *arguments: str) -> str:
    profile = "--profile=dev" if quick else "--profile=bench"
    return output(
        "cargo",
        "bench",
        "-q",
        "--workspace",
        profile,
        "--bench",
        name,
        "--",
        *arguments,
    )


def find(pattern: str, text: str, count: int | None = None) -> list[tuple[str, ...]]:
    """The groups of each match. There must be `count` matches, or else at least one."""
    found = [match.groups() for match in re.finditer(pattern, text, re.MULTILINE)]
    if not found or count not in (None, len(found)):
        print(text, file=sys.stderr)
        raise BenchmarkError(f"this output has {len(found)} matches of `{pattern}`")
    return found


def one(pattern: str, text: str) -> str:
    return find(pattern, text, 1)[0][0]


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *rest = (f"| {' | '.join(cells)} |" for cells in [head, *rows])
    return "\n".join([first, "|---" + "|--:" * (len(head) - 1) + "|", *rest])


def whole(number: str) -> str:
    return f"{int(number):,}"


def mebibytes(kibibytes: str) -> str:
    return f"{int(kibibytes) / 1024:.1f} MiB"


def ace(part: str) -> str:
    text = output(sys.executable, "benches/ace.py", part, DRIVER="ace")
    return text.strip().removeprefix(f"## {part}").strip()


@section("The README's race", timed=False, needs="valgrind")
def command(_quick: bool) -> str:
    """`benches/command.py` counts the whole process of `race track.trk 9 12 fast` with callgrind:
    start-up, planning, the stock drivers and the simulation. Nothing is stored between runs. Other
    seeds give other traffic. RARS was counted once, with nine of its own robots.
    """
    text = output(sys.executable, "benches/command.py", "count", os.environ["RACE"])
    first, *others = (int(count) for (count,) in find(r"^seed \d+: (\d+) million", text, 5))
    rows = [
        ["RARS 0.91", "2,420"],
        ["`race`", f"{first:,}"],
        ["`race` with seeds 1 to 4", f"{min(others):,} to {max(others):,}"],
    ]
    return table(["Program", "Million instructions"], rows)


@section("Whole commands", timed=True, needs="../shared, and `RACE_V1`: a build of 03a1d4d")
def commands(_quick: bool) -> str:
    """`benches/command.py` runs each command nine times, in turn with a release build of commit
    03a1d4d. The figures are medians, and a ratio is followed by its range. By `perf`, the
    simulation takes about 30% of the race in `gt`, and the stock drivers 65%.
    """
    if "RACE_V1" not in os.environ:
        raise BenchmarkError("RACE_V1 is not set")
    programs = os.environ["RACE"], os.environ["RACE_V1"]
    text = output(sys.executable, "benches/command.py", "compare", *programs)
    rows = [[f"`{race}`", *rest] for race, *rest in find(r"^(.*) \| (.*) \| (.*) \| (.*)", text, 3)]
    return table(["Race", "CPU, s", "Clock, s", "CPU against 03a1d4d"], rows)


@section("Instructions for a car-step", timed=False, needs="valgrind and ../shared")
def instructions(_quick: bool) -> str:
    """A car-step is one car for one tick, its driver included. `benches/instructions.sh` counts
    with callgrind, through the real command, for `follower` without noise on two of RARS's tracks.
    It subtracts start-up as the difference between a long race and a short one. RARS always lists
    the nearby cars, so the like-for-like figure is for a `follower` that is given them, run with
    `--trust`. The stock one declines them with the flag `IGNORES_TRAFFIC`. RARS's figures were
    counted once, for its race loop and the same driver.
    """
    rars = {"1": "2,030", "9": "3,768", "32": "6,283"}
    text = output("benches/instructions.sh", "counts")
    counts = find(r"^(\w+)\.trk +(\d+) cars +(\d+) instructions", text, 8)
    rows = [
        [f"{cars} on `{track}`", rars.get(cars, ""), whole(listed), whole(unlisted)]
        for (track, cars, unlisted), (_, _, listed) in zip(counts[:4], counts[4:], strict=True)
    ]
    return table(["Cars", "RARS 0.91", "`race`, like for like", "Without nearby cars"], rows)


@section("Instructions in a season", timed=False, needs="valgrind and ../shared")
def lanes(_quick: bool) -> str:
    """A season runs one-car races side by side in vector lanes. `benches/season.sh` counts 64 such
    races of `follower` on `oval2`, in the same way.
    """
    counts = find(r"noise (\w+): (\d+) instructions", output("benches/season.sh", "counts"), 2)
    rows = [["On" if noise == "true" else "Off", whole(count)] for noise, count in counts]
    return table(["Noise", "Instructions a car-step"], rows)


@section("Whole races", timed=True, needs="GNU time")
def races(quick: bool) -> str:
    """`cargo bench --bench races` times races of 12 laps with noise, drivers included. The
    followers race on `oval`, and the stock field on `track`. `benches/instructions.sh` takes the
    peak memory of the real command, with nine cars of the stock field.
    """
    form = ["--quick"] if quick else ["--warm-up-time=1", "--measurement-time=3"]
    text = cargo_bench("races", quick, "--color=never", *form)
    speeds = find(r"^races/(.+?)\s+time:.*\s+thrpt: +\[\S+ \S+ (\S+) ([KM])elem", text, 4)
    scale = {"K": 1e3, "M": 1e6}
    rows = [[name, f"{round(float(rate) * scale[unit], -4):,.0f}"] for name, rate, unit in speeds]
    text = output("benches/instructions.sh", "memory", LAPS="2" if quick else "12 120 1200")
    peaks = [[whole(laps), mebibytes(peak)] for laps, peak in find(r"(\d+) laps: \D+(\d+)", text)]
    return table(["Race", "Car-steps a second"], rows) + "\n\n" + table(["Laps", "Memory"], peaks)


@section("Speed beside TORCS", timed=True, needs="torcs, GNU time and ../shared")
def torcs(quick: bool) -> str:
    """`benches/torcs.sh` races nine cars for 20 laps of `g-track-1`: in TORCS 1.3.7 its robots
    `bt`, and then in `race` nine of `car1-trb1`, under TORCS's rules. Start-up and drivers are
    included. All step at 500 Hz and call their drivers at 50 Hz. `rookie` plans nothing, so its
    figure is close to that of the simulator alone. The figures are the medians of five rounds. A
    ratio is taken within a round, and its range follows it.
    """
    text = output("benches/torcs.sh", ROUNDS="1" if quick else "5")
    base, *ours = find(r"^(\w+) +(\S+) +(\d+) +(\S+) times TORCS (.*)", text, 7)
    rows = [
        [f"`race`, `{name}`", model, whole(speed), " ".join(ratio)]
        for name, model, speed, *ratio in ours
    ]
    head = [
        "Simulator, driver",
        "Chassis",
        "Car-seconds for each second of CPU",
        "Times TORCS",
    ]
    return table(head, [["TORCS, `bt`", base[1], whole(base[2]), ""], *rows])


@section("SCR clients beside TORCS", timed=True, needs="torcs-data and ../shared")
def scr(quick: bool) -> str:
    """`benches/scr.py` races two clients in C through the server, for three laps in `car1-trb1` and
    `car1-ow1` on eight tracks, and compares them with their runs in TORCS 1.3.7. The steady one
    tests the sensors and the clock. The fast one drives at 95% of its limit, where a tiny change
    moves a lap on dirt by up to 1%. The differences are exact; the speed is the median, by the
    clock on the wall.
    """
    return output(sys.executable, "benches/scr.py", *(["--part"] if quick else [])).strip()


@section("Confinement", timed=True)
def confinement(quick: bool) -> str:
    """`cargo bench --bench confinement` runs stock drivers as if they were strangers', six to a
    race. Name drivers after `--` to measure those instead.
    """
    text = cargo_bench("confinement", quick, *(["follower"] if quick else []))
    rows = [
        ["A tick of six confined cars", one(r"cars: (\S+ µs) a tick", text)],
        [
            "The same in real time, with start-up and no viewer",
            one(r"(\S+ of a core)", text),
        ],
    ]
    for count, driver, cost in find(r"^(\d+) races of \d+ . (\w+) .* (\S+ times as long)", text):
        rows.append([f"{count} races of `{driver}`, confined against trusted", cost])
    for count, peak in find(r"memory after (\d+) confined races: (\d+)", text, 2):
        rows.append([f"The host's peak memory after {whole(count)} races", mebibytes(peak)])
    return table(["What", "Cost"], rows)


@section("Seasons", timed=True, needs="GNU time")
def seasons(quick: bool) -> str:
    """`benches/season.sh` runs seasons of six copies of the C template. That is a hard case: it
    does almost nothing, and each car needs [its own statics](security.md#many-races-at-once) and a
    scratch folder. A ratio is the median of five rounds of 512 races, followed by its range.
    """
    rounds, repeats = ("1", "16") if quick else ("5", "256")
    text = output("benches/season.sh", "timings", ROUNDS=rounds, REPEATS=repeats)
    rows = [
        [
            "Two jobs against one, confined: times as fast",
            one(r"fast: confined (.*),", text),
        ],
        ["The same, trusted", one(r", trusted (.*)", text)],
        ["Confined against trusted: times as long", one(r"as long: (.*)", text)],
    ]
    for count, peak in find(r"^(\d+) races: peak memory (\d+)", text, 2):
        rows.append([f"Peak memory for {whole(count)} races", mebibytes(peak)])
    return table(["Measure", "Figure"], rows)


@section("WebAssembly", timed=True, needs="the toolchains that `.ci/wasm --env` installs")
def modules(quick: bool) -> str:
    """`benches/modules.py` races nine cars of one driver on `oval`, as a module and as a library
    under `--trust`. A lap's CPU time is from the difference between a long race and a short one.
    Start-up is the rest of the short one, by the clock: compiling, and planning, which each car of
    a module does for itself. The season has 256 races of six copies of the C template. Each figure
    is the median of five rounds, followed by its range. `RACE_JIT` may name a build with `jit`.
    """
    if "RACE_JIT" not in os.environ:
        output(
            "cargo",
            "build",
            "-q",
            "--release",
            "--features=jit",
            "--target-dir=target/jit",
        )
    programs = os.environ.get("RACE_JIT", "target/jit/release/race"), os.environ["RACE"]
    text = output(sys.executable, "benches/modules.py", *programs, "1" if quick else "5")
    template, ace = (row.split(" | ") for (row,) in find(r"^\w+ \| (.*)", text, 2))
    measures = [
        *(f"A lap on {runtime}, times as long as the library" for runtime in ("Wasmtime", "wasmi")),
        *(f"Start-up {way}, s" for way in ("as a library", "on Wasmtime", "on wasmi")),
    ]
    rows = [list(row) for row in zip(measures, template, ace, strict=True)]
    season = "A season on Wasmtime, times as fast as of confined libraries"
    rows.append([season, one(r"^season: (.*)", text), ""])
    return table(["Measure", "The C template", "`ace`"], rows)


@section("A contest's site", timed=True, needs="Chromium, and `npm ci` in host/viewer")
def site(quick: bool) -> str:
    """`host/viewer/browser/site-bench.js` runs 1,000 settings of `rookie` through three rounds of 3
    laps: heats of 20, a time trial, and seeded heats. The first round is recorded, so each entry
    gets a replay of its own. All times are CPU time. A page's is that of Chromium's main thread
    until the first picture, at 390 px, and is the median of five.
    """
    text = output("node", "host/viewer/browser/site-bench.js", *(["40"] if quick else []))
    rows = [
        ["All races, the site and the feedback", one(r"^from nothing: (.*)", text), ""],
        [
            "Writing all pages but the replays again",
            one(r"^written again: (.*)", text),
            "",
        ],
    ]
    for page, time, size in find(r"^(.*): (\d+ ms), (\d+ kB)", text, 4):
        rows.append([f"Opening {page.lower()}", time, size])
    return table(["Measure", "Time", "Size"], rows)


@section("The viewer", timed=True, needs="Chromium, and `npm ci` in host/viewer")
def viewer(quick: bool) -> str:
    """`npm run bench` in `host/viewer` opens a replay of 16 cars and 100 laps of `track`, in
    headless Chromium at 1920 by 1080 with no GPU. A frame is drawn with every panel open. The
    frames in 3D are of 32 four-wheel cars on `hills`.
    """
    text = output("node", "host/viewer/browser/bench.js", *(["paddock 2 2"] if quick else []))
    patterns = {
        "First picture": r"first picture (\S+ s)",
        "Whole race ready": r"whole race (\S+ s)",
        "Seek, median and longest": r"seek: +median (\S+ ms).* longest (\S+ ms)",
        "Script time of a frame, median and 95th percentile": r"frame: \D+(\S+ ms).*ile (\S+ ms)",
        "File size": r"(?:replay|page) (\S+ MB)",
    }
    rows = [[name, *map(", ".join, find(pattern, text, 2))] for name, pattern in patterns.items()]
    plan = table(["Measure", "`race replay --web`", "Exported page"], rows)
    views = find(r"^3D (\w+): median (\S+ ms), 95th percentile (\S+ ms)", text, 3)
    return plan + "\n\n" + table(["Script time of a 3D frame", "Median", "95th percentile"], views)


@section(
    "Python",
    timed=True,
    needs="`pip install './host/python[bench]'` for this interpreter",
)
def python(_quick: bool) -> str:
    """`host/python/benches/speed.py` takes the CPU time of one thread. Actions are random, and the
    resets that they lead to are included. An agent that has ended and waits for its race makes no
    steps. The observations differ: `CarRacing-v3` draws a picture and `racetrack-v0` fills a grid,
    which takes much of their time. The resets leave out the first, in which `ace` plans.
    """
    text = output(sys.executable, "host/python/benches/speed.py")
    steps = find(r"^(.+?) +(\([\d, ]+\)) +([\d,]+)$", text, 8)
    resets = find(r"^(.+?) +([\d,]+) +(\d+\.\d+) +(-?[\d,]+)$", text, 5)
    return (
        table(["Environment", "Shape of an observation", "Steps a second"], steps)
        + "\n\n"
        + table(["Reset", "Count", "Each, ms", "Growth of memory, KiB"], resets)
    )


@section("Training a policy", timed=True, needs="`pip install ./host/python` for this interpreter")
def training(_quick: bool) -> str:
    """`host/python/examples/train.py` runs on one thread. Its driver then races `sharpy` over three
    laps of 50 generated tracks that it never saw, of the three styles in turn: once from each place
    on the grid, and each alone. The weights depend on the machine's BLAS, so the results vary a
    little.
    """
    with tempfile.TemporaryDirectory() as folder:
        script, entry = "host/python/examples/train.py", str(Path(folder, "pupil.policy"))
        text = output(sys.executable, script, entry, OMP_NUM_THREADS="1")
        checks = json.loads(output(os.environ["RACE"], "drivers", "check", entry, "--json"))
    patterns = {
        "CPU time, with those races, s": r"(\d+) s of CPU +Beats",
        "Tracks won from the front of the grid": r"(\d+) from the front",
        "Tracks won from behind": r"(\d+) from behind",
        "Tracks won from both": r"Beats sharpy on (\d+)",
        "Tracks on which it is quicker alone": r"quicker on (\d+)",
        "Median time saved alone": r"by a median (\S+%)",
    }
    rows = [[name, one(pattern, text)] for name, pattern in patterns.items()]
    warnings = ", ".join(f"`{it['name']}`" for it in checks["checks"] if it["verdict"] == "warn")
    rows.append(["`race drivers check`", f"Passes; warns of {warnings}" if warnings else "Passes"])
    return table(["Measure", "Result"], rows)


@section("Large input", timed=True, needs="GNU time")
def limits(quick: bool) -> str:
    """`benches/limits.py` feeds each reader large files, below its limits and beyond them. A time
    is the least CPU time of three runs.
    """
    cases = ["car.ini"] if quick else []
    text = output(sys.executable, "benches/limits.py", os.environ["RACE"], *cases)
    below = find(r"^\S+ +below +(\S+) s +(\d+) MiB +(\S+) times", text)
    beyond = find(r"^\S+ +beyond +(\S+) s +(\d+) MiB", text)

    def most(runs: list[tuple[str, ...]]) -> str:
        seconds, memory = (max(float(run[column]) for run in runs) for column in (0, 1))
        return f"{seconds:.2f} s and {memory:.0f} MiB"

    growth = [float(run[2]) for run in below]
    rows = [
        [f"Beyond a limit, in {len(beyond)} forms", f"Refused within {most(beyond)}"],
        [
            f"Large, but below the limits, in {len(below)} forms",
            f"Read within {most(below)}",
        ],
        [
            "Those against a tenth of the size",
            f"{min(growth):.0f} to {max(growth):.0f} times",
        ],
    ]
    return table(["Input", "Result"], rows)


@section("Laps of the stock drivers", timed=False)
def laps(_quick: bool) -> str:
    """The best lap of `race track 1 3 fast -d NAME`, which is a flying lap."""
    return ace("laps")


@section("The characters", timed=False)
def characters(_quick: bool) -> str:
    """The example `characters` gives the means for one car: two cars of each character on a
    shuffled grid, six laps with `--boost`, on five stock tracks. Moves are counted by their
    gestures, so revenge is not among the rams.
    """
    return output("cargo", "run", "-q", "--example", "characters").strip()


@section("ace against RARS's champions", timed=False, needs="../shared")
def champions(_quick: bool) -> str:
    """`race FILE 1 5 fast -d ace --no-noise --fuel 68.03` on the historic tracks. The champion is
    the quickest of 16 stock robots of RARS 0.91, each alone for five laps, and "its total" is the
    best total by any of them. The limit is the least lap time found by optimal control on the
    continuous model. Times are in seconds. `longrand` is left out, because a lap of it takes most
    of a tank.
    """
    return ace("champions")


@section("ace in traffic", timed=False, needs="../shared")
def traffic(_quick: bool) -> str:
    """It starts last of 14 for 30 laps on each historic track but `longrand`, with three seeds on
    each. The field is `host/tests/fixtures/veteran.rs`, which imitates RARS's robots and shares no
    traffic code with `ace`. They lap 1% to 32% slower, keep to their own lines, look only ahead and
    never give way, and some spin, crawl or stand. The loss is against its time alone from pole. For
    comparison, with one seed `ace` of commit 756fa71 won 26 of 43, lost 2.78% in the median and
    was wrecked once; on laps of under a minute it won 5 of 11 and lost 4.99%. Among RARS's own
    robots it won 2 of 14 and lost 5.3%, so they may be harder. This `ace` has not raced them.
    """
    return ace("traffic")


@section("ace from the back of the grid", timed=False)
def passing(_quick: bool) -> str:
    """It starts last behind eight `sharpy`, with 20 seeds on each stock track."""
    return ace("passing")


@section("ace in a pack", timed=False)
def pack(_quick: bool) -> str:
    """Twelve `ace` race 50 laps. Contacts are summed over the cars. A car retires beyond 30,000
    damage points.
    """
    return ace("pack")


@section("ace in engine cars", timed=False, needs="../shared")
def cars(_quick: bool) -> str:
    """It drives two laps of each stock track alone, in the stock engine cars and Racer's samples.
    A clean race is one without damage.
    """
    return ace("cars")


@section("Laps beside TORCS", timed=False, needs="torcs-data")
def torcs_laps(_quick: bool) -> str:
    """The best of 20 laps alone, in TORCS's `car1-trb1` on its `g-track-1`. TORCS's own lap was
    measured once.
    """
    return ace("torcs")


@section("Learning", timed=False)
def learning(_quick: bool) -> str:
    """`race learn` starts from two laps of `follower`, and makes 2,000 attempts. Laps are in
    seconds. "Raced" is `learner`'s best in a two-lap race, where it carries less fuel. On `fork`,
    `follower` takes the long way round and `ace` the short cut.
    """
    return ace("learning")


@section("Verdicts of race compare", timed=False)
def verdicts(_quick: bool) -> str:
    """`benches/season.sh` compares two drivers with 200 seeds, under independent noise, for at most
    64 rounds and at an error rate of 5%.
    """
    claims = find(r"^rookie (.*): (\d+) claims in 200", output("benches/season.sh", "claims"), 2)
    rows = [[f"`rookie` {pair}", count] for pair, count in claims]
    return table(["Comparison", "Claims of a difference, of 200"], rows)
