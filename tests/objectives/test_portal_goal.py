"""The goal of building a Nether portal: its wording, its goal tree and the world's count."""

import pytest

from gitm.decomposer.objectives import goal_tree
from gitm.game.dimensions.portals import Frame
from gitm.objectives.parser import read_objectives
from gitm.records.errors import InputError
from gitm.records.plans import State
from gitm.records.settings import ModelSettings, Parts
from gitm.runtime.outlining.outline import Outliner
from gitm.world.primitives import Use, Wait

LIT = "light nether_portal"
FRAME = Frame((2, 64, 0), (0, 0, 1))


@pytest.mark.parametrize(
    "text",
    [
        "build a nether portal",
        "Please make me a portal to the Nether",
        "nether_portal",
        "build and light a portal",
        "light a nether portal",
        "construct a nether portal, then activate it",
    ],
)
def test_it_is_asked_for_in_many_ways(facts, text):
    assert [(one.key, one.count) for one in read_objectives(facts, text)] == [(LIT, 1)]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("build 2 nether portals", "one Nether portal at a time"),
        ("build an end portal", "go to the end"),
        ("go through the portal", "go to the nether"),
        ("build a portal and enter it", "go to the nether"),
    ],
)
def test_what_else_is_asked_of_a_portal_gets_advice(facts, text, advice):
    with pytest.raises(InputError, match=advice):
        read_objectives(facts, text)


@pytest.mark.parametrize("text", ["leave the Nether", "come back from the end"])
def test_to_leave_a_dimension_is_to_go_to_the_overworld(facts, text):
    assert [one.key for one in read_objectives(facts, text)] == ["enter overworld"]


def test_its_tree_gets_what_is_lacking_and_stays_on_this_side(resources, facts):
    def tree(**state):
        return goal_tree(facts, resources.decomposer, read_objectives(facts, "build a portal"), State(**state))

    def keys(**state):
        return [goal.key for goal in tree(**state).steps]

    obsidian, bucket = {"obsidian": 10, "flint_and_steel": 1}, {"water_bucket": 1, "flint_and_steel": 1}
    assert {"flint_and_steel", "water_bucket"} <= set(keys()) and "enter nether" not in keys()
    assert keys(inventory=obsidian) == ["dirt", LIT]
    assert keys(inventory=obsidian | {"dirt": 6}, places={"nether_portal": (9, 64, 9)}) == [LIT]
    assert keys(inventory=bucket | {"stone_pickaxe": 1}, uses={"stone_pickaxe": 131})[-2:] == ["cobblestone", LIT]
    assert "obsidian" in keys(inventory=bucket, dimension="nether")
    assert tree(inventory=obsidian, dimension="end").reason == "No portal lights in the End."


def test_an_unassisted_model_is_asked_what_it_takes(resources, facts, home):
    outliner = Outliner(resources, ModelSettings(model="baseline:rules"), Parts(assist=False, memory=False))
    objectives = read_objectives(facts, "build a nether portal")
    *steps, last = goal_tree(facts, outliner.components.decomposer, objectives, State()).steps
    assert (last.key, "water_bucket" in last.info) == (LIT, True)
    assert {"flint_and_steel", "water_bucket"} <= {goal.object for goal in steps}


@pytest.mark.parametrize(("gaps", "count"), [(0, 1), (1, None)])
def test_the_world_counts_a_fire_only_if_it_lights_a_portal(scene, gaps, count):
    for at in FRAME.edges[: len(FRAME.edges) - gaps]:
        scene.fill("obsidian", at)
    body = scene.spawn(flint_and_steel=1)
    assert scene.do(Use("flint_and_steel", FRAME.origin))[0] and scene.do(Wait(20))[0]
    assert body.status().deeds.get(LIT) == count


@pytest.mark.parametrize("text", ["build a portal", "find a stronghold"])
def test_a_worn_pickaxe_is_replaced_before_the_way_down(resources, facts, text):
    held = {"water_bucket": 1, "flint_and_steel": 1, "ender_eye": 9, "stone_pickaxe": 1, "cobblestone": 64}
    state = State(inventory=held, uses={"stone_pickaxe": 5})
    steps = goal_tree(facts, resources.decomposer, read_objectives(facts, text), state).steps
    assert "stone_pickaxe" in [goal.key for goal in steps]
