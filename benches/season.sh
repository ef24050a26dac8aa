#!/bin/bash
# What seasons cost, and how often `race compare` finds a difference.
#
# Usage: benches/season.sh [timings] [counts] [claims]   (RACE may name a program that is already built)
# The timings need an idle machine, GNU time and cc. ROUNDS, an odd number, and REPEATS set their size.
# The counts need valgrind and ../shared.
set -euo pipefail
cd "$(dirname "$0")/.."
[ -n "${RACE:-}" ] || cargo build --release --quiet
race=$(realpath "${RACE:-target/release/race}")
oval2=$PWD/../shared/rars/tracks/oval2.trk
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT

# Runs season.toml from nothing, and prints its seconds and its peak memory in KiB.
timed() {
    rm -rf season
    /usr/bin/time -o time -f '%e %M' "$race" season "$@" >/dev/null 2>&1
    cat time
}
ratio() { awk "BEGIN { printf \"%.2f\n\", $1 / $2 }"; }
# Prints the median and the range of a file's numbers.
median() { sort -n "$1" | awk '{ n[NR] = $1 } END { print n[(NR + 1) / 2], "(" n[1], "to", n[NR] ")" }'; }

# Prints the instructions and the car-steps of 64 one-car races: NOISE LAPS.
count() {
    printf 'entries = ["follower"]\ntracks = ["%s"]\ncars = 1\nrepeats = 64\nreplays = 0\nnoise = %s\nlaps = %d\n' "$oval2" "$@" >season.toml
    rm -rf season
    valgrind --tool=callgrind --callgrind-out-file=counts --quiet "$race" season -j 1 >/dev/null 2>&1
    awk '/^totals:/ { printf "%s ", $2 }' counts
    grep -oh '"ticks":[0-9]*' season/races/* | awk -F: '{ sum += $2 } END { print sum }'
}

# How often 200 comparisons under independent noise end in a claim: A B.
count_claims() {
    for seed in $(seq 200); do
        "$race" compare "$1" "$2" -t oval,paddock --laps 1 --rounds 64 --independent --seed "$seed"
    done | grep -cE '^(Better|Worse)' || true
}

timings() {
    # Six strangers: copies of the C template, which does little work of its own.
    "$race" drivers new guest --lang c >/dev/null 2>&1
    mkdir entries
    "$race" drivers build guest -o entries/guest1.so >/dev/null 2>&1
    for copy in 2 3 4 5 6; do cp entries/guest1.so entries/guest$copy.so; done
    strangers() { printf 'entries = ["entries/"]\ntracks = ["track", "oval"]\nreplays = 0\nlaps = %d\nrepeats = %d\n' "$@" >season.toml; }

    local size=${REPEATS:-256}
    strangers 5 "$size"
    for _ in $(seq "${ROUNDS:-5}"); do
        read -r one _ < <(timed --trust -j 1)
        read -r two _ < <(timed --trust -j 2)
        read -r confined _ < <(timed -j 2)
        read -r confined_one _ < <(timed -j 1)
        ratio "$confined_one" "$confined" >>confined-gains
        ratio "$one" "$two" >>trusted-gains
        ratio "$confined" "$two" >>costs
    done
    echo "$((2 * size)) races, two jobs against one, times as fast: confined $(median confined-gains), trusted $(median trusted-gains)"
    echo "confined against trusted, times as long: $(median costs)"
    for repeats in $((2 * size)) $((20 * size)); do
        strangers 1 $repeats
        read -r _ memory < <(timed)
        echo "$((2 * repeats)) races: peak memory $memory KiB"
    done
}

counts() {
    for noise in false true; do
        read -r short short_steps < <(count $noise 1)
        read -r long long_steps < <(count $noise 12)
        echo "side by side, noise $noise: $(((long - short) / (long_steps - short_steps))) instructions a car-step"
    done
}

claims() {
    echo "rookie against itself: $(count_claims rookie rookie) claims in 200"
    echo "rookie against itself 0.5% faster: $(count_claims rookie rookie:cornering=0.71) claims in 200"
}

[ $# -gt 0 ] || set -- timings counts claims
for part; do
    case $part in
        timings | counts | claims) "$part" ;;
        *) echo "there is no part '$part'; the parts are timings, counts and claims" >&2 && exit 2 ;;
    esac
done
