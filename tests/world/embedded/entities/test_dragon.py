"""The End's island, and the dragon's rules."""

import math
import random

import pytest

from gitm.game.arrow_arcs import DRAG, GRAVITY, PLAYER_SPEED, arc_to
from gitm.game.dimensions import end
from gitm.game.hitboxes import cell_of
from gitm.game.palette import SOLID
from gitm.world.commands import CommandError, read_command
from gitm.world.embedded.entities.dragon import arena
from gitm.world.embedded.operator import EmbeddedOperator
from gitm.world.embedded.terrain.end import EndTerrain
from gitm.world.long_lines import long_line_is_clear
from gitm.world.primitives import Attack, Equip, Shoot, Wait
from tests.scenes import Scene


def end_scene(resources, pillars=1, difficulty="peaceful"):
    """Flat end stone with thin pillars, so that the dragon comes. The exit portal's basin is at y = 63."""
    scene = Scene(resources, "end")
    scene.world.difficulty = difficulty
    for x, z in end.PILLAR_COLUMNS[:pillars]:
        scene.fill("obsidian", (x, 64, z), (x, 75, z)).fill("bedrock", (x, 76, z))
    return scene


def mobs(scene, name):
    return [mob for mob in scene.level.mobs.present.values() if mob.row.name == name]


def wait_for(scene, condition, ticks=20_000):
    deadline = scene.world.tick + ticks
    while not condition():
        assert scene.world.tick < deadline
        scene.do(Wait(1))


def perched(resources, at=(0, 64, 30), **inventory):
    """A scene whose dragon has just landed. It was peaceful until then."""
    scene = end_scene(resources)
    scene.spawn(at, **inventory)
    (dragon,) = mobs(scene, end.DRAGON)
    wait_for(scene, lambda: dragon.perched)
    scene.world.difficulty = "normal"
    return scene, dragon


@pytest.mark.parametrize("seed", range(3))
def test_the_generated_end_has_an_island_and_the_games_ten_pillars(resources, seed):
    scene = Scene(resources, "nether")
    scene.world._other_terrain = lambda dimension: EndTerrain(resources.palette, seed)
    level = scene.world.level("end")
    places = arena.crystal_places(level)
    assert sorted(y - 1 for _, y, _ in places) == list(range(76, 104, 3))
    for x, y, z in places:
        radius = end.pillar_radius(y - 1)
        assert [level.block((x + dx, y - 2, z)).name for dx in (radius, radius + 1)] == ["obsidian", "air"]
        assert (level.block((x + 2, y, z)).name == "iron_bars") == (y - 1 in (79, 82))
    assert 58 <= arena.surface(level, 0, 0) <= 66
    assert not any(level.is_solid((x, y, 0)) for x, y in ((0, 5), (170, 50)))


def test_the_fight_begins_on_the_first_entry_and_only_where_there_are_pillars(resources):
    assert end_scene(resources, pillars=0).spawn().status().boss_health is None
    scene = end_scene(resources, pillars=3)
    body = scene.spawn((20, 64, 0))
    body.travel("overworld", (0, 64, 0))
    assert body.status().boss_health is None
    body.travel("end", (20, 64, 0))
    assert (len(mobs(scene, end.DRAGON)), len(mobs(scene, end.CRYSTAL)), body.status().boss_health) == (1, 3, 1)
    assert [scene.block(at) for at in ((0, 66, 0), (1, 63, 0), (3, 63, 0))] == ["bedrock", "air", "bedrock"]


def test_an_end_whose_exit_is_open_has_no_dragon(resources):
    scene = end_scene(resources).fill("bedrock", (0, 62, 0), (0, 66, 0)).fill("end_portal", (1, 63, 0))
    assert scene.spawn((20, 64, 0)).status().boss_health is None


def test_only_the_head_takes_a_full_blow_and_fifty_points_end_a_perch(resources):
    scene, dragon = perched(resources)
    for part, damage, left in ((end.HEAD, 8, 192), (end.BODY, 8, 189), (end.HEAD, 45, 144)):
        assert dragon.perched
        dragon.hit_at = -100
        scene.level.mobs.hurt(dragon, damage, scene.body, part)
        assert dragon.health == left
    scene.do(Wait(1))
    assert not dragon.perched


def test_a_sword_reaches_a_perched_dragon_from_below_and_an_arrow_does_not_harm_it(resources):
    scene, dragon = perched(resources, iron_sword=1, bow=1, arrow=1)
    scene.do(Shoot(dragon.id))
    scene.do(Wait(15))
    assert dragon.hit_at < 0
    assert scene.do(Attack(dragon.id))[0].reason == "it is out of reach"
    scene.world.difficulty = "peaceful"
    scene.do(Equip("iron_sword"))
    x, _, z = cell_of(*dragon.hitboxes[end.HEAD][:3])
    scene.set("air", (x, 63, z)).body.move_to((x, 63, z))
    assert scene.do(Attack(dragon.id))[0]
    assert dragon.health == 194


