#!/bin/sh
# Races nine cars for 20 laps of g-track-1 in Debian's TORCS and then in race, and compares their
# speeds in simulated car-seconds for each second of CPU, start-up and drivers included.
#
# Usage: benches/torcs.sh [DRIVER...]   (RACE may name a program that is already built)
# It needs the packages torcs and time, and ../shared.
set -eu
cd "$(dirname "$0")/.."
[ -n "${RACE:-}" ] || cargo build --release --quiet
[ $# -gt 0 ] || set -- rookie sharpy ace
race=${RACE:-target/release/race}
bench=../shared/torcs/bench
torcs=/usr/share/games/torcs
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

theirs=$(sh "$bench/torcs-bench.sh" "$bench/nine.xml")
base=$(echo "$theirs" | sed 's/.*per_cpu_s=\([0-9]*\).*/\1/')
echo "Car-seconds for each second of CPU. Both step at 500 Hz; TORCS has four wheels to our two."
printf '%-14s %6d\n' "TORCS, bt" "$base"

for driver; do
    /usr/bin/time -o "$scratch/time" -f '%U %S' "$race" "$torcs/tracks/road/g-track-1/g-track-1.xml" \
        9 20 fast --driver "$driver" --car "$torcs/cars/car1-trb1" --json >"$scratch/result"
    tr ',' '\n' <"$scratch/result" |
        awk -F: -v base="$base" -v cpu="$(cat "$scratch/time")" -v name="race, $driver" '
            /"total_time_s"/ { seconds += $2 }
            /"status": *"finished"/ { finished++ }
            END {
                split(cpu, part, " ")
                speed = seconds / (part[1] + part[2])
                printf "%-14s %6d  %4.1f times TORCS; %d of 9 finished\n", name, speed, speed / base, finished
            }'
done
