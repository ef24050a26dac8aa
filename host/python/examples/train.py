"""From nothing to a contest entry: imitates `ace`, improves by self-play, and exports a driver.

It needs only NumPy, and a few minutes of one core. Usage: python train.py [NAME.policy]
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import race_sim
from race_sim import Status

Array = NDArray[Any]
#: Observations, and their `info`.
State = tuple[Array, dict[str, Any]]

#: What the policy sees and how often it acts. Every environment here must agree on these.
SENSES: dict[str, Any] = {"repeat": 2, "nearby": 2, "behind": 1}
TRAINING_TRACKS = ["road:1-100", "street:1-100", "oval:1-20"]
UNSEEN_TRACKS = [f"{('road', 'street', 'oval')[n % 3]}:{1000 + n}" for n in range(50)]

IMITATION_ROUNDS = 4
GENERATIONS, UPDATES = 16, 50  #: Of self-play, and of PPO in each.
RACES, AGENTS, STEPS = 256, 2, 48  #: In each update.
DISCOUNT, TRACE, CLIP = 0.98, 0.9, 0.2
#: Progress counts for less within this distance of an edge, m, and against a car that is beyond it.
MARGIN = 0.8
#: A car this far off the road is lost, m, and gets no more reward.
LOST = 5.0
#: What a point of damage costs, and a unit of reward, in metres of progress.
DAMAGE_COST, REWARD_UNIT = 0.01, 100.0

random = np.random.default_rng(0)


class Network:
    """A perceptron with two hidden layers, which Adam trains."""

    def __init__(self, inputs: int, width: int, outputs: int) -> None:
        sizes = list(pairwise([inputs, width, width, outputs]))
        weights = [random.normal(0, size[0] ** -0.5, size).astype(np.float32) for size in sizes]
        weights[-1] *= 0.1
        self.layers = [(matrix, np.zeros(matrix.shape[1], np.float32)) for matrix in weights]
        self._moments = [
            np.zeros((2, *it.shape), np.float32) for pair in self.layers for it in pair
        ]
        self._inputs: list[Array] = []
        self._steps = 0

    def __call__(self, values: Array) -> Array:
        self._inputs = []
        for depth, (matrix, bias) in enumerate(self.layers):
            self._inputs.append(np.maximum(values, 0, out=values) if depth else values)
            values = values @ matrix + bias
        return values

    def descend(self, slope: Array, rate: float) -> None:
        """Takes a step, given the slope of the loss by each output of the last call."""
        gradients: list[Array] = []
        slope = slope.astype(np.float32)
        for (matrix, _), values in zip(self.layers[::-1], self._inputs[::-1], strict=True):
            gradients = [values.T @ slope, slope.sum(axis=0), *gradients]
            if len(gradients) < len(self._moments):
                slope = (slope @ matrix.T) * (values > 0)
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        parameters = [it for pair in self.layers for it in pair]
        for values, gradient, (mean, square) in zip(
            parameters, gradients, self._moments, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient * gradient - square)
            values -= rate * mean / (np.sqrt(square) + 1e-8)


def gains_of(name: str) -> list[float]:
    """The scales at which the networks see a value of the observation, if at all."""
    # Fuel and damage hardly vary in training. The others echo the last action, which an imitator
    # would learn to copy.
    if name in ("fuel", "damage", "angle", "alpha") or name.endswith("acceleration"):
        return []
    # Curvature has one for hairpins and one for fast bends.
    scales = {"curvature": [0.6, 4], "to": [0.7], "nearby": [1.5], "behind": [1.5]}
    return scales.get(name.split("_")[0], [1.0])


class Learner:
    """A policy and the critic that judges its states, behind a fixed layer that scales inputs."""

    def __init__(self) -> None:
        self.env = race_sim.RaceEnv(version=1, **SENSES)
        names = self.env.observation_names
        pairs = zip(np.eye(len(names), dtype=np.float32), names, strict=True)
        rows = [gain * row for row, name in pairs for gain in gains_of(name)]
        self._scales = np.transpose(rows)
        self._centre = np.array(
            [0.6 * (name in ("forward_speed", "to_left", "to_right")) for name in names], np.float32
        )
        self._gains = np.where(self._scales[0] != 0, 6, 2).astype(np.float32)
        self.policy, self.critic = Network(len(rows), 64, 2), Network(len(rows), 96, 1)

    def inputs(self, observations: Array) -> Array:
        rows = observations.reshape(-1, observations.shape[-1])
        return np.asarray(self._gains * np.tanh((rows - self._centre) @ self._scales))

    def export(self, path: Path) -> Path:
        (matrix, bias), middle, last = self.policy.layers
        first = self._gains[:, None] * matrix, bias
        layers = [(self._scales, None), "tanh", first, "relu", middle, "relu", last]
        centred = self._centre, 1
        return race_sim.export_driver(layers, path, self.env, normalisation=centred, rescue=True)


def batches(count: int, size: int, epochs: int) -> Iterator[Array]:
    for _ in range(epochs):
        yield from np.array_split(random.permutation(count), max(1, count // size))


def imitate(learner: Learner) -> None:
    """DAgger: `ace` labels every state, and the policy takes a growing share of the driving."""
    seen, labels = [], []
    for round_ in range(IMITATION_ROUNDS):
        # `ace` keeps its plans for eight tracks.
        seeds = f"{3 * round_ + 1}-{3 * round_ + 3}"
        tracks = [f"road:{seeds}", f"street:{seeds}", f"oval:{round_ + 1}"]
        envs: Any = gymnasium.make_vec(
            "Race-v1", 48, track=tracks, expert="ace:grip=0.95:margin=1", **SENSES
        )
        observations, _ = envs.reset(seed=1000 * round_)
        for _ in range(400):
            seen.append(learner.inputs(observations))
            labels.append(envs.expert_action())
            share = 0.7**round_
            actions = share * labels[-1] + (1 - share) * learner.policy(seen[-1])
            observations, *_ = envs.step(actions + random.normal(0, 0.1, actions.shape))
        inputs, targets = np.concatenate(seen), np.concatenate(labels)
        for rate in (2e-3, 3e-4):
            for rows in batches(len(inputs), 256, 4):
                # A large error counts no more than a middling one, which keeps braking sharp.
                slope = np.clip(learner.policy(inputs[rows]) - targets[rows], -0.1, 0.1)
                learner.policy.descend(slope / len(rows), rate)
        error = np.abs(learner.policy(inputs) - targets).mean()
        report(f"Imitation {round_ + 1}: {len(inputs):,} states, mean error {error:.3f}")


def self_play(learner: Learner, folder: Path) -> None:
    """PPO, with the policy in several cars of each race, behind earlier versions of itself."""
    earlier: list[Path] = []
    tracks = race_sim.Track.load_all(TRAINING_TRACKS)
    for generation in range(GENERATIONS):
        earlier.append(learner.export(folder / f"generation-{generation}.policy"))
        rival = earlier[random.integers(len(earlier))]
        rules: dict[str, Any] = {"opponents": [rival], "time_limit": 45, "stay_on_road": False}
        envs = race_sim.ParallelVectorEnv(RACES, AGENTS, 1, track=tracks, **rules, **SENSES)
        state, figures = envs.reset(seed=10_000 * (generation + 1)), []
        for update in range(UPDATES):
            left = 1 - (generation * UPDATES + update) / (GENERATIONS * UPDATES)
            spread = 0.06 + 0.14 * left
            state, experience, measured = gather(learner, envs, state, spread)
            # The critic has a few updates to itself, or its first errors would spoil the policy.
            is_warm = generation > 0 or update >= 8
            improve(
                learner, experience, spread, (is_warm * (3e-5 + 8e-4 * left), 1e-4 + 1e-3 * left)
            )
            figures.append(measured)
        speed, off_road = np.mean(figures, axis=0)
        report(
            f"Self-play {generation + 1}: {speed:.1f} m/s, {off_road:.1%} of the time off the road"
        )


def gather(
    learner: Learner, envs: Any, state: State, spread: float
) -> tuple[State, list[Array], tuple[float, float]]:
    """Races on. Returns the new state, the experience, and the speed and the share off the road."""
    states, steps = [state], []
    for _ in range(STEPS):
        seen = learner.inputs(states[-1][0])
        noise = random.standard_normal((len(seen), 2), np.float32)
        actions = learner.policy(seen) + spread * noise
        observations, metres, _, _, info = envs.step(actions.reshape(RACES, AGENTS, 2))
        states.append((observations, info))
        steps.append((seen, actions, noise, metres.ravel()))
    inputs, actions, noise, metres = map(np.array, zip(*steps, strict=True))
    damage, status, acted = (
        np.array([info[key].ravel() for _, info in states]) for key in ("damage", "status", "acted")
    )
    speed, _, _, _, left, right = np.array(
        [seen[..., :6].reshape(-1, 6).T for seen, _ in states]
    ).swapaxes(0, 1)
    room = 10 * np.minimum(left, right)
    is_lost = (room < -LOST) | (speed < 0) | (status == Status.RETIRED)
    everything = np.concatenate([*inputs, learner.inputs(observations)])
    # After a lap or the time limit a car could have driven on, so its value there still counts.
    values = learner.critic(everything).reshape(STEPS + 1, -1) * ~is_lost

    share = 1 - np.clip(1 - room[1:] / MARGIN, 0, 2.5)
    rewards = (
        np.abs(metres) * share - np.clip(DAMAGE_COST * np.diff(damage, axis=0), 0, 20)
    ) / REWARD_UNIT
    advantages = rewards + DISCOUNT * values[1:] - values[:-1]
    goes_on = (status[1:] == Status.RUNNING) & ~is_lost[1:]
    for step in reversed(range(STEPS - 1)):
        advantages[step] += DISCOUNT * TRACE * advantages[step + 1] * goes_on[step]
    counts = acted[1:] & ~is_lost[:-1]
    experience = [
        it[counts] for it in (inputs, actions, noise, advantages, advantages + values[:-1])
    ]
    return states[-1], experience, (metres[counts].mean() / envs.tick_length, (room[1:] < 0).mean())


def improve(
    learner: Learner, experience: list[Array], spread: float, rates: tuple[float, float]
) -> None:
    """Follows PPO's clipped objective, for actions that are normal around the policy's."""
    inputs, actions, old_noise, advantages, returns = experience
    # Unlimited, the few crashes would drown all that there is to learn about speed.
    advantages = (advantages - np.median(advantages)).astype(np.float32)
    advantages = np.clip(advantages / np.abs(advantages).mean(), -4, 4)
    advantages -= advantages.mean()
    for rows in batches(len(inputs), 1024, 2):
        batch, advantage = inputs[rows], advantages[rows]
        noise = (actions[rows] - learner.policy(batch)) / spread
        ratio = np.exp(0.5 * (old_noise[rows] ** 2 - noise**2).sum(axis=1))
        weight = advantage * ratio * (np.sign(advantage) * (ratio - 1) < CLIP)
        learner.policy.descend(-weight[:, None] * noise / (spread * len(rows)), rates[0])
        learner.critic.descend((learner.critic(batch) - returns[rows, None]) / len(rows), rates[1])


def examine(entry: Path) -> None:
    """Races `sharpy` over three laps of each unseen track, once from each place on the grid."""
    wins = np.zeros((len(UNSEEN_TRACKS), 2), bool)
    for track, won in zip(UNSEEN_TRACKS, wins, strict=True):
        for slot, drivers in enumerate([(str(entry), "sharpy"), ("sharpy", str(entry))]):
            winner = race_sim.race(track, laps=3, drivers=drivers)["cars"][0]
            won[slot] = winner["grid"] == slot + 1 and winner["status"] == "finished"
    (front, back), both = wins.sum(axis=0), wins.all(axis=1).sum()
    report(f"Beats sharpy on {both} of {len(wins)} unseen tracks from both places on the grid")
    print(f"({front} from the front, {back} from behind). Try: race road:7 -d {entry},sharpy --web")


def report(line: str) -> None:
    print(f"{time.process_time():4.0f} s of CPU  {line}", flush=True)


def main(entry: Path) -> None:
    learner = Learner()
    imitate(learner)
    with tempfile.TemporaryDirectory() as folder:
        self_play(learner, Path(folder))
    examine(learner.export(entry))


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "pupil.policy"))