def test_a_crystal_heals_the_dragon_and_harms_it_when_it_is_shot(resources):
    scene = end_scene(resources)
    scene.spawn((10, 64, 0), bow=1, arrow=1)
    (dragon,), (crystal,) = mobs(scene, end.DRAGON), mobs(scene, end.CRYSTAL)
    dragon.health = 100
    wait_for(scene, lambda: dragon.health > 100 and math.dist(dragon.at, crystal.at) < 25)
    health = dragon.health
    scene.level.mobs.hurt(crystal, 1, scene.body)
    assert (mobs(scene, end.CRYSTAL), dragon.health <= health - 10) == ([], True)
    health = dragon.health
    scene.do(Wait(100))
    assert dragon.health == health


def test_a_crystals_blast_kills_a_player_beside_it(resources):
    scene = end_scene(resources, difficulty="normal").fill("obsidian", (44, 76, 0))
    scene.spawn((44, 77, 0))
    scene.do(Attack(mobs(scene, end.CRYSTAL)[0].id))
    assert scene.body.status().killed_by == end.CRYSTAL


def test_a_fireballs_cloud_lingers_and_ignores_armour(resources):
    scene = end_scene(resources, difficulty="normal")
    scene.spawn((25, 64, 10), diamond_chestplate=1).inventory.put_on("diamond_chestplate")
    wait_for(scene, lambda: mobs(scene, end.CLOUD))
    scene.do(Wait(19))
    assert scene.body.vitals.health == 20
    scene.do(Wait(2))
    assert scene.body.vitals.health == 14
    scene.do(Wait(200))
    assert scene.body.status().killed_by == end.CLOUD


def test_a_perched_dragon_breathes_at_a_player_near_it_and_charges_at_one_further_off(resources):
    scene, dragon = perched(resources, at=(0, 64, 18))
    wait_for(scene, lambda: mobs(scene, end.CLOUD), 80)
    assert mobs(scene, end.CLOUD)[0].hitboxes[0].radius == 5
    scene.body.move_to((0, 64, 40))
    wait_for(scene, lambda: math.dist(dragon.at, (0, 64, 40)) < 10, 400)


def test_a_wound_under_the_wings_throws_a_player_to_its_death(resources):
    scene, dragon = perched(resources)
    x, _, z = cell_of(*dragon.hitboxes[end.BODY][:3])
    scene.set("end_stone", (x + 1, 65, z + 1)).body.move_to((x + 1, 66, z + 1))
    scene.do(Wait(20))
    assert scene.body.vitals.health == 20
    scene.strike_from((x + 1, 66, z + 1))
    scene.do(Wait(2))
    assert scene.body.status().killed_by in ("fall", "void")


def test_the_dragon_breaks_all_but_the_ends_own_blocks(resources):
    scene, dragon = perched(resources)
    x, y, z = dragon.at
    scene.set("cobblestone", (x, y + 1, z)).set("iron_bars", (x + 1, y + 1, z)).do(Wait(1))
    assert (scene.block((x, y + 1, z)), scene.block((x + 1, y + 1, z))) == ("air", "iron_bars")


def test_a_dragon_killed_in_flight_dies_at_the_exit_and_opens_it(resources):
    scene = end_scene(resources)
    body = scene.spawn((30, 64, 0))
    scene.level.mobs.hurt(mobs(scene, end.DRAGON)[0], 200, body, end.HEAD)
    assert body.status().boss_health == 0
    wait_for(scene, lambda: scene.block((1, 63, 0)) == "end_portal", 2000)
    assert (body.status().deeds["kill ender_dragon"], body.experience, body.status().boss_health) == (1, 12000, None)
    assert scene.block((0, 67, 0)) == "dragon_egg"


def test_an_arc_brings_an_arrow_to_its_point():
    rng = random.Random(0)
    for _ in range(100):
        across, rise = rng.uniform(3, 65), rng.uniform(-20, 40)
        climb = arc_to(across, rise).climb
        x, y, (vx, vy) = 0, 0, (PLAYER_SPEED * part / math.hypot(across, climb) for part in (across, climb))
        while x + vx < across:
            x, y, vx, vy = x + vx, y + vy, vx * DRAG, vy * DRAG - GRAVITY
        assert y + vy * (across - x) / vx == pytest.approx(rise, abs=0.1)
    assert arc_to(100, 50) is None


def test_a_long_line_is_blocked_by_just_the_blocks_on_it(resources):
    rng, level = random.Random(0), Scene(resources, "end").level
    for _ in range(100):
        start, to = ((rng.uniform(-60, 60), rng.uniform(65, 100), rng.uniform(-60, 60)) for _ in range(2))
        share = rng.random()
        on_it = cell_of(*(a + share * (b - a) for a, b in zip(start, to, strict=True)))
        for block, is_clear in (("stone", False), ("air", True)):
            level.set_block(on_it, block)
            assert long_line_is_clear(level.blocks.chunk, resources.palette.flags, SOLID, start, to) == is_clear


def test_no_command_summons_a_dragon_without_its_fight(scene):
    operator = EmbeddedOperator(scene.spawn())
    with pytest.raises(CommandError, match="cannot summon ender_dragon"):
        operator.carry_out(read_command(scene.resources.facts, "/summon ender_dragon"))
