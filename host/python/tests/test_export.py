"""From a network to a driver, for the sources that need no PyTorch."""

import importlib.util
from pathlib import Path

import gymnasium
import numpy as np
import onnx
import pytest
from conftest import TESTS
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

import race_sim
from race_sim import Policy, RaceEnv, RaceError, export_driver

random = np.random.default_rng(0)


def cruiser(env, speed=15, disturbance=0.01):
    """Layers that follow the road, disturbed a little by every value of the observation."""
    inputs, outputs = len(env.observation_names), len(env.action_names)
    weights, bias = random.normal(0, disturbance, (inputs, outputs)), np.zeros(outputs)
    weights[[1, 2, 4, 5, 10], 0] += [-1, -0.5, 0.1, -0.1, 0.1]
    weights[0, 1], bias[1] = -5, speed / 10
    return [(weights, bias), "tanh"]


@pytest.mark.parametrize(
    "options",
    [
        {"range_finders": True},
        {
            "version": 1,
            "repeat": 3,
            "range_finders": 7,
            "terrain": True,
            "track": TESTS / "wall.toml",
        },
        {"version": 1, "range_finders": True, "visibility": 70, "boost": True, "pit_stops": True},
        {"version": 1, "car": "gt", "model": "four-wheel", "wheels": True, "raw_actions": True},
    ],
)
def test_the_driver_races_exactly_as_the_policy_does_in_the_environment(options):
    options = {"track": "oval", **options}
    env = RaceEnv(opponents=["rookie"] * 3, grid=2, start="grid", stay_on_road=False, **options)
    policy = Policy(export_driver(cruiser(env), "mine", env))
    observation, _ = env.reset(seed=1)
    path = []
    while len(path) < 300:
        observation, *_, info = env.step(policy(observation))
        path.append(env._batch._envs.scene(0)[1][0][:2])
    assert info["progress_m"] > 20
    shared = {key: options[key] for key in options.keys() & {"car", "model", "visibility", "boost"}}
    drivers, seed = ["rookie", "mine.policy", "rookie", "rookie"], env.result()["seed"]
    raced = race_sim.race(
        options["track"], 4, 1, drivers=drivers, seed=seed, telemetry=True, **shared
    )
    log, repeat = raced["telemetry"], options.get("repeat", 1)
    own = np.stack([log["x_m"], log["y_m"]], axis=1)[log["car"] == 2]
    np.testing.assert_array_equal(own[repeat::repeat][:300], path)


def test_a_policy_is_checked_found_and_entered_as_a_library_is(command_line):
    env = RaceEnv(version=1)
    Path("drivers").mkdir()
    export_driver(cruiser(env, speed=11, disturbance=0), "drivers/steady.policy", env, rescue=True)
    checks = command_line("drivers", "check", "steady")["checks"]
    assert {check["verdict"] for check in checks} <= {"pass", "warn"}
    season = 'format = 2\nentries = ["drivers", "rookie"]\ntracks = ["oval"]\nlaps = 1\n'
    Path("season.toml").write_text(season)
    assert '"steady"' in str(command_line("season", "season.toml")).replace("'", '"')
    cars = command_line("oval", "2", "1", "fast")["cars"]
    assert ("steady", "finished") in [(car["driver"], car["status"]) for car in cars]
    with pytest.raises(RaceError, match="drives only the point-mass car"):
        race_sim.race(drivers="steady", car="gt")
    with pytest.raises(RaceError, match="needs the whole track"):
        race_sim.race(drivers="steady", visibility=100)


def test_a_closed_round_of_a_contest_keeps_the_policy_that_was_entered(command_line):
    env, entry = RaceEnv(version=1), Path("steady.policy")
    rounds = "".join(f'[[rounds]]\nname = "{name}"\ntracks = ["oval"]\n' for name in "AB")
    Path("term.toml").write_text(f'format = 2\nentries = ["{entry}"]\nlaps = 1\n{rounds}')
    files = []
    for name, speed in [("A", 11), ("B", 14)]:
        export_driver(cruiser(env, speed=speed, disturbance=0), entry, env)
        files.append(entry.read_bytes())
        standings = command_line("season", "term.toml", "--close", name)
    copies = sorted(Path("term/rounds").glob("*/closed/*/steady.policy"))
    assert [copy.read_bytes() for copy in copies] == files
    first, second = (it["lap_records"][0]["time_s"] for it in standings["rounds"])
    assert first > 1.1 * second


def test_an_earlier_policy_is_an_opponent():
    env = RaceEnv(version=1)
    earlier = export_driver(cruiser(env, disturbance=0), "earlier", env)
    envs = race_sim.ParallelVectorEnv(2, 2, opponents=[earlier], track="oval", start="grid")
    envs.reset(seed=0)
    for _ in range(40):
        envs.step(np.zeros((2, 2, 2)))
    assert envs.result(1)["cars"][0]["driver"] == "earlier"


def test_rescue_stops_for_fuel():
    env, outcomes = RaceEnv(version=1), []
    for rescue in (False, True):
        path = export_driver(cruiser(env, speed=20, disturbance=0), "mine", env, rescue=rescue)
        (car,) = race_sim.race("oval", laps=20, drivers=path, fuel=0.5)["cars"]
        outcomes.append((car["reason"], car["pit_stops"]))
    assert outcomes == [("fuel", 0), (None, 1)]


