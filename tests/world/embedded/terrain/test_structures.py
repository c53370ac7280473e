"""Structures, their spawners and chests, and eyes of ender."""

import math
from collections import Counter
from random import Random

import numpy as np
import pytest

from gitm.game.dimensions.end_portal import frames_around, inside
from gitm.game.palette import MIN_Y, shifted
from gitm.game.timing import PRESETS
from gitm.world.embedded.levels.loot import draw_loot, loot_tables
from gitm.world.embedded.terrain.generator.generated import GeneratedTerrain
from gitm.world.embedded.terrain.structures.layout import lay_out
from gitm.world.embedded.terrain.structures.types import structure_types
from gitm.world.embedded.world import EmbeddedWorld
from gitm.world.primitives import Dig, OpenChest, ThrowEye, Use, Wait
from tests.scenes import Scene
from tests.world.embedded.entities.test_mobs import NOON, newcomers, wild


def generated(resources, seed=0):
    scene = Scene(resources)
    terrain = GeneratedTerrain(resources.palette, seed)
    scene.world = EmbeddedWorld(resources.facts, resources.palette, terrain, PRESETS["vanilla"], seed)
    return scene


def structure(level, name):
    """The layout of a stronghold or a fortress near the origin."""
    chunks = [level.structures.nearest(name, (0, 0, 0))] if name == "stronghold" else [(n, 8) for n in range(0, 300, 8)]
    return next(one for chunk in chunks for one in level.structures.layouts(chunk) if one.type.name == name)


def piece(layout, name):
    return next(one for one in layout.pieces if one.type.name == name)


def blocks_in(level, chunks, name):
    return [
        (16 * x + i, j + MIN_Y, 16 * z + k)
        for x, z in chunks
        for i, k, j in np.argwhere(level.blocks.chunk((x, z)) == level.palette.ids[name]).tolist()
    ]


@pytest.mark.parametrize("seed", range(5))
def test_pieces_keep_apart_and_within_their_limits(resources, seed):
    for kind in structure_types(resources.palette):
        layout = lay_out(kind, seed, (0, 0))
        rooms = [one for one in layout.pieces if one.type.name not in kind.doors]
        boxes = np.array([one.box for one in rooms])
        starts_before_the_end = (boxes[:, None, :3] <= boxes[None, :, 3:]).all(axis=2)
        assert (starts_before_the_end & starts_before_the_end.T).sum() == len(rooms)  # each meets only itself
        assert layout.box.bottom >= kind.heights[0]
        assert all(max(map(abs, chunk)) <= kind.radius for chunk in layout.in_chunk)
        counts = Counter(one.type.name for one in rooms[1:])
        assert all(counts[one.name] <= one.most for pool in kind.pools.values() for one in pool if one.most)
        assert counts["portal_room"] == (kind.name == "stronghold")


@pytest.mark.parametrize("seed", range(3))
def test_three_strongholds_lie_in_the_first_ring(resources, seed):
    structures = GeneratedTerrain(resources.palette, seed).structures
    ring = [(round(2000 * math.cos(turn)), 0, round(2000 * math.sin(turn))) for turn in np.arange(0, math.tau, 0.3)]
    found = {structures.nearest("stronghold", at) for at in ring}
    near = [chunk for chunk in found if 16 * math.hypot(*chunk) < 4000]
    assert len(near) == 3
    assert all(1230 < 16 * math.hypot(*chunk) < 2870 for chunk in near)


def test_a_fortress_has_blaze_spawners_and_stands_on_pillars(resources):
    level = generated(resources).world.level("nether")
    fortress = structure(level, "fortress")
    platform = piece(fortress, "spawner_platform")
    spawner = platform.cell(3, 5, 5)
    assert (level.block(spawner).name, level.structures.mob_at(spawner)) == ("spawner", "blaze")
    x, y, z = piece(fortress, "bridge").cell(2, 0, 1)
    assert all(level.is_solid((x, below, z)) for below in range(y - 3, y + 1))
    corner = fortress.box.west, fortress.box.top, fortress.box.north
    assert level.structures.name_at(spawner) == level.structures.name_at(corner, whole=True) == "fortress"
    assert level.structures.name_at(corner) is None


def test_mineshafts_and_dungeons_are_about_as_common_as_in_real_saves(resources):
    """Real saves have a cave spider spawner in one chunk of 100, and a dungeon in one of 50."""
    mobs, chunks = Counter(), [(x, z) for x in range(40) for z in range(40)]
    for seed in range(3):
        level = generated(resources, seed).level
        spawners = blocks_in(level, filter(level.structures.may_have_spawner, chunks), "spawner")
        mobs.update(map(level.structures.mob_at, spawners))
    assert set(mobs) == {"cave_spider", "zombie", "skeleton", "spider"}
    assert 0.005 < mobs.pop("cave_spider") / (3 * len(chunks)) < 0.02
    assert 0.013 < mobs.total() / (3 * len(chunks)) < 0.027


