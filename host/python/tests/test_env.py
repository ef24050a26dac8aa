import copy
import hashlib
import threading
import time
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from driving import episode, wander
from gymnasium.utils.env_checker import check_env

from race_sim import RaceEnv, RaceError, RaceVectorEnv, Status, Track

KINDS = {
    "point mass": {},
    "engine car": {"car": "gt", "range_finders": True},
    "four wheels": {"car": "gt", "model": "four-wheel", "rules": "torcs", "tyre_wear": 1},
    "generated tracks": {"track": "road:1-4"},
    "opponents": {"opponents": ["rookie", "follower"]},
}
each_kind = pytest.mark.parametrize("options", KINDS.values(), ids=KINDS)


@each_kind
def test_gymnasium_accepts_the_environment(options):
    check_env(gymnasium.make("Race-v0", render_mode="rgb_array", **options).unwrapped)


@pytest.mark.parametrize(
    ("options", "digest"),
    [
        ({}, "d59fb108a691e5ca"),
        ({"track": "road:1-4", "raw_actions": True, "nearby": True}, "6f1755e9369305c3"),
        (
            {"track": "hills", "car": "gt", "range_finders": True, "stay_on_road": False},
            "dc670c8caa76c158",
        ),
    ],
)
def test_version_0_gives_the_bits_that_it_always_gave(options, digest):
    envs = gymnasium.make_vec("Race-v0", 5, physics=1, time_limit=5, **options)
    observations, info = envs.reset(seed=1)
    steps = b"".join([observations.tobytes(), *wander(envs, 400)])
    assert hashlib.sha256(steps).hexdigest()[:16] == digest
    keys = "status", "progress_m", "time_s", "laps", "last_lap_s", "position"
    assert set(info) == {*keys, *("_" + key for key in keys)}


def test_finishing_terminates_and_the_rewards_add_up_to_the_progress():
    env = RaceEnv(track="oval", laps=2, start="grid")
    total, terminated, truncated, info = episode(env, seed=1)
    assert (terminated, truncated, info["status"], info["laps"]) == (
        True,
        False,
        Status.FINISHED,
        2,
    )
    assert total == pytest.approx(info["progress_m"])
    assert 0 < total - 2 * Track.load("oval").length < 50
    assert env.result()["cars"][0]["lap_times_s"][-1] == info["last_lap_s"]


def test_running_out_of_time_truncates():
    env = RaceEnv(time_limit=5)
    _, terminated, truncated, info = episode(env, seed=1)
    assert (terminated, truncated, info["status"]) == (False, True, Status.OUT_OF_TIME)
    assert 5 <= info["time_s"] < 5 + env.tick_length
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step([0, 0])


@pytest.mark.parametrize(("stay", "status"), [(True, Status.OFF_ROAD), (False, Status.RETIRED)])
def test_leaving_the_road_terminates_at_once_or_when_the_car_retires(stay, status):
    _, terminated, _, info = episode(RaceEnv(stay_on_road=stay), lambda _: [0, 1], seed=1)
    assert (terminated, info["status"]) == (True, status)


@pytest.mark.parametrize("car", ["cinder", "gt"])
def test_the_observation_tells_the_start_that_was_asked_for(car):
    track = Track.load("oval")
    turn = max(track.segments, key=lambda segment: abs(segment.curvature) * segment.length)
    env = RaceEnv(track=track, car=car, range_finders=True)
    start = {"distance": turn.distance + 1, "offset": 2.0, "angle": 0.0, "speed": 20.0}
    seen = dict(zip(env.observation_names, env.reset(options=start)[0], strict=True))
    assert seen["forward_speed"] * 50 == pytest.approx(20)
    assert seen["angle"] == pytest.approx(0, abs=1e-6)
    assert seen["to_left"] * 10 == pytest.approx(turn.left[0] - 2)
    assert seen["curvature_20"] / 50 == pytest.approx(turn.curvature)
    assert seen["range_0"] * 200 == pytest.approx(turn.right[0] + 2, abs=0.1)


def test_the_curvature_ahead_adds_up_to_the_turn_of_the_road():
    track = Track.load("switchback")
    env = RaceEnv(track=track)
    marks = [int(name[10:]) for name in env.observation_names if name.startswith("curvature_")]
    for distance in np.linspace(0, track.length, 23):
        curvature = env.reset(options={"distance": distance})[0][10:22] / 50
        turn = track.pose_at(distance + marks[-1])[2] - track.pose_at(distance)[2]
        assert np.sin((curvature @ np.diff([0, *marks]) - turn) / 2) == pytest.approx(0, abs=1e-3)


def test_seeded_starts_are_on_the_road_all_round_the_lap():
    envs, track = RaceVectorEnv(300, track="switchback"), Track.load("switchback")
    observations, _ = envs.reset(seed=5)
    assert (observations[:, 4:6] > 0).all()
    starts = np.array([envs._batch._envs.scene(env)[1][0][:2] for env in range(300)])
    for distance in np.linspace(0, track.length, 30):
        assert np.hypot(*(starts - track.pose_at(distance)[:2]).T).min() < track.length / 60


