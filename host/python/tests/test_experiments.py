"""`Race-v1`, and the options that experiments need."""

import math
import multiprocessing
import pickle
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import TESTS
from driving import by_expert, cruise, episode, named, wander
from gymnasium.utils.env_checker import check_env

import race_sim
from race_sim import RaceEnv, RaceError, RaceVectorEnv, Status, Track

WALL = TESTS / "wall.toml"
EVERYTHING = {
    "track": ["hills", "road:1"],
    "opponents": ["rookie"],
    "range_finders": [-1, 0, 0.1, math.pi],
    **dict.fromkeys(["terrain", "pit_stops", "boost", "noisy_sensors"], True),
    **{"repeat": 3, "grip": (0.8, 1.2), "visibility": 120},
}
FOUR_WHEELS = {"car": ["gt", "hatch"], "model": "four-wheel", "wheels": True, "tuning": 0.1}
KINDS = {"defaults": {}, "everything": EVERYTHING, "four wheels": FOUR_WHEELS}
each_kind = pytest.mark.parametrize("options", KINDS.values(), ids=KINDS)


def v1(**options):
    return gymnasium.make("Race-v1", **options).unwrapped


@each_kind
def test_gymnasium_accepts_version_1(options):
    check_env(v1(render_mode="rgb_array", **options))


@pytest.mark.parametrize("options", [{"repeat": 4}, EVERYTHING], ids=["lanes", "everything"])
def test_the_vector_form_of_version_1_gives_the_bits_and_info_of_single_ones(options):
    options = {**options, "time_limit": 3}
    native = gymnasium.make_vec("Race-v1", 5, threads=2, **options)
    singles = gymnasium.make_vec("Race-v1", 5, vectorization_mode="sync", **options)
    np.testing.assert_equal(native.reset(seed=7), singles.reset(seed=7))
    assert wander(native, 60) == wander(singles, 60)


@pytest.mark.parametrize("opponents", [[], ["ace"]])
def test_an_episode_is_whole_laps_from_wherever_it_starts(opponents):
    env, lap = v1(track="oval", laps=2, opponents=opponents, wide_actions=False), Track.load("oval")
    for distance in (30, lap.length - 40):
        total, terminated, _, info = episode(env, options={"distance": distance, "speed": 12})
        assert (terminated, info["status"], info["laps"]) == (True, Status.FINISHED, 2)
        assert total == pytest.approx(2 * lap.length)
        assert info["last_lap_s"] == pytest.approx(lap.length / 12, rel=0.02)


@pytest.mark.parametrize(
    "options", [{}, {"car": "gt"}, {"car": "gt", "model": "four-wheel", "rules": "torcs"}]
)
def test_the_experts_actions_drive_its_own_lap(options):
    env = v1(expert="ace", start="grid", **options)
    *_, info = episode(env, by_expert(env), seed=1)
    seed, full = env.result()["seed"], env.result()["cars"][0]["fuel_kg"]
    own = race_sim.race("track", 1, 1, drivers="ace", seed=seed, fuel=full, **options)
    assert info["status"] == Status.FINISHED
    assert info["last_lap_s"] == pytest.approx(own["cars"][0]["best_lap_s"], rel=0.005)


def test_the_range_of_a_wide_action_holds_what_ace_does():
    replay = race_sim.race("track", 1, 2, drivers="ace", replay=True)["replay"]
    narrow, wide = (replay.demonstrations(env)["actions"] for env in (RaceEnv(), v1()))
    assert (abs(narrow[:, 0]) == 1).mean() > 0.3
    assert abs(wide).max() < 1


def test_an_expert_corrects_a_car_that_it_does_not_drive(pacer):
    envs = RaceVectorEnv(2, expert=f"{pacer}:speed=20", track="oval", version=1)
    envs.reset(options={"distance": 20, "offset": [3, -3], "angle": 0, "speed": [30, 10]})
    assert np.sign(envs.expert_action()).tolist() == [[-1, -1], [1, 1]]
    envs = RaceVectorEnv(1)
    envs.reset()
    with pytest.raises(RaceError, match="there is no expert"):
        envs.expert_action()


