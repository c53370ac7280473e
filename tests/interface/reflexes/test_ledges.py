"""Staying alive beside lava and chasms, where one hit is a death."""

import pytest

from gitm.game.palette import RING
from gitm.interface.skills.fighting import footwork
from gitm.records.events import Reacted, Stepped
from gitm.world import scheduler
from gitm.world.primitives import Move, Place

ARMOUR = dict.fromkeys(("iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots"), 1)
KIT = {"iron_sword": 1, "stone_pickaxe": 1, "shield": 1, "cooked_beef": 16, "cobblestone": 64} | ARMOUR


def start(scene, at=(0, 64, 0)):
    body = scene.spawn(at, **KIT)
    scene.act("wait", seconds=1)  # in which it puts the armour on
    return body


def with_a_bridge(scene):
    """A chasm from x = -4 to 24, with a bridge one block wide along z = 0."""
    return scene.fill("air", (-4, 52, -16), (24, 63, 16)).fill("cobblestone", (-4, 63, 0), (24, 63, 0))


def lowest(scene):
    steps = [event for event in scene.events if isinstance(event, Stepped)]
    return min(event.position[1] for event in steps), min(event.health for event in steps)


def reflexes(scene):
    return {event.reflex for event in scene.events if isinstance(event, Reacted)}


@pytest.mark.parametrize("name", ["skeleton", "piglin"])
@pytest.mark.parametrize("x", [4, 10])
def test_no_arrow_throws_it_off_a_bridge(nether, name, x):
    body = start(with_a_bridge(nether).fill("cobblestone", (x, 63, 8)), (10, 64, 0))
    crossbow = nether.resources.facts.mobs[name].variants[:1] if name == "piglin" else ()
    nether.level.mobs.summon(name, (x, 64, 8), variants=crossbow)
    nether.act("wait", seconds=6)
    assert nether.act("go_to", at=[26, 64, 0]).ok
    assert (body.status().deaths, lowest(nether)) == (0, (64, 20))


@pytest.mark.parametrize("name", ["hoglin", "magma_cube", "wither_skeleton"])
def test_it_meets_a_mob_on_a_bridge_from_a_pillar(nether, name):
    body = start(with_a_bridge(nether), (10, 64, 0))
    nether.level.mobs.summon(name, (23, 64, 0))
    nether.act("wait", seconds=20)
    assert ("pillar up" in reflexes(nether), lowest(nether)) == (True, (64, 20))
    assert body.status().deeds[f"kill {name}"] >= 1


@pytest.mark.parametrize("name", ["hoglin", "magma_cube"])
def test_it_fights_a_tough_pack_from_a_hole_or_a_pillar(nether, name):
    body = start(nether)
    for z in (-1, 0, 1):
        nether.level.mobs.summon(name, (9, 64, z))
    nether.act("wait", seconds=10)
    assert reflexes(nether) & {"dig in", "pillar up"}
    assert (lowest(nether)[1], body.status().deeds[f"kill {name}"] >= 3) == (20, True)


def test_a_throw_is_expected_to_slide_along_a_wall(nether):
    nether.fill("lava", (0, 63, 1), (0, 63, 2)).fill("netherrack", (1, 64, 0), (1, 65, 2))
    start(nether)
    nether.summon("zombie", (-1, 64, -1))
    player = nether.interface.player
    assert footwork.peril(player, (0, 64, 0), *player.sight.creatures(player.position, 2))


def test_it_lays_a_causeway_out_of_deep_lava_and_eats_while_it_burns(nether):
    body = start(nether.fill("lava", (-2, 60, -2), (2, 63, 2)), (0, 64, 4))
    body.move_to((0, 63, 0))
    nether.act("wait", seconds=20)
    assert (nether.block(body.position), body.status().deaths) == ("air", 0)
    assert "eat cooked_beef" in reflexes(nether)


def test_lava_ends_a_fight(nether):
    body = start(nether.fill("lava", (0, 63, 9)))
    nether.level.mobs.summon("hoglin", (4, 64, 0))
    nether.world.after(20, lambda: body.move_to((0, 63, 9)))
    nether.act("wait", seconds=3)
    escape = next(event for event in nether.events if isinstance(event, Reacted) and event.reflex == "get out of harm")
    in_lava = next(event for event in nether.events if isinstance(event, Stepped) and event.position == (0, 63, 9))
    assert escape.tick == in_lava.tick


def test_on_a_ledge_it_waits_under_a_roof_for_an_angry_enderman_that_is_out_of_sight(nether):
    start(nether.fill("lava", (2, 63, -9), (9, 63, 9)))
    player, far_off = nether.interface.player, nether.level.mobs.summon("enderman", (0, 64, -60))
    player.mobs.note_grudge(far_off.view, nether.world.tick)
    assert "wait for an enderman" in nether.act("wait", seconds=1).reflexes
    assert all(nether.block((dx, 66, dz)) == "cobblestone" for dx, dz in RING)


def test_between_the_blows_of_two_cubes_it_puts_a_block_behind_its_feet(nether):
    nether.fill("lava", (-4, 60, -4), (-1, 63, 4)).fill("bedrock", (-4, 66, -4), (4, 66, 4))
    body = start(nether.fill("bedrock", (0, 63, -4), (4, 63, 4)))
    for z in (0, 1):
        nether.level.mobs.summon("magma_cube", (2, 64, z), 0.5)
    nether.act("wait", seconds=10)
    assert (nether.block((-1, 65, 0)), lowest(nether)[0], body.status().deaths) == ("cobblestone", 64, 0)


def test_a_mob_that_never_comes_does_not_bar_a_bridge_for_good(nether):
    body = start(with_a_bridge(nether).fill("cobblestone", (14, 61, 2)), (10, 64, 0))
    nether.summon("hoglin", (14, 62, 2))
    nether.act("wait", seconds=1)
    player = nether.interface.player

    def walk():
        for _ in range(60):
            yield from player.do(Move((player.position[0] + 1, 64, 0))) if player.position[0] < 18 else ()

    scheduler.run(nether.world, [scheduler.Actor(body, walk())], nether.world.tick + 1000)
    assert body.position == (18, 64, 0)


def test_it_does_not_hide_behind_its_shield_from_an_enderman_in_its_own_cell(nether):
    body = start(nether.fill("netherrack", (-2, 64, -2), (2, 68, 2)).fill("air", (0, 64, 0), (0, 66, 0)))
    nether.level.mobs.hurt(nether.level.mobs.summon("enderman", (0, 64, 0)), 1, body)
    nether.act("wait", seconds=3)
    blows = [event.tick for event in nether.events if isinstance(event, Stepped) and "attack" in event.primitive]
    assert (body.status().deaths, blows[1] - blows[0] <= 15) == (0, True)


def test_it_risks_no_blow_for_a_block_of_a_roof(nether):
    start(with_a_bridge(nether).fill("cobblestone", (9, 63, 1), (11, 63, 2)), (10, 64, 0))
    for x in (9, 11):
        nether.summon("wither_skeleton", (x, 64, 1))
    player, outcomes = nether.interface.player, []
    nether.set("cobblestone", (10, 66, -1))
    player.observe("look")
    nether.interface.reflexes.check()

    def place():
        outcomes.append((yield from player.do(Place("cobblestone", (10, 66, 0)))))

    scheduler.run(nether.world, [scheduler.Actor(nether.body, place(), lambda: None)], nether.world.tick + 100)
    assert outcomes == [scheduler.INTERRUPTED]
