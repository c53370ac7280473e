"""The agent's fight with the dragon, and the baseline that must lose it."""

import math
from copy import deepcopy

import pytest

import gitm
from benchmarks import dragon
from gitm.game.dimensions import end
from gitm.game.timing import PRESETS
from gitm.interface.navigation.route_planner import RoutePlanner
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import dig_costs
from gitm.interface.skills.boss import arena, clouds, crystals
from gitm.interface.skills.boss.perch import Perch
from gitm.records.events import Stepped
from gitm.runtime.settings import Settings
from gitm.runtime.world_factory import make_world
from tests.api.rl.test_cloning import act, assert_alike, play
from tests.world.embedded.entities.test_dragon import end_scene, mobs, perched


def generated_end(resources, seed):
    return make_world(resources, Settings(time_limit=1, difficulty="normal", dimension="end"), seed)


def test_the_agent_gets_from_the_platform_to_a_dead_dragon(resources):
    assert any(dragon.fight(generated_end(resources, seed), "agent", minutes=15).is_won for seed in (0, 1))


@pytest.mark.parametrize("seed", range(2))
def test_a_baseline_that_walks_up_and_swings_a_sword_loses(resources, seed):
    fight = dragon.fight(generated_end(resources, seed), "sword", minutes=15)
    assert not fight.is_won
    assert "killed by" in fight.summary


def test_a_crystal_is_seen_from_afar_but_not_through_a_wall(resources):
    scene = end_scene(resources)
    scene.spawn((-50, 64, 0))
    assert scene.act("wait", seconds=1).state.nearby[end.CRYSTAL].distance == 93
    for y in range(68, 82):
        scene.set("stone", (30, y, 0))
    assert end.CRYSTAL not in scene.act("wait", seconds=1).state.nearby


def test_it_opens_a_cage_with_blocks_that_it_digs_and_goes_on_in_the_next_call(resources):
    scene = end_scene(resources, pillars=0)
    scene.fill("obsidian", (40, 64, -2), (44, 78, 2)).fill("iron_bars", (40, 79, -2), (44, 82, 2))
    scene.fill("air", (41, 79, -1), (43, 81, 1)).fill("bedrock", (42, 79, 0))
    scene.fill("obsidian", (12, 64, 39), (12, 75, 39)).fill("bedrock", (12, 76, 39))
    scene.spawn((20, 64, 0), bow=1, arrow=8, iron_pickaxe=1)
    for left in (1, 0):
        assert scene.act("attack", object=end.CRYSTAL, count=1).message == "destroyed 1 end_crystal"
        assert len(mobs(scene, end.CRYSTAL)) == left
    assert scene.body.vitals.health == 20


def test_the_feedback_names_what_is_missing(resources, scene):
    scene.spawn()
    assert scene.act("attack", object=end.DRAGON).message == "no ender_dragon is here: it lives over the End's island"
    scene = end_scene(resources)
    scene.spawn((10, 64, 0), iron_sword=1)
    assert "a bow and arrows" in scene.act("attack", object=end.DRAGON).message


def test_a_reflex_leaves_a_cloud_before_it_does_harm(resources):
    scene = end_scene(resources, difficulty="normal")
    scene.spawn((25, 64, 10))
    while "leave a cloud" not in scene.act("wait", seconds=2).reflexes:
        assert scene.world.tick < 5000
    assert scene.body.vitals.health == 20


@pytest.mark.usefixtures("home")
def test_a_copy_in_the_middle_of_the_fight_goes_on_alike():
    options = {"dimension": "end", "difficulty": "normal", "inventory": dragon.KIT | {"arrow": 16}}
    with gitm.make_env("kill the ender dragon", **options) as env:
        env.reset(seed=0)
        play(env, [act("attack", object=end.CRYSTAL)])
        with deepcopy(env) as twin:
            rest = [act("attack", object=end.CRYSTAL, count=4)]
            assert_alike(play(twin, rest), play(env, rest))


@pytest.mark.parametrize("shields", [0, 1])
def test_a_shield_is_raised_against_a_charge(resources, shields):
    scene, _ = perched(resources, at=(0, 64, 30), shield=shields)
    scene.set("end_stone", (0, 65, 30)).body.move_to((0, 66, 30))
    feedback = scene.act("wait", seconds=8)
    assert ("ward off the dragon" in feedback.reflexes, scene.body.hurt_at < 0) == (bool(shields), bool(shields))


def test_the_rules_go_from_the_platform_straight_to_the_fight(home):
    kit = dragon.KIT | {"arrow": 16}
    result = gitm.solve("beat the game", dimension="end", inventory=kit, time_limit=240, seed=0)
    assert result.deeds[f"kill {end.CRYSTAL}"] >= 1


def test_it_jumps_from_a_tower_into_water_and_takes_that_back(resources):
    scene = end_scene(resources, pillars=0)
    scene.fill("obsidian", (40, 64, -2), (44, 78, 2)).fill("iron_bars", (40, 79, -2), (44, 82, 2))
    scene.fill("air", (41, 79, -1), (43, 81, 1)).fill("bedrock", (42, 79, 0))
    scene.spawn((30, 64, 0), bow=1, arrow=8, iron_pickaxe=1, cobblestone=32, water_bucket=1)
    assert scene.act("attack", object=end.CRYSTAL, count=1).ok
    assert (scene.block((39, 70, 0)), scene.held.get("water_bucket")) == ("cobblestone", 1)
    assert min(event.health for event in scene.events if isinstance(event, Stepped)) == 20