@each_kind
def test_a_saved_episode_gives_back_its_race_observations_and_actions(options, command_line):
    env = v1(**{**options, "noisy_sensors": False}, time_limit=4, stay_on_road=False)
    actions = np.random.default_rng(0).uniform(-0.3, 0.3, (999, *env.action_space.shape))
    seen = []

    def policy(observation):
        seen.append(observation)
        return actions[len(seen) - 1]

    episode(env, policy, seed=5)
    Path("episode.race").write_text("")
    replay = env.save_replay("episode.race")
    assert replay.result()["hash"] == env.result()["hash"]
    assert command_line("replay", "episode.race")["hash"] == env.result()["hash"]
    shown = replay.demonstrations(env, cars=[len(env.result()["cars"])])
    np.testing.assert_array_equal(shown["observations"], seen)
    np.testing.assert_allclose(shown["actions"][:, :2], actions[: len(seen), :2], atol=1e-6)
    assert set(np.diff(shown["tick"])) == {options.get("repeat", 1)}


def test_a_replay_of_another_car_model_is_refused():
    replay = race_sim.race("oval", 1, 1, drivers="rookie", replay=True)["replay"]
    with pytest.raises(RaceError, match="is a race of `cinder`"):
        replay.demonstrations(v1(car="gt"))
    with pytest.raises(RaceError, match="no car 2"):
        replay.demonstrations(v1(), cars=[2])


@pytest.mark.parametrize("visibility", [None, 96])
def test_range_finders_see_edges_obstacles_and_cars(visibility):
    def ranges(**options):
        angles = [0, math.pi / 2, -math.pi / 6, math.pi]
        env = v1(track=WALL, range_finders=angles, visibility=visibility, **options)
        start = {"distance": 80, "angle": 0} | ({} if options else {"offset": 1})
        observation, info = env.reset(seed=0, options=start)
        return observation[22:26] * 200, info

    ahead, left, right, _ = ranges()[0]
    assert ahead == pytest.approx(18.5, abs=2 if visibility else 1e-3)
    assert (left, right) == pytest.approx((5, 7 / math.sin(math.pi / 6)), abs=1e-3)
    (*_, behind), _ = ranges(opponents=["rookie"] * 2, grid=1)
    third = race_sim.race(WALL, 3, 1, drivers="rookie", telemetry=True)["telemetry"]["distance_m"]
    assert behind == pytest.approx(third[0] - third[2] - 20 * 0.3048 / 2), "half a car less"


def test_the_option_true_means_the_edges_alone_only_in_version_0():
    def ahead(env):
        start = {"distance": 80, "offset": 0, "angle": 0}
        return named(env, env.reset(options=start)[0])["range_9"] * 200

    assert ahead(RaceEnv(track=WALL, range_finders=True)) > 100
    assert ahead(RaceEnv(track=WALL, range_finders=19)) == pytest.approx(18.5)
    assert ahead(v1(track=WALL, range_finders=True)) == pytest.approx(18.5)


@pytest.mark.parametrize("visibility", [None, 240])
def test_the_terrain_ahead_is_the_tracks(visibility):
    env = v1(track=WALL, terrain=True, visibility=visibility)
    seen = named(env, env.reset(options={"distance": 100})[0])
    # The straight rises by 6 m in 300 m, and the turn after it is banked and slippery.
    assert seen["slope_45"] / 10 == pytest.approx(0.02)
    assert (seen["friction_45"], seen["banking_45"]) == (1, 0)
    share = 0.8 if visibility else 1
    assert seen["friction_250"] == pytest.approx(0.7 * share, abs=0.02)
    assert seen["curvature_250"] == pytest.approx(share, abs=0.02)
    turn = Track.load(WALL).segments[1]
    assert seen["banking_250"] / 10 == pytest.approx(np.mean(turn.banking) * share, rel=0.1)


def test_visibility_hides_the_road_beyond_it():
    def curvature(**options):
        return v1(track=WALL, **options).reset(options={"distance": 200})[0][10:22]

    assert curvature()[8:].all()
    assert not curvature(visibility=100).any()


def test_boost_is_spent_and_speeds_the_car():
    def after(boost):
        env = v1(track=WALL, boost=True, repeat=20)
        env.reset(seed=0, options={"distance": 120, "speed": 30, "angle": 0})
        return named(env, env.step([0, 1, boost])[0])

    plain, boosted = after(-1), after(1)
    assert boosted["forward_speed"] > plain["forward_speed"]
    assert (plain["boost"], boosted["boost"]) == pytest.approx((1, 1 - 20 * 0.0549 / 4))


