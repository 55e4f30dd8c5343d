#!/usr/bin/env python3
"""Times JSBSim and hardpoint side by side, in turns, and prints the ratios.

    pip install jsbsim
    cargo build --release
    scripts/against_jsbsim.py [--nesc FOLDER]

Both fly trimmed and level at 3,000 m, at 120 Hz. FOLDER holds NASA's F16_*.dml files.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import jsbsim

RATE_HZ = 120
ALTITUDE_M = 3000
FOOT_M = 0.3048
NASA_FILES = ["F16_aero.dml", "F16_prop.dml", "F16_inertia.dml", "F16_control.dml"]
# As in NASA's check case. At the files' default of 35% it is unstable, and tumbles hands-off.
NASA_BALANCE = "model/vrsPositionOfCM=25"
MOST_DRIFT_M = 300
SPEED_KT = {"f16": 300, "c172p": 90}


def check_level(who: str, altitude_m: float) -> None:
    if not abs(altitude_m - ALTITUDE_M) < MOST_DRIFT_M:
        raise SystemExit(f"{who} ended at {altitude_m:.0f} m, so its time would mean nothing")


def jsbsim_step_ns(model: str, seconds: int) -> float:
    fdm = jsbsim.FGFDMExec(None)
    fdm.load_model(model)
    fdm.set_dt(1 / RATE_HZ)
    fdm["ic/h-sl-ft"] = ALTITUDE_M / FOOT_M
    fdm["ic/vc-kts"] = SPEED_KT[model]
    fdm["gear/gear-cmd-norm"] = 0
    fdm.run_ic()
    fdm["propulsion/set-running"] = -1
    fdm["fcs/mixture-cmd-norm"] = 0.75
    fdm.run()
    fdm["simulation/do_simple_trim"] = 1
    steps, run = seconds * RATE_HZ, fdm.run
    start = time.perf_counter()
    for _ in range(steps):
        run()
    wall_s = time.perf_counter() - start
    check_level(f"JSBSim's {model}", fdm["position/h-sl-ft"] * FOOT_M)
    return 1e9 * wall_s / steps


def hardpoint_step_ns(program: Path, aircraft: list[str], count: int, seconds: int) -> float:
    command = [str(program), "run", "--json", "--aircraft", *aircraft]
    command += ["--count", str(count), "--seconds", str(seconds)]
    command += ["--set", f"position/altitude-m={ALTITUDE_M}"]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    check_level(f"hardpoint's {aircraft[0]}", report["values"]["position/altitude-m"])
    return float(1e9 * report["wall_s"] / report["ticks"] / count)


def compare(program: Path, cases: list[tuple[str, list[str], str]], rounds: int) -> None:
    print(
        f"JSBSim {jsbsim.__version__}; nanoseconds for each aircraft and step, median of {rounds}"
    )
    print(f"{'hardpoint':14}{'count':>6}{'ns':>8}  {'JSBSim':8}{'ns':>8}{'ratio':>8}")
    for name, aircraft, peer in cases:
        for count, seconds in [(1, 120), (1000, 10), (10000, 2)]:
            turns = [
                (hardpoint_step_ns(program, aircraft, count, seconds), jsbsim_step_ns(peer, 120))
                for _ in range(rounds)
            ]
            ours, theirs = (statistics.median(side) for side in zip(*turns, strict=True))
            print(f"{name:14}{count:6}{ours:8.0f}  {peer:8}{theirs:8.0f}{theirs / ours:7.1f}x")


def main() -> None:
    built = Path(__file__).resolve().parent.parent / "target" / "release" / "hardpoint"
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--hardpoint", type=Path, default=built, metavar="PROGRAM")
    parser.add_argument("--nesc", type=Path, metavar="FOLDER")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    os.environ["JSBSIM_DEBUG"] = "0"
    cases = [("f16", ["f16"], "f16"), ("trainer", ["trainer"], "c172p")]
    with tempfile.TemporaryDirectory() as folder:
        if options.nesc:
            for name in NASA_FILES:
                shutil.copy(options.nesc / name, folder)
            cases.append(("NASA's F-16", [folder, "--set", NASA_BALANCE], "f16"))
        compare(options.hardpoint.resolve(), cases, options.rounds)


if __name__ == "__main__":
    main()
