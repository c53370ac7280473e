import math

import numpy as np
import pytest

from gitm.game.palette import MIN_Y
from gitm.records.events import Reacted, Stepped
from gitm.world.mechanics.legality import require
from gitm.world.primitives import Move


def primitives(scene):
    return [event.primitive.split()[0] for event in scene.events if isinstance(event, Stepped)]


def test_it_climbs_out_of_a_deep_pool_with_a_high_bank(scene):
    scene.fill("water", (-3, 60, -3), (3, 62, 3)).fill("air", (-3, 63, -3), (3, 63, 3))
    scene.fill("oak_log", (9, 64, 0), (9, 68, 0)).spawn((0, 60, 0))
    result = scene.solve("log")
    assert result.success
    assert scene.body.status().health == 20


def test_it_surfaces_for_air_in_the_middle_of_a_plan(scene):
    scene.fill("air", (0, 58, 0), (0, 63, 0)).fill("furnace", (1, 58, 0)).spawn((0, 58, 0), raw_iron=3, coal=1)
    scene.world.after(20, lambda: scene.level.set_block((0, 63, 0), "water"))
    scene.act("smelt", object="iron_ingot", count=3)
    assert "surface for air" in [event.reflex for event in scene.events if isinstance(event, Reacted)]
    assert (scene.body.status().health, scene.body.status().deaths) == (20, 0)


def test_short_of_air_in_deep_open_water_it_swims_straight_up(scene):
    scene.fill("water", (-25, 46, -25), (25, 63, 25)).spawn((0, 47, 0))
    scene.body.vitals.air = 150
    scene.act("say", text="hello")
    assert (scene.body.position, scene.body.status().deaths) == ((0, 63, 0), 0)


def test_short_of_air_in_a_flooded_cave_it_swims_back_and_does_not_dig_through_the_roof(scene):
    scene.fill("water", (0, 20, 0), (9, 23, 0)).fill("air", (-1, 24, 0), (0, 25, 0))
    scene.fill("air", (2, 25, 0), (9, 26, 0)).spawn((-1, 24, 0), stone_pickaxe=1)
    scene.act("wait", seconds=1)
    for at in [(8, 25, 0), (0, 23, 0), *((x, 22, 0) for x in range(9))]:  # so it has seen both ways
        scene.body.position = at
        scene.interface.player.look_around()
    scene.body.vitals.air = 150
    scene.act("say", text="hello")
    assert "dig" not in primitives(scene)
    assert (scene.body.position, scene.body.status().health) == ((0, 23, 0), 20)


def test_afloat_it_goes_ashore_to_set_up_its_table(scene):
    scene.fill("water", (-30, 54, -30), (30, 63, 30)).spawn((0, 63, 0), crafting_table=1, oak_planks=8)
    assert scene.act("craft", object="chest").ok


def test_exploring_tries_other_ways_than_the_one_that_is_barred(scene):
    scene.fill("lava", (-20, 63, -40), (60, 63, 40)).fill("stone", (-20, 63, 0), (0, 63, 0))
    scene.spawn()
    feedback = scene.act("explore", object="log")
    assert (feedback.message, feedback.state.health) == ("saw no log in 260 seconds", 20)
    assert math.dist(feedback.state.position, (0, 64, 0)) > 100


def test_exploring_leaves_an_island_and_does_not_circle_its_shore(scene):
    flat, ids = scene.terrain.chunk, scene.resources.palette.ids

    def island(chunk):
        cells, (x, z) = flat(chunk), np.mgrid[:16, :16]
        sea = np.hypot(16 * chunk[0] + x + 60, 16 * chunk[1] + z) > 85
        cells[sea, 61 - MIN_Y : 64 - MIN_Y] = ids["water"], ids["water"], ids["air"]
        return cells

    scene.terrain.chunk = island
    scene.spawn()
    ends = [scene.act("explore", object="log").state.position for _ in range(2)]
    assert math.dist(ends[-1], (-60, 64, 0)) > 150


def test_it_skips_a_log_that_is_sealed_off(scene):
    scene.fill("barrier", (2, 63, -1), (4, 66, 1)).fill("glass", (2, 65, 0)).fill("oak_log", (3, 65, 0))
    scene.fill("lava", (3, 66, 0)).fill("oak_log", (-12, 64, 0), (-12, 66, 0)).spawn()
    assert scene.act("mine", object="log").ok
    assert scene.block((3, 65, 0)) == "oak_log"


def test_it_skips_a_log_that_is_out_of_reach(scene):
    scene.fill("oak_log", (0, 73, 0)).fill("oak_log", (-25, 64, 0), (-25, 66, 0)).spawn()
    assert scene.act("mine", object="log", count=2).change == {"oak_log": 2}


def test_mining_under_a_column_of_gravel_ends_with_true_counts(scene):
    scene.fill("coal_ore", (0, 66, 0)).fill("gravel", (0, 67, 0), (0, 71, 0)).spawn(stone_pickaxe=1)
    feedback = scene.act("mine", object="coal", count=2)
    assert not feedback.ok
    assert feedback.message.startswith("got 1 of 2")
    assert scene.held["coal"] == 1
    assert scene.body.status().deaths == 0


def test_a_block_that_keeps_being_put_back_is_given_up(scene):
    scene.fill("oak_log", (1, 64, 0)).spawn()
    scene.level.break_block = lambda at, tool, silk: None
    feedback = scene.act("mine", object="log")
    assert (feedback.ok, feedback.change) == (False, {})
    assert scene.world.tick < 1500


