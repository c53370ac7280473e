import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.interface.interface import Interface
from gitm.runtime.world_factory import make_world
from gitm.world.primitives import Say


@pytest.fixture
def guest(scene):
    def guest(at=(0, 64, 0), **inventory):
        scene.interface = Interface(
            scene.spawn(at, **inventory),
            scene.resources.facts,
            scene.resources.palette,
            scene.events.append,
            guest=True,
        )
        return scene

    return guest


def house(scene, walls, floor, roof, thickness=1, size=6):
    """From x = 3 and z = -3, with a doorway on the side away from the origin."""
    east, south = 3 + size, size - 3
    scene.fill(floor, (3, 63, -3), (east, 63, south)).fill(walls, (3, 64, -3), (east, 66, south))
    scene.fill("air", (3 + thickness, 64, thickness - 3), (east - thickness, 66, south - thickness))
    return scene.fill("air", (east - 1, 64, 0), (east, 65, 0)).fill(roof, (3, 67, -3), (east, 67, south))


def timber_frame(scene):
    house(scene, "white_terracotta", "cobblestone", "oak_log")
    for x, z in itertools.product((3, 6, 9), (-3, 3)):
        scene.fill("oak_log", (x, 64, z), (x, 66, z))


def cabin_under_a_tree(scene):
    house(scene, "oak_log", "oak_planks", "oak_planks").fill("oak_leaves", (1, 68, -5), (7, 69, 1))
    scene.fill("oak_log", (2, 64, -2), (2, 68, -2))


def treehouse(scene, floor):
    scene.tree((6, 64, 2), height=9).fill(floor, (4, 68, 0), (8, 68, 4)).fill("oak_log", (6, 68, 2))


def pergola(scene):
    scene.fill("oak_leaves", (2, 68, -4), (10, 68, 4))
    for x, z in itertools.product((3, 9), (-3, 3)):
        scene.fill("oak_log", (x, 64, z), (x, 67, z))


HOUSES = {
    "log cabin": lambda scene: house(scene, "oak_log", "oak_planks", "oak_planks"),
    "all-log hut": lambda scene: house(scene, "spruce_log", "spruce_log", "spruce_log"),
    "log hut with a roof of leaves": lambda scene: house(scene, "oak_log", "grass_block", "oak_leaves"),
    "cobblestone house": lambda scene: house(scene, "cobblestone", "stone", "oak_planks"),
    "stone house": lambda scene: house(scene, "stone", "stone", "stone"),
    "thick stone house": lambda scene: house(scene, "stone", "stone", "stone", thickness=2, size=8),
    "timber frame": timber_frame,
    "cabin under a tree": cabin_under_a_tree,
    "plank treehouse": lambda scene: treehouse(scene, "oak_planks"),
    "log treehouse": lambda scene: treehouse(scene, "oak_log"),
    "pergola": pergola,
    "woodpile and posts": lambda scene: scene.fill("oak_log", (3, 64, 2), (4, 65, 6)).fill(
        "oak_log", (8, 64, -2), (8, 69, -2)
    ),
}
OUTSIDE, INSIDE = (0, 64, 0), (6, 64, 0)


def damage(scene, built):
    """The blocks of a building that are gone."""
    names = {at: scene.resources.palette.blocks[block].name for at, block in built.items()}
    return {at: name for at, name in names.items() if name != "air" and scene.block(at) != name}


@pytest.mark.parametrize("start", [OUTSIDE, INSIDE])
@pytest.mark.parametrize("kind", HOUSES)
def test_a_guest_gets_logs_and_cobblestone_and_leaves_the_house_whole(scene, guest, kind, start):
    HOUSES[kind](scene)
    built = dict(scene.terrain.blocks)
    scene.tree((22, 64, 0), "birch", 6).tree((22, 64, 6), "birch", 6)
    guest(start, iron_axe=1, iron_pickaxe=1)
    for name, count, search in (("cobblestone", 6, "dig_down"), ("log", 8, "go_up")):
        for _ in range(4):
            if (missing := count - scene.interface.player.count(scene.resources.facts.members(name))) <= 0:
                break
            if not scene.act("mine", object=name, count=missing).ok:
                scene.act(search, ylevel=56, object=name)
                scene.act("explore", object=name)
    assert damage(scene, built) == {}
    assert scene.held["birch_log"] >= 8
    assert scene.held["cobblestone"] >= 1


@pytest.mark.parametrize("start", [OUTSIDE, INSIDE])
@pytest.mark.parametrize("block", ["sandstone", "terracotta", "dirt", "white_wool", "snow_block", "oak_leaves"])
def test_a_guest_takes_nothing_from_a_hut_of_what_it_is_after(scene, guest, block, start):
    built = dict(house(scene, block, "grass_block", block).terrain.blocks)
    guest(start, iron_pickaxe=1, iron_shovel=1).act("dig", object=block, count=3)
    assert damage(scene, built) == {}


@pytest.mark.parametrize("wall", ["oak_log", "stone", "dirt", "oak_leaves"])
def test_a_route_goes_round_a_wall_of_natural_blocks(scene, guest, wall):
    built = dict(scene.fill(wall, (3, 64, -14), (3, 66, 14)).terrain.blocks)
    scene.tree((12, 64, 0), "birch", 12)
    guest(diamond_axe=1, diamond_pickaxe=1, diamond_shovel=1).interface.player.look_around()
    assert scene.act("mine", object="log").change["birch_log"] == 1
    assert damage(scene, built) == {}


