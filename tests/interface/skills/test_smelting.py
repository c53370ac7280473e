"""Smelting in several furnaces, and working while they burn."""

import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.game.timing import SMELT
from gitm.interface.action_table import actions_for
from gitm.interface.interface import Interface
from gitm.interface.skills.furnaces.loads import divide, fuel_of, take_fuel
from gitm.memory.snapshot import Snapshot
from gitm.objectives.parser import read_objectives
from gitm.records.settings import Parts
from gitm.runtime.episode import Episode, EpisodeSession
from gitm.runtime.world_factory import PreparedWorld
from gitm.tasks.checks.counts import CountCheck
from gitm.tasks.task import Task

KIT = {"furnace": 1, "crafting_table": 1, "stone_pickaxe": 1}


def in_a_tunnel(scene, reserved=None, options=None, **inventory):
    scene.fill("air", (-6, 20, 0), (1, 21, 0)).spawn((0, 20, 0), **KIT | inventory)
    facts, palette = scene.resources.facts, scene.resources.palette
    scene.interface = Interface(scene.body, facts, palette, scene.events.append, **options or {})
    scene.interface.keep(reserved or {})


def seconds_to_smelt(scene, count):
    feedback = scene.act("smelt", object="iron_ingot", count=count)
    assert feedback.ok and feedback.change["iron_ingot"] == count, feedback.message
    return scene.world.tick / 20


def standing(scene):
    return sum(scene.block(at) == "furnace" for at in scene.level.furnaces)


@pytest.mark.parametrize(("count", "planks", "seconds"), [(3, 3, 16), (24, 18, 55)])
def test_spare_cobblestone_becomes_more_furnaces(scene, count, planks, seconds):
    in_a_tunnel(
        scene,
        {"oak_planks": math.ceil(count / 1.5), "stone_pickaxe": 1},
        raw_iron=count,
        oak_planks=planks + 4,
        cobblestone=64,
    )
    assert seconds_to_smelt(scene, count) < seconds
    assert scene.held["oak_planks"] >= 4 and scene.held["cobblestone"] >= 3


@pytest.mark.parametrize(
    ("logs", "reserved", "left"), [(2, {"iron_pickaxe": 1}, 1), (1, {"iron_pickaxe": 1}, 1), (1, {}, 0)]
)
def test_spare_logs_are_sawn_for_them_but_one_is_kept_while_there_is_digging_ahead(scene, logs, reserved, left):
    in_a_tunnel(scene, reserved, raw_iron=3, oak_planks=2, birch_log=logs, cobblestone=30)
    assert (seconds_to_smelt(scene, 3) < 16) == (left < logs) and scene.held.get("birch_log", 0) == left


@pytest.mark.parametrize("wear", [0, 120])
def test_the_stone_for_more_furnaces_is_mined_while_the_first_burns_even_with_wood(scene, wear):
    in_a_tunnel(scene, raw_iron=32, coal=4, wooden_pickaxe=1)
    scene.body.inventory.wear_out(scene.body.inventory.find("stone_pickaxe"), wear)
    assert seconds_to_smelt(scene, 32) < 130


def test_where_there_is_no_more_room_it_steps_aside(scene):
    scene.fill("bedrock", (-1, 19, 1), (1, 22, 1))
    in_a_tunnel(scene, furnace=7, raw_iron=21, oak_planks=20)
    assert seconds_to_smelt(scene, 21) < 50 and standing(scene) == 7


def test_no_station_is_broken_to_make_room_for_another(scene):
    scene.fill("furnace", (-1, 20, -1), (1, 21, 1)).fill("air", (0, 20, 0), (0, 21, 0)).fill("obsidian", (1, 21, 0))
    scene.spawn((0, 20, 0), crafting_table=1, diamond_pickaxe=1)
    assert scene.act("place", object="crafting_table").ok and scene.block((1, 21, 0)) == "crafting_table"


