"""The Decomposer under --assist."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.decomposer.llm.route_reply import RouteReply
from gitm.decomposer.llm.validation import is_true
from gitm.knowledge.facts import load_facts
from gitm.records.errors import NoAnswerError
from gitm.records.plans import Objective, State
from tests.model_server import in_turn, route, sensible, serving, settings


@pytest.fixture
def decompose(ask_model):
    return lambda *arguments, **options: ask_model(*arguments, **options)[:2]


def amounts(tree):
    return [(step.object, step.count, step.material) for step in tree.steps]


def test_a_model_that_is_right_gets_its_own_tree_and_no_help(ask_model):
    helped, asked, counts = ask_model("diamond")
    alone, asked_alone, _ = ask_model("diamond", assist=False)
    assert (amounts(helped), asked, counts["assists"]) == (amounts(alone), asked_alone, {})
    assert not any(step.unverified for step in helped.steps)


@pytest.mark.parametrize(
    ("item", "wrong", "routes"),
    [
        ("diamond", route("mine", tool="stone_pickaxe"), 1),
        ("diamond", route("craft", "diamond_block", makes=9), 1),
        ("chest", route("craft", "8 planks"), 1),
        ("chest", route("craft", "8 planks", "unobtainium", tool="crafting_table"), 1),
        ("torch", route("craft", "stick", makes=4), 1),
        ("stick", route("mine"), 1),
        ("chest", route("craft", "7 planks", tool="crafting_table"), 0),
        ("glass", route("smelt", "sand", tool="furnace"), 0),
    ],
)
def test_after_a_wrong_answer_the_facts_make_the_tree_and_that_is_counted(ask_model, resources, item, wrong, routes):
    tree, asked, counts = ask_model(item, in_turn(wrong, to=f"Item: {item}"))
    by_facts = resources.decomposer.decompose([Objective(name=item)], State())
    assert amounts(tree) == amounts(by_facts)
    assert (counts["assists"]["goal tree"], counts["assists"].get("route", 0) >= routes) == (1, True)
    assert counts["decompositions"] == len(asked)


@pytest.mark.parametrize("materials", [["orange_tulip"], ["red_dye", "yellow_dye"]])
def test_of_several_sound_routes_the_corrected_tree_takes_the_models(decompose, materials):
    tree, _ = decompose("orange dye", in_turn(route("craft", *materials, makes=7), to="Item: orange_dye"))
    assert (tree.steps[-1].object, sorted(tree.steps[-1].material)) == ("orange_dye", materials)


def test_a_model_whose_replies_cannot_be_read_is_given_up(scene):
    scene.spawn(oak_log=1)
    with serving(lambda query: "Use planks.") as (url, _):
        result = scene.solve("stick", model=settings(url))
    assert (result.status, result.invalid_replies, result.inventory) == ("invalid_format", 3, {"oak_log": 1})


@given(st.sampled_from([one for one in load_facts().recipes if one.station != "furnace"]), st.integers(1, 3))
def test_a_recipe_is_true_in_its_own_proportions_only(facts, recipe, times):
    def reply(makes):
        parts = (f"{part.count * times} {part.options[0]}" for part in recipe.ingredients)
        return RouteReply.model_validate_json(route("craft", *parts, tool=recipe.station or "none", makes=makes))

    is_distinct = all(
        set(a.options).isdisjoint(b.options) for a in recipe.ingredients for b in recipe.ingredients if a is not b
    )
    if is_distinct and not facts.is_unpacking(recipe):
        assert is_true(facts, recipe.result, reply(recipe.count * times))
    assert not is_true(facts, recipe.result, reply(61))


def test_a_route_that_only_an_article_gives_stands_marked_unverified(decompose):
    collecting = route("other", "glass_bottle", tool="campfire")
    tree, asked = decompose("honey block", in_turn(collecting, to="Honey is collected"))
    (honey,) = [step for step in tree.steps if step.unverified]
    assert (honey.object, honey.count, honey.tool) == ("honey_bottle", 4, "campfire")
    assert honey.material == {"glass_bottle": 4}
    assert {"campfire", "glass_bottle"} < {step.object for step in tree.steps[: tree.steps.index(honey)]}
    assert (tree.steps[-1].object, asked[0].endswith("Item: honey_bottle")) == ("honey_block", True)


def test_on_peaceful_a_model_is_held_to_the_routes_that_work_there(scene):
    scene.fill("cobweb", (2, 64, 0)).spawn(stone_sword=1, stone_pickaxe=1)
    with serving(sensible) as (url, _):
        scene.solve("string", model=settings(url))
    assert {event.goal.source for event in scene.events if event.kind == "plan"} == {("cobweb",)}


def test_a_model_routes_and_plans_a_hunt_and_a_milking(scene):
    scene.spawn(bucket=1)
    for z in (0, 3):
        scene.summon("cow", (6, 64, z))
    with serving(sensible) as (url, _):
        assert scene.solve("milk bucket and beef", model=settings(url)).success
    assert {event.goal.method for event in scene.events if event.kind == "plan"} == {"obtain", "hunt"}


def test_the_world_decides_whether_an_unverified_route_works(scene):
    scene.fill("wet_sponge", (2, 64, 0)).spawn()
    with serving(sensible) as (url, _):
        assert scene.solve("wet sponge", model=settings(url)).success
    assert [event.goal.unverified for event in scene.events if event.kind == "plan"] == [True]


def test_with_no_article_or_no_route_in_it_the_goal_is_not_feasible(decompose):
    tree, asked = decompose("elytra")
    assert (tree.feasible, asked) == (False, [])
    assert not decompose("honey bottle", lambda query: route("none"))[0].feasible


def wish(*items):
    return json.dumps({"goals": [{"item": item, "count": 1} for item in items]})


def test_a_free_request_becomes_goals_once_they_are_real_and_can_be_had(decompose):
    script = in_turn(wish("drill"), wish("elytra"), wish("Stone Pickaxe", "torch"), to="Wish:")
    tree, asked = decompose("gear up for mining", script)
    assert "A miner takes" in asked[0]
    assert "Nothing is called 'drill'" in asked[1]
    assert "elytra comes from no recipe" in asked[2]
    assert {"stone_pickaxe", "torch"} < {step.object for step in tree.steps}
    assert decompose("Gear  up for mining")[1] == []


def test_an_item_that_the_model_names_twice_is_wanted_twice(decompose):
    tree, _ = decompose("two things to dig", in_turn(wish("dirt", "Dirt"), to="Wish:"))
    assert [(step.object, step.count) for step in tree.steps] == [("dirt", 2)]


def test_a_request_that_the_model_cannot_place_is_given_up(decompose):
    with pytest.raises(NoAnswerError, match="failed 3 times to interpret be happy"):
        decompose("be happy", lambda query: wish("joy"))


def test_once_the_facts_have_stepped_in_they_make_every_later_tree(scene):
    scene.fill("oak_log", (2, 64, 0), (2, 68, 0)).spawn()
    with serving(in_turn(route("mine"), to="Item: stick")) as (url, _):
        assert scene.solve("wooden pickaxe", model=settings(url)).success
    trees = [event.steps for event in scene.events if event.kind == "goals"]
    assert len(trees) > 4 and not any(goal.any_of == "planks" or goal.unverified for tree in trees for goal in tree)
