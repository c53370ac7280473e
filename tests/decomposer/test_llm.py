"""The Decomposer with no assistance: the model names the routes, and code adds them up."""

from collections import Counter
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.decomposer.llm.adding_up import Totals
from gitm.decomposer.llm.route_reply import RouteReply
from gitm.records.plans import Objective, State
from tests.model_server import in_turn, queries, route, sensible, serving, settings


@pytest.fixture
def decompose(ask_model):
    return partial(ask_model, assist=False)


def totals(tree):
    return {step.target: step.count for step in tree.steps}


def test_the_model_is_asked_once_for_each_item_from_the_top_down_and_the_amounts_are_added_up(decompose):
    tree, asked, counts = decompose("diamond")
    assert asked[0].startswith('Text: "Mine diamond_ore') and asked[0].endswith("\nItem: diamond")
    assert totals(tree) == {
        **{"log": 4, "planks": 16, "stick": 8, "crafting_table": 1, "wooden_pickaxe": 1, "any_cobblestone": 11},
        **{"stone_pickaxe": 1, "raw_iron": 3, "furnace": 1, "iron_ingot": 3, "iron_pickaxe": 1, "diamond": 1},
    }
    assert (len(asked), counts["decompositions"], counts["first_try_decompositions"]) == (12, 12, 12)


def test_wrong_amounts_and_materials_stand_and_are_counted_as_wrong(decompose):
    tree, _, counts = decompose("2 chests", in_turn(route("craft", "5 dirt"), to="Item: chest"))
    assert totals(tree) == {"dirt": 10, "chest": 2}
    assert (counts["decompositions"], counts["first_try_decompositions"], counts["assists"]) == (2, 1, {})


def test_nothing_is_asked_about_what_is_held_and_a_better_tool_serves(decompose):
    tree, asked, _ = decompose("stone axe", iron_pickaxe=1, stick=2, crafting_table=1)
    assert ([step.tool for step in tree.steps], len(asked)) == (["iron_pickaxe", "crafting_table"], 2)


def test_an_unknown_name_is_sent_back(decompose):
    script = in_turn(route("craft", "2 plonks", makes=4), route("craft", "2 planks", makes=4), to="Item: stick")
    tree, asked, counts = decompose("stick", script)
    assert (tree.feasible, "Nothing is called 'plonks'" in asked[1]) == (True, True)
    assert (counts["invalid_replies"], counts["decompositions"] - counts["first_try_decompositions"]) == (1, 1)


def test_a_circle_is_sent_back_from_the_bottom_up(decompose):
    ingots = [route("craft", "9 iron_nugget"), route("smelt", "raw_iron")]

    def script(query):
        return ingots.pop(0) if "Item: iron_ingot" in query else route("craft", "iron_ingot", makes=9)

    tree, asked, _ = decompose("iron ingot", script, raw_iron=1)
    assert totals(tree) == {"iron_ingot": 1}
    assert "circle: iron_nugget needs iron_ingot, which needs iron_nugget. Mend it." in asked[2]


def test_with_no_way_named_the_goal_has_no_route(decompose):
    tree, asked, _ = decompose("stick", lambda query: route("none"))
    assert (tree.feasible, len(asked), "named no way to get stick" in tree.reason) == (False, 2, True)


def test_answers_are_cached_for_that_model_and_apart_from_assisted_ones(decompose, ask_model):
    assert ask_model("stick")[1]
    assert decompose("stick")[1]
    assert decompose("stick", birch_log=1)[1] == []
    assert decompose("stick", model="another")[1]


def test_without_knowledge_no_text_is_retrieved(decompose):
    assert decompose("dirt", knowledge=False)[1] == ["Item: dirt"]


def test_a_wrong_route_is_asked_again_with_what_the_world_said(scene):
    scene.spawn(oak_log=1, dirt=1)
    with serving(in_turn(route("craft", "dirt"), route("craft", "2 planks", makes=4), to="Item: stick")) as (url, sent):
        result = scene.solve("stick", model=settings(url), assist=False)
    assert (result.success, result.assists) == (True, {})
    again = queries(sent, "decompose")[1]
    assert '"item":"dirt"' in again and 'The world said: "craft(object=stick, count=1) failed:' in again


def test_the_model_names_what_a_deed_takes(scene):
    scene.fill("coal_ore", (2, 64, 0)).spawn(oak_planks=3, stick=2, crafting_table=1)

    def script(query):
        if "Goal: mine" in query:
            return '{"action_list":[{"name":"dig","args":{"object":"coal_ore"}}]}'
        return route("mine", tool="wooden_pickaxe") if "Item: mine coal_ore" in query else sensible(query)

    with serving(script) as (url, requests):
        assert scene.solve("break coal ore", model=settings(url), assist=False).success
    assert "and dig it" not in queries(requests)[-1]


ITEMS = ["cake", "bow", "bread", "torch", "stick", "sand", "dirt"]


@given(st.data())
def test_carrying_out_the_steps_in_order_gives_the_objectives_with_nothing_to_spare(facts, data):
    routes = {}
    for number, item in enumerate(ITEMS):
        lower = st.sampled_from(ITEMS[number + 1 :] or ["flint"])
        materials = data.draw(st.dictionaries(lower, st.integers(1, 4), max_size=2))
        named = route("craft", *(f"{n} {name}" for name, n in materials.items()), makes=data.draw(st.integers(1, 4)))
        routes[item] = RouteReply.model_validate_json(named)
    held = data.draw(st.dictionaries(st.sampled_from(ITEMS), st.integers(1, 5), max_size=3))
    wanted = data.draw(st.dictionaries(st.sampled_from(ITEMS), st.integers(1, 9), min_size=1, max_size=3))
    mined = RouteReply(method="mine")
    tree = Totals(facts, lambda name: routes.get(name, mined), State(inventory=held)).tree(
        [Objective(name=name, count=count) for name, count in wanted.items()]
    )
    stock = Counter(held)
    for step in tree.steps:
        assert stock >= Counter(step.material)
        stock = stock - Counter(step.material) + Counter({step.object: step.count})
    assert stock >= Counter(wanted)
    spare = stock - Counter(wanted)
    assert all(spare[step.object] < routes.get(step.object, mined).makes for step in tree.steps)


@pytest.mark.parametrize(("uses", "steps"), [(11, ["raw_iron"]), (10, ["stone_pickaxe", "raw_iron"])])
def test_a_pickaxe_that_is_too_worn_to_tunnel_with_is_made_again(facts, uses, steps):
    routes = {"raw_iron": route("mine", tool="stone_pickaxe"), "stone_pickaxe": route("craft")}
    state = State(inventory={"stone_pickaxe": 1}, uses={"stone_pickaxe": uses})
    tree = Totals(facts, lambda name: RouteReply.model_validate_json(routes[name]), state).tree(
        [Objective(name="raw_iron")]
    )
    assert [step.object for step in tree.steps] == steps


def test_pickaxes_that_wear_out_cast_no_doubt_on_the_route(scene):
    scene.spawn(stone_pickaxe=1, stick=8, crafting_table=1)
    with serving(sensible) as (url, requests):
        result = scene.solve("raw iron", 400, model=settings(url), assist=False)
    assert result.deeds["craft stone_pickaxe"] >= 2
    assert not any("The world said" in query for query in queries(requests))