def test_a_guest_shut_in_a_cabin_does_not_break_out(scene, guest):
    house(scene, "oak_log", "grass_block", "oak_log").fill("iron_door", (9, 64, 0), (9, 65, 0))
    built = dict(scene.terrain.blocks)
    guest(INSIDE, iron_axe=1, iron_pickaxe=1)
    assert not scene.act("explore", object="log").ok
    assert not scene.act("dig_down", ylevel=50).ok
    assert not scene.act("burrow").ok
    assert damage(scene, built) == {}


@pytest.mark.parametrize("wood", ["oak", "birch", "spruce", "jungle", "acacia", "dark_oak"])
def test_a_guest_fells_generated_trees_of_each_kind(resources, scene, guest, wood):
    biome = {"oak": "forest", "birch": "forest", "spruce": "taiga", "acacia": "savanna", "dark_oak": "dark_forest"}
    scene.world = make_world(resources, scene.settings, 1)
    scene.body = scene.world.spawn({}, biome=biome.get(wood, wood))
    scene.interface = Interface(scene.body, resources.facts, resources.palette, scene.events.append, guest=True)
    assert scene.act("explore", object=f"{wood}_log").ok
    assert scene.act("mine", object=f"{wood}_log", count=4).ok


@pytest.mark.parametrize(("wood", "is_a_tree"), [("jungle", True), ("oak", False)])
def test_only_a_jungle_trunk_need_not_show_the_soil_under_its_bushes(scene, guest, wood, is_a_tree):
    scene.fill("oak_leaves", (1, 64, -4), (9, 64, 4)).tree((5, 64, 0), wood, 7)
    player = guest().interface.player
    player.look_around()
    assert player.protection.may_dig((5, 65, 0)) == is_a_tree


def test_a_spawn_is_protected_no_further_than_a_block_that_the_server_let_break(guest):
    player = guest().interface.player
    status = player.status._replace(world_spawn=(0, 64, 0))
    for at, is_allowed in [((17, 20, 0), False), ((3, 64, -13), True), ((14, 64, 0), False)]:
        player.land.note_dig(status, at, is_allowed=is_allowed)
    assert not player.land.plots()
    player.land.note_dig(status, (10, 11, 0), is_allowed=False)
    assert [player.land.is_off_limits((-x, 40, 5)) for x in (12, 13)] == [True, False]


@pytest.mark.parametrize(("dimension", "is_protected"), [("nether", True), ("overworld", False)])
def test_beyond_the_overworld_three_refusals_in_a_row_mark_land_as_protected(guest, dimension, is_protected):
    player = guest().interface.player
    status, at = player.status._replace(dimension=dimension), (9, 64, 9)
    for is_allowed in (False, False, True, False, False):
        player.land.note_work(status, at, is_allowed=is_allowed)
    assert not player.land.is_off_limits(at)
    player.land.note_work(status, at, is_allowed=False)
    assert player.land.is_off_limits(at) == is_protected


def test_a_guest_goes_round_a_wall_that_another_would_break(scene, guest):
    scene.fill("glass", (3, 64, -12), (3, 67, 12)).tree((10, 64, 0))
    assert guest().act("mine", object="log").ok
    assert {scene.block((3, y, z)) for y in range(64, 68) for z in range(-12, 13)} == {"glass"}


@pytest.mark.parametrize("block", ["oak_planks", "chest", "oak_door", "cobblestone", "torch", "wheat"])
def test_a_guest_does_not_mine_what_looks_player_made_even_when_told_to(scene, guest, block):
    scene.fill(block, (1, 64, 0))
    assert not guest(iron_pickaxe=1).act("mine", object=block).ok
    assert scene.block((1, 64, 0)) == block


def test_a_guest_leaves_the_logs_of_a_house_and_fells_a_tree(scene, guest):
    scene.fill("oak_log", (2, 64, 0), (2, 66, 0)).fill("oak_planks", (2, 64, 1), (2, 66, 2))
    scene.tree((-15, 64, 0), "birch")
    assert guest().act("mine", object="log").change == {"birch_log": 1}


def test_a_guest_uses_anothers_table_and_leaves_it_but_keeps_out_of_their_furnace(scene, guest):
    scene.fill("crafting_table", (1, 64, 0)).fill("furnace", (-1, 64, 0))
    guest(cobblestone=8, sand=1, coal=1, stone_pickaxe=1)
    assert not scene.act("smelt", object="glass").ok
    assert scene.act("craft", object="furnace").ok
    assert scene.act("smelt", object="glass").ok
    assert scene.act("dig_down", ylevel=45).state.inventory["furnace"] == 1
    assert [scene.block((x, 64, 0)) for x in (1, -1)] == ["crafting_table", "furnace"]


def test_a_guest_digs_back_down_its_own_pillar(scene, guest):
    guest(iron_pickaxe=1).act("dig_down", ylevel=45)
    scene.act("go_up")
    assert scene.act("dig_down", ylevel=45).ok


@given(st.text(st.sampled_from("/ \n\t§\u200b\u2028a🙂") | st.characters(), max_size=300))
def test_no_text_becomes_a_command(text):
    line = Say(text).text
    assert not line.startswith(("/", " "))
    assert line.isprintable()
    assert len(line.encode("utf-16-le")) <= 400
