"""Blazes, ghasts, wither skeletons and magma cubes, and where they spawn."""

import copy
from collections import Counter

import pytest

from gitm.world.commands import read_command
from gitm.world.embedded.operator import EmbeddedOperator
from gitm.world.primitives import Attack, RaiseShield, Wait


def meet(scene, name, at, scale=1, **inventory):
    body = scene.spawn(**inventory)
    body.blocks().fetch_around(body.position, 48)
    body.vitals.food = 17  # so that no wound heals
    return body, scene.level.mobs.summon(name, at, scale)


def wait_for(scene, condition, ticks=2000):
    while not condition():
        assert scene.world.tick < ticks
        scene.do(Wait(1))
    return scene.world.tick


def fireball(scene):
    return next((mob for mob in scene.level.mobs.present.values() if mob.row.name == "fireball"), None)


def test_a_blaze_flares_for_three_seconds_shoots_three_times_and_rests_for_five(nether):
    _, blaze = meet(nether, "blaze", (30, 64, 0))
    flared = wait_for(nether, lambda: blaze.view.drawing)
    shots = [wait_for(nether, lambda n=n: blaze.shots == n) - flared for n in (1, 2, 3)]
    rested = wait_for(nether, lambda: not blaze.view.drawing)
    assert shots == [60, 66, 72]
    assert wait_for(nether, lambda: blaze.view.drawing) - rested == 100
    assert blaze.at[::2] == (30, 0)


def test_a_small_fireball_does_five_and_burns_through_the_next_five_seconds(nether):
    body, blaze = meet(nether, "blaze", (4, 64, 0))
    wait_for(nether, lambda: body.vitals.fire)
    del nether.level.mobs.present[blaze.id]
    assert body.status().is_ailing
    nether.do(Wait(120))
    assert not body.status().is_ailing
    assert body.vitals.health == pytest.approx(20 - 5 - 4.5)


def test_a_shield_stops_fireballs_and_those_that_miss_set_fire(nether):
    nether.fill("netherrack", (-3, 64, -9), (-3, 70, 9)).fill("netherrack", (-2, 64, -9), (-2, 64, 9))
    body, _ = meet(nether, "blaze", (4, 64, 0), shield=1)
    nether.do(RaiseShield((8, 65, 0), 900))
    assert body.vitals.health == 20
    assert "fire" in {nether.block((-2, 65, z)) for z in range(-9, 10)}


def test_a_blaze_rises_to_a_player_on_a_pillar_and_strikes_at_a_touch(nether):
    nether.fill("netherrack", (0, 64, 0), (0, 75, 0)).fill("netherrack", (-1, 76, 0), (-1, 77, 0))
    body = nether.spawn((0, 76, 0))
    body.blocks().fetch_around(body.position, 16)
    blaze = nether.level.mobs.summon("blaze", (1, 76, 0))
    nether.level.mobs.hurt(blaze, 1, body)
    blaze.at, blaze.next_leap = (1, 76, 0), 100
    wait_for(nether, lambda: body.vitals.health < 20)
    assert (body.vitals.health, body.vitals.fire) == (14, 0)
    blaze.at = (20, 64, 0)
    wait_for(nether, lambda: blaze.at[1] >= 70)


def test_a_ghasts_fireball_hurts_throws_and_blasts_netherrack_but_not_cobblestone(nether):
    nether.fill("netherrack", (-1, 64, -1), (-1, 66, 1)).fill("cobblestone", (-1, 63, -1), (1, 63, 1))
    body, _ = meet(nether, "ghast", (25, 66, 0))
    wait_for(nether, lambda: body.vitals.health < 20)
    assert body.vitals.health <= 14
    assert body.vitals.hurt_by in ("ghast", "fire")
    assert {nether.block((x, 63, z)) for x in (-1, 0, 1) for z in (-1, 0, 1)} == {"cobblestone"}
    nether.level.explode((10, 64, 0), 1, "ghast")
    assert nether.block((10, 63, 0)) != "netherrack"


def test_a_fireball_that_is_struck_back_kills_its_ghast(nether):
    body, ghast = meet(nether, "ghast", (15, 66, 0))
    ghast.next_leap = 10_000
    wait_for(nether, lambda: (ball := fireball(nether)) and ball.at[0] <= 3)
    assert nether.do(Attack(fireball(nether).id))[0]
    nether.do(Wait(30))
    assert not nether.level.mobs.present
    assert body.status().deeds == {"kill ghast": 1}


def test_a_ghast_does_not_notice_a_player_far_below(nether):
    _, ghast = meet(nether, "ghast", (10, 85, 0))
    nether.do(Wait(45))
    assert not ghast.target