def test_with_every_slot_full_it_tosses_junk_and_keeps_what_the_plan_needs(scene):
    scene.fill("oak_log", (3, 64, 0), (3, 67, 0)).spawn(dirt=33 * 64, stick=2, diamond=1, iron_pickaxe=1)
    assert scene.solve("wooden pickaxe").success
    assert scene.held["diamond"] == scene.held["iron_pickaxe"] == 1
    assert scene.held["dirt"] < 33 * 64


def test_a_table_that_is_gone_on_arrival_is_replaced(scene):
    scene.fill("crafting_table", (12, 64, 0)).spawn(oak_planks=12)
    scene.world.after(20, lambda: scene.level.set_block((12, 64, 0), "air"))
    assert scene.solve("chest").success
    assert scene.world.tick < 300


def test_it_takes_its_own_table_along(scene):
    scene.spawn(crafting_table=1, oak_planks=8, stone_pickaxe=1)
    assert scene.act("craft", object="chest").change["crafting_table"] == -1
    assert scene.act("dig_down", ylevel=40).state.inventory["crafting_table"] == 1


def test_it_bridges_a_chasm(scene):
    scene.fill("air", (3, 30, -47), (6, 63, 47)).fill("oak_log", (14, 64, 0), (14, 66, 0)).spawn(dirt=10)
    assert scene.act("approach", object="log").ok
    assert primitives(scene).count("place") == 4
    assert scene.body.status().health == 20


def test_it_goes_round_a_cell_that_it_cannot_enter(scene):
    scene.fill("oak_log", (12, 64, 0), (12, 66, 0)).spawn()
    move = scene.body._rules[Move]

    def against_a_current(step):
        require(step.to[0] != 3 or abs(step.to[2]) > 1, "it is blocked")
        yield from move(step)

    scene.body._rules[Move] = against_a_current
    assert scene.act("approach", object="log").ok


def test_it_swims_a_river(scene):
    scene.fill("water", (3, 58, -47), (12, 63, 47)).fill("oak_log", (20, 64, 0), (20, 66, 0)).spawn()
    assert scene.act("mine", object="oak log").ok
    assert "place" not in primitives(scene)


@pytest.mark.parametrize("danger", ["lava", "water", "air"])
def test_digging_down_goes_around_lava_water_and_a_deep_cave(scene, danger):
    scene.fill(danger, (-2, 45, -2), (2, 55, 2)).spawn(iron_pickaxe=1)
    feedback = scene.act("dig_down", ylevel=35)
    assert (feedback.ok, feedback.state.position[1], feedback.state.health) == (True, 35, 20)
    assert feedback.state.underground


def test_it_pillars_back_up_to_daylight(scene):
    scene.spawn(iron_pickaxe=1)
    scene.act("dig_down", ylevel=40)
    state = scene.act("go_up").state
    assert (state.underground, state.position[1] >= 62) == (False, True)
    assert "pillar" in primitives(scene)


def test_exploring_finds_a_tree_beyond_sight(scene):
    scene.fill("spruce_log", (90, 64, -1), (90, 70, 1)).spawn()
    assert not scene.act("approach", object="log").ok
    assert "spruce_log" in scene.act("explore", object="log").state.nearby


def test_equip_and_place_use_what_is_held(scene):
    scene.spawn(torch=1, iron_sword=1)
    assert scene.act("equip", object="sword").ok
    assert scene.body.status().held == "iron_sword"
    assert scene.act("place", object="torch").change == {"torch": -1}
    assert scene.block((1, 64, 0)) == "torch"


def test_smelting_burns_mixed_fuel_one_kind_after_another(scene):
    scene.spawn(furnace=1, raw_iron=4, oak_planks=1, birch_planks=1, stick=2)
    assert scene.act("smelt", object="iron_ingot", count=4).ok
    assert scene.held == {"iron_ingot": 4}
    assert scene.world.tick < 850


@pytest.mark.parametrize(
    ("name", "args", "cause"),
    [
        ("craft", {"object": "wooden_pickaxe"}, "it takes 3 planks and 2 stick; you hold 8 planks and 0 stick"),
        ("craft", {"object": "chest"}, "takes a crafting_table"),
        ("craft", {"object": "glass"}, "glass cannot be crafted"),
        ("smelt", {"object": "glass"}, "you hold 0 any_sand"),
        ("mine", {"object": "iron_ore"}, "takes a stone_pickaxe or better"),
        ("mine", {"object": "iron_ingot"}, "no block gives iron_ingot"),
        ("mine", {"object": "dimond"}, "Did you mean diamond"),
        ("mine", {"object": "dirt", "count": 0}, "count: Input should be greater"),
        ("dig_down", {"ylevel": 0}, "takes a pickaxe"),
        ("dig_down", {}, "ylevel: Field required"),
        ("teleport", {}, "no action called 'teleport'"),
        ("place", {"object": "furnace"}, "no furnace is held"),
    ],
)
def test_a_failure_names_its_cause_and_costs_nothing(scene, name, args, cause):
    scene.fill("iron_ore", (2, 64, 0)).spawn(oak_planks=8)
    feedback = scene.act(name, **args)
    assert (feedback.ok, feedback.change) == (False, {})
    assert cause in feedback.message


def test_it_pillars_up_from_a_meadow_of_flowers(scene):
    scene.fill("poppy", (-8, 64, -8), (8, 64, 8)).fill("oak_log", (2, 72, 0)).spawn(dirt=8)
    assert scene.act("mine", object="log").ok
