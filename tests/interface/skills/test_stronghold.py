"""Finding a stronghold by thrown eyes, and entering the End."""

import math
from random import Random

import pytest

from gitm.agent.agent import Agent
from gitm.agent.assignment import Assignment
from gitm.game.dimensions.end_portal import frames_around
from gitm.interface.skills.stronghold.bearings import Bearing, estimate
from gitm.interface.skills.stronghold.diving import dive_into_the_floor
from gitm.interface.skills.stronghold.eyes import has_a_view
from gitm.interface.skills.stronghold.finding import is_bound_for_a_stronghold
from gitm.memory.snapshot import Snapshot
from gitm.objectives.parser import read_objectives
from gitm.records.settings import Parts
from gitm.world import scheduler
from gitm.world.embedded.levels.inventory import Slot
from gitm.world.primitives import ThrowEye, Wait
from tests.world.embedded.terrain.test_structures import generated, piece, structure

ERROR = 0.0035


def bearing(luck, at, corner):
    angle = math.atan2(corner[1] - at[1], corner[0] - at[0]) + luck.gauss(0, ERROR)
    return Bearing(*at, angle, ERROR, math.dist(at, corner) <= 12)


def test_about_three_throws_find_the_chunk():
    luck, throws, right = Random(0), 0, 0
    for _ in range(20):
        far, angle = luck.uniform(1280, 2816), luck.uniform(0, math.tau)
        corner = round(far * math.cos(angle) / 16) * 16, round(far * math.sin(angle) / 16) * 16
        bearings = [bearing(luck, (0.5, 0.5), corner)]
        while (found := estimate(bearings, [])).next_throw:
            bearings.append(bearing(luck, found.next_throw, corner))
        throws, right = throws + len(bearings), right + (found.corner == corner)
    assert right >= 19
    assert throws <= 20 * 3.5


def test_throws_toward_another_stronghold_are_left_out():
    luck, corner = Random(0), (1600, 0)
    bearings = [
        bearing(luck, (0, 0), (-900, 1200)),
        bearing(luck, (1500, 60), corner),
        bearing(luck, (1590, -50), corner),
    ]
    assert estimate(bearings, []) == (corner, None)


def test_an_eye_is_followed_only_as_far_as_it_can_be_seen(resources):
    scene = generated(resources)
    for up in (0, 1):
        scene.level.set_block((0, -62 + up, 0), "air")
    scene.spawn((0, -62, 0), ender_eye=1)
    scene.act("wait", seconds=1)
    assert scene.do(ThrowEye())[0]
    seen = scene.interface.player.sight.thrown_eye(scene.body.position)
    assert not seen or math.dist(*seen) < 2


def test_from_the_spawn_it_finds_the_portal_room_and_enters_the_end(resources):
    scene = generated(resources, 1)
    scene.world.difficulty = "peaceful"
    scene.spawn(None, ender_eye=15, iron_pickaxe=2, cobblestone=32)
    found = scene.act("explore", object="stronghold")
    assert found.ok, found.message
    assert {"stronghold", "end_portal_frame"} <= found.state.places.keys()
    assert found.state.deeds["enter stronghold"] == 1
    assert "spawner" not in found.state.nearby
    entered = scene.act("enter", dimension="end")
    assert entered.state.dimension == "end", entered.message
    assert entered.change["ender_eye"] == -found.state.empty_frames


def test_with_too_few_eyes_it_keeps_them_and_says_how_many_are_missing(resources):
    scene = generated(resources)
    scene.world.difficulty = "peaceful"
    room = piece(structure(scene.level, "stronghold"), "portal_room")
    empty = sum(scene.level.properties(at)["eye"] == "false" for at in frames_around(room.cell(5, 3, 10)))
    scene.spawn(room.cell(2, 1, 7), ender_eye=3, iron_pickaxe=1)
    feedback = scene.act("enter", dimension="end")
    assert f"so it takes {empty - 3} more" in feedback.message
    assert (feedback.state.empty_frames, scene.held["ender_eye"]) == (empty, 3)
    assert scene.block(room.cell(5, 3, 6)) == "air"


def test_a_search_that_a_worn_pickaxe_ends_goes_on_without_another_throw(resources):
    scene = generated(resources, 2)
    scene.world.difficulty = "peaceful"
    x, z = scene.level.structures.nearest("stronghold", (0, 0, 0))
    scene.spawn(scene.level.floor_under((16 * x + 4, 200, 16 * z + 4), through_liquid=False), ender_eye=5)
    assert "takes a pickaxe" in scene.act("explore", object="stronghold").message
    scene.body.inventory.take("ender_eye", 5)
    scene.body.inventory.add(Slot.new(resources.facts, "diamond_pickaxe", 1))
    scene.do(Wait(1))
    assert scene.act("explore", object="stronghold").ok


