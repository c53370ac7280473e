"""The agent builds, casts, finds, relights and enters portals."""

import pytest

from gitm.game.dimensions.portals import AXES
from gitm.interface.interface import Interface
from gitm.world.primitives import Wait
from tests.scenes import Scene

KIT = {"flint_and_steel": 1, "iron_pickaxe": 1, "cobblestone": 40}


def portal_cells(scene):
    x, y, z = scene.interface.state().places["nether_portal"]
    near = ((x + dx, y + dy, z + dz) for dx in (-1, 0, 1) for dy in range(3) for dz in (-1, 0, 1))
    return [at for at in near if scene.block(at) == "nether_portal"]


def succeeds(scene, name, **args):
    feedback = scene.act(name, **args)
    assert feedback.ok, feedback.message
    return feedback


def by_a_pool(scene, y, **more):
    scene.fill("air", (0, y, -2), (8, y + 2, 2)).fill("lava", (3, y - 1, -2), (7, y - 1, 2))
    return scene.spawn((0, y, 0), water_bucket=1, **KIT, **more)


@pytest.mark.parametrize("y", [64, 20])
def test_it_builds_a_portal_of_ten_obsidian_and_goes_there_and_back(scene, y):
    body = scene.fill("air", (0, y, 0), (0, y + 1, 0)).spawn((0, y, 0), obsidian=10, **KIT)
    succeeds(scene, "build_portal")
    home = portal_cells(scene)
    for dimension in ("nether", "overworld"):
        state = succeeds(scene, "enter", dimension=dimension).state
        assert (state.dimension, state.remembered["nether_portal"], scene.block(body.position)) == (dimension, 1, "air")
    assert len(home) == 6 and portal_cells(scene) == home


@pytest.mark.parametrize("y", [64, -54])
def test_it_casts_a_portal_with_one_bucket_and_spills_nothing(scene, y):
    body = by_a_pool(scene, y)
    wet, set_block = set(), scene.level.set_block

    def watched(at, name, *properties):
        wet.update([at] if name == "water" else [])
        set_block(at, name, *properties)

    scene.level.set_block = watched
    succeeds(scene, "build_portal")
    assert (len(portal_cells(scene)), scene.held["water_bucket"], body.vitals.health) == (6, 1, 20)
    assert len(wet) == 24  # the mould's two columns of six cells, and the two in front of them


def test_it_mines_ten_obsidian_at_a_pool_that_is_deep_to_its_edge(scene):
    by_a_pool(scene.fill("lava", (3, -58, -2), (7, -56, 2)), -54, diamond_pickaxe=1, bucket=1)
    succeeds(scene, "apply", object="obsidian", tool="water_bucket", count=10)
    assert (scene.held["obsidian"], scene.held["water_bucket"], scene.body.vitals.health) == (10, 1, 20)


def test_it_waits_for_an_animal_to_leave_the_frame(scene):
    scene.spawn(obsidian=10, **KIT)

    def stray():
        cow = scene.summon("cow", scene.interface.player.workshop.portal_frame.edges[-1])
        scene.world.after(400, lambda: scene.level.mobs.present.pop(cow))

    scene.world.after(1, stray)
    succeeds(scene, "build_portal")
    assert scene.world.tick > 400


def test_casting_resumes_where_it_was_broken_off(scene, monkeypatch):
    by_a_pool(scene, -54)
    with monkeypatch.context() as patch:
        patch.setattr("gitm.interface.actions.portals.BuildPortalAction.longest", 22)
        assert not scene.act("build_portal").ok
    frame = scene.interface.player.workshop.portal_frame
    assert "water_bucket" not in scene.held and 0 < sum(scene.block(at) == "obsidian" for at in frame.edges) < 10
    succeeds(scene, "build_portal")
    assert (sorted(portal_cells(scene)), scene.held["water_bucket"]) == (sorted(frame.inside), 1)


@pytest.mark.parametrize(
    ("held", "action", "args", "cause"),
    [
        ({"obsidian": 10}, "build_portal", {}, "no flint_and_steel is held"),
        ({"obsidian": 9, **KIT}, "build_portal", {}, "it takes 10 obsidian, or else a water_bucket"),
        ({}, "enter", {"dimension": "nether"}, "no Nether portal is known"),
        ({}, "enter", {"dimension": "end"}, "explore for a stronghold"),
    ],
)
def test_a_failure_names_what_is_lacking(scene, held, action, args, cause):
    scene.spawn(**held)
    assert cause in scene.act(action, **args).message


def test_it_finds_a_deep_portal_from_far_off_and_lights_it_again(scene):
    body = scene.fill("air", (0, 30, 0), (0, 31, 0)).spawn((0, 30, 0), obsidian=10, **KIT)
    succeeds(scene, "build_portal")
    scene.level.set_block(portal_cells(scene)[0], "air")
    body.move_to((150, 64, 100))
    succeeds(scene, "enter", dimension="nether")


def test_a_route_goes_round_a_portal(scene):
    scene.spawn()
    scene.level.portals.make((3, 64, 0), AXES[1])
    scene.set("end_portal", (6, 63, 0)).set("end_portal", (6, 63, -1))
    assert succeeds(scene, "go_to", at=[12, 64, 0]).state.dimension == "overworld"
    assert "nether_portal" not in {scene.block(event.position) for event in scene.events if hasattr(event, "cause")}


def test_a_fight_ends_when_a_portal_takes_the_body(scene):
    body = scene.spawn(wooden_sword=1)
    scene.world.difficulty = "normal"
    scene.level.mobs.summon("zombie", (2, 64, 0))
    scene.world.after(30, lambda: body.go_through_portal("nether", (0, 64, 0)))
    feedback = scene.act("wait", seconds=10)
    assert (feedback.message, list(feedback.reflexes)) == ("a portal took you to the Nether", ["fight zombie"])
    assert (scene.world.tick, body.position) == (30, (0, 64, 0))


def test_it_enters_the_end_and_leaves_only_by_an_open_exit(scene):
    scene.fill("end_portal_frame", (4, 64, -2), (8, 64, 2)).fill("end_portal", (5, 64, -1), (7, 64, 1))
    body = scene.spawn(**KIT)
    scene.do(Wait(1))
    succeeds(scene, "enter", dimension="end")
    assert "ender_dragon" in scene.act("enter", dimension="overworld").message
    body.move_to((0, 64, 0))
    scene.set("end_portal", (4, 63, 0)).do(Wait(1))
    assert succeeds(scene, "enter", dimension="overworld").state.position == (0, 64, 0)


def test_a_guest_builds_clear_of_its_home(scene):
    body = scene.spawn(obsidian=10, **KIT)
    scene.interface = Interface(body, scene.resources.facts, scene.resources.palette, scene.events.append, guest=True)
    scene.interface.player.base.set_home((0, 64, 0))
    succeeds(scene, "build_portal")
    assert not any(scene.interface.player.land.is_near(at, 1) for at in portal_cells(scene))
    succeeds(scene, "enter", dimension="nether")


def test_it_does_not_lie_down_where_a_bed_explodes(resources):
    scene = Scene(resources, "nether")
    scene.set_time(15_000)
    scene.spawn(red_bed=1)
    assert scene.act("sleep").message == "a bed explodes in the Nether"
