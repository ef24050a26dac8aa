"""Steps a second of our environments beside others for racing, and the cost of their resets.

Times are CPU time on one thread. Actions are random, and the resets that they lead to are included.
The other environments need the extra `bench`.
"""

import os
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

import race_sim

SECONDS = 2.0
RESETS = 100_000


def rate(call: Callable[[], object], calls: int = 1) -> float:
    """Calls a second of CPU, with the clock read after every `calls` of them."""
    start, done = time.thread_time(), 0
    while (spent := time.thread_time() - start) < SECONDS:
        for _ in range(calls):
            call()
        done += calls
    return done / spent


def report(label: str, space: gymnasium.Space[Any], steps: float) -> None:
    print(f"{label:52} {space.shape!s:>12} {steps:12,.0f}", flush=True)


def started(env: Any) -> Any:
    """Resets an environment, and returns an endless supply of actions for it."""
    env.reset(seed=0)
    env.action_space.seed(0)
    return cycle([env.action_space.sample() for _ in range(251)])


def vector(label: str, count: int, name: str = "Race-v0", **options: Any) -> None:
    envs = gymnasium.make_vec(name, count, threads=1, **options)
    actions = started(envs)
    steps = count * rate(lambda: envs.step(next(actions)), 50)
    report(f"{name}, {count} of {label}", envs.single_observation_space, steps)


def parallel(races: int, cars: int) -> None:
    """Only an agent whose action counts makes a step: not one that has ended and waits."""
    envs = race_sim.ParallelVectorEnv(races, cars, threads=1)
    actions, acted = started(envs), []
    calls = rate(lambda: acted.append(np.count_nonzero(envs.step(next(actions))[4]["acted"])), 50)
    label = f"{races} races of {cars} agents, for each agent"
    report(label, envs.single_observation_space, calls * float(np.mean(acted)))


def single(label: str, name: str, calls: int) -> None:
    env = gymnasium.make(name)
    actions = started(env)

    def step() -> None:
        _, _, terminated, truncated, _ = env.step(next(actions))
        if terminated or truncated:
            env.reset()

    report(label, env.observation_space, rate(step, calls))


def resident_kib() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") >> 10


def resets(label: str, count: int, **options: Any) -> None:
    env = race_sim.RaceEnv(**options)
    for seed in range(count // 10):
        env.reset(seed=seed)
    before, start = resident_kib(), time.thread_time()
    for _ in range(count):
        env.reset()
        if "opponents" in options:
            env.step([0, 0])
    each, growth = (time.thread_time() - start) / count, resident_kib() - before
    print(f"{label:44} {count:8,} {each * 1e3:11.3f} {growth:12,}", flush=True)


if __name__ == "__main__":
    print(f"{'Environment':52} {'Observation':>12} {'Steps/s':>12}")
    vector("the point mass", 256)
    vector("gt with 19 range finders", 256, car="gt", range_finders=True)
    vector("the point mass on 100 tracks", 256, track="road:1-100")
    vector("the point mass", 256, "Race-v1")
    parallel(64, 4)
    single("Race-v0, one point mass", "Race-v0", 100)
    single("Gymnasium's CarRacing-v3", "CarRacing-v3", 1)
    single("highway-env's racetrack-v0", "highway_env:racetrack-v0", 1)
    print(f"\n{'Reset':44} {'Count':>8} {'Each, ms':>11} {'Growth, KiB':>12}")
    resets("The point mass", RESETS)
    resets("gt with 19 range finders", RESETS, car="gt", range_finders=True)
    resets("The point mass on 100 tracks", RESETS, track="road:1-100")
    resets("Against 5 of rookie, with the first step", 2000, opponents=["rookie"] * 5)
    resets("Against ace, with the first step", 200, opponents="ace")