def test_a_fireball_in_flight_is_copied_with_its_world(nether):
    meet(nether, "ghast", (25, 66, 0))
    wait_for(nether, lambda: fireball(nether))
    assert copy.deepcopy(nether.level.mobs.projectiles.fireballs).is_one(fireball(nether))


def test_a_wither_skeleton_withers_for_ten_seconds(nether):
    body, skeleton = meet(nether, "wither_skeleton", (3, 64, 0))
    wait_for(nether, lambda: body.vitals.health < 20)
    del nether.level.mobs.present[skeleton.id]
    nether.do(Wait(260))
    assert (body.vitals.health, body.vitals.hurt_by) == (20 - 8 - 5, "wither")


@pytest.mark.parametrize(("name", "reaches"), [("wither_skeleton", False), ("magma_cube", False), ("hoglin", True)])
def test_a_tall_mob_does_not_fit_under_a_low_roof(nether, name, reaches):
    nether.fill("netherrack", (-2, 66, -2), (2, 66, 2))
    body, _ = meet(nether, name, (8, 64, 0))
    nether.do(Wait(300))
    assert (body.hurt_at > 0) == reaches


def test_a_fireproof_mob_walks_through_fire(nether):
    nether.fill("fire", (3, 64, -40), (3, 64, 40))
    body, _ = meet(nether, "wither_skeleton", (8, 64, 0))
    wait_for(nether, lambda: body.vitals.health < 20, 200)


@pytest.mark.parametrize(("scale", "damage"), [(1, 6), (0.5, 4), (0.25, 3)])
def test_a_magma_cube_hurts_by_its_size(nether, scale, damage):
    body, _ = meet(nether, "magma_cube", (6, 64, 0), scale)
    wait_for(nether, lambda: body.vitals.health < 20)
    assert body.vitals.health == 20 - damage


def test_only_the_larger_magma_cubes_drop_cream(nether):
    body, mobs = nether.spawn(), nether.level.mobs
    for scale, x in ((0.5, 10), (0.25, 20)):
        for _ in range(40):
            mobs.hurt(mobs.summon("magma_cube", (x, 64, 0), scale), 100, body)
    assert {pile.at[0] for pile in nether.level.item_entities.piles} == {10}


def test_standing_in_fire_sets_a_player_alight(nether):
    nether.fill("fire", (0, 64, 0))
    body = nether.spawn()
    body.feel_surroundings()
    nether.do(Wait(25))
    assert body.vitals.fire == 160


def census(scene):
    """Count the mobs that spawn around a player in ten minutes, each taken away at once."""
    body, seen = scene.spawn(), {}
    scene.world.spawns_mobs, body.effects["resistance"] = True, (5, 100_000)
    for _ in range(600):
        scene.level.mobs.present.clear()
        scene.do(Wait(20))
        seen |= {mob.id: mob for mob in scene.level.mobs.present.values()}
    return list(seen.values())


@pytest.mark.parametrize(
    ("biome", "natives"),
    [
        ("nether_wastes", {"zombified_piglin", "piglin", "ghast", "magma_cube", "enderman"}),
        ("soul_sand_valley", {"skeleton", "ghast", "enderman"}),
        ("basalt_deltas", {"magma_cube", "ghast"}),
        ("crimson_forest", {"hoglin", "piglin", "zombified_piglin"}),
    ],
)
def test_each_biome_has_its_own_mobs_and_none_is_on_the_roof(nether, biome, natives):
    nether.terrain.biome = lambda position: biome
    mobs = census(nether)
    counts = Counter(mob.row.name for mob in mobs)
    assert counts
    assert set(counts) <= natives
    assert all(mob.at[1] < 127 for mob in mobs)


def test_a_fortress_has_its_own_mobs_and_light_keeps_only_some_away(nether):
    nether.level.structures.name_at = lambda at, whole=False: "fortress"
    nether.level.light.at = lambda at: (0, 11)
    names = {mob.row.name for mob in census(nether)}
    assert names == {"blaze", "magma_cube", "zombified_piglin"}


@pytest.mark.parametrize("name", ["blaze", "ghast", "wither_skeleton", "magma_cube", "hoglin"])
def test_each_can_be_summoned_and_attacks(nether, name):
    body = nether.spawn()
    body.blocks().fetch_around(body.position, 48)
    EmbeddedOperator(body).carry_out(read_command(nether.resources.facts, f"summon minecraft:{name} ~6 ~ ~"))
    wait_for(nether, lambda: body.vitals.health < 20)
