#!/bin/sh
# Races nine cars for 20 laps of g-track-1 in Debian's TORCS and then in race, and compares their
# speeds in simulated car-seconds for each second of CPU, start-up and drivers included.
#
# Usage: benches/torcs.sh [DRIVER]   (ace by default; RACE names a program that is already built)
# It needs the packages torcs and time, and ../shared.
set -eu
cd "$(dirname "$0")/.."
[ -n "${RACE:-}" ] || cargo build --release --quiet
race=${RACE:-target/release/race}
driver=${1:-ace}
bench=../shared/torcs/bench
torcs=/usr/share/games/torcs
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

theirs=$(sh "$bench/torcs-bench.sh" "$bench/nine.xml")
/usr/bin/time -o "$scratch/time" -f '%U %S' "$race" "$torcs/tracks/road/g-track-1/g-track-1.xml" 9 20 fast --driver "$driver" \
    --car "$torcs/cars/car1-trb1" --json >"$scratch/result"

tr ',' '\n' <"$scratch/result" | awk -v theirs="$theirs" -v cpu="$(cat "$scratch/time")" -v driver="$driver" '
    function report(name, seconds, cpu) {
        printf "%-22s %7.0f car-seconds in %5.2f s of CPU: %7.0f a second\n", name, seconds, cpu, seconds / cpu
        return seconds / cpu
    }
    /"total_time_s"/ { seconds += $2 }
    /"status": *"finished"/ { finished++ }
    END {
        split(theirs, torcs, /[ =]/)
        split(cpu, ours, " ")
        base = report("TORCS, bt", torcs[4], torcs[6])
        ratio = report("race, " driver, seconds, ours[1] + ours[2]) / base
        printf "%.0f times as fast; %d of 9 finished. Both step at 500 Hz; TORCS has four wheels to our two.\n", ratio, finished
        exit ratio < 10
    }'
