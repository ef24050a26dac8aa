"""The package keeps what each release offered. `v1.json` and its successors are never changed."""

import inspect
import json
from pathlib import Path

import pytest

import race_sim
import race_sim.parallel
import race_sim.ray
from race_sim._batch import Batch

RELEASES = [json.loads(path.read_text()) for path in sorted(Path(__file__).parent.glob("v*.json"))]


def frozen(kind):
    return [item for release in RELEASES for item in release[kind].items()]


def lookup(name):
    found = race_sim
    for part in name.split("."):
        found = getattr(found, part)
    return found


@pytest.mark.parametrize(("name", "call"), frozen("calls"))
def test_a_call_takes_the_arguments_that_it_took(name, call):
    positional, _, keywords = (words.split() for words in call.partition("*"))
    signature = inspect.signature(lookup(name))
    assert list(signature.parameters)[: len(positional)] == positional
    signature.bind(*positional, **dict.fromkeys(keywords))


@pytest.mark.parametrize(("name", "kept"), frozen("members"))
def test_a_class_keeps_its_members(name, kept):
    kind = lookup(name)
    members = {*dir(kind), *getattr(kind, "__annotations__", {})}
    assert set(kept.split()) <= members


def test_the_environment_keeps_its_options():
    options = {option for release in RELEASES for option in release["options"].split()}
    assert options <= set(inspect.signature(Batch).parameters)
