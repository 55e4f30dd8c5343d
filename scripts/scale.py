#!/usr/bin/env python3
"""Times each command on a usual input and on one ten times the size, and prints both.

    cargo build --release
    scripts/scale.py [JOB ...]

It makes its own inputs in a temporary folder, which needs about 1 GB. A ratio of ten or less means
that the cost grows no faster than the job. It runs on Linux and macOS.
"""

import argparse
import json
import math
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

RATE_HZ = 120
HIGH = "--set position/altitude-m=4000"
PICTURE = "--screenshot picture.png --size 320x180"


@dataclass
class Cost:
    wall_s: float
    processor_s: float
    memory_mb: float


@dataclass
class Desk:
    """A folder to work in, away from the user's own plugins and settings."""

    program: Path
    folder: Path

    def run(self, line: str) -> Cost:
        homes = {f"XDG_{kind}_HOME": str(self.folder.parent) for kind in ["CACHE", "DATA", "STATE"]}
        with (self.folder / "out").open("wb") as out, (self.folder / "err").open("wb") as err:
            start = time.perf_counter()
            child = subprocess.Popen(
                [str(self.program), *shlex.split(line)],
                cwd=self.folder,
                env=os.environ | homes,
                stdout=out,
                stderr=err,
            )
            _, child.returncode, used = os.wait4(child.pid, 0)
        if child.returncode:
            raise SystemExit(f"`hardpoint {line}` failed:\n{(self.folder / 'err').read_text()}")
        memory_mb = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Cost(time.perf_counter() - start, used.ru_utime + used.ru_stime, memory_mb)

    def write(self, name: str, lines: Iterable[str]) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w") as file:
            file.writelines(line + "\n" for line in lines)


# Given 1 or 10, a job makes its inputs and yields what to time: a name and a command line.
Steps = Iterator[tuple[str, str]]


def recording(_: Desk, times: int) -> Steps:
    """1 and 10 hours"""
    seconds = 3600 * times
    yield "record", f"run --aircraft dart {HIGH} --seconds {seconds} --record a.rec"
    yield "seek", f"replay a.rec --seek {seconds - 1} --values"
    yield "export", "replay a.rec --acmi a.acmi"
    yield "verify", "replay a.rec --verify"


BATTLE = """version = 1
title = "Battle"
[player]
aircraft = "f16"
team = "blue"
at = {{ north = "0 km", east = "0 km", altitude = "4000 m" }}
[[place]]
type = "f16"
team = "blue"
at = {{ north = "2 km", east = "0 km", altitude = "4000 m" }}
heading = "0 deg"
count = {count}
spacing = "100 m"
orders = ["weapon gun"]
set = {{ "controls/trigger" = 1 }}"""


def battle(desk: Desk, times: int) -> Steps:
    """1,000 and 10,000 rounds in the air for 5 s"""
    desk.write("battle.toml", [BATTLE.format(count=math.ceil(3.4 * times))])
    flight = "run battle.toml --seconds 5"
    yield "fly", flight
    yield "record", f"{flight} --record a.rec"
    yield "seek", "replay a.rec --seek 4 --values"
    yield "export", "replay a.rec --acmi a.acmi"


def trace(_: Desk, times: int) -> Steps:
    """1 and 10 minutes of every tick"""
    flight = f"run --aircraft f16 {HIGH} --seconds {60 * times}"
    yield "write", f"{flight} --trace a.csv"
    yield "fly as inputs", f"{flight} --inputs a.csv"


def inputs(desk: Desk, times: int) -> Steps:
    """6 minutes and an hour, with a row for every tick"""

    def rows() -> Iterator[str]:
        yield "time/sim-s,controls/pitch,controls/roll,controls/yaw"
        for tick in range(360 * times * RATE_HZ):
            wave = 0.01 * math.sin(tick / 50)
            yield f"{tick / RATE_HZ:.5f},{wave:.5f},{-wave:.5f},{wave / 2:.5f}"

    desk.write("a.csv", rows())
    yield "fly", f"run --aircraft dart {HIGH} --inputs a.csv"


def fleet(_: Desk, times: int) -> Steps:
    """1,000 and 10,000 aircraft for 1 s"""
    flight = f"run {HIGH} --count {1000 * times} --seconds"
    yield "fly", f"{flight} 1"
    yield "save", f"{flight} 0 --at '0 save a.json'"
    yield "load", "run --seconds 0 --at '0 load a.json'"
    yield "record", f"{flight} 1 --record a.rec"
    yield "seek", "replay a.rec --seek 0.55 --values"
    yield "export", "replay a.rec --acmi a.acmi"
    yield "picture", f"{flight} 0 --at '0 view chase' {PICTURE}"


def plugins(desk: Desk, times: int) -> Steps:
    """50 and 500 add-ons, half of them libraries"""
    desk.run("plugins --json")
    listed = json.loads((desk.folder / "out").read_text())["plugins"]
    library = next(Path(plugin["file"]) for plugin in listed if plugin["id"] == "dart")
    code = library.read_bytes()
    desk.run("new --lang toml plane")
    for number in range(25 * times):
        copy = shutil.copytree(desk.folder / "plane", desk.folder / f"all/plane{number}")
        (copy / "notes.toml").write_text(f"# {number}\n")
        # An id of the same length makes it another aircraft.
        name = f"{chr(ord('a') + times)}{number:03}"
        path = desk.folder / "all" / f"{name}{library.suffix}"
        path.write_bytes(code.replace(b"dart", name.encode()))
    yield "first start", "run --plugins all --seconds 0"
    yield "start", "run --plugins all --seconds 0"
    yield "list", "plugins --plugins all"
    yield "watch for 3 s", "run --plugins all --realtime --seconds 3"