def test_what_the_goals_need_is_not_spent_on_speed(scene):
    in_a_tunnel(scene, {"coal": 3}, raw_iron=3, coal=3, cobblestone=64)
    assert seconds_to_smelt(scene, 3) > 30 and (scene.held["coal"], scene.held["cobblestone"]) == (2, 64)


def test_an_agent_that_may_not_mine_only_waits(scene):
    in_a_tunnel(scene, {"cobblestone": 20}, {"actions": actions_for(may_mine=False)}, raw_iron=16, coal=2)
    assert seconds_to_smelt(scene, 16) > 160 and "cobblestone" not in scene.held


def test_ore_that_a_later_goal_needs_is_mined_while_it_waits(scene):
    scene.fill("copper_ore", (-6, 20, 1), (-5, 21, 1)).fill("lapis_ore", (-2, 20, 1))
    in_a_tunnel(scene, {"raw_copper": 8}, raw_iron=2, coal=1)
    assert seconds_to_smelt(scene, 2) < 22
    assert scene.held["raw_copper"] >= 8 and "lapis_lazuli" not in scene.held


def test_a_guest_takes_every_furnace_along_and_others_only_one(scene, resources):
    for place, guest in ((scene, True), (type(scene)(resources), False)):
        in_a_tunnel(place, options={"guest": guest}, raw_iron=9, oak_planks=6, cobblestone=19)
        assert seconds_to_smelt(place, 9) < 45
        assert place.act("dig_down", ylevel=5).ok
        assert (place.held["furnace"], standing(place)) == ((3, 0) if guest else (1, 2))


@given(
    st.integers(1, 64),
    st.dictionaries(st.sampled_from(["coal", "oak_planks", "oak_log", "stick"]), st.integers(1, 40), min_size=1),
    st.lists(st.integers(10, 300), min_size=1, max_size=8),
)
def test_any_division_smelts_the_whole_batch_with_the_fuel_that_there_is(facts, count, fuel, setups):
    batch = take_fuel(facts, Counter(fuel), list(fuel), count)
    loads = divide(facts, batch, fuel, setups, 5)
    assert sum(load.count for load in loads) == batch.count and len(loads) <= len(setups)
    assert fuel_of(loads) <= Counter(fuel)
    for load in loads:
        assert sum(facts.items[item].burn_ticks * pieces for item, pieces in load.fuel) >= load.count * SMELT


@pytest.mark.parametrize(("logs", "guest", "is_taken"), [(3, False, False), (2, False, True), (3, True, True)])
def test_a_table_up_a_hole_is_left_there_only_with_wood_to_spare(scene, logs, guest, is_taken):
    scene.spawn(crafting_table=1, cobblestone=3, stick=2, oak_log=logs, dirt=8)
    scene.interface = Interface(scene.body, scene.resources.facts, scene.resources.palette, lambda _: None, guest=guest)
    assert scene.act("craft", object="stone_pickaxe").ok and scene.act("dig_down", ylevel=60).ok
    assert scene.act("dig_down", ylevel=40).ok and ("crafting_table" in scene.held) == is_taken


@pytest.mark.parametrize(("logs", "climbs"), [(3, False), (2, True)])
def test_with_wood_to_spare_it_makes_a_new_table_and_does_not_climb_back(scene, logs, climbs):
    scene.spawn(crafting_table=1, cobblestone=6, stick=4, oak_log=logs, dirt=8)
    assert scene.act("craft", object="stone_pickaxe").ok and scene.act("dig_down", ylevel=57).ok
    assert scene.act("craft", object="stone_axe").ok and (scene.body.position[1] > 57) == climbs


def test_with_a_full_inventory_nothing_is_thrown_away_for_more_furnaces(scene):
    in_a_tunnel(scene, raw_iron=6, coal=2, oak_log=5, cobblestone=30, iron_hoe=29)
    scene.set("crafting_table", (1, 20, 0))
    seconds_to_smelt(scene, 6)
    assert not {"oak_log", "cobblestone", "coal"} & {*scene.interface.player.supplies.spent}


