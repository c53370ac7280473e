"""The line between fair help and the answer: under --no-assist, nothing that knows the answer reaches the model."""

import json
from dataclasses import replace

import pytest

from gitm.knowledge.base import KnowledgeBase
from gitm.llm.model import Model
from gitm.memory.store import MemoryStore
from gitm.records.plans import Objective
from gitm.records.settings import Parts
from gitm.runtime.episode import Episode, EpisodeSession
from gitm.runtime.resources import opening_memory
from gitm.runtime.settings import Settings
from gitm.runtime.world_factory import PreparedWorld
from gitm.tasks.task import Task
from tests.model_server import goal_of, in_turn, plan, route, sensible, serving, settings
from tests.scenes import Scene

UNASSISTED = Parts(assist=False)


@pytest.fixture
def store(tmp_path):
    return MemoryStore(tmp_path / "memory.db")


def wood(resources):
    scene = Scene(resources).fill("oak_log", (3, 64, 0), (3, 70, 0))
    scene.spawn()
    return scene


def blundering():
    """A model that is wrong about everything twice, and so meets every kind of feedback and retry."""
    asked = []

    def script(query):
        is_plan = "\nGoal:" in query
        asked.append(subject := goal_of(query) if is_plan else query.partition("Item: ")[2].split()[0])
        if subject == "stone_pickaxe" and asked.count(subject) < 3:
            return route("craft", "unobtainium" if asked.count(subject) == 1 else "stick")
        if is_plan and asked.count(subject) < 3:
            return plan(("craft", {"object": "cake"}) if asked.count(subject) == 1 else ("eat", {}))
        return sensible(query)

    return script


def play(resources, store, beliefs, rules):
    """The requests of a whole run, in which the agent's parts are given those facts and rules."""
    scene, snapshot = wood(resources), opening_memory(store, UNASSISTED)
    with serving(blundering()) as (url, requests):
        run = Settings(time_limit=300, model=settings(url), parts=UNASSISTED)
        components = replace(resources.components(None, UNASSISTED, snapshot), decomposer=rules, planner=rules)
        components = components.with_model(
            Model(run.model), beliefs, KnowledgeBase(resources.knowledge), rules, UNASSISTED
        )
        episode = Episode(resources, Task(id="pick", wants=(Objective(name="stone_pickaxe"),)), run, 0, components)
        result = EpisodeSession(episode, PreparedWorld(scene.world, scene.body)).play()
    assert (result.success, result.assists, list(result.plans)) == (True, {}, ["model"])
    return [(request["messages"], request["response_format"]["json_schema"]) for request in requests]


def test_every_request_is_the_same_without_the_rules_the_recipes_and_the_plans_of_others(resources, store, tmp_path):
    assert wood(resources).solve("stone pickaxe", store=store).success
    with serving(sensible) as (url, _):
        assert wood(resources).solve("stone pickaxe", model=settings(url), store=store, reuse=False).success
    knowing = play(resources, store, resources.facts, resources.decomposer)

    blocks = {name: type(block)(name=name) for name, block in resources.facts.blocks.items()}
    only_names = resources.facts.with_changes(recipes=(), sources=(), crops=(), usages=(), catches={}, blocks=blocks)
    assert play(resources, MemoryStore(tmp_path / "empty.db"), only_names, None) == knowing
    assert "Reference plan:" not in json.dumps([messages[-1] for messages, _ in knowing])
    fixed = {json.dumps([messages[:-1], schema]) for messages, schema in knowing}
    assert len(fixed) == 2  # one opening and schema to decompose, and one to plan


def test_the_examples_in_the_prompts_are_on_no_item_of_the_way_to_a_diamond(resources, store):
    with serving(sensible) as (url, requests):
        wood(resources).solve("stick", model=settings(url), assist=False)
    examples = " ".join(message["content"] for request in requests for message in request["messages"][1:-1])
    steps = ("log", "planks", "stick", "cobblestone", "wooden_", "stone_", "iron", "diamond")
    assert ("Goal: " in examples, [word for word in steps if word in examples]) == (True, [])


def test_its_own_plans_are_remembered_apart_and_an_assisted_run_may_use_them(resources, store):
    def solve(model="scripted", **parts):
        with serving(sensible) as (url, _):
            return wood(resources).solve("log", model=settings(url, model=model), store=store, **parts).plans

    assert [solve(assist=False) for _ in range(2)] == [{"model": 1}, {"memory": 1}]
    assert (solve("another", assist=False), solve()) == ({"model": 1}, {"memory": 1})
    assert [(one.owner, one.successes) for one in store.plans()] == [
        ("model:scripted", 2),
        ("model:another", 1),
        (None, 1),
    ]


def test_a_plan_that_named_the_block_is_remembered_for_the_item(resources, store):
    mining = plan(("explore", {"object": "oak_log"}), ("mine", {"object": "oak_log", "count": 2}))
    with serving(in_turn(mining)) as (url, _):
        assert wood(resources).solve("2 logs", model=settings(url), store=store, assist=False).success
    assert list(map(str, store.plans()[0].actions)) == ["explore(object=log)", "mine(object=log)"]


def test_no_errand_is_run_for_a_hungry_model(resources):
    def hunts(assist):
        scene = wood(resources)
        scene.set_food(2)
        scene.summon("pig", (0, 64, 4))
        with serving(sensible) as (url, _):
            result = scene.solve("log", model=settings(url), assist=assist)
        return "kill pig" in result.deeds, "errand" in result.assists

    assert (hunts(False), hunts(True)) == ((False, False), (True, True))


@pytest.mark.parametrize("assist", [False, True])
def test_a_search_goes_to_an_ores_height_only_once_the_facts_have_stepped_in(resources, assist):
    scene = Scene(resources)
    scene.spawn(diamond_pickaxe=1, oak_log=9)
    search = plan(("explore", {"object": "raw_iron"}), ("mine", {"object": "raw_iron"}))
    with serving(in_turn(search)) as (url, _):
        scene.solve("raw iron", 530, model=settings(url), assist=assist)
    is_deep = [event.feedback.state.position[1] < 30 for event in scene.events if event.kind == "feedback"]
    assert is_deep == [False, assist]