def test_the_example_runs_from_imitation_to_a_race(capsys):
    specification = importlib.util.spec_from_file_location("train", TESTS / "../examples/train.py")
    specification.loader.exec_module(example := importlib.util.module_from_spec(specification))
    example.IMITATION_ROUNDS, example.GENERATIONS, example.UPDATES = 3, 2, 10
    example.TRAINING_TRACKS, example.UNSEEN_TRACKS = ["oval"], ["oval:9"]
    example.main(Path("pupil.policy"))
    assert "of 1 unseen tracks" in capsys.readouterr().out
    (car,) = race_sim.race("oval", laps=1, drivers="pupil.policy")["cars"]
    assert car["status"] == "finished"


def onnx_model(*steps, width=22):
    """A chain of nodes, each given as its type, its inputs with `...` for the chain, attributes."""
    nodes, constants = [], []
    for number, (kind, inputs, attributes) in enumerate(steps):
        names = []
        for value in inputs:
            if value is ... or isinstance(value, str):
                names.append(f"x{number}" if value is ... else value)
            else:
                names.append(f"c{len(constants)}")
                constants.append(numpy_helper.from_array(np.asarray(value, "f4"), names[-1]))
        nodes.append(helper.make_node(kind, names, [f"x{number + 1}"], **attributes))
    ends = [("x0", width), (f"x{len(steps)}", 2)]
    first, last = ([helper.make_tensor_value_info(name, 1, ["n", size])] for name, size in ends)
    return helper.make_model(helper.make_graph(nodes, "policy", first, last, constants))


def weights(*shape):
    return random.normal(0, 0.4, shape)


def test_every_supported_node_of_onnx_gives_what_onnx_computes():
    model = onnx_model(
        ("Sub", [..., weights(22)], {}),
        ("Div", [..., 1 + abs(weights(22))], {}),
        ("Clip", [..., -1.5, 1.2], {}),
        ("Flatten", [...], {}),
        ("Gemm", [..., weights(40, 22), weights(40)], {"transB": 1, "alpha": 0.9, "beta": 2.0}),
        ("Sigmoid", [...], {}),
        ("Mul", ["x5", ...], {}),
        ("MatMul", [..., weights(40, 9)], {}),
        ("Add", [weights(9), ...], {}),
        ("LeakyRelu", [...], {"alpha": 0.2}),
        ("Sub", [0.3, ...], {}),
        ("Elu", [...], {"alpha": 0.7}),
        ("Gemm", [..., weights(9, 9)], {}),
        ("Relu", [...], {}),
        ("Min", [..., weights(9) + 1], {}),
        ("Sigmoid", [...], {}),
        ("MatMul", [..., weights(9, 2)], {}),
        ("Tanh", [...], {}),
        ("Mul", [..., 0.5], {}),
    )
    onnx.save(model, "model.onnx")
    observations = random.normal(0, 1, (50, 22)).astype("f4")
    (expected,) = ReferenceEvaluator(model).run(None, {"x0": observations})
    policy = Policy(export_driver("model.onnx", "mine.policy", RaceEnv()))
    np.testing.assert_allclose(policy(observations), expected, atol=2e-6)
    assert expected.std(axis=0).min() > 0.005


def test_the_normalisation_of_a_wrapper_goes_into_the_file():
    env = gymnasium.wrappers.NormalizeObservation(gymnasium.make("Race-v1"))
    env.reset(seed=0)
    for _ in range(9):
        env.step([0.1, 0.2])
    env.update_running_mean, matrix = False, weights(22, 2)
    raw, *_ = env.unwrapped.step([0, 0])
    policy = Policy(export_driver([(matrix, None)], "mine", env))
    np.testing.assert_allclose(policy(raw), env.observation(raw) @ matrix, atol=1e-4)
    with pytest.warns(UserWarning, match="the wrapper `RescaleAction` is left out"):
        export_driver([(matrix, None)], "mine", gymnasium.wrappers.RescaleAction(env, 0, 1))


DENSE = ("MatMul", [..., weights(22, 2)], {})


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (onnx_model(DENSE, ("Softmax", [...], {})), "the layer `Softmax` is not supported"),
        (onnx_model(DENSE, ("Tanh", [...], {}), ("Add", ["x1", ...], {})), "`Add of branches`"),
        (onnx_model(("MatMul", [..., weights(30, 2)], {}), width=30), "takes 30 values, but an"),
        ([(weights(22, 4), None), "gelu"], "the layer `gelu` is not supported"),
        ([(weights(22, 3), None)], "gives 3 values, but an action has 2"),
        ([(weights(22, 2), [0, np.nan])], r"layer 2 \(add\) holds NaN"),
        ("missing.onnx", "missing.onnx: cannot be read as ONNX"),
    ],
)
def test_a_network_that_cannot_race_is_refused_and_nothing_is_written(model, cause):
    with pytest.raises(RaceError, match=cause):
        export_driver(model, "mine.policy", RaceEnv())
    assert not Path("mine.policy").exists()


def test_an_export_spares_a_file_of_another_kind():
    env, path = RaceEnv(), Path("notes.policy")
    path.write_text("mine")
    with pytest.raises(RaceError, match=r"is not a policy.*force=True"):
        export_driver(cruiser(env), path, env)
    with pytest.raises(RaceError, match=r"notes.policy: is not a policy; `race_sim.export_driver`"):
        race_sim.race(drivers=path)
    export_driver(cruiser(env), path, env, force=True)
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(RaceError, match=r"notes.policy: is damaged: in line \d+"):
        race_sim.race(drivers=path)
