"""The package keeps what version 1 offered. `v1.json` is never changed."""

import inspect
import json
from pathlib import Path

import pytest

import race_sim
import race_sim.ray
from race_sim._batch import Batch

FROZEN = json.loads(Path(__file__).with_name("v1.json").read_text())


def lookup(name):
    found = race_sim
    for part in name.split("."):
        found = getattr(found, part)
    return found


@pytest.mark.parametrize("name", FROZEN["calls"])
def test_a_call_takes_the_arguments_that_it_took(name):
    positional, _, keywords = (words.split() for words in FROZEN["calls"][name].partition("*"))
    signature = inspect.signature(lookup(name))
    assert list(signature.parameters)[: len(positional)] == positional
    signature.bind(*positional, **dict.fromkeys(keywords))


@pytest.mark.parametrize("name", FROZEN["members"])
def test_a_class_keeps_its_members(name):
    kind = lookup(name)
    members = {*dir(kind), *getattr(kind, "__annotations__", {})}
    assert set(FROZEN["members"][name].split()) <= members


def test_the_environment_keeps_its_options():
    assert set(FROZEN["options"].split()) <= set(inspect.signature(Batch).parameters)
