"""Getting about where there is no surface: over lava, under a roof and beside the void."""

import itertools
import math

import pytest

from gitm.game import timing
from gitm.interface.perception.visited.track import Track
from gitm.interface.skills.fighting import footwork
from gitm.planner.search_policy import SearchPolicy
from gitm.records.events import Stepped
from gitm.records.plans import Goal, State
from gitm.world.primitives import Move
from tests.scenes import Scene


@pytest.fixture
def nether(resources):
    return Scene(resources, "nether")


def stood_in(scene):
    return [event.position for event in scene.events if isinstance(event, Stepped)]


def with_layers(scene, block, heights, xs):
    """Replace these layers between two x, as far as the world goes along z."""
    flat, number = scene.terrain.chunk, scene.resources.palette.ids[block]

    def chunk(at):
        cells = flat(at)
        for x in range(16):
            if 16 * at[0] + x in xs:
                cells[x, :, heights.start + 64 : heights.stop + 64] = number
        return cells

    scene.terrain.chunk = chunk


def test_soul_sand_slows_a_walk(nether):
    nether.fill("soul_sand", (0, 63, 0), (11, 63, 0)).spawn()
    ticks = sum(nether.do(Move((x, 64, 0)))[1] for x in range(1, 11))
    assert ticks == pytest.approx(10 * timing.TICKS_PER_SECOND / 2.508 + timing.ACCELERATE, abs=1)


def test_a_journey_digs_the_blocks_for_a_bridge_longer_than_it_first_took_along(nether):
    with_layers(nether, "lava", range(1, 64), range(10, 90))
    body = nether.spawn(iron_pickaxe=2)
    feedback = nether.act("go_to", at=[100, 64, 0])
    assert feedback.ok, feedback.message
    assert body.status().health == timing.FULL_HEALTH


def test_a_journey_tunnels_round_hidden_lava(nether):
    nether.fill("lava", (30, 64, -1), (30, 65, 1))
    for xs in (range(10, 30), range(31, 50)):
        with_layers(nether, "netherrack", range(64, 94), xs)
    body = nether.spawn(iron_pickaxe=1)
    assert nether.act("go_to", at=[70, 64, 0]).ok
    assert body.status().health == timing.FULL_HEALTH


def test_a_route_keeps_from_a_ledge(nether):
    nether.fill("air", (-5, 50, 1), (25, 63, 4)).spawn()
    assert nether.act("go_to", at=[22, 64, 0]).ok
    assert all(z < 0 for x, _, z in stood_in(nether) if 3 <= x <= 17)


def test_glowstone_over_lava_is_mined_from_beneath(nether):
    nether.fill("lava", (6, 62, -4), (14, 63, 4)).fill("glowstone", (10, 78, 0), (11, 79, 0)).spawn(iron_pickaxe=1)
    feedback = nether.act("mine", object="glowstone_dust", count=6)
    assert feedback.ok, feedback.message


def test_a_search_finds_a_fortress_from_its_pier_and_walks_it(nether):
    nether.fill("nether_bricks", (20, 64, -1), (22, 75, 1)).fill("nether_bricks", (20, 76, -2), (110, 76, 2))
    nether.fill("soul_sand", (108, 76, 0)).fill("nether_wart", (108, 77, 0)).spawn(iron_pickaxe=1)
    assert "fortress" in nether.act("explore", object="fortress").state.places
    feedback = nether.act("explore", object="nether_wart")
    assert feedback.ok, feedback.message
    assert feedback.state.position[1] == 77


def test_a_search_goes_on_over_new_ground_when_it_is_called_again(nether, monkeypatch):
    monkeypatch.setattr("gitm.interface.actions.explore.DURATION", 25)
    nether.spawn(cobblestone=64)
    assert not nether.act("explore", object="fortress").ok
    first = stood_in(nether)[::4]
    end = nether.act("explore", object="fortress").state.position
    assert min(math.dist(at, end) for at in first) > 60


def test_new_ground_is_worth_more_than_the_way_back():
    track = Track()
    for x in range(0, 200, 32):
        track.note((x, 64, 0), "nether_wastes")
    novelty = track.novelty((192, 64, 0))
    assert novelty[0] > 1.5 * novelty[8]


@pytest.mark.parametrize(
    ("dimension", "name", "where"),
    [
        ("nether", "diamond", "in the Overworld, below y = 16"),
        ("nether", "desert", "in the Overworld"),
        ("nether", "cave", "in the Overworld"),
        ("overworld", "quartz", "of the Nether"),
        ("overworld", "fortress", "Nether"),
        ("end", "warped_forest", "in the Nether"),
    ],
)
def test_exploring_for_what_is_in_another_dimension_fails_at_once(resources, dimension, name, where):
    scene = Scene(resources, dimension)
    scene.spawn()
    feedback = scene.act("explore", object=name)
    assert (feedback.ok, scene.world.tick) == (False, 0)
    assert where in feedback.message


def test_going_up_under_a_roof_ends_in_a_cavern_and_never_at_the_roof(nether):
    nether.spawn(iron_pickaxe=1)
    assert "already" in nether.act("go_up").message
    assert nether.act("dig_down", ylevel=50).state.underground
    assert nether.act("go_up").state.position[1] in range(60, 66)
    assert "ends at y=0" in nether.act("dig_down", ylevel=-5).message
    nether.act("go_to", at=[0, 100, 0])
    nether.interface.player.trail.forget()
    assert "no surface" in nether.act("go_up").message


def test_the_rules_neither_climb_nor_sink_a_shaft_for_what_shows_in_the_caverns(facts):
    state = State(dimension="nether", position=(0, 70, 0), underground=True)
    for block in ("glowstone", "gravel"):
        policy = SearchPolicy(facts, Goal(object=block, count=1, method="mine", source=(block,)), state)
        assert [action.name for action in policy.actions()] == list(policy.choices()) == ["explore"]


