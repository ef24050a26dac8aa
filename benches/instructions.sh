#!/bin/bash
# Instructions for a car-step through the real command, counted by callgrind, and peak memory.
# Start-up is subtracted as the difference between a long race and a short one.
#
# Usage: benches/instructions.sh [counts] [memory]   (RACE may name a program that is already built)
# The counts need valgrind and ../shared, and the memory needs GNU time.
set -euo pipefail
cd "$(dirname "$0")/.."
[ -n "${RACE:-}" ] || cargo build --release --quiet
race=$(realpath "${RACE:-target/release/race}")
source=$PWD/drivers/follower/src/lib.rs
tracks=$PWD/../shared/rars/tracks
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT

# Prints the instructions and the ticks of a race: TRACK CARS LAPS.
count() {
    valgrind --tool=callgrind --callgrind-out-file=counts --quiet \
        "$race" "$tracks/$1" "$2" "$3" fast "${driver[@]}" --no-noise --json >result 2>/dev/null
    awk '/^totals:/ { printf "%s ", $2 }' counts
    awk -F'[ ,]+' '/"ticks"/ { print $3 }' result
}

# TRACK CARS SHORT_LAPS LONG_LAPS
row() {
    read -r short short_ticks < <(count "$1" "$2" "$3")
    read -r long long_ticks < <(count "$1" "$2" "$4")
    printf '%-10s %3d cars  %5d instructions a car-step  %d retired\n' "$1" "$2" \
        $(((long - short) / (long_ticks - short_ticks) / $2)) "$(grep -c '"retired"' result || true)"
}

counts() {
    echo "follower:"
    driver=(-d follower)
    row oval2.trk 1 1 12
    row oval2.trk 9 1 12
    row oval2.trk 32 1 12
    row spa.trk 256 1 2

    echo "follower, rebuilt so that it is given the nearby cars, and trusted:"
    sed 's/ | IGNORES_TRAFFIC//' "$source" >watchful.rs
    if cmp -s "$source" watchful.rs; then
        echo "$source: the flag IGNORES_TRAFFIC was not found" >&2
        exit 1
    fi
    "$race" drivers build watchful.rs -o watchful.so >/dev/null 2>&1
    driver=(-d ./watchful.so --trust)
    row oval2.trk 1 1 12
    row oval2.trk 9 1 12
    row oval2.trk 32 1 12
    row spa.trk 256 1 2
}

memory() {
    for laps in ${LAPS:-12 120 1200}; do
        /usr/bin/time -f "9 cars, $laps laps: peak memory %M KiB" "$race" track.trk 9 "$laps" fast 2>&1 >/dev/null | tail -1
    done
}

[ $# -gt 0 ] || set -- counts memory
for part; do
    case $part in
        counts | memory) "$part" ;;
        *) echo "there is no part '$part'; the parts are counts and memory" >&2 && exit 2 ;;
    esac
done
