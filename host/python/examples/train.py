"""Trains a small network from nothing to clean laps with an evolution strategy and NumPy alone.

Each of 256 environments tries its own variation of the weights, and the weights move towards the
variations that got furthest. Usage: python train.py [CURVE.svg], where a curve needs matplotlib.
"""

import sys
import time
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from race_sim import Status

Array = NDArray[Any]
TRACK, POPULATION, GENERATIONS, HIDDEN = "track", 256, 300, 16
SPREAD, RATE = 0.05, 0.015
#: The network sees the two speeds, the room on each side, and the curvature for 100 m ahead.
INPUTS = [0, 1, 4, 5, *range(10, 18)]
GAINS = np.array([3, 3, 1, 1, *[1] * 8], np.float32)
#: What leaving the road costs, m.
PENALTY = 400


def act(weights: Array, observations: Array) -> Array:
    """A network with one hidden layer for each row of `weights`."""
    layers = weights.reshape(len(weights), -1, HIDDEN)
    first, bias, second = layers[:, :-3], layers[:, -3:-2], layers[:, -2:]
    hidden = np.tanh((GAINS * observations[:, INPUTS])[:, None] @ first + bias)
    return np.asarray(second @ hidden.swapaxes(1, 2))[..., 0]


def drive(envs: Any, weights: Array, seeds: list[int]) -> tuple[Array, Array, Array]:
    """One episode in each environment: its progress, how it ended, and its last lap time."""
    observations, _ = envs.reset(seed=seeds)
    progress, ending, lap = np.zeros((3, len(seeds)))
    while (running := ending == Status.RUNNING).any():
        observations, rewards, _, _, info = envs.step(act(weights, observations))
        progress += rewards * running
        ending[running], lap[running] = info["status"][running], info["last_lap_s"][running]
    return progress, ending, lap


def train() -> list[tuple[int, float, float, float]]:
    """Every tenth generation: its number, the progress in 40 s, the clean share, the lap time."""
    envs = gymnasium.make_vec("Race-v0", POPULATION, track=TRACK, laps=9, time_limit=40)
    trial = gymnasium.make_vec("Race-v0", 100, track=TRACK, laps=3)
    random, curve = np.random.default_rng(0), []
    size = (len(INPUTS) + 3) * HIDDEN
    weights = random.normal(0, 0.1, size)
    for generation in range(GENERATIONS + 1):
        # Opposite variations get the same start, so that only the variation tells them apart.
        noise = random.standard_normal((POPULATION // 2, size))
        tried = (weights + SPREAD * np.concatenate([noise, -noise])).astype(np.float32)
        seeds = 2 * random.integers(1000, 1 << 60, POPULATION // 2).tolist()
        progress, ending, _ = drive(envs, tried, seeds)
        score = progress - PENALTY * (ending == Status.OFF_ROAD)
        if generation % 10 == 0:
            _, ending, laps = drive(trial, weights[None], list(range(100)))
            clean = ending == Status.FINISHED
            lap = laps[clean].mean() if clean.any() else np.nan
            curve.append((generation, progress.mean(), clean.mean(), lap))
            print("{:4}: {:5.0f} m, {:4.0%} drive 3 clean laps, lap {:.2f} s".format(*curve[-1]))
        plus, minus = np.split(score.argsort().argsort() / POPULATION, 2)
        step = (plus - minus) @ noise
        weights += RATE * (1 - generation / (GENERATIONS + 1)) * step / (step.std() + 1e-9)
    return curve


def plot(curve: list[tuple[int, float, float, float]], path: str) -> None:
    from matplotlib.figure import Figure

    generations, progress, clean, laps = np.array(curve).T
    figure = Figure((9, 2.6), layout="constrained")
    series = {"Progress in 40 s, m": progress, "Clean runs, %": 100 * clean, "Lap time, s": laps}
    for axes, (title, values) in zip(figure.subplots(1, 3), series.items(), strict=True):
        axes.plot(generations, values, marker=".")
        axes.set(title=title, xlabel="Generation")
    figure.savefig(path)


if __name__ == "__main__":
    learnt = train()
    print(f"{time.process_time():.0f} s of CPU")
    if len(sys.argv) > 1:
        plot(learnt, sys.argv[1])
