#!/bin/sh
# Races nine cars for 20 laps of g-track-1 in Debian's TORCS and then in race, and compares their
# speeds in simulated car-seconds for each second of CPU, start-up and drivers included.
# They take turns for ROUNDS rounds, an odd number that is 5 by default.
# Each ratio is taken within a round.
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
models="four-wheel single-track"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# DRIVER MODEL: prints its speed in race. Fails unless all nine cars finish.
ours() {
    /usr/bin/time -o "$scratch/time" -f '%U %S' "$race" "$torcs/tracks/road/g-track-1/g-track-1.xml" \
        9 20 fast --driver "$1" --car "$torcs/cars/car1-trb1" --model "$2" --rules torcs --json \
        >"$scratch/result"
    awk -F: -v cpu="$(cat "$scratch/time")" '
        /"total_time_s"/ { seconds += $2 }
        /"status": *"finished"/ { finished++ }
        END { split(cpu, part, " "); print seconds / (part[1] + part[2]); exit finished != 9 }
    ' "$scratch/result"
}

# NAME SPEED BASE
note() { echo "$2 $3" | awk '{ print $1, $1 / $2 }' >>"$scratch/$1.speeds"; }

for _ in $(seq "${ROUNDS:-5}"); do
    base=$(sh "$bench/torcs-bench.sh" "$bench/nine.xml" | sed 's/.*per_cpu_s=\([0-9]*\).*/\1/')
    note "TORCS four-wheel" "$base" "$base"
    for driver; do
        for model in $models; do
            speed=$(ours "$driver" "$model")
            note "${driver##*/} $model" "$speed" "$base"
        done
    done
done

# DRIVER MODEL
report() {
    speeds="$scratch/${1##*/} $2.speeds"
    median=$(sort -n "$speeds" | awk '{ speed[NR] = $1 } END { print speed[(NR + 1) / 2] }')
    sort -n -k2 "$speeds" | awk -v name="$1" -v model="$2" -v speed="$median" '
        { ratio[NR] = $2 }
        END { printf "%-8s %-12s %6d  %4.1f times TORCS (%.1f to %.1f)\n", name, model, speed, ratio[(NR + 1) / 2], ratio[1], ratio[NR] }'
}

echo "Car-seconds for each second of CPU. All step at 500 Hz."
report TORCS four-wheel
for model in $models; do
    for driver; do report "$driver" "$model"; done
done
