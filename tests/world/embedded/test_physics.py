from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.game.palette import shifted
from gitm.world.primitives import Dig, Equip, Move, Pillar, Place, Stoke, Toss, Unload, Wait, Wear
from tests.scenes import Scene


@pytest.mark.parametrize(("depth", "bottom", "health"), [(3, "air", 20), (10, "air", 13), (20, "water", 20)])
def test_a_fall_hurts_from_the_fourth_block_unless_it_ends_in_water(scene, depth, bottom, health):
    scene.fill("air", (1, 64 - depth, 0), (1, 63, 0)).fill(bottom, (1, 64 - depth, 0)).spawn()
    scene.do(Move((1, 64, 0)))
    assert (scene.body.position, scene.body.status().health) == ((1, 64 - depth, 0), health)


def test_lava_kills_and_what_was_held_is_lost(scene):
    scene.fill("lava", (1, 63, 0)).spawn(diamond=1)
    scene.do(Move((1, 64, 0)))
    assert scene.do(Wait(100))[0].reason == "died"
    status = scene.body.status()
    assert (status.deaths, status.inventory, status.position) == (1, {}, (0, 64, 0))
    assert not scene.body.loose_items()


def test_breath_lasts_fifteen_seconds(scene):
    scene.fill("water", (0, 60, 0), (0, 63, 0)).spawn((0, 60, 0))
    scene.do(Wait(280))
    assert scene.body.status().health == 20
    assert scene.do(Wait(300))[0].reason == "died"


@pytest.mark.parametrize(("y", "slower"), [(58, 5), (60, 25)])
def test_digging_is_slower_under_water_and_slower_again_afloat(scene, y, slower):
    scene.fill("water", (0, 58, 0), (0, 63, 0)).fill("dirt", (1, y, 0)).spawn((0, y, 0))
    assert scene.do(Dig((1, y, 0)))[1] == 15 * slower


def test_a_tool_breaks_when_its_uses_are_spent(scene):
    scene.spawn(golden_pickaxe=1)
    scene.do(Equip("golden_pickaxe"))
    for _ in range(32):
        assert "golden_pickaxe" in scene.held
        scene.do(Dig(shifted(scene.body.position, 0, -1, 0)))
    assert "golden_pickaxe" not in scene.held


@pytest.mark.parametrize(("planks", "wait", "ingots"), [(2, 590, 3), (2, 580, 2), (1, 900, 1)])
def test_smelting_goes_on_while_the_fuel_lasts(scene, planks, wait, ingots):
    scene.fill("furnace", (1, 64, 0)).spawn(raw_iron=3, oak_planks=planks)
    for primitive in (Stoke((1, 64, 0), ("raw_iron", 3), ("oak_planks", planks)), Wait(wait), Unload((1, 64, 0))):
        assert scene.do(primitive)[0]
    assert (scene.held["iron_ingot"], scene.held.get("raw_iron", 0)) == (ingots, 3 - ingots)


def test_a_column_of_sand_comes_down_whole(scene):
    scene.fill("dirt", (2, 65, 0)).fill("sand", (2, 66, 0), (2, 68, 0)).spawn()
    scene.do(Dig((2, 65, 0)))
    scene.do(Wait(40))
    assert [scene.block((2, y, 0)) for y in range(64, 69)] == ["sand"] * 3 + ["air"] * 2


@pytest.mark.parametrize(("fluid", "reach"), [("water", 7), ("lava", 3)])
def test_a_fluid_spreads_as_far_as_in_the_game_and_recedes_without_its_source(scene, fluid, reach):
    scene.spawn((20, 64, 0))
    scene.level.set_block((0, 64, 0), fluid)
    scene.do(Wait(200))
    assert [scene.block((x, 64, 0)) for x in (reach, reach + 1)] == [fluid, "air"]
    scene.level.set_block((0, 64, 0), "stone")
    scene.do(Wait(400))
    assert {scene.block((x, 64, 0)) for x in range(1, 9)} == {"air"}


def test_water_turns_still_lava_into_obsidian(scene):
    scene.fill("lava", (2, 63, 0)).spawn((20, 64, 0))
    scene.level.set_block((0, 64, 0), "water")
    scene.do(Wait(80))
    assert scene.block((2, 63, 0)) == "obsidian"


def test_a_change_outlives_its_chunk_being_unloaded(scene):
    scene.level.set_block((0, 64, 0), "gold_block")
    for chunk in range(300):
        scene.block((16 * chunk, 64, 100))
    assert scene.block((0, 64, 0)) == "gold_block"


MATERIALS = ("oak_planks", "sand")
offsets = st.tuples(st.integers(-1, 1), st.integers(-1, 2), st.integers(-1, 1))
moves = st.lists(st.tuples(st.integers(0, 5), offsets, st.sampled_from(MATERIALS)), min_size=20, max_size=60)


@given(moves)
def test_items_are_conserved_whatever_a_body_does(resources, moves):
    scene = Scene(resources).fill("oak_planks", (-2, 64, -2), (-1, 65, 2)).fill("sand", (1, 64, -2), (1, 67, 2))
    scene.spawn(oak_planks=5, sand=70)

    def census():
        total = Counter(scene.held)
        for pile in scene.level.item_entities.piles:
            total[pile.slot.item] += pile.slot.count
        for chunk in [(x, z) for x in range(-2, 2) for z in range(-2, 2)]:
            cells = scene.level.blocks.chunk(chunk)
            total.update({name: int((cells == resources.palette.ids[name]).sum()) for name in MATERIALS})
        return [total[name] for name in MATERIALS]

    before = census()
    for kind, offset, item in moves:
        at = shifted(scene.body.position, *offset)
        scene.do([Move(at), Dig(at), Place(item, at), Pillar(item), Toss(item, 2, (1, 0, 0)), Wait(3)][kind])
    scene.do(Wait(60))
    assert census() == before


@pytest.mark.parametrize(("pieces", "seconds"), [((), 2.5), (("helmet", "chestplate", "leggings", "boots"), 5.5)])
def test_armour_lessens_lava_as_the_wiki_has_it(scene, pieces, seconds):
    body = scene.fill("lava", (1, 63, 0)).spawn(**{f"iron_{piece}": 1 for piece in pieces})
    for piece in pieces:
        scene.do(Wear(f"iron_{piece}"))
    scene.set_food(10)
    body.move_to((1, 63, 0))
    outcome, ticks = scene.do(Wait(200))
    assert (outcome.reason, ticks / 20 + 0.5) == ("died", seconds)  # the first hit comes at once


def test_a_block_beside_a_lava_fall_does_not_make_it_spread(scene):
    scene.fill("lava", (3, 64, 0), (3, 70, 0)).spawn(dirt=1)
    assert scene.do(Place("dirt", (2, 64, 0)))[0]
    scene.do(Wait(100))
    assert scene.block((4, 64, 0)) == "air"


def test_a_lava_fall_spreads_over_a_block_that_is_set_in_it(scene):
    scene.fill("lava", (3, 64, 0), (3, 70, 0)).spawn(dirt=1)
    assert scene.do(Place("dirt", (3, 64, 0)))[0]
    scene.do(Wait(35))
    assert scene.block((4, 65, 0)) == "lava"
