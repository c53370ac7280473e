"""What makes a search of the Nether quick: the far look, the order of two searches, and the way back."""

import itertools
import math
import random

import numpy as np
import pytest

from gitm.decomposer.objectives import goal_tree
from gitm.game.hitboxes import eye_of
from gitm.game.palette import OPAQUE
from gitm.game.timing import PRESETS
from gitm.interface.perception.far_look import far_hits
from gitm.interface.perception.targets.mob_target import MobTarget
from gitm.interface.perception.trackers.mob_tracker import MobTracker
from gitm.interface.perception.visited.footpaths import Footpaths
from gitm.interface.perception.visited.track import Track
from gitm.interface.skills.exploring.quarrying import stock_up
from gitm.interface.skills.exploring.search import Search
from gitm.objectives.parser import read_objectives
from gitm.records.plans import State
from gitm.world import scheduler
from gitm.world.body import Creature
from gitm.world.embedded.terrain.nether.generated import GeneratedNether
from gitm.world.long_lines import long_line_is_clear
from gitm.world.primitives import Wait
from tests.scenes import Scene


@pytest.fixture
def nether(resources):
    return Scene(resources, "nether")


@pytest.mark.parametrize(("far", "cover", "is_seen"), [(72, None, True), (72, "netherrack", False), (84, None, False)])
def test_a_far_look_shows_a_pier_within_the_fog_and_not_behind_rock(nether, far, cover, is_seen):
    nether.fill("nether_bricks", (far, 64, -4), (far + 2, 80, 4))
    if cover:
        nether.fill(cover, (far - 1, 64, -5), (far - 1, 81, 5))
    nether.spawn()
    nether.act("wait", seconds=1)
    player = nether.interface.player
    assert bool(len(player.sight.look_far(player.position, player.places.landmarks))) == is_seen


def test_a_far_look_meets_only_blocks_to_which_a_line_is_free(resources):
    flags, terrain, luck = resources.palette.flags, GeneratedNether(resources.palette, 3), random.Random(0)
    chunks = {(x, z): terrain.chunk((x, z)) for x in range(-5, 6) for z in range(-5, 6)}
    x, z, level = luck.choice(np.argwhere(chunks[0, 0][:, :, 100:150] == resources.palette.ids["air"]).tolist())
    eye = eye_of((x, level + 35, z))
    hits = far_hits(chunks.__getitem__, flags, eye, 80, 0).tolist()
    assert 48 < max(math.dist(hit[:3], eye) for hit in hits) < 83
    for x, y, z, _ in luck.sample(hits, 40):  # with the block taken out, a line gets to some point of its cell
        pile = chunks[x >> 4, z >> 4][x & 15, z & 15]
        block, pile[y + 64] = pile[y + 64], resources.palette.ids["air"]
        parts = (0.001, 0.25, 0.5, 0.75, 0.999)
        points = ((x + dx, y + dy, z + dz) for dx in parts for dy in parts for dz in parts)
        assert any(long_line_is_clear(chunks.__getitem__, flags, OPAQUE, eye, point) for point in points)
        pile[y + 64] = block


def test_a_search_makes_for_a_fortress_that_it_sees_from_afar(nether):
    nether.fill("nether_bricks", (-4, 64, -76), (4, 80, -74)).spawn(cobblestone=64)
    assert nether.act("explore", object="fortress").ok
    assert nether.world.tick < 300


def test_a_search_stops_at_a_forest_that_a_later_goal_needs(nether):
    nether.fill("warped_nylium", (60, 64, -70), (60, 66, 70)).spawn(cobblestone=64)
    nether.act("wait", seconds=1)
    nether.interface.keep({"ender_pearl": 14})
    feedback = nether.act("explore", object="blaze")
    assert not feedback.ok and "but a warped_forest" in feedback.message


def test_the_way_back_keeps_to_a_path_but_cuts_off_its_loops():
    paths, corners = Footpaths(), [(0, 0), (200, 0), (200, 300), (230, 300), (230, 0), (400, 100)]
    for start, end in itertools.pairwise(corners):
        for x, z in np.linspace(start, end, 300).round().astype(int).tolist():
            paths.note((x, 64, z))
    way = paths.way((400, 64, 100), (0, 64, 0), rough=20)
    assert max(z for _, _, z in way) <= 100
    assert max(map(math.dist, way, way[1:])) < 60 and math.dist(way[-1], (0, 64, 0)) < 20
    assert paths.way((400, 64, 100), (500, 64, 100), rough=20) == []