def test_loot_is_of_known_items_and_every_piece_names_a_table(resources):
    items = {item for pools in loot_tables().values() for pool in pools for item in pool["items"]}
    assert items - resources.facts.items.keys() == {"nothing"}
    for kind in structure_types(resources.palette):
        assert {one.type.loot for one in lay_out(kind, 0, (0, 0)).pieces} <= {None, *loot_tables()}
    chests = [list(draw_loot(resources.facts, "stronghold_corridor", Random(seed))) for seed in range(500)]
    assert 0.17 < sum(any(slot.item == "ender_pearl" for slot in chest) for chest in chests) / 500 < 0.29


def test_a_structures_chest_has_loot_once_whether_it_is_opened_or_broken(resources):
    opened, broken = generated(resources), generated(resources)
    corridor = piece(structure(opened.level, "stronghold"), "chest_corridor")
    chest = corridor.cell(3, 2, 3)
    opened.spawn(corridor.cell(1, 1, 3))
    assert opened.do(OpenChest(chest))[0]
    assert opened.body.status().deeds["enter stronghold"] == 1
    broken.level.set_block(chest, "chest")
    assert {pile.slot.item for pile in broken.level.item_entities.piles} == set(opened.body.status().chest) != set()
    assert not broken.level.chest_at(chest).counts


@pytest.mark.parametrize(
    ("mob", "up", "block", "goes_on"),
    [("cave_spider", 1, "torch", False), ("cave_spider", 0, "air", False), ("silverfish", 1, "torch", True)],
)
def test_a_spawner_works_near_a_player_until_it_is_lit_or_broken(resources, mob, up, block, goes_on):
    world = wild(resources, time=NOON)
    level, body = world.level("overworld"), world.spawn({}, (0, 64, 0))
    for cell in np.ndindex(28, 3, 9):
        level.set_block(shifted(cell, -4, 10, -4), "air")
    level.spawning.spawner_blocks.add(mob, (0, 10, 0))

    def born(ticks):
        return sum(one.row.name == mob for one in newcomers(world, ticks))

    body.move_to((20, 10, 0))
    assert not born(100)
    body.move_to((14, 10, 0))
    assert 2 <= born(1600) <= 32
    level.set_block((0, 10 + up, 0), block)
    assert bool(born(1600)) == goes_on


def test_a_silverfish_comes_out_of_an_infested_block(scene):
    scene.fill("infested_stone_bricks", (1, 64, 0)).spawn(iron_pickaxe=1)
    scene.world.difficulty = "normal"
    scene.do(Dig((1, 64, 0)))
    assert [mob.name for mob in scene.body.creatures()] == ["silverfish"]


def test_an_eye_flies_toward_the_nearest_stronghold_and_one_in_five_shatters(resources):
    scene = generated(resources)
    scene.world.spawns_mobs = False
    body = scene.spawn(None, ender_eye=64)
    x, z = scene.level.structures.nearest("stronghold", body.position)
    for _ in range(64):
        assert scene.do(ThrowEye())[0]
    start, end = body.thrown_eye()
    assert math.dist(start[::2], end[::2]) == pytest.approx(12)
    assert math.dist(end[::2], (16 * x, 16 * z)) == pytest.approx(math.dist(start[::2], (16 * x, 16 * z)) - 12)
    assert 43 <= sum(pile.slot.item == "ender_eye" for pile in scene.level.item_entities.piles) <= 59


def test_an_eye_is_kept_where_there_is_no_stronghold(scene):
    scene.spawn(ender_eye=1)
    assert not scene.do(ThrowEye())[0]
    assert scene.held == {"ender_eye": 1}


def test_twelve_eyes_open_the_portal_to_the_end(resources):
    scene = generated(resources)
    scene.world.spawns_mobs = False
    level, room = scene.level, piece(structure(scene.level, "stronghold"), "portal_room")
    middle = room.cell(5, 3, 10)
    assert sorted(blocks_in(level, room.box.chunks(), "end_portal_frame")) == sorted(frames_around(middle))
    assert level.structures.mob_at(room.cell(5, 3, 6)) == "silverfish"
    body = scene.spawn(room.cell(5, 4, 7), ender_eye=12)
    empty = [frame for frame in frames_around(middle) if level.properties(frame)["eye"] == "false"]
    for frame in empty:
        assert scene.block(middle) == "air"
        body.move_to(shifted(frame, 0, 1, 0))
        assert scene.do(Use("ender_eye", frame))[0]
        assert not scene.do(Use("ender_eye", frame))[0]
    assert scene.held.get("ender_eye", 0) == 12 - len(empty)
    assert {scene.block(cell) for cell in inside(middle)} == {"end_portal"}
    body.move_to(middle)
    scene.do(Wait(5))
    assert body.status().dimension == "end"


def test_a_silverfish_bites(scene):
    body = scene.spawn()
    scene.world.difficulty = "normal"
    scene.level.mobs.summon("silverfish", (2, 64, 0))
    scene.do(Wait(60))
    assert body.vitals.hurt_by == "silverfish"