@pytest.mark.parametrize("start", ["grid", "random"])
def test_opponents_start_ahead_are_seen_and_race(start, pacer):
    env = RaceEnv(opponents=[f"{pacer}:speed=16"] * 2, start=start, track="oval", laps=2)
    observation, info = env.reset(seed=2)
    assert info["position"] == 3
    assert observation[env.observation_names.index("nearby_0_present")] == 1
    assert episode(env, seed=2)[3]["status"] == Status.FINISHED
    assert [car["driver"] == "agent" for car in env.result()["cars"]] == [False, False, True]
    assert RaceEnv(opponents="rookie", grid=1, start=start).reset()[1]["position"] == 1


@each_kind
def test_the_vector_environment_gives_the_bits_of_single_ones(options):
    options = {**options, "time_limit": 3}
    native = gymnasium.make_vec("Race-v0", 35, threads=2, **options)
    singles = gymnasium.make_vec("Race-v0", 35, vectorization_mode="sync", **options)
    assert isinstance(native, RaceVectorEnv)
    assert native.reset(seed=7)[0].tobytes() == singles.reset(seed=7)[0].tobytes()
    assert wander(native, 200) == wander(singles, 200)


@each_kind
def test_a_snapshot_restores_to_identical_bits_across_resets(options):
    envs = RaceVectorEnv(3, time_limit=3, **options)
    envs.reset(seed=3)
    wander(envs, 20)
    first = envs.step(np.zeros((3, 2)))[0]
    snapshot = envs.snapshot()
    future = wander(envs, 200), envs.result(2)["hash"]
    assert envs.restore(snapshot)[0].tobytes() == first.tobytes()
    assert (wander(envs, 200), envs.result(2)["hash"]) == future


def test_a_copy_keeps_the_options():
    one = RaceEnv(track=Track.load("oval"))
    other = copy.deepcopy(one)
    assert one.reset(seed=0)[0].tobytes() == other.reset(seed=0)[0].tobytes()


def test_a_mask_resets_only_some():
    envs = RaceVectorEnv(3)
    envs.reset(seed=0)
    wander(envs, 3)
    _, info = envs.reset(options={"reset_mask": np.array([False, True, False])})
    assert (info["time_s"] == 0).tolist() == [False, True, False]


def test_a_bad_action_is_refused_and_changes_nothing():
    envs = RaceVectorEnv(3)
    envs.reset(seed=0)
    with pytest.raises(RaceError, match=r"shape \(3, 2\), not \(2, 3\)"):
        envs.step(np.zeros((2, 3)))
    with pytest.raises(RaceError, match=r"actions\[2, 1\] is NaN"):
        envs.step([[0, 0], [0, 0], [0, np.nan]])
    assert envs.result(0)["ticks"] == 0
    env = RaceEnv()
    env.reset()
    with pytest.raises(RaceError, match=r"action\[0\] is inf"):
        env.step([np.inf, 0])
    with pytest.raises(RaceError, match="`speed` must be from 0 to 200, not nan"):
        env.reset(options={"speed": np.nan})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"track": "ovl"}, "oval"),
        ({"track": []}, "at least one track"),
        ({"laps": 0}, "from 1 to 100,000 laps"),
        ({"start": "pits"}, "`start` must be"),
        ({"opponents": "follower", "car": "gt"}, "only the point-mass car"),
        ({"grid": 2}, "`grid` must be from 1 to 1"),
        ({"time_limit": np.nan}, "`time_limit`"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(RaceError, match=cause):
        RaceEnv(**options)


def test_raw_actions_are_the_controls_themselves():
    env = RaceEnv(raw_actions=True, track="oval", start="grid")
    env.reset(seed=0)
    for _ in range(60):
        observation, *_ = env.step([0, 9])
    assert observation[0] * 50 == pytest.approx(9, abs=0.1)
    assert RaceEnv(raw_actions=True, car="gt").action_space.shape == (3,)


def test_the_picture_shows_the_road_on_the_side_where_it_is():
    env = RaceEnv(track="oval", render_mode="rgb_array")
    edge = Track.load("oval").segments[0].left[0]
    env.reset(options={"distance": 20, "offset": edge - 2, "angle": 0})
    image = env.render().astype(int)
    left, car, right = image[310, [170, 192, 214]]
    assert left[1] > left[2] + 30, "grass"
    assert car.tolist() == [255, 255, 255]
    assert np.ptp(right) < 20, "asphalt"


def test_other_threads_run_during_a_step():
    envs, seen = RaceVectorEnv(4096, threads=1, car="gt"), []
    envs.reset(seed=0)
    native, actions, stop = envs._batch._envs, np.zeros((4096, 2)), threading.Event()

    def look():
        # The native half is busy only in a step, so this thread has run in the middle of one.
        while not stop.wait(0.001):
            try:
                native.observation_names()
            except RuntimeError:
                return seen.append(True)

    thread, deadline = threading.Thread(target=look), time.monotonic() + 20
    thread.start()
    while not seen and time.monotonic() < deadline:
        native.step(actions)
    stop.set()
    thread.join()
    assert seen


def test_confined_opponents_race_on_any_thread(courier):
    envs = RaceVectorEnv(2, threads=2, opponents=courier, start="grid", time_limit=1)
    trusted = RaceVectorEnv(2, opponents=courier, start="grid", time_limit=1, trust=True)
    envs.reset(seed=0)
    future = wander(envs, 30)
    assert not Path("marker").exists()
    trusted.reset(seed=0)
    assert wander(trusted, 30) == future
    envs.close()
    with pytest.raises(RaceError, match="closed"):
        envs.reset()
