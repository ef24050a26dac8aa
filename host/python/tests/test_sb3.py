"""Stable-Baselines3 and PyTorch. `.ci/python` runs these where conda-forge's PyTorch is."""

import gymnasium
import numpy as np
import pytest
import torch
from stable_baselines3 import PPO, SAC, TD3
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

import race_sim
from race_sim import ParallelVectorEnv, Policy, RaceError, Status, export_driver
from race_sim.sb3 import RaceVecEnv

torch.set_num_threads(1)
OBSERVATIONS = np.random.default_rng(0).normal(0, 1, (40, 22)).astype("f4")


def predicted(model, observations):
    return model.predict(observations, deterministic=True)[0]


def test_ppo_learns_to_lap_and_its_driver_laps_in_the_same_time():
    options = {"track": "oval", "repeat": 3}
    envs = VecNormalize(VecMonitor(RaceVecEnv(gymnasium.make_vec("Race-v1", 64, **options))))
    model = PPO(
        "MlpPolicy", envs, n_steps=64, batch_size=512, n_epochs=5, learning_rate=2e-3, seed=0
    )
    model.learn(120_000)
    env = gymnasium.make("Race-v1", start="grid", **options)
    observation, info = env.reset(seed=0)
    while info["status"] == Status.RUNNING:
        observation, *_, info = env.step(predicted(model, envs.normalize_obs(observation)))
    assert info["status"] == Status.FINISHED
    path, seed = export_driver(model, "ppo"), env.unwrapped.result()["seed"]
    (car,) = race_sim.race("oval", laps=1, drivers=path, seed=seed)["cars"]
    assert car["best_lap_s"] == pytest.approx(info["last_lap_s"], rel=1e-4)

    model.save("ppo.zip"), envs.save("statistics.pkl")
    from_files = export_driver("ppo.zip", "again", env, normalisation="statistics.pkl")
    assert from_files.read_bytes() == path.read_bytes()


def test_the_vec_env_resets_as_stable_baselines_own_does():
    ours = RaceVecEnv(gymnasium.make_vec("Race-v1", 3, time_limit=2))
    theirs = make_vec_env(lambda: gymnasium.make("Race-v1", time_limit=2), 3)
    for envs in (ours, theirs):
        envs.seed(4), envs.set_options([{"speed": 9}, {}, {"track": "oval"}])
    np.testing.assert_array_equal(ours.reset(), theirs.reset())
    endings = set()
    for actions in np.random.default_rng(0).uniform(-0.3, 1, (150, 3, 2)):
        (*got, infos), (*expected, their_infos) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(got, expected)
        for info, their_info in zip(infos, their_infos, strict=True):
            their_info.pop("episode", None)
            np.testing.assert_equal(info, their_info)
            endings.add(info["status"])
    assert endings == {Status.RUNNING, Status.OFF_ROAD, Status.OUT_OF_TIME}


def test_one_agents_end_truncates_the_others_of_its_race():
    envs = RaceVecEnv(ParallelVectorEnv(2, cars=2, track="oval"))
    envs.seed(0), envs.reset()
    actions, dones = np.array([[0.5, 1], [0, 0], [0, 0], [0, 0]]), np.zeros(4)
    while not dones.any():
        *_, dones, infos = envs.step(actions)
    assert dones.tolist() == [True, True, False, False]
    assert [info["TimeLimit.truncated"] for info in infos] == [False, True, False, False]
    PPO("MlpPolicy", envs, n_steps=16, seed=0).learn(64)


@pytest.mark.parametrize(
    ("algorithm", "settings"),
    [
        (PPO, {"policy_kwargs": {"activation_fn": torch.nn.SiLU, "ortho_init": False}}),
        (PPO, {"use_sde": True, "policy_kwargs": {"squash_output": True, "ortho_init": False}}),
        (SAC, {"buffer_size": 9}),
        (SAC, {"buffer_size": 9, "use_sde": True}),
        (TD3, {"buffer_size": 9, "policy_kwargs": {"activation_fn": torch.nn.ELU}}),
    ],
)
def test_the_file_gives_the_models_own_actions(algorithm, settings):
    model = algorithm("MlpPolicy", gymnasium.make("Race-v1", raw_actions=True), seed=0, **settings)
    model.save("model.zip")
    for source in (model, "model.zip"):
        policy = Policy(export_driver(source, "mine", model.get_env()))
        np.testing.assert_allclose(policy(OBSERVATIONS), predicted(model, OBSERVATIONS), atol=1e-4)


@pytest.mark.filterwarnings("ignore")
def test_ppo_comes_through_onnx_as_stable_baselines_manual_exports_it():
    class Deterministic(torch.nn.Module):
        def __init__(self, policy):
            super().__init__()
            self.policy = policy

        def forward(self, observation):
            return self.policy(observation, deterministic=True)

    env = gymnasium.make("Race-v1")
    model = PPO("MlpPolicy", env, seed=0)
    torch.onnx.export(Deterministic(model.policy), torch.zeros(1, 22), "ppo.onnx", dynamo=False)
    policy = Policy(export_driver("ppo.onnx", "mine", env))
    np.testing.assert_allclose(policy(OBSERVATIONS), predicted(model, OBSERVATIONS), atol=1e-6)


def test_an_unsupported_layer_of_pytorch_is_refused_by_name():
    class Features(BaseFeaturesExtractor):
        def __init__(self, space):
            super().__init__(space, 22)

    env = gymnasium.make("Race-v1")
    for model, name in [
        (PPO("MlpPolicy", env, policy_kwargs={"activation_fn": torch.nn.GELU}), "GELU"),
        (PPO("MlpPolicy", env, policy_kwargs={"features_extractor_class": Features}), "Features"),
        (torch.nn.Sequential(torch.nn.Linear(22, 2), torch.nn.LayerNorm(2)), "LayerNorm"),
    ]:
        with pytest.raises(RaceError, match=f"the layer `{name}` is not supported"):
            export_driver(model, "mine", env)
