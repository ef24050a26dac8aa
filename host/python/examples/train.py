"""From nothing to a contest entry: imitates `ace`, improves by self-play, and exports a driver.

It needs only NumPy, and a few minutes of one core. Usage: python train.py [NAME.policy]
"""

import os
import sys
import time
from collections.abc import Iterator
from copy import deepcopy
from itertools import pairwise
from pathlib import Path
from typing import Any

# The matrices are too small to gain from threads. NumPy reads this when it is imported.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import numpy as np
from numpy.typing import NDArray

import race_sim
from race_sim import Status

Array = NDArray[Any]

#: What the policy sees and how it acts. Every environment here must agree on these. A narrow action
#: is in proportion to the tyre's slip, so its direction is that of the force.
OPTIONS: dict[str, Any] = {"repeat": 3, "nearby": 2, "behind": 0, "wide_actions": False}
TRAINING_TRACKS = ["road:1-100", "street:1-100", "oval:1-100"]
UNSEEN_TRACKS = [f"{('road', 'street', 'oval')[n % 3]}:{1000 + n}" for n in range(50)]
#: It leaves some grip and some road for the errors of an imitator.
EXPERT = "ace:grip=0.93:margin=1"

IMITATION_ROUNDS = 6
GENERATIONS, UPDATES = 10, 200  #: Of self-play, and of PPO in each.
RACES, CARS, STEPS = 256, 3, 24  #: In each update.
DISCOUNT, TRACE, CLIP = 0.975, 0.85, 0.2
#: The deviation of the noise on the steering and the pedal, as self-play begins.
EXPLORATION = np.array([0.1, 0.2], np.float32)
#: A car pays for being within MARGIN of an edge, and one that is LOST beyond it starts again, m.
MARGIN, LOST = 1.2, 6.0
#: What a step on the edge costs, and the damage that retires a car, in metres of progress.
EDGE_COST, DAMAGE_COST = 8, 2000
#: The critic's 0 and its unit, in metres of discounted progress.
USUAL_VALUE, VALUE_UNIT = 220, 100

random = np.random.default_rng(0)


class Network:
    """A perceptron that gives the mirror image of its outputs for that of its inputs.

    The signs say which of each change sign in a mirror. Left turns then teach it right turns too.
    """

    def __init__(self, input_signs: list[int], output_signs: list[int]) -> None:
        # In a mirror, the units of a hidden layer are in reverse order.
        mirrors = [np.diag(input_signs), *[np.eye(64)[::-1]] * 3, np.diag(output_signs)]
        self._mirrors = list(pairwise(mirror.astype(np.float32) for mirror in mirrors))
        self.layers: list[Array] = []
        for before, after in self._mirrors:
            matrix = random.standard_normal((len(before), len(after)), np.float32)
            self.layers.append((matrix + before @ matrix @ after) / len(before) ** 0.5)
        self.layers[-1] *= 0.03
        self._momenta = [np.zeros_like(matrix) for matrix in self.layers]

    def __call__(self, values: Array) -> Array:
        self._inputs = [values]
        for matrix in self.layers[:-1]:
            self._inputs.append(np.maximum(self._inputs[-1] @ matrix, 0))
        return np.asarray(self._inputs[-1] @ self.layers[-1])

    def descend(self, slope: Array, rate: float) -> None:
        """Takes a step of the optimiser Muon, given the loss's slope by the last outputs."""
        for depth in reversed(range(len(self.layers))):
            matrix, values, momentum = self.layers[depth], self._inputs[depth], self._momenta[depth]
            gradient, (before, after) = values.T @ slope, self._mirrors[depth]
            momentum += 0.1 * (gradient + before @ gradient @ after - momentum)
            if depth > 0:
                slope = np.dot(slope, matrix.T) * (values > 0)
            matrix -= rate * (0.2 if matrix is self.layers[-1] else 1) * orthogonalised(momentum)


def orthogonalised(matrix: Array) -> Array:
    """The matrix with its singular values brought near 1, by the Newton-Schulz iteration."""
    matrix = matrix / (np.linalg.norm(matrix) + 1e-20)
    for _ in range(5):
        square = matrix.T @ matrix
        matrix = 3.4445 * matrix + matrix @ (2.0315 * square @ square - 4.775 * square)
    return np.asarray(matrix)


