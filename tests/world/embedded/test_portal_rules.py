"""Fire, portals of both kinds, blasts, and the rules of a dimension that is hot or has no sky."""

import pytest

from gitm.game.dimensions.portals import AXES, Frame
from gitm.world.primitives import Dig, Move, Sleep, Use, Wait
from tests.scenes import Scene

FRAME = Frame((0, 64, 1))


def framed(scene, frame=FRAME, **inventory):
    scene.put("obsidian", frame.edges)
    scene.spawn(flint_and_steel=1, **inventory)
    return scene


def lit(scene, **inventory):
    assert framed(scene, **inventory).do(Use("flint_and_steel", FRAME.origin))[0]
    return scene


def go_through(scene):
    scene.do(Move(FRAME.origin))
    return scene.do(Wait(1000))[1]


def test_a_fire_goes_out_except_on_netherrack(scene):
    scene.fill("netherrack", (2, 63, 0)).spawn(flint_and_steel=1)
    cells = (1, 64, 0), (2, 64, 0), (0, 66, 1)
    assert [scene.do(Use("flint_and_steel", at))[0].ok for at in cells] == [True, True, False]
    scene.do(Wait(700))
    assert [scene.block(at) for at in cells] == ["air", "fire", "air"]


@pytest.mark.parametrize(
    ("width", "height", "lights"), [(2, 3, True), (21, 21, True), (1, 3, False), (2, 2, False), (22, 3, False)]
)
@pytest.mark.parametrize("along", AXES)
def test_only_a_frame_of_the_games_sizes_lights(scene, along, width, height, lights):
    frame = Frame((1, 64, 1), along, width, height)
    framed(scene, frame).do(Use("flint_and_steel", frame.origin))
    assert {scene.block(at) == "nether_portal" for at in frame.inside} == {lights}


def test_a_portal_breaks_with_its_frame_but_not_with_a_corner_or_water(scene):
    lit(scene.fill("obsidian", FRAME.corners[0]), diamond_pickaxe=1, water_bucket=1)
    scene.level.set_block(FRAME.corners[0], "air")
    scene.do(Use("water_bucket", (1, 64, 2)))
    scene.do(Wait(40))
    assert {scene.block(at) for at in FRAME.inside} == {"nether_portal"}
    assert scene.do(Dig(FRAME.edges[-1]))[0]
    assert "nether_portal" not in {scene.block(at) for at in FRAME.inside}


def test_a_ghasts_blast_puts_a_portal_out_and_spares_cobblestone(scene):
    lit(scene.fill("cobblestone", (1, 63, 2)).fill("netherrack", (1, 64, 3)))
    scene.level.explode((1, 64, 2), 1, "ghast")
    assert [scene.block(at) for at in (FRAME.cell(0, 2), (1, 63, 2), (1, 64, 3))] == ["air", "cobblestone", "air"]


def test_a_body_travels_after_80_ticks_and_must_step_out_to_travel_again(scene):
    assert go_through(lit(scene)) == 80
    body, there = scene.body, scene.body.position
    assert (body.level.dimension, scene.block(there)) == ("nether", "nether_portal")
    for ticks_outside, dimension in ((1, "nether"), (10, "overworld")):
        scene.do(Move((there[0], there[1], there[2] + 1)))
        scene.do(Wait(ticks_outside))
        scene.do(Move(there))
        scene.do(Wait(200))
        assert body.level.dimension == dimension
    assert body.position in FRAME.inside
    assert (body.status().deeds["enter nether"], body.status().deeds["enter overworld"]) == (1, 1)


@pytest.mark.parametrize(("x", "is_linked"), [(116, True), (117, False)])
def test_portals_link_at_eight_to_one_within_sixteen_blocks(scene, x, is_linked):
    scene.spawn((800, 64, 0))
    old = scene.world.level("nether").portals.make((x, 64, 0), AXES[0])
    scene.body.move_to(scene.level.portals.make((800, 64, 0), AXES[0]))
    scene.do(Wait(100))
    assert scene.body.position == (old if is_linked else (100, 64, 0))


def test_with_no_room_a_portal_comes_with_a_platform(resources):
    scene = Scene(resources, "nether").fill("netherrack", (-20, 64, -20), (20, 93, 20))
    x, y, z = scene.level.portals.make((0, 30, 0), AXES[0])
    assert [scene.block((x, y + dy, z + 1)) for dy in (-1, 0, 2, 3)] == ["obsidian", "air", "air", "netherrack"]
    assert y == 70


def test_an_end_portal_takes_a_body_at_once_and_the_exit_leads_to_its_spawn(scene):
    body = scene.fill("end_portal", (1, 63, 0)).fill("lava", (1, 62, 0)).spawn()
    scene.do(Move((1, 64, 0)))
    assert (body.level.dimension, body.position, body.vitals.health) == ("end", (100, 49, 0), 20)
    scene.set("end_portal", (101, 49, 0)).do(Move((101, 49, 0)))
    assert (body.level.dimension, body.position, body.status().deeds["enter end"]) == ("overworld", (0, 64, 0), 1)


def test_where_it_is_hot_water_boils_and_lava_runs_seven_blocks(resources):
    scene = Scene(resources, "nether")
    scene.spawn(water_bucket=1)
    scene.do(Use("water_bucket", (1, 64, 0)))
    assert (scene.block((1, 64, 0)), scene.held) == ("air", {"bucket": 1})
    scene.level.fluids.pour((20, 64, 0), "lava")
    scene.do(Wait(75))
    assert [scene.block((x, 64, 0)) for x in (27, 28)] == ["lava", "air"]


def test_a_bed_explodes_where_there_is_no_sky(resources):
    scene = Scene(resources, "nether")
    scene.world.difficulty = "normal"
    body = scene.set("red_bed", (2, 64, 0)).spawn()
    scene.summon("cow", (4, 64, 0))
    scene.do(Sleep((2, 64, 0)))
    assert (body.status().killed_by, body.bed, scene.level.mobs.present) == ("bed", None, {})
    assert scene.block((2, 62, 0)) != "netherrack"
    assert any(scene.block((x, y, z)) == "fire" for x in range(6) for y in range(60, 65) for z in range(-3, 4))


def test_a_mass_of_portal_blocks_is_put_out_only_near_where_it_is_broken(scene):
    scene.fill("nether_portal", (2, 64, 0), (2, 163, 99)).spawn()
    scene.level.set_block((2, 64, 0), "air")
    assert [scene.block(at) for at in ((2, 65, 0), (2, 163, 99))] == ["air", "nether_portal"]


def test_a_blast_at_the_top_of_the_world_changes_nothing_above_it(scene):
    scene.fill("dirt", (0, 318, 0)).spawn()
    scene.level.explode((0, 319, 0), 5, "bed", fire=True)
    assert scene.block((0, 318, 0)) == "air"