def test_a_perched_dragon_is_seen_from_anywhere_in_the_basin(resources):
    scene, _ = perched(resources)
    scene.world.difficulty = "peaceful"
    scene.act("wait", seconds=1)
    for x, z in ((1, 1), (1, -1), (-1, 1), (-1, -1), (1, 0), (0, 1), (-1, 0), (0, -1)):
        assert scene.interface.player.sight.creatures((x, 63, z), 16, [end.DRAGON])


def test_it_shoots_from_elsewhere_after_two_misses_from_one_place(resources):
    scene = end_scene(resources, pillars=0)
    scene.fill("obsidian", (12, 64, 39), (12, 75, 39)).fill("bedrock", (12, 76, 39))
    scene.spawn((12, 64, 12), bow=1, arrow=12)
    scene.act("wait", seconds=1)
    player = scene.interface.player
    assert crystals.are_left(player)
    (crystal,) = player.mobs.crystals.standing.values()
    x, z = spot = arena.nearest_spot(player, crystals._firing_spots(player, crystal))
    for _ in range(2):
        assert spot in crystals._firing_spots(player, crystal)
        player.mobs.crystals.note_missed(crystal, (x + 1, 64, z))
    assert min(math.dist(spot, other) for other in crystals._firing_spots(player, crystal)) > 3
    assert scene.act("attack", object=end.CRYSTAL, count=1).ok


def test_a_crystal_that_goes_out_of_sight_is_known_to_be_gone_only_once_its_place_is_seen(resources):
    scene = end_scene(resources)
    scene.spawn((-30, 64, 0))
    scene.act("wait", seconds=1)
    player = scene.interface.player
    assert crystals.are_left(player) and player.mobs.crystals.standing
    del scene.level.mobs.present[mobs(scene, end.CRYSTAL)[0].id]
    for block, standing in (("stone", 1), ("air", 0)):
        for y in range(68, 82):
            scene.set(block, (30, y, 0))
        scene.act("wait", seconds=1)
        crystals.are_left(player)
        assert len(player.mobs.crystals.standing) == standing


def test_it_crosses_the_ring_to_see_whether_it_has_hit_the_highest_crystal(resources):
    scene, (x, z) = end_scene(resources, pillars=0), end.PILLAR_COLUMNS[0]
    scene.fill("obsidian", (x - 5, 64, z - 5), (x + 5, 102, z + 5)).fill("bedrock", (x, 103, z))
    scene.spawn((-34, 64, 0), bow=1, arrow=16)
    assert scene.act("attack", object=end.CRYSTAL, count=1).message == "destroyed 1 end_crystal"
    assert not mobs(scene, end.CRYSTAL) and scene.body.position[0] < -20


def test_a_cage_on_protected_land_ends_the_action(resources):
    scene = end_scene(resources, pillars=0)
    scene.fill("obsidian", (40, 64, -2), (44, 78, 2)).fill("iron_bars", (40, 79, -2), (44, 82, 2))
    scene.fill("air", (41, 79, -1), (43, 81, 1)).fill("bedrock", (42, 79, 0))
    scene.spawn((20, 64, 0), bow=1, arrow=8, iron_pickaxe=1, cobblestone=32)
    scene.act("wait", seconds=1)
    scene.interface.player.base.name_place("camp", (39, 64, 0))
    assert not scene.act("attack", object=end.CRYSTAL, count=1).ok


def test_a_hidden_cloud_is_remembered_as_it_grows_and_until_it_fades(resources):
    scene = end_scene(resources, difficulty="normal")
    scene.spawn((25, 64, 10))
    while "leave a cloud" not in scene.act("wait", seconds=2).reflexes:
        assert scene.world.tick < 5000
    scene.world.difficulty, player = "peaceful", scene.interface.player
    cloud = mobs(scene, end.CLOUD)[-1]
    x, y, z = cloud.at
    scene.set("air", (x, y - 5, z)).set("air", (x, y - 6, z)).body.move_to((x, y - 6, z))
    scene.act("wait", seconds=10)
    assert not player.sight.creatures(player.position, 32, [end.CLOUD])
    assert clouds.known_clouds(player, player.position)[-1].radius == pytest.approx(cloud.hitboxes[0].radius, abs=0.1)
    scene.act("wait", seconds=21)
    assert not clouds.known_clouds(player, player.position)


def test_a_body_that_digs_at_once_still_goes_over_a_ridge_under_the_dragon(resources):
    scene = end_scene(resources)
    scene.world.preset = PRESETS["paper"]
    scene.fill("end_stone", (22, 64, -20), (26, 64, 20)).spawn((20, 64, 0), iron_pickaxe=1)
    scene.act("wait", seconds=1)
    player = scene.interface.player
    route = RoutePlanner(player, Destination.around((25, 64, 0), 0, 0, 1), 600).plan(dig_costs(player))
    assert route[-1][0] == (25, 65, 0)


def test_it_waits_elsewhere_when_the_dragon_has_not_landed_for_a_minute(resources):
    scene = end_scene(resources)
    scene.spawn((24, 64, 0))
    scene.act("wait", seconds=1)
    perch = Perch(scene.interface.player)
    assert (24, 0) in perch.waiting_spots()
    scene.act("wait", seconds=61)
    assert min(math.dist(spot, (24, 0)) for spot in perch.waiting_spots()) > 10