def model_lines(tables: int, side: int) -> Iterator[str]:
    """A body whose drag is the sum of so many tables of angle of attack and Mach number."""

    def variable(name: str, units: str, more: str = "", inside: str = "") -> str:
        start = f'<variableDef name="{name}" varID="{name}" units="{units}" {more}>'
        return f"{start}{inside}</variableDef>"

    chance = random.Random(1)
    yield "<DAVEfunc>"
    yield variable("totalMass", "kg", 'initialValue="1000"', "<isOutput/>")
    yield variable("referenceWingArea", "m2", 'initialValue="1"', "<isOutput/>")
    for axis in ["Roll", "Pitch", "Yaw"]:
        yield variable(f"bodyMomentOfInertia_{axis}", "kgm2", 'initialValue="1000"', "<isOutput/>")
    for name, units in [("angleOfAttack", "deg"), ("mach", "nd")]:
        yield variable(name, units, "", "<isInput/>")
        points = ", ".join(f"{point / side:.4f}" for point in range(side))
        yield f'<breakpointDef bpID="{name}_at"><bpVals>{points}</bpVals></breakpointDef>'
    for table in range(tables):
        yield variable(f"d{table}", "nd")
        yield f'<function name="f{table}"><independentVarRef varID="angleOfAttack"/>'
        yield f'<independentVarRef varID="mach"/><dependentVarRef varID="d{table}"/>'
        yield "<functionDefn><griddedTableDef><breakpointRefs>"
        yield '<bpRef bpID="angleOfAttack_at"/><bpRef bpID="mach_at"/></breakpointRefs><dataTable>'
        for _ in range(side):
            yield "".join(f"{chance.random() / tables:.2e}, " for _ in range(side))
        yield "</dataTable></griddedTableDef></functionDefn></function>"
    terms = "".join(f"<ci>d{table}</ci>" for table in range(tables))
    total = f"<calculation><math><apply><plus/>{terms}</apply></math></calculation><isOutput/>"
    yield variable("totalCoefficientOfDrag", "nd", "", total)
    yield "</DAVEfunc>"


def daveml(desk: Desk, times: int) -> Steps:
    """5 and 50 MB"""
    for name, tables, side in [("large", 5, 316), ("small", 3600, 10)]:
        desk.write(f"{name}/a.dml", model_lines(tables * times, side))
        yield f"fly, {name} tables", f"run open-air --aircraft ./{name} --seconds 1"
        yield f"check, {name} tables", f"check {name}/a.dml"


def runways(desk: Desk, times: int) -> Steps:
    """5,000 and 50,000 runways"""

    def rows() -> Iterator[str]:
        chance = random.Random(1)
        ends = [f"{end}_{it}" for end in ["le", "he"] for it in ["latitude_deg", "longitude_deg"]]
        yield ",".join(["airport_ident", "surface", "le_ident", "he_ident", *ends])
        for number in range(5000 * times):
            # Half of the world's runways are in one country.
            if number % 2:
                north, east = chance.uniform(25, 49), chance.uniform(-125, -70)
            else:
                north, east = chance.uniform(-55, 70), chance.uniform(-179, 179)
            yield f"X{number},ASP,36,18,{north:.5f},{east:.5f},{north + 0.02:.5f},{east:.5f}"

    desk.write("runways.csv", rows())
    yield "import", "scenery import runways.csv --out world"
    flight = "run approach --scenery world --airport X1"
    yield "start", f"{flight} --seconds 0"
    yield "land", f"{flight} --seconds 300 --at '0 autopilot land'"
    yield "picture", f"{flight} --seconds 0 {PICTURE}"


JOBS: dict[str, Callable[[Desk, int], Steps]] = {
    job.__name__: job for job in [recording, battle, trace, inputs, fleet, plugins, daveml, runways]
}


def measure(program: Path, home: Path, name: str, times: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory(dir=home) as folder:
        desk = Desk(program, Path(folder))
        # The first run of all unpacks the stock plugins and tries them.
        desk.run("run --seconds 0")
        return {step: desk.run(line) for step, line in JOBS[name](desk, times)}


def main() -> None:
    built = Path(__file__).resolve().parent.parent / "target" / "release" / "hardpoint"
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"of {', '.join(JOBS)}")
    parser.add_argument("--hardpoint", type=Path, default=built, metavar="PROGRAM")
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(JOBS):
        parser.error(f"there is no job {', '.join(unknown)}")
    print(f"{'':24}{'seconds':>16}{'processor seconds':>24}{'MB':>14}")
    with tempfile.TemporaryDirectory() as home:
        for name in options.jobs or JOBS:
            print(f"{name}: {JOBS[name].__doc__}", flush=True)
            program = options.hardpoint.resolve()
            small, large = (measure(program, Path(home), name, times) for times in [1, 10])
            for step, a in small.items():
                b = large[step]
                print(
                    f"  {step:22}{a.wall_s:8.2f}{b.wall_s:8.2f}"
                    f"{a.processor_s:9.2f}{b.processor_s:8.2f}{b.processor_s / a.processor_s:6.1f}x"
                    f"{a.memory_mb:7.0f}{b.memory_mb:7.0f}"
                )


if __name__ == "__main__":
    main()