def test_a_journey_goes_back_through_its_own_tunnel(nether):
    nether.spawn(iron_pickaxe=4, cobblestone=64)
    for at in ([0, 45, 0], [70, 45, 0], [70, 45, 50]):
        assert nether.act("go_to", at=at).ok
    dug = nether.interface.player.times_done("mine", ["netherrack"])
    assert nether.act("go_to", at=[0, 45, 0]).ok
    assert nether.interface.player.times_done("mine", ["netherrack"]) - dug < 40


def test_blocks_for_a_bridge_are_dug_with_a_pickaxe_though_a_hand_is_as_quick(nether):
    nether.world.preset = PRESETS["paper"]
    body = nether.spawn(stone_pickaxe=1)
    nether.act("wait", seconds=1)
    player = nether.interface.player
    assert body.dig_speed > 1
    scheduler.run(nether.world, [scheduler.Actor(body, stock_up(player, 32))], 600)
    assert player.scaffold_count() >= 32


@pytest.mark.parametrize(
    ("remembered", "first"),
    [({}, "blaze_rod"), ({"warped_nylium": 70}, "ender_pearl"), ({"warped_nylium": 70, "fortress": 30}, "blaze_rod")],
)
def test_of_two_hunts_the_one_by_the_nearest_landmark_is_first(resources, remembered, first):
    state = State(dimension="nether", places={"nether_portal": (0, 64, 0)}, remembered=remembered)
    tree = goal_tree(resources.facts, resources.decomposer, read_objectives(resources.facts, "enter the end"), state)
    assert next(goal.object for goal in tree.steps if goal.method == "hunt") == first


def test_on_a_platform_with_no_rock_near_it_builds_with_the_stone_for_its_pickaxes(nether):
    nether.fill("lava", (-14, 63, -14), (14, 63, 14)).fill("obsidian", (-1, 63, -1), (1, 63, 1))
    nether.fill("lava", (-14, 50, -14), (14, 62, 14)).spawn(stone_pickaxe=1, cobblestone=27)
    assert nether.act("go_to", at=[50, 64, 0]).ok


def test_it_is_no_longer_stranded_after_a_death(nether):
    nether.fill("lava", (3, 63, 0)).spawn()
    nether.act("wait", seconds=1)
    supplies = nether.interface.player.supplies
    supplies.note_stranded(True)
    nether.body.move_to((3, 63, 0))
    nether.do(Wait(100))
    nether.act("wait", seconds=1)
    assert nether.interface.status.deaths == 1 and not supplies.is_stranded


def test_it_builds_with_netherrack_before_stone(nether):
    nether.spawn(cobblestone=64, netherrack=5)
    nether.act("wait", seconds=1)
    assert nether.interface.player.scaffold() == "netherrack"


def test_a_mob_that_a_reflex_strikes_down_during_a_blow_is_one_kill():
    mobs, mob = MobTracker(), Creature(1, "enderman", (0, 64, 0))
    mobs.note_hit(mob, killed=True)
    mobs.note_hit(mob, killed=True)
    assert mobs.kills["enderman"] == 1


def test_more_of_a_biome_is_sought_away_from_its_edge():
    track = Track()
    for x, z, biome in [(-80, 0, "nether_wastes"), (-40, 0, "nether_wastes"), (0, 0, "warped_forest")]:
        track.note((x, 64, z), biome)
    tried = []
    while place := track.more_of(["warped_forest"], (0, 64, 0)):
        tried.append(place)
        track.rule_out(place)
    assert tried[0][0] > 40 and all(x >= 0 for x, _, _ in tried)


def test_a_hunt_for_a_drop_leaves_the_floors_that_a_search_for_its_mob_has_walked_in_vain(nether):
    nether.fill("warped_nylium", (-14, 63, -14), (14, 63, 14)).spawn(cobblestone=64)
    nether.act("wait", seconds=1)
    player = nether.interface.player

    def search(name, stretches):
        for _ in range(stretches):
            yield from Search(player, MobTarget(player, name), underground=False).advance()

    scheduler.run(nether.world, [scheduler.Actor(nether.body, search("enderman", 6))], 6000)
    left_at = math.hypot(*player.position[::2])
    scheduler.run(nether.world, [scheduler.Actor(nether.body, search("ender_pearl", 1))], 12000)
    assert 30 < left_at < math.hypot(*player.position[::2])
