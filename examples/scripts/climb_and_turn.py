#!/usr/bin/env python3
"""Flies the trainer 100 m up and on to a heading of 090, through `hardpoint run --stdio`."""

import json
import subprocess
import sys

ALTITUDE, SINK = "position/altitude-m", "velocity/down-mps"
HEADING, ROLL = "attitude/heading-deg", "attitude/roll-deg"


def within(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


def main() -> None:
    # Further arguments, such as `--record flight.rec`, go to hardpoint.
    command = ["hardpoint", "run", "--stdio", *sys.argv[1:]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as sim:
        assert sim.stdin and sim.stdout
        now: dict[str, float] = json.loads(sim.stdout.readline())["values"]
        wanted_m, trim = now[ALTITUDE] + 100.0, now["controls/pitch"]
        for _ in range(90 * 20):
            bank_deg = within((90.0 - now[HEADING] + 180.0) % 360.0 - 180.0, 20.0)
            climb_error_mps = within(0.2 * (wanted_m - now[ALTITUDE]), 2.5) + now[SINK]
            trim = within(trim + 0.0005 * climb_error_mps, 1.0)
            controls = {
                "controls/roll": within(0.03 * (bank_deg - now[ROLL]), 1.0),
                "controls/pitch": within(trim + 0.02 * climb_error_mps, 1.0),
                "controls/throttle": 0.9,
            }
            request = {"set": controls, "seconds": 0.05, "watch": [ALTITUDE, SINK, HEADING, ROLL]}
            print(json.dumps(request), file=sim.stdin, flush=True)
            reply = json.loads(sim.stdout.readline())
            if reply["errors"]:
                sys.exit("\n".join(reply["errors"]))
            now = reply["values"]
    print(f"{now[ALTITUDE] - wanted_m:+.1f} m from the altitude, heading {now[HEADING]:.1f}")


if __name__ == "__main__":
    main()