def test_a_pit_stop_takes_on_the_fuel_that_was_asked_for():
    env = v1(track="oval", pit_stops=True, fuel=5, laps=2, start="grid", wide_actions=False)

    def policy(observation):
        is_low = named(env, observation)["fuel"] < 0.2
        return [*cruise(observation), 1 if is_low else -1, 0, 1]

    assert episode(env, policy, seed=0)[3]["status"] == Status.FINISHED
    (car,) = env.result()["cars"]
    assert car["pit_stops"] == 1
    assert car["fuel_kg"] == pytest.approx(5 + 68 / 2, abs=1)


def test_a_repeated_action_is_that_action_in_several_steps():
    once, thrice = v1(), v1(repeat=3)
    once.reset(seed=2), thrice.reset(seed=2)
    steps, step = [once.step([0.1, 0.5]) for _ in range(3)], thrice.step([0.1, 0.5])
    np.testing.assert_array_equal(step[0], steps[-1][0])
    assert step[1] == pytest.approx(sum(it[1] for it in steps))
    assert thrice.tick_length == 3 * once.tick_length


def test_car_setup_and_grip_are_drawn_for_each_episode():
    tuning = {"brakes.balance": (0.62, 0.68)}
    env = v1(car=["gt", "hatch"], tuning=tuning, grip=(0.7, 0.9), terrain=True)
    drawn = []
    for seed in range(12):
        observation, info = env.reset(seed=seed)
        assert named(env, observation)["friction_5"] == pytest.approx(info["grip"])
        assert env.result()["car"] == info["car"]
        drawn.append((info["car"], info["grip"], env.tuning()["brakes.balance"]))
    cars, grips, balances = map(set, zip(*drawn, strict=True))
    assert (cars, len(grips), len(balances)) == ({"gt", "hatch"}, 12, 12)
    assert 0.7 <= min(grips) < max(grips) <= 0.9
    assert 0.62 <= min(balances) < max(balances) <= 0.68


@pytest.mark.parametrize("model", ["single-track", "four-wheel"])
def test_grip_and_tuning_change_how_the_car_brakes(model):
    def speed(**options):
        env = v1(track=WALL, car="gt", model=model, repeat=50, **options)
        env.reset(seed=0, options={"distance": 120, "speed": 40, "angle": 0, "offset": 0})
        return env.step([0, -1])[4]["speed_mps"]

    assert speed(grip=0.5) > speed() + 2
    assert speed(tuning={"brakes.balance": 0.55}) != speed(tuning={"brakes.balance": 0.7})


def test_info_tells_the_pose_the_place_and_the_contacts():
    env, track = v1(track=WALL), Track.load(WALL)
    _, info = env.reset(options={"distance": 90, "offset": 1, "angle": 0.05, "speed": 20})
    x, y, heading = track.pose_at(90, 1)
    keys = "x_m", "y_m", "yaw_rad", "speed_mps", "distance_m", "offset_m", "contacts"
    assert [info[key] for key in keys] == pytest.approx([x, y, heading + 0.05, 20, 90, 1, 0])
    assert info["track"] == track.name
    assert [env.step([0, 0])[4] for _ in range(8)][-1]["contacts"] > 0
    assert "x_m" not in RaceEnv().reset()[1]


def test_a_reset_chooses_tracks_and_starts_for_each_environment():
    envs = RaceVectorEnv(3, version=1)
    envs.reset(seed=0)
    wander(envs, 3)
    kept = envs.result(2)["hash"]
    options = {"track": ["oval", "road:5", None], "speed": np.array([5.0, 20.0, 9.0])}
    _, info = envs.reset(options=options | {"reset_mask": [True, True, False]})
    assert info["track"].tolist() == ["oval", "road-5", "track"]
    assert info["speed_mps"][:2] == pytest.approx([5, 20])
    assert envs.result(2)["hash"] == kept
    env = v1(track="road:1-3")
    chosen = [env.reset(options={"track": track})[1]["track"] for track in (2, "road-1", "oval")]
    assert chosen == ["road-3", "road-1", "oval"]
    with pytest.raises(RaceError, match="`speed` must be one value, or a list of 3"):
        envs.reset(options={"speed": [1, 2]})