def test_the_night_of_the_overworld_keeps_nobody_behind_walls_in_the_nether(nether):
    nether.set_time(15000)
    nether.spawn(cobblestone=64)
    nether.set_food(20)
    assert not nether.act("go_to", at=[20, 64, 0]).reflexes


def test_no_shaft_leads_into_the_void(resources, monkeypatch):
    monkeypatch.setattr("gitm.interface.navigation.shafts.MAX_DETOURS", 1)
    scene = Scene(resources, "end")
    body = scene.fill("air", (0, 43, 0), (0, 44, 0)).spawn((0, 43, 0), diamond_pickaxe=1)
    assert not scene.act("dig_down", ylevel=20).ok
    assert (body.status().deaths, min(y for _, y, _ in stood_in(scene))) == (0, 41)


def test_a_search_in_the_end_keeps_to_the_top_of_the_island(resources, monkeypatch):
    monkeypatch.setattr("gitm.interface.actions.explore.DURATION", 60)
    scene = Scene(resources, "end")
    scene.fill("air", (60, 55, 0), (60, 56, 0)).spawn((60, 55, 0), diamond_pickaxe=1)
    x, y, z = scene.act("explore", object="enderman").state.position
    assert (y, math.hypot(x, z) < 50) == (64, True)


@pytest.mark.parametrize(("depth", "health"), [(1, 20), (3, 60)])
def test_it_gets_out_of_lava_without_water(nether, depth, health):
    """Nobody wades through deep lava and lives, so there it has more health than a player can."""
    nether.fill("lava", (-2, 64 - depth, -2), (2, 63, 2))
    body = nether.spawn((0, 64, 4), cobblestone=8, water_bucket=1, cooked_beef=4)
    nether.world.difficulty = "normal"
    nether.act("wait", seconds=1)
    body.vitals.health = health
    body.move_to((0, 63, 0))
    nether.act("wait", seconds=4)
    assert (nether.block(body.position), body.status().deaths, nether.held["water_bucket"]) == ("air", 0, 1)


def test_it_steps_off_magma(nether):
    body = nether.fill("magma_block", (0, 63, 0)).spawn()
    nether.set_food(20)
    body.feel_surroundings()
    nether.act("wait", seconds=5)
    assert body.position != (0, 64, 0)


def test_it_does_not_walk_back_to_the_ledge_that_an_archer_drove_it_from(nether):
    nether.fill("air", (-5, 40, 1), (25, 63, 6)).spawn((10, 64, -1), netherrack=64)
    nether.act("wait", seconds=1)
    nether.summon("skeleton", (10, 64, -9))
    player = nether.interface.player
    footwork.avoid_ledges(player, *player.sight.creatures(player.position, 16))
    assert (11, 64, 0) in player.obstacles.avoided
    assert (11, 64, -3) not in player.obstacles.avoided
    assert (10, 66, -1) in player.obstacles.avoided  # nor does it pillar up, above the blocks that brace it


def test_a_tunnel_leaves_the_gravel_that_holds_back_lava(nether):
    nether.fill("netherrack", (3, 64, -40), (13, 80, 40))
    nether.fill("gravel", (8, 66, -1), (8, 67, 1)).fill("lava", (8, 68, -1), (8, 70, 1))
    body = nether.spawn(iron_pickaxe=1)
    assert nether.act("go_to", at=[16, 64, 0]).ok
    assert (body.status().health, nether.block((8, 65, 0))) == (timing.FULL_HEALTH, "gravel")


def test_in_lava_under_a_low_roof_it_digs_the_room_for_a_pillar(nether):
    nether.fill("lava", (-2, 63, -2), (2, 63, 2)).fill("netherrack", (-2, 65, -2), (2, 65, 2))
    body = nether.spawn((0, 64, 4), cobblestone=8, stone_pickaxe=1, cooked_beef=4)
    nether.world.difficulty = "normal"
    nether.act("wait", seconds=1)
    body.move_to((0, 63, 0))
    nether.act("wait", seconds=2)
    assert (body.position, body.status().deaths) == ((0, 64, 0), 0)


def test_at_the_end_of_a_bridge_and_close_to_its_goal_it_goes_back_for_blocks(nether):
    with_layers(nether, "air", range(20, 64), range(2, 50))
    for x in range(2, 31):
        nether.set("obsidian", (x, 63, 0))
    nether.spawn((30, 64, 0), iron_pickaxe=1)
    nether.act("wait", seconds=1)
    nether.interface.player.places.note_quarry((0, 64, 0))
    assert nether.act("go_to", at=[53, 64, 0]).ok


def test_shut_in_beneath_the_sea_it_digs_even_gravel_that_holds_back_lava(nether):
    nether.fill("gravel", (-3, 23, -3), (3, 24, 3)).fill("lava", (-3, 25, -3), (3, 25, 3))
    nether.fill("bedrock", (-3, 20, -3), (3, 20, 3)).fill("netherrack", (0, 23, 0)).fill("air", (0, 21, 0), (0, 22, 0))
    body = nether.spawn((0, 21, 0), iron_pickaxe=1)
    nether.act("wait", seconds=1)
    player = nether.interface.player
    for x, z in itertools.product(range(-3, 4), repeat=2):
        player.voxel_map[x, 25, z] = player.palette.ids["lava"]
        player.voxel_map[x, 23, z] = player.palette.ids["gravel"]
    for x in range(50, -1, -10):
        player.places.footpaths.note((x, 21, 0))
    nether.act("go_to", at=[50, 21, 0])
    assert body.status().deeds.get("mine netherrack")