def test_an_agent_that_knows_only_the_smelting_recipe_smelts_in_what_it_holds(scene, facts):
    in_a_tunnel(scene, raw_iron=6, coal=1, oak_log=5, cobblestone=30, furnace=2)
    scene.interface.player.learn(facts.with_changes(recipes=(facts.smelting_of["raw_iron"],)))
    seconds_to_smelt(scene, 6)


def test_in_a_task_with_constraints_it_burns_only_the_fuel_that_was_named(scene, resources):
    scene.spawn(**KIT, raw_iron=6, coal=1, oak_log=5, cobblestone=30)
    checks = (CountCheck(check="count", name="oak_log", least=5),)
    task = Task(id="spare", wants=read_objectives(resources.facts, "6 iron_ingot"), checks=checks)
    episode = Episode(resources, task, scene.settings, 0, resources.components(None, Parts(reuse=False), Snapshot()))
    world = PreparedWorld(scene.world, scene.body, block_at=scene.block, placed=dict)
    scene.interface = EpisodeSession(episode, world).interface
    feedback = scene.act("smelt", object="iron_ingot", count=6, fuel=["coal"])
    assert feedback.change == {"iron_ingot": 6, "raw_iron": -6, "coal": -1, "furnace": -1}


def test_fuel_of_another_kind_that_was_left_in_the_furnace_is_taken_out(scene):
    scene.spawn(furnace=1, beef=2, coal=1, oak_planks=4)
    assert scene.act("smelt", object="cooked_beef", fuel=["oak_planks"]).ok
    (furnace,) = scene.level.furnaces.values()
    furnace.put("fuel", "stick", 3)
    assert scene.act("smelt", object="cooked_beef", fuel=["coal"]).ok
    assert (scene.held["cooked_beef"], scene.held["stick"]) == (2, 3)


def odds_and_ends(facts, count):
    return dict.fromkeys([*facts.groups["wool"], *(name for name in facts.items if name.endswith("_dye"))][:count], 1)


def test_a_large_batch_is_worth_room_in_a_full_inventory(scene, facts):
    in_a_tunnel(scene, raw_iron=24, coal=8, cobblestone=64, **odds_and_ends(facts, 30))
    assert not scene.body.status().free_slots
    assert seconds_to_smelt(scene, 24) < 100


def test_a_journeys_blocks_are_not_tossed_for_room(scene, facts):
    reserved = dict.fromkeys(facts.groups["any_cobblestone"], 1)
    in_a_tunnel(scene, reserved, oak_log=2, cobblestone=75, **odds_and_ends(facts, 30))
    assert scene.act("craft", object="oak_planks", count=4).ok and scene.held["cobblestone"] == 75


def test_for_a_large_batch_on_the_surface_it_digs_down_to_stone(scene):
    scene.spawn(**KIT, raw_iron=24, coal=8)
    assert seconds_to_smelt(scene, 24) < 150


@pytest.mark.parametrize("lacking", ["crafting_table", "stone_pickaxe"])
def test_a_large_batch_gets_its_furnaces_also_without_a_table_or_a_pickaxe(scene, lacking):
    in_a_tunnel(scene, raw_iron=24, oak_planks=18, oak_log=2, cobblestone=64, **{lacking: 0})
    assert seconds_to_smelt(scene, 24) < 70


def test_small_batches_of_several_meats_are_worth_digging_down_to_stone(scene):
    scene.spawn(**KIT, beef=7, mutton=7, oak_planks=20)
    scene.act("wait", seconds=1)
    scene.interface.keep({"beef": 7, "mutton": 7})
    assert (
        scene.act("smelt", object="cooked_beef", count=7).ok and scene.act("smelt", object="cooked_mutton", count=7).ok
    )
    assert scene.world.tick < 20 * 100
