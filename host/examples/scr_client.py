#!/usr/bin/env python3
"""A small SCR client. Start `race -d scr`, and then `python3 scr_client.py [PORT]`."""

import re
import socket
import sys

#: The directions of the 19 range finders, in degrees. Negative is left.
ANGLES = range(-90, 91, 10)
AHEAD = ANGLES.index(0)
#: The speeds at which it leaves each gear for the next, m/s.
UPSHIFTS = (12, 22, 32, 42)

Sensors = dict[str, list[float]]


def drive(sensors: Sensors) -> dict[str, float]:
    """Follows the middle of the road, as fast as the view ahead allows."""
    [angle], [track_pos] = sensors["angle"], sensors["trackPos"]
    speed = sensors["speedX"][0] / 3.6
    # Off the road, every range finder reads -1.
    target = 2.4 * max(sensors["track"][AHEAD], 5.0) ** 0.6
    return {
        "steer": 2.5 * angle - 20 * track_pos / (abs(speed) + 10),
        # Full throttle at a low speed would spin the wheels.
        "accel": min(0.3 * (target - speed), 0.3 + speed / 60),
        "brake": min(0.1 * (speed - target), 0.6),
        "gear": 1 + sum(speed > upshift for upshift in UPSHIFTS),
    }


def parse(state: str) -> Sensors:
    groups = re.findall(r"\((\w+) ([^)]*)\)", state)
    return {name: [float(word) for word in values.split()] for name, values in groups}


def identify(link: socket.socket, server: tuple[str, int]) -> None:
    """Greets the server every second, until it answers."""
    link.settimeout(1.0)
    while True:
        link.sendto(f"SCR(init {' '.join(map(str, ANGLES))})".encode(), server)
        try:
            if link.recv(1000).startswith(b"***identified***"):
                break
        except (TimeoutError, ConnectionResetError):
            pass
    link.settimeout(None)


def main() -> None:
    server = ("127.0.0.1", int(sys.argv[1]) if len(sys.argv) > 1 else 3001)
    last_lap = 0.0
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as link:
        identify(link, server)
        while not (state := link.recv(1000).decode()).startswith("***shutdown***"):
            sensors = parse(state)
            if sensors["lastLapTime"] != [last_lap]:
                [last_lap] = sensors["lastLapTime"]
                print(f"A lap in {last_lap:.3f} s")
            action = "".join(f"({name} {value:g})" for name, value in drive(sensors).items())
            link.sendto(action.encode(), server)


if __name__ == "__main__":
    main()