def test_the_track_random_follows_the_seed():
    env = RaceEnv(track="random")

    def name(seed):
        env.reset(seed=seed)
        assert env.result()["track"]["name"] == f"road-{env.result()['seed']}"
        return env.result()["track"]["name"]

    assert name(1) == name(1) != name(2)


@pytest.mark.parametrize(
    "options",
    [{}, {"opponents": ["ace", "vixen"], "expert": "sharpy", "track": "oval"}, FOUR_WHEELS],
    ids=["lanes", "libraries", "four wheels"],
)
def test_a_snapshot_has_the_same_future_here_and_pickled_elsewhere(options):
    envs, other = (RaceVectorEnv(3, version=1, time_limit=5, **options) for _ in range(2))
    envs.reset(seed=3)
    wander(envs, 70)
    snapshot = envs.snapshot()
    future = wander(envs, 120), envs.result(2)["hash"]
    for target, copy in [(envs, snapshot), (other, pickle.loads(pickle.dumps(snapshot)))]:
        target.restore(copy)
        assert (wander(target, 120), target.result(2)["hash"]) == future


@pytest.mark.parametrize("track", ["oval", ["oval", "eight"]], ids=["lanes", "races"])
def test_a_pickle_holds_every_action_whenever_episodes_begin_and_snapshots_are_taken(track):
    envs, other = (RaceVectorEnv(40, track=track, stay_on_road=False) for _ in range(2))
    envs.reset(seed=3)
    for turn, steps in enumerate([1, 31, 32, 33, 70]):
        wander(envs, steps, seed=turn)
        envs.reset(options={"reset_mask": np.arange(40) % 7 == turn})
        wander(envs, turn, seed=turn)
        other.restore(pickle.loads(pickle.dumps(envs.snapshot())))
        assert wander(other, 3) == wander(envs, 3)
        envs, other = other, envs


def test_a_snapshot_of_one_environment_fills_many_but_none_with_other_options():
    env, envs, other = v1(), RaceVectorEnv(4, version=1), v1(track="oval")
    env.reset(seed=1, options={"track": "hills"})
    observation, *_ = env.step([0.2, 0.5])
    np.testing.assert_array_equal(envs.restore(env.snapshot())[0], [observation] * 4)
    env.reset(seed=1)
    before, _ = other.reset(seed=1)
    with pytest.raises(RaceError, match="leads to another state"):
        other.restore(env.snapshot())
    np.testing.assert_array_equal(other.restore(other.snapshot())[0], before)
    with pytest.raises(RaceError, match="of 4 environments, not 1"):
        env.restore(envs.snapshot())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks and confines")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
@pytest.mark.parametrize("confined", [False, True])
def test_a_forked_child_steps_as_its_parent_does(confined, pacer):
    envs = RaceVectorEnv(3 if confined else 70, threads=2, opponents=[pacer] * confined)
    envs.reset(seed=0)
    wander(envs, 5)
    fork = multiprocessing.get_context("fork")
    receiver, sender = fork.Pipe(duplex=False)
    child = fork.Process(target=lambda: sender.send(wander(envs, 5)), daemon=True)
    child.start()
    assert receiver.poll(60)
    assert receiver.recv() == wander(envs, 5)
    child.join()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"repeat": 0}, "`repeat` must be a whole number from 1"),
        ({"range_finders": [-45, 45]}, "in radians"),
        ({"range_finders": "many"}, "`range_finders` must be"),
        ({"behind": 6}, "`behind` must be"),
        ({"grip": (1.2, 0.8)}, "the lower first"),
        ({"grip": math.nan}, "`grip` must be"),
        ({"car": ["gt", "cinder"]}, "all cars or none"),
        ({"tuning": 0.5}, "nothing is tunable"),
        ({"car": "gt", "tuning": {"brakes.balanse": 0.6}}, "brakes.balance"),
        ({"car": "gt", "tuning": {"brakes.balance": (0.6, 2)}}, "but the car allows"),
        ({"wheels": True}, "four-wheel"),
        ({"expert": "ace", "visibility": 50}, "needs the whole track"),
    ],
)
def test_a_bad_option_of_an_experiment_is_named(options, cause):
    with pytest.raises(RaceError, match=cause):
        v1(**options)