@pytest.mark.parametrize(("held", "cause"), [({}, "none is held"), ({"ender_eye": 1}, "no stronghold is in")])
def test_it_says_why_no_eye_shows_the_way(scene, held, cause):
    scene.spawn(**held)
    assert cause in scene.act("explore", object="stronghold").message


def test_it_tunnels_from_the_shore_to_a_stronghold_under_the_sea(resources):
    scene = generated(resources, 20)
    scene.world.difficulty = "peaceful"
    x, z = scene.level.structures.nearest("stronghold", (0, 0, 0))
    assert scene.level.terrain.biome((16 * x, 62, 16 * z)) == "ocean"
    scene.spawn(
        scene.level.floor_under((1100, 200, 100), through_liquid=False), ender_eye=8, diamond_pickaxe=1, cobblestone=32
    )
    assert any(scene.act("explore", object="stronghold").ok for _ in range(2))


@pytest.mark.parametrize(("depth", "gets_in"), [(26, True), (40, False)])
def test_a_dive_with_a_door_ends_in_a_dry_hole_or_back_at_the_surface(scene, depth, gets_in):
    scene.fill("water", (-4, 63 - depth, -4), (4, 63, 4)).spawn((0, 63, 0), oak_door=1, stone_pickaxe=1, dirt=1)
    scene.world.difficulty = "normal"
    scene.act("wait", seconds=1)
    player, results = scene.interface.player, []

    def dive():
        results.append((yield from dive_into_the_floor(player, "oak_door")))

    scheduler.run(scene.world, [scheduler.Actor(scene.body, dive(), scene.interface.reflexes.check)], 2000)
    assert results == [gets_in]
    assert player.position[1] == (60 - depth if gets_in else 63)
    assert player.status.health >= 14


def test_it_waits_for_the_night_on_the_way_there_and_leaves_its_bed_above_it(resources):
    scene = generated(resources, 1)
    scene.world.difficulty = "peaceful"
    start = scene.spawn(None, ender_eye=15, iron_pickaxe=2, cobblestone=32, white_bed=1).position
    scene.act("wait", seconds=1)
    scene.interface.keep({"ender_eye": 1}, is_bound_for_the_end=True)
    assert not scene.act("explore", object="spider").ok
    corner = scene.interface.player.stronghold.estimate.corner
    assert math.dist(corner, scene.body.position[::2]) < math.dist(corner, start[::2]) - 500
    assert scene.act("explore", object="stronghold").ok
    assert math.dist(scene.body.respawn_point()[1][::2], scene.body.position[::2]) < 128


@pytest.mark.parametrize(("goal", "is_bound"), [("12 ender_eye and a feather", False), ("enter the end", True)])
def test_a_search_for_mobs_heads_there_only_if_the_goals_do(scene, goal, is_bound):
    scene.spawn(ender_eye=14)
    scene.act("wait", seconds=1)
    agent = Agent(scene.resources.components(None, Parts(reuse=False), Snapshot()), scene.interface)
    work = agent.pursue(Assignment(read_objectives(scene.resources.facts, goal)))
    scheduler.run(scene.world, [scheduler.Actor(scene.body, work)], scene.world.tick + 20)
    assert is_bound_for_a_stronghold(scene.interface.player) == is_bound


@pytest.mark.parametrize(("x", "is_open"), [(3, False), (20, True)])
def test_a_cliff_close_by_would_hide_a_thrown_eye(scene, x, is_open):
    scene.fill("stone", (x, 64, -9), (x + 1, 72, 9)).spawn()
    scene.act("explore", object="stone", strategy="around")
    assert has_a_view(scene.interface.player) == is_open


def test_a_search_for_spiders_leaves_a_stronghold_that_lies_at_sea(resources):
    scene = generated(resources, 20)
    scene.world.difficulty = "peaceful"
    scene.spawn(scene.level.floor_under((1100, 200, 100), through_liquid=False), ender_eye=15, oak_boat=1)
    scene.act("wait", seconds=1)
    scene.interface.keep({"ender_eye": 1}, is_bound_for_the_end=True)
    assert not scene.act("explore", object="spider").ok
    assert scene.interface.player.stronghold.is_at_sea
    assert scene.interface.player.biome != "ocean"
