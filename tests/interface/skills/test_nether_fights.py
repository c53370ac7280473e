"""The agent against blazes, ghasts, wither skeletons and magma cubes."""

import pytest

from gitm.interface.skills.fighting import roofs
from gitm.records.events import Reacted, Stepped

ARMOUR = dict.fromkeys(("iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots"), 1)
KIT = {"iron_sword": 1, "iron_pickaxe": 1, "shield": 1, "cooked_beef": 16, "cobblestone": 64} | ARMOUR


def lowest_health(scene):
    return min(event.health for event in scene.events if isinstance(event, Stepped))


def reflexes(scene):
    return {event.reflex for event in scene.events if isinstance(event, Reacted)}


@pytest.mark.parametrize("name", ["blaze", "ghast", "wither_skeleton", "magma_cube"])
@pytest.mark.parametrize("sword", ["wooden_sword", "iron_sword"])
def test_it_kills_each_in_the_open_with_a_sword_and_a_shield(nether, name, sword):
    nether.spawn(shield=1, **{sword: 1}, **ARMOUR)
    nether.level.mobs.summon(name, (9, 64, 3))
    assert nether.act("attack", object=name).ok
    assert nether.body.status().deeds[f"kill {name}"] >= 1
    assert lowest_health(nether) >= 12


def test_it_blocks_the_volleys_of_a_blaze_that_it_cannot_reach(nether):
    nether.fill("lava", (3, 63, -20), (20, 63, 20)).spawn(**KIT)
    nether.level.mobs.summon("blaze", (8, 65, 0))
    nether.act("wait", seconds=40)
    assert "block fireballs" in reflexes(nether)
    assert lowest_health(nether) == 20


def test_without_a_shield_it_puts_blocks_between_itself_and_a_blaze(nether):
    nether.spawn(cobblestone=16)
    nether.level.mobs.summon("blaze", (12, 64, 0))
    nether.act("wait", seconds=20)
    assert lowest_health(nether) == 20


def test_it_takes_a_ghasts_fireballs_on_its_shield(nether):
    nether.fill("cobblestone", (-3, 63, -3), (3, 63, 3)).spawn(shield=1)
    nether.level.mobs.summon("ghast", (20, 66, 0))
    nether.act("wait", seconds=15)
    assert "meet a fireball" in reflexes(nether)
    assert nether.body.hurt_at < 0


def test_it_strikes_a_fireball_back_also_at_a_named_place(nether):
    nether.fill("cobblestone", (-3, 63, -3), (3, 63, 3)).spawn()
    nether.act("wait", seconds=1)
    nether.interface.player.base.name_place("hub", (0, 64, 0))
    nether.level.mobs.summon("ghast", (20, 66, 0))
    nether.act("wait", seconds=15)
    assert nether.body.status().deeds.get("kill ghast")


def test_it_fights_a_pack_of_wither_skeletons_from_under_a_roof(nether):
    nether.spawn(**KIT)
    for z in (-2, 0, 2):
        nether.level.mobs.summon("wither_skeleton", (15, 64, z))
    nether.act("wait", seconds=30)
    assert not nether.level.mobs.present
    assert lowest_health(nether) == 20


def test_it_strikes_a_flared_blaze_that_is_too_near_to_shoot(nether):
    nether.fill("netherrack", (2, 64, -2), (2, 66, 2)).fill("netherrack", (-2, 66, -2), (2, 66, 2)).spawn(**KIT)
    nether.level.mobs.summon("blaze", (1, 64, 0)).drawing = True
    nether.level.mobs.hurt(next(iter(nether.level.mobs.present.values())), 1, nether.body)
    nether.act("wait", seconds=10)
    assert not nether.level.mobs.present


def test_it_builds_no_way_out_to_a_blaze_over_a_drop(nether):
    nether.fill("air", (1, 30, -20), (30, 63, 20)).spawn(**KIT)
    nether.level.mobs.summon("blaze", (7, 64, 0))
    assert not nether.solve("kill a blaze", seconds=14).success
    assert all(event.position[0] <= 0 for event in nether.events if isinstance(event, Stepped))


def test_it_waits_at_a_spawner_for_its_rods_and_leaves_it_whole(nether):
    nether.fill("nether_bricks", (-20, 63, -20), (20, 63, 20)).spawn(**KIT)
    nether.terrain.biome, nether.world.spawns_mobs = lambda position: "the_void", True
    nether.level.spawning.spawner_blocks.add("blaze", (18, 64, 0))
    assert nether.act("attack", object="blaze_rod", count=7).ok
    assert nether.held["blaze_rod"] >= 7
    assert nether.block((18, 64, 0)) == "spawner"
    assert lowest_health(nether) >= 10


def test_without_blocks_it_runs_off_a_field_of_magma(nether):
    nether.fill("magma_block", (-4, 63, -4), (4, 63, 4)).spawn()
    nether.body.feel_surroundings()
    nether.act("wait", seconds=10)
    assert lowest_health(nether) >= 16


def test_it_blocks_a_blaze_at_the_end_of_its_range(nether):
    nether.spawn(shield=1)
    nether.level.mobs.hurt(nether.level.mobs.summon("blaze", (43, 64, 0)), 1, nether.body)
    nether.act("wait", seconds=10)
    assert "block fireballs" in reflexes(nether)


def test_it_strikes_a_blaze_at_its_back_though_a_volley_is_due(nether):
    nether.spawn(shield=1, iron_sword=1)
    nether.act("wait", seconds=1)
    for x in (-1, 6):
        (blaze := nether.level.mobs.summon("blaze", (x, 64, 0))).drawing = True
        blaze.show(nether.world.tick)
    nether.interface.reflexes.check()
    assert nether.interface.reflexes.fired[-1] == "fight blaze"


def test_it_builds_no_roof_under_a_lava_fall(nether):
    nether.fill("lava", (1, 67, 1), (1, 70, 1)).spawn(**KIT)
    nether.act("explore", object="lava", strategy="around")
    assert roofs.plan(nether.interface.player) is None


def test_burning_it_eats_as_soon_as_the_last_mob_is_dead(nether):
    body = nether.spawn(**KIT)
    nether.act("wait", seconds=1)
    nether.level.mobs.summon("silverfish", (1, 64, 0)).health = 1
    nether.set_food(12)
    body.vitals.health, body.vitals.fire = 9, 200
    nether.act("wait", seconds=2)
    fight, meal = [event for event in nether.events if isinstance(event, Reacted) and "wear" not in event.reflex][:2]
    assert (meal.reflex, meal.tick < fight.tick + 25) == ("eat cooked_beef", True)