def features(names: list[str]) -> tuple[Array, list[int]]:
    """The networks' inputs as sums of the observation's values and of 1, and their mirror signs.

    They leave out the accelerations, which echo the last action: an imitator would copy that.
    """
    *rows, one = np.eye(len(names) + 1, dtype=np.float32)
    value = dict(zip(names, rows, strict=True))
    speed, left, right = value["forward_speed"], value["to_left"], value["to_right"]
    bearing, start = value["alpha"] - value["angle"], 0
    even = [one, speed - 0.7 * one, 2 * speed - 0.8 * one, left + right - 1.8 * one]
    odd = [value["lateral_speed"], 2 * bearing, (left - right) / 2]
    for name, row in value.items():
        if name.startswith("curvature"):
            # One scale suits hairpins and one fast bends. The third is the road's direction there.
            end = int(name.removeprefix("curvature_"))
            bearing, start = bearing + row * (end - start) / 50, end
            odd += [0.5 * row, 2.5 * row, bearing * (20 / end) ** 0.5]
        elif name.startswith("nearby"):
            (odd if "left" in name else even).append(row * (3 if name.endswith("ahead") else 1))
    return np.column_stack(even + odd), [1] * len(even) + [-1] * len(odd)


class Learner:
    """A policy and the critic that judges its states, behind a fixed layer of features."""

    def __init__(self) -> None:
        self.env = race_sim.RaceEnv(version=1, **OPTIONS)
        self._features, signs = features(self.env.observation_names)
        self.policy, self.critic = Network(signs, [-1, 1]), Network(signs, [1])
        # Imitation shows no other cars, so at first they must make no difference.
        is_traffic = [name.startswith("nearby") for name in self.env.observation_names]
        self.policy.layers[0][self._features[:-1][is_traffic].any(axis=0)] = 0

    def inputs(self, observations: Array) -> Array:
        rows = observations.reshape(-1, observations.shape[-1])
        return np.asarray(np.tanh(rows @ self._features[:-1] + self._features[-1]))

    def export(self, path: Path) -> Path:
        layers: list[Any] = [(self._features[:-1], self._features[-1]), "tanh"]
        for matrix in self.policy.layers:
            layers += [(matrix, None), "relu"]
        return race_sim.export_driver(layers[:-1], path, self.env, rescue=True)


