"""Several agents in a race."""

import numpy as np
import pytest
from driving import cruise, named, wander
from pettingzoo.test import parallel_api_test, parallel_seed_test

from race_sim import ParallelVectorEnv, RaceEnv, RaceError, Status, Track, parallel_env

KINDS = {
    "point masses": {"cars": 4},
    "one": {"cars": 1},
    "engine cars among others": {"cars": 2, "car": "gt", "opponents": ["rookie"], "grid": [1, 3]},
}


@pytest.mark.filterwarnings("ignore:`reset` has no option `options`")
@pytest.mark.parametrize("options", KINDS.values(), ids=KINDS)
def test_pettingzoo_accepts_the_environment(options):
    parallel_api_test(parallel_env(time_limit=8, **options), num_cycles=1000)
    parallel_seed_test(lambda: parallel_env(**options))


def test_each_agent_has_its_own_reward_and_ending():
    env = parallel_env(3, track="oval", wide_actions=False)
    observations, infos = env.reset(seed=0, options={"distance": 50, "speed": 12})
    totals, endings = dict.fromkeys(env.agents, 0.0), {}
    while env.agents:
        actions = {agent: cruise(observations[agent]) for agent in env.agents}
        actions["agent_0"] = [0, 1]
        observations, rewards, terminated, truncated, infos = env.step(actions)
        assert not any(truncated.values())
        for agent, reward in rewards.items():
            totals[agent] += reward
            if terminated[agent]:
                endings[agent] = infos[agent]["status"], infos[agent]["position"]
    assert endings["agent_0"][0] == Status.OFF_ROAD
    assert {endings["agent_1"], endings["agent_2"]} == {(Status.FINISHED, 1), (Status.FINISHED, 2)}
    lap = Track.load("oval").length
    assert (
        totals["agent_0"] < lap / 2 < lap <= totals["agent_1"] + 1e-6 < totals["agent_2"] < lap + 20
    )
    assert env.save_replay("three.race").result()["hash"] == env.result()["hash"]


def test_a_car_sees_behind_it_the_car_that_sees_it_ahead():
    env = parallel_env(4, track="oval")
    env.reset(seed=0, options={"distance": 40, "angle": 0})
    observations, *_ = env.step({agent: [0, 0] for agent in env.agents})
    first, last = (named(env, observations[agent]) for agent in ("agent_0", "agent_3"))
    behind = np.array([[first[f"behind_{n}_{key}"] for key in ("ahead", "left")] for n in range(5)])
    ahead = np.array([[last[f"nearby_{n}_{key}"] for key in ("ahead", "left")] for n in range(5)])
    assert abs(behind[:, None] + ahead[:3]).sum(axis=2)[:3].min() < 1e-4
    assert first["behind_1_present"] == 1
    assert last["behind_0_present"] == 0
    assert (np.diff(np.hypot(*(behind[:2] * [50, 10]).T)) >= 0).all()


def test_version_0_sees_behind_only_when_asked():
    env = RaceEnv(opponents=["rookie"] * 3, grid=1, behind=True)
    assert named(env, env.reset(seed=0)[0])["behind_1_present"] == 1
    assert len(RaceEnv(opponents="rookie").observation_names) == 47


def test_the_vector_form_gives_the_bits_of_single_races():
    options = {"cars": 3, "opponents": ["rookie"], "time_limit": 4, "track": "road:1-3"}
    envs, env = ParallelVectorEnv(4, threads=2, **options), parallel_env(**options)
    many, _ = envs.reset(seed=10)
    np.testing.assert_array_equal(many[2], list(env.reset(seed=12)[0].values()))
    resets = waits = 0
    for actions in np.random.default_rng(0).uniform(-0.7, 1, (200, 4, 3, 2)):
        *many, info = envs.step(actions)
        acted = info["acted"][2]
        assert [env.possible_agents[agent] for agent in np.flatnonzero(acted)] == env.agents
        assert not any(part[2][~acted].any() for part in many[1:])
        if not env.agents:
            np.testing.assert_array_equal(many[0][2], list(env.reset()[0].values()))
            resets += 1
            continue
        waits += not acted.all()
        one = env.step(dict(zip(env.possible_agents, actions[2], strict=True)))
        for rows, by_agent in zip(many, one, strict=False):
            np.testing.assert_array_equal(rows[2][acted], list(by_agent.values()))
    assert resets > 1
    assert waits > 1


def test_several_agents_have_experts_and_snapshots():
    envs = ParallelVectorEnv(2, 3, expert="ace", track="oval", repeat=2)
    envs.reset(seed=0)
    for _ in range(40):
        *_, info = envs.step(envs.expert_action())
    assert (info["status"] == Status.RUNNING).all()
    assert (info["speed_mps"] > 20).all()
    snapshot, advice, future = envs.snapshot(), envs.expert_action(), wander(envs, 50)
    envs.restore(snapshot)
    np.testing.assert_array_equal(envs.expert_action(), advice)
    assert wander(envs, 50) == future


def test_a_missing_or_bad_action_is_named():
    env = parallel_env(2)
    env.reset()
    for actions, cause in [
        ({"agent_0": [0, 0]}, "no action for `agent_1`"),
        ({"agent_0": [0, 0], "agent_1": [0]}, "`agent_1` must have the shape"),
        ({"agent_0": [0, 0], "agent_1": [0, np.nan]}, r"actions\[1, 1\] is NaN"),
        ({"agent_2": [0, 0]}, "no agent 'agent_2'"),
    ]:
        with pytest.raises(RaceError, match=cause):
            env.step(actions)
    with pytest.warns(UserWarning, match="no option `sped`"):
        env.reset(options={"sped": 3})
    with pytest.raises(RaceError, match="`cars` must be"):
        parallel_env(0)
