#!/usr/bin/env python3
"""Runs the benchmarks, and writes their figures into docs/performance.md.

Each section is replaced as soon as it is measured, and the rest of the page stays as it is.
RACE may name a program that is already built; otherwise the release build is made.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import textwrap
import time
from pathlib import Path

from sections import ROOT, SECTIONS, BenchmarkError, Section, output

PAGE = ROOT / "docs/performance.md"
GROUPS = {
    "exact": [name for name, section in SECTIONS.items() if not section.timed],
    "timed": [name for name, section in SECTIONS.items() if section.timed],
}


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else platform.machine()
    rust = output("rustc", "--version").split()[1]
    return f"{os.cpu_count()} cores of {processor}, with Rust {rust}"


def paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 120, break_on_hyphens=False)


def render(name: str, section: Section, figures: str) -> str:
    kind = "Timed" if section.timed else "Exact"
    origin = f"*{kind}. From `benches/figures.py {name}` on {machine()}.*"
    return "\n\n".join([f"## {section.title}", origin, paragraph(section.method), figures]) + "\n"


def store(title: str, text: str) -> None:
    """Replaces one section of the page, or adds it at the end."""
    parts = re.split(r"\n(?=## )", PAGE.read_text(encoding="utf-8"))
    old = [at for at, part in enumerate(parts) if part.startswith(f"## {title}\n")]
    if old:
        parts[old[0]] = text
    else:
        parts.append(text)
    draft = PAGE.with_name(f".{PAGE.name}.{os.getpid()}")
    try:
        draft.write_text("\n".join(parts), encoding="utf-8")
        draft.replace(PAGE)
    finally:
        draft.unlink(missing_ok=True)


def parse_arguments() -> argparse.Namespace:
    listing = [
        f"  {name:14}{'timed' if section.timed else 'exact':7}{section.needs}".rstrip()
        for name, section in SECTIONS.items()
    ]
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(["sections, and what they need beyond Rust and cc:", *listing]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help="a section, exact or timed; by default all"
    )
    parser.add_argument(
        "--quick",
        action="store_true",
        help="only try the benchmarks: print their shortest form, and leave the page alone",
    )
    arguments = parser.parse_args()
    words = arguments.sections or SECTIONS
    arguments.sections = [name for word in words for name in GROUPS.get(word, [word])]
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section `{name}`; --help lists them")
    return arguments


def main() -> None:
    arguments, failed = parse_arguments(), []
    if "RACE" not in os.environ:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    os.environ["RACE"] = str(Path(os.environ.get("RACE", ROOT / "target/release/race")).resolve())
    for name in arguments.sections:
        section, start = SECTIONS[name], time.monotonic()
        try:
            text = render(name, section, section.measure(arguments.quick))
        except BenchmarkError as error:
            needs = f" It needs {section.needs}." if section.needs else ""
            print(f"{name}: {error}.{needs}", file=sys.stderr)
            failed.append(name)
            continue
        if arguments.quick:
            print(text, flush=True)
        else:
            store(section.title, text)
        print(f"{name}: measured in {time.monotonic() - start:.0f} s", file=sys.stderr)
    sys.exit(f"not measured, and left as they were: {' '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
