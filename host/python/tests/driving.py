"""Ways to drive an environment that several tests share."""

import numpy as np


def cruise(observations):
    """Narrow actions that hold a point mass to the middle of the road at 12 m/s."""
    speed, drift, _, _, left, right = observations.T[:6]
    steer = 0.2 * (left - right) - 1.5 * drift + 0.1 * observations.T[10]
    return np.stack([steer.T, 5 * (0.24 - speed.T)], axis=-1).clip(-1, 1)


def episode(env, policy=cruise, **reset):
    """Drives one, and gives its return, its two flags and its last `info`."""
    (observation, _), total = env.reset(**reset), 0.0
    while True:
        observation, reward, terminated, truncated, info = env.step(policy(observation))
        total += reward
        if terminated or truncated:
            return total, terminated, truncated, info


def by_expert(env):
    return lambda _: env.expert_action()


def wander(env, steps, seed=0):
    """The bytes of all that random actions bring about."""
    actions = np.random.default_rng(seed).uniform(-0.6, 1, (steps, *env.action_space.shape))
    return [b"".join(np.asarray(part).tobytes() for part in env.step(a)[:4]) for a in actions]


def named(env, observation):
    return dict(zip(env.observation_names, observation, strict=True))
