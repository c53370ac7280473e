"""Being in a dimension as a prerequisite."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitm.decomposer.objectives import goal_tree
from gitm.objectives.kinds.enter import is_open
from gitm.objectives.parser import read_objectives
from gitm.planner.rules import RulePlanner
from gitm.records.plans import Action, Feedback, Query, Sighting, State, Turn
from gitm.records.settings import ModelSettings, Parts
from gitm.runtime.outlining.outline import Outliner
from gitm.runtime.settings import Settings
from gitm.runtime.time_limits import settings_for
from gitm.tasks.task import Task

BY_PORTAL = {"enter nether": 1}
PORTAL = {"nether_portal": (0, 64, 0)}


@pytest.fixture(scope="module")
def steps(resources):
    def steps(text, **state):
        tree = goal_tree(resources.facts, resources.decomposer, read_objectives(resources.facts, text), State(**state))
        assert tree.feasible, tree.reason
        return tree.steps

    return steps


def keys(steps):
    return [goal.key for goal in steps]


def walk(facts, steps, dimension="overworld", inventory=()):
    """Check that each step has its materials and is in its place, and return what is held at the end."""
    held, start = Counter(inventory), dimension
    for goal in steps:
        if goal.deed == "enter":
            assert "overworld" in (dimension, goal.object) and goal.object != dimension
            dimension = goal.object
        elif goal.source:
            assert dimension == (goal.dimension or start)
            assert all(dimension in [source.dimension for source in facts.sources_of(name)] for name in goal.source)
        held.subtract(Counter(goal.material) + Counter(goal.fuel))
        assert min(held.values(), default=0) >= 0
        held[goal.object] += goal.count * goal.is_item
    return held


@pytest.mark.parametrize("text", ["beat the game", "Finish the game!", "please beat Minecraft", "kill the dragon"])
def test_the_route_to_the_dragon_comes_out_of_the_facts(facts, steps, text):
    route = keys(plan := steps(text))
    on_the_way = ["flint_and_steel", "enter nether", "blaze_rod", "ender_eye", "enter end", "kill ender_dragon"]
    assert [key for key in route if key in on_the_way] == on_the_way
    assert route.count("enter nether") == route.count("enter overworld") == 1
    assert walk(facts, plan)["bow"] == 1


@given(
    st.lists(
        st.sampled_from(["comparator", "brewing_stand", "glowstone", "end_stone", "torch", "soul_torch", "cake"]),
        min_size=1,
        max_size=3,
        unique=True,
    ),
    st.integers(1, 3),
)
@settings(max_examples=15)
def test_any_items_are_planned_with_one_trip_to_the_nether(facts, steps, items, count):
    plan = steps(" and ".join(f"{count} {item}" for item in items))
    held = walk(facts, plan)
    assert all(held[item] >= count for item in items)
    assert keys(plan).count("enter nether") == (not {*items} <= {"torch", "cake"})


@pytest.mark.parametrize("item", ["gold_nugget", "gunpowder", "bone", "flint", "brown_mushroom", "coal"])
def test_what_the_overworld_has_is_not_fetched_from_the_nether(steps, item):
    assert "enter nether" not in keys(steps(item))


@pytest.mark.parametrize(("count", "place"), [(1, None), (2, "nether"), (14, "nether")])
def test_where_pearls_are_hunted_does_not_change_with_the_hour(steps, count, place):
    hours = (0, 12000, 18000, 22900)
    assert {steps(f"{count} ender_pearl", time_of_day=hour)[-1].dimension for hour in hours} == {place}


def test_a_portal_is_cast_unless_its_obsidian_is_held(facts, steps):
    def actions(**state):
        goal = steps("go to the nether", **state)[-1]
        return [action.name for action in RulePlanner(facts).plan(Query(goal=goal, state=State(**state))).action_list]

    assert actions()[-2:] == ["explore", "build_portal"]
    assert actions(inventory={"obsidian": 10, "flint_and_steel": 1}) == ["build_portal"]
    assert actions(places=PORTAL) == ["enter"]
    assert "flint_and_steel" not in keys(steps("quartz", places=PORTAL))


def test_the_kit_is_topped_up_only_when_under_half_is_left(facts, steps):
    kit = {facts.typical(name): count for name, count in facts.kits["nether"].items()}

    def lacking(**changes):
        return keys(steps("go to the nether", places=PORTAL, inventory=kit | changes))[:-1]

    assert lacking(cobblestone=kit["cobblestone"] // 2, oak_log=2) == []
    assert lacking(cobblestone=3, dirt=30) == []
    assert lacking(oak_log=1) == ["log"]
    assert lacking(cobblestone=3) == ["cobblestone"]


def test_broken_eyes_do_not_end_the_search_but_empty_frames_count(facts, steps):
    assert "ender_eye" not in keys(steps("go to the end", inventory={"ender_eye": 11}))
    plan = steps("go to the end", inventory={"ender_eye": 11}, empty_frames=12, places=PORTAL)
    assert [goal.count for goal in plan if goal.object == "ender_eye"] == [1]


def test_from_the_nether_it_goes_back_for_what_is_not_there(steps):
    state = {"dimension": "nether", "deeds": BY_PORTAL, "inventory": {"iron_pickaxe": 1}}
    assert keys(steps("quartz and sand", **state)) == ["quartz", "enter overworld", "sand"]
    assert keys(steps("get quartz, then go back to the overworld", **state)) == ["quartz", "enter overworld"]


@pytest.mark.parametrize("dimension", ["nether", "end"])
def test_with_no_way_out_it_says_so(resources, dimension):
    for text in ("sand", "kill a cow"):
        objectives = read_objectives(resources.facts, text)
        assert (
            "no way out"
            in goal_tree(resources.facts, resources.decomposer, objectives, State(dimension=dimension)).reason
        )


def test_a_mob_in_sight_is_fought_where_it_is(steps):
    assert keys(steps("kill a blaze", nearby={"blaze": Sighting(distance=5, count=1)})) == ["kill blaze"]


def test_a_model_can_name_the_whole_route(resources, home):
    model = ModelSettings(model="baseline:rules")
    outline = Outliner(resources, model, Parts(assist=False, memory=False)).goal("beat the game", {})
    on_the_way = ["flint_and_steel", "enter nether", "blaze_rod", "ender_eye", "enter end", "kill ender_dragon"]
    assert [key for key in keys(outline.steps) if key in on_the_way] == on_the_way
    assert all(goal.unverified for goal in outline.steps if goal.key in on_the_way)


@pytest.fixture
def by_a_model(resources, home):
    outliner = Outliner(resources, ModelSettings(model="baseline:rules"), Parts(assist=False, memory=False))

    def steps(text, **state):
        objectives = read_objectives(resources.facts, text)
        return goal_tree(resources.facts, outliner.components.decomposer, objectives, State(**state)).steps

    return steps


def test_a_model_is_not_sent_back_for_broken_eyes(by_a_model):
    assert keys(by_a_model("go to the end", inventory={"ender_eye": 12})) == ["enter end"]
    assert keys(by_a_model("go to the end", inventory={"ender_eye": 7}, empty_frames=7)) == ["enter end"]
    assert "enter nether" in keys(by_a_model("go to the end", inventory={"ender_eye": 11}, empty_frames=12))


def test_a_model_packs_its_kit_once_and_makes_do_with_it(by_a_model):
    assert keys(by_a_model("beat the game", dimension="end")) == ["kill ender_dragon"]
    assert [goal.count for goal in by_a_model("kill 5 blazes") if goal.object == "iron_chestplate"] == [1]


def test_any_monster_is_one_that_lives_close_by(facts, steps):
    for dimension in ("overworld", "nether", "end"):
        (goal,) = steps("kill a monster", dimension=dimension)
        assert not facts.easiest_source(goal.source, dimension).structure


def test_no_journey_is_made_for_a_monster_that_cannot_spawn(resources):
    objectives = read_objectives(resources.facts, "kill a blaze")
    assert "peaceful" in goal_tree(resources.facts, resources.decomposer, objectives, State(peaceful=True)).reason


def test_it_leaves_the_nether_to_sleep(steps):
    plan = steps("sleep", dimension="nether", deeds=BY_PORTAL, inventory={"white_bed": 1})
    assert keys(plan) == ["enter overworld", "sleep night"]


def test_a_structure_is_a_goal(steps, by_a_model):
    for plan in (steps, by_a_model):
        route = keys(plan("find a nether fortress"))
        assert route[-2:] == ["enter nether", "find fortress"] and "shield" in route
        assert {"ender_eye", "enter overworld", "find stronghold"} <= {*keys(plan("find a stronghold"))}
    assert steps("find a stronghold", deeds={"enter stronghold": 1}) == ()
    armed = {"inventory": {"ender_eye": 1, "iron_pickaxe": 1}, "uses": {"iron_pickaxe": 250}}
    assert keys(steps("find a stronghold", **armed)) == ["find stronghold"]


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("diamond", 1200), ("get quartz and survive 10 days", 18000), ("quartz", 5400), ("beat the game", 9000)],
)
def test_a_journey_gets_a_longer_time_limit(resources, text, seconds):
    task = Task(id=text, wants=read_objectives(resources.facts, text))
    assert settings_for(resources, Settings(time_limit=1200), task).time_limit == seconds
    assert settings_for(resources, Settings(time_limit=60, overriding=("time_limit",)), task).time_limit == 60


def test_it_stays_in_the_nether_until_it_has_all_its_eyes(steps):
    state = {"dimension": "nether", "deeds": BY_PORTAL, "inventory": {"ender_eye": 8, "blaze_rod": 3}}
    plan = keys(steps("go to the end", **state))
    assert plan.index("ender_pearl") < plan.index("enter overworld")


def test_one_enderman_in_sight_does_not_start_the_hunt_for_all_the_pearls(steps):
    plan = steps("beat the game", nearby={"enderman": Sighting(distance=20, count=1)}, time_of_day=14000)
    assert [goal.dimension for goal in plan if goal.object == "ender_pearl"] == ["nether"]


def test_meat_is_cooked_once_all_of_it_is_hunted(steps):
    plan = steps("kill a blaze", inventory={"beef": 5, "furnace": 1, "coal": 16})
    methods = [goal.method for goal in plan if goal.object.endswith(("beef", "porkchop", "mutton"))]
    assert methods[0] == "hunt" and "hunt" not in methods[methods.index("smelt") :]


def test_meat_is_cooked_in_the_mine_unless_a_meal_is_due(steps):
    def cooks_first(**state):
        plan = keys(steps("kill a blaze", inventory={"beef": 32, "furnace": 1, "coal": 16}, **state))
        return plan.index("cooked_beef") < plan.index("raw_iron")

    assert not cooks_first()
    assert cooks_first(health=15) and cooks_first(food=8) and cooks_first(position=(0, 18, 0), underground=True)


def test_the_wood_for_a_journey_is_felled_with_an_axe(steps):
    plan = steps("beat the game", inventory={"oak_log": 3}, nearby={"oak_log": Sighting(distance=2, count=40)})
    assert next(goal for goal in plan if goal.key == "log" and goal.count > 10).tool.endswith("_axe")


@pytest.mark.parametrize(("seen", "first"), [("gravel", "gravel"), ("chicken", "feather"), ("spider", "string")])
def test_the_makings_of_a_later_bow_and_arrows_are_taken_in_passing(facts, resources, steps, seen, first):
    tools = ("stone_sword", "stone_shovel", "stone_pickaxe")
    armed = {"inventory": dict.fromkeys(tools, 1), "uses": dict.fromkeys(tools, 99)}
    assert keys(steps("beat the game", nearby={seen: Sighting(distance=5, count=9)}, **armed))[0] == first
    assert keys(steps("beat the game", nearby={seen: Sighting(distance=40, count=9)}, **armed))[0] != first
    in_the_nether = State(dimension="nether", deeds=BY_PORTAL, inventory={first: 3})
    assert goal_tree(facts, resources.decomposer, read_objectives(facts, "beat the game"), in_the_nether).uses()[first]


def test_food_waits_for_the_day_or_the_end_of_the_mining(steps):
    def hunts(**state):
        plan = keys(steps("kill a blaze", inventory={"beef": 10}, **state))
        return "meat" in plan[: plan.index("raw_iron")]

    assert hunts()
    assert not hunts(time_of_day=14000)
    assert not hunts(position=(0, 18, 0), underground=True)


def test_spiders_come_last_by_day_and_first_by_night(steps):
    def order(time_of_day):
        plan = keys(steps("kill the dragon", inventory={"ender_eye": 14}, time_of_day=time_of_day))
        return [key for key in plan if key in ("string", "feather")]

    assert order(1000) == ["feather", "string"] and order(14000) == ["string", "feather"]


def test_the_dragons_arrows_are_reserved_on_the_way(resources, facts):
    state = State(inventory={"ender_eye": 14, "bow": 1, "arrow": 20})
    tree = goal_tree(facts, resources.decomposer, read_objectives(facts, "kill the dragon"), state)
    assert tree.uses()["arrow"] >= 20 and not tree.uses()["white_bed"]


def test_lava_for_a_portal_is_sought_overland_unless_the_agent_is_deep(facts, steps):
    def search(y, history=(), **fields):
        state = {"inventory": {"water_bucket": 1, "flint_and_steel": 1}, "position": (0, y, 0), "underground": True}
        query = Query(goal=steps("go to the nether", **state)[-1], state=State(**state, **fields), history=history)
        return [action.args.get("strategy", action.name) for action in RulePlanner(facts).plan(query).action_list[:2]]

    assert search(18) == search(18, strength=100, places={"lava": (90, 70, 0)}) == ["go_up", "surface"]
    explore = Action(name="explore", args={"object": "lava", "strategy": "surface"})
    in_vain = Turn(plan=None, feedback=(Feedback(action=explore, ok=False, message="", state=State()),))
    assert search(-35) == search(70, (in_vain,) * 3) == search(18, strength=100) == ["dig_down", "underground"]


def test_the_kit_is_still_kept_in_the_end_but_for_its_food(resources, facts):
    objectives = read_objectives(facts, "kill the dragon")
    kept = goal_tree(facts, resources.decomposer, objectives, State(dimension="end")).uses()
    assert kept["arrow"] and kept["cobblestone"] and not kept["cooked_beef"]


@pytest.mark.parametrize(("failures", "first"), [(0, "mine"), (1, "dig_down")])
def test_held_gravel_is_sifted_before_more_is_sought(facts, steps, failures, first):
    state = {"inventory": {"gravel": 9, "stone_pickaxe": 1, "oak_log": 4}, "position": (0, 70, 0)}
    query = Query(goal=steps("flint", **state)[-1], state=State(**state), failures=failures)
    assert RulePlanner(facts).plan(query).action_list[0].name == first


def test_the_blocks_for_the_dragon_are_dug_only_at_the_portal(facts, steps):
    kit = {facts.typical(name): count for name, count in (facts.kits["end"] | facts.kits["ender_dragon"]).items()}
    held = kit | {"cobblestone": 30, "ender_eye": 14}
    state = {"inventory": held, "uses": {"stone_pickaxe": 393}}
    assert keys(steps("kill the dragon", **state))[0] == "enter end"
    assert keys(steps("kill the dragon", **state, empty_frames=12))[0] == "cobblestone"


def test_a_bed_and_a_boat_are_made_only_among_trees(steps):
    def made(**nearby):
        plan = keys(steps("go to the end", inventory={"ender_eye": 14}, nearby=nearby))
        return [key.split("_")[-1] for key in plan if key.endswith(("bed", "boat"))]

    at_the_portal = {"places": {"end_portal": (9, 0, 9)}, "nearby": {"oak_log": Sighting(distance=9, count=5)}}
    assert not [key for key in keys(steps("go to the end", **at_the_portal)) if key.endswith(("bed", "boat"))]
    assert made() == [] and sorted(made(oak_log=Sighting(distance=9, count=5))) == ["bed", "boat"]


def test_at_the_end_portal_it_renews_its_pickaxes_but_does_not_climb_for_food(facts, steps):
    kit = {facts.typical(name): count for name, count in (facts.kits["end"] | facts.kits["ender_dragon"]).items()}
    held = {item: count for item, count in kit.items() if item != "stone_pickaxe" and not facts.items[item].food}
    plan = steps(
        "kill the dragon",
        inventory=held | {"cooked_beef": 4, "ender_eye": 12, "crafting_table": 1},
        position=(0, 0, 0),
        underground=True,
        empty_frames=12,
        nearby={"end_portal_frame": Sighting(distance=2, count=12)},
    )
    assert keys(plan) == ["stone_pickaxe", "enter end", "kill ender_dragon"]


def test_the_way_home_is_open_to_one_whom_a_death_has_brought_there(resources):
    assert is_open(resources.facts, "overworld", State())