def batches(rows: Array, size: int) -> Iterator[Array]:
    yield from np.array_split(random.permutation(rows), max(1, len(rows) // size))


def imitate(learner: Learner) -> None:
    """DAgger: `ace` labels every state, and the policy takes a growing share of the driving."""
    seen, labels = [], []
    for round_ in range(IMITATION_ROUNDS):
        # `ace` keeps its plans for eight tracks.
        seeds = f"{2 * round_ + 1}-{2 * round_ + 2}"
        tracks = [f"road:{seeds}", f"street:{seeds}", f"oval:{round_ + 1}"]
        envs = race_sim.RaceVectorEnv(32, 1, version=1, track=tracks, expert=EXPERT, **OPTIONS)
        (observations, _), share = envs.reset(seed=1000 * round_), 0.6**round_
        for _ in range(400):
            seen.append(learner.inputs(observations))
            labels.append(envs.expert_action())
            actions = share * labels[-1] + (1 - share) * learner.policy(seen[-1])
            observations, *_ = envs.step(actions + random.normal(0, 0.05, actions.shape))
        inputs, targets = np.concatenate(seen), np.concatenate(labels)
        lessons = [rows for _ in range(5) for rows in batches(np.arange(len(inputs)), 512)]
        for done, rows in enumerate(lessons):
            # A large error counts no more than a middling one, which keeps braking sharp.
            slope = np.clip(learner.policy(inputs[rows]) - targets[rows], -0.07, 0.07)
            learner.policy.descend(slope, 0.02 * (1 - done / len(lessons)))
        error = np.abs(learner.policy(inputs) - targets).mean()
        report(f"Imitation {round_ + 1}: {len(inputs):,} states, mean error {error:.3f}")


def self_play(learner: Learner) -> None:
    """PPO. An earlier version of the policy starts each race in front, and it drives the others."""
    rules: dict[str, Any] = {"track": TRAINING_TRACKS, "stay_on_road": False, "time_limit": 120}
    envs = race_sim.ParallelVectorEnv(RACES, CARS, 1, full_info=False, **rules, **OPTIONS)
    (observations, _), earlier = envs.reset(seed=10_000), []
    for generation in range(GENERATIONS):
        earlier.append(deepcopy(learner.policy))
        figures = []
        for update in range(generation * UPDATES, (generation + 1) * UPDATES):
            left = 1 - update / (GENERATIONS * UPDATES)
            rival, spread = earlier[update // 20 % len(earlier)], EXPLORATION * (0.4 + 0.6 * left)
            observations, experience, measured = gather(learner, rival, envs, observations, spread)
            # The critic has a few updates to itself, or its first errors would spoil the policy.
            rates = (update >= 15) * 0.002 * left, 0.001 + 0.012 * left
            improve(learner, experience, spread, rates)
            figures.append(measured)
        speed, off_road = np.mean(figures, axis=0)
        report(f"Self-play {generation + 1}: {speed:.1f} m/s, {off_road:.2%} of it off the road")


def gather(
    learner: Learner, rival: Network, envs: Any, observations: Array, spread: Array
) -> tuple[Array, list[Array], tuple[float, float]]:
    """Races on. Returns the new observations, the experience, the speed and the share off road."""
    noise = random.standard_normal((STEPS, RACES * CARS, 2), np.float32)
    states, seen, steps = [observations], [learner.inputs(observations)], []
    for step in range(STEPS):
        actions = learner.policy(seen[-1]) + spread * noise[step]
        actions[::CARS] = rival(seen[-1][::CARS])
        observations, metres, _, _, info = envs.step(actions.reshape(RACES, CARS, 2))
        states.append(observations)
        seen.append(learner.inputs(observations))
        steps.append((actions, metres.ravel(), info["status"].ravel(), info["acted"].ravel()))
    actions, metres, status, acted = map(np.array, zip(*steps, strict=True))
    columns = np.reshape(states, (STEPS + 1, RACES * CARS, -1)).transpose(2, 0, 1)
    value = dict(zip(envs.observation_names, columns, strict=True))
    room = 10 * np.minimum(value["to_left"], value["to_right"])
    is_lost = (room < -LOST) | (value["forward_speed"] < 0)
    is_lost[1:] |= status == Status.RETIRED

    costs = EDGE_COST * np.clip(1 - room[1:] / MARGIN, 0, 2)
    costs += np.clip(DAMAGE_COST * np.diff(value["damage"], axis=0), 0, 30)
    # After a lap or the time limit a car could have driven on, so its value there still counts.
    judged = np.array([learner.critic(inputs)[:, 0] for inputs in seen])
    values = (USUAL_VALUE + VALUE_UNIT * judged) * ~is_lost
    advantages = (metres - costs + DISCOUNT * values[1:] - values[:-1]).astype(np.float32)
    goes_on = (status == Status.RUNNING) & ~is_lost[1:]
    for step in reversed(range(STEPS - 1)):
        advantages[step] += DISCOUNT * TRACE * advantages[step + 1] * goes_on[step]
    targets = judged[:-1] + advantages / VALUE_UNIT

    counts = acted & ~is_lost[:-1]
    counts[:, ::CARS] = False
    experience = [it[counts] for it in (np.array(seen[:-1]), actions, noise, advantages, targets)]
    observations, _ = envs.reset(options={"reset_mask": is_lost[-1].reshape(-1, CARS).any(axis=1)})
    speed, off_road = metres[counts].mean() / envs.tick_length, (room[1:][counts] < 0).mean()
    return observations, experience, (speed, off_road)


def improve(
    learner: Learner, experience: list[Array], spread: Array, rates: tuple[float, float]
) -> None:
    """Follows PPO's clipped objective, for actions that are normal around the policy's."""
    inputs, actions, old_noise, advantages, targets = experience
    advantages = advantages - advantages.mean()
    for rows in batches(np.arange(len(inputs)), 1500):
        batch, advantage = inputs[rows], advantages[rows]
        noise = (actions[rows] - learner.policy(batch)) / spread
        ratio = np.exp(0.5 * (old_noise[rows] ** 2 - noise**2).sum(axis=1))
        weight = advantage * ratio * (np.sign(advantage) * (ratio - 1) < CLIP)
        learner.policy.descend(-weight[:, None] * noise / spread, rates[0])
        learner.critic.descend(learner.critic(batch) - targets[rows, None], rates[1])


def examine(entry: Path) -> None:
    """Races `sharpy` over three laps of each unseen track, from each grid slot and alone."""

    def result(track: race_sim.Track, *drivers: str) -> list[float]:
        """The time of each car in grid order, which is infinite unless it drove all the laps."""
        cars = race_sim.race(track, laps=3, drivers=drivers)["cars"]
        cars.sort(key=lambda car: car["grid"])
        return [car["total_time_s"] if car["laps"] == 3 else np.inf for car in cars]

    own, tracks = str(entry), race_sim.Track.load_all(UNSEEN_TRACKS)
    ahead = np.array([result(track, own, "sharpy") for track in tracks])
    behind = np.array([result(track, "sharpy", own) for track in tracks])
    front, back = ahead[:, 0] < ahead[:, 1], behind[:, 1] < behind[:, 0]
    ratios = np.array([result(track, own)[0] / result(track, "sharpy")[0] for track in tracks])
    both = (front & back).sum()
    report(f"Beats sharpy on {both} of {len(tracks)} unseen tracks from both places on the grid")
    print(f"It wins {front.sum()} from the front and {back.sum()} from behind.")
    print(f"Alone it is quicker on {(ratios < 1).sum()}, by a median {1 - np.median(ratios):.1%}.")
    print(f"Try: race road:7 -d {entry},sharpy --web")


def report(line: str) -> None:
    print(f"{time.process_time():4.0f} s of CPU  {line}", flush=True)


def main(entry: Path) -> None:
    learner = Learner()
    imitate(learner)
    self_play(learner)
    examine(learner.export(entry))


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "pupil.policy"))
