import math
from dataclasses import replace
from unittest.mock import Mock

import pytest

from gitm.game.palette import shifted
from gitm.game.timing import PRESETS
from gitm.interface.interface import Interface
from gitm.interface.skills.fighting import combat
from gitm.records.events import Sheltered, Stepped
from gitm.world import scheduler
from gitm.world.mechanics.legality import require
from gitm.world.primitives import USELESS_SHIELD, Attack, Place, RaiseShield
from tests.scenes import Scene

DUSK, MIDNIGHT = 12600, 18000


@pytest.fixture
def night(scene):
    scene.world.difficulty = "normal"
    scene.set_time(DUSK)
    return scene


def loose(scene, name, *places):
    return [scene.level.mobs.summon(name, at) for at in places]


def steps(scene, kind=""):
    return [event for event in scene.events if isinstance(event, Stepped) and event.primitive.startswith(kind)]


def lowest_health(scene):
    return min(event.health for event in steps(scene))


def as_guest(scene):
    resources = scene.resources
    scene.interface = Interface(scene.body, resources.facts, resources.palette, scene.events.append, guest=True)


@pytest.mark.parametrize(("roof", "blows"), [("air", 1), ("stone", 2)])
def test_it_hits_critically_where_it_has_room_to_jump(scene, roof, blows):
    scene.fill(roof, (-9, 66, -9), (9, 66, 9)).spawn(iron_sword=1)
    scene.summon("sheep", (2, 64, 0))
    assert scene.act("attack", object="sheep").ok
    assert len([step for step in steps(scene, "attack") if not step.refusal]) == blows


def test_it_does_not_jump_with_a_spider_about_to_bite(night):
    night.spawn(iron_sword=1)
    attacks, attack = [], night.body._rules[Attack]
    night.body._rules[Attack] = lambda primitive: attacks.append(primitive.critical) or attack(primitive)
    night.act("equip", object="iron_sword")
    night.act("wait", seconds=1)
    loose(night, "spider", (7, 64, 0))
    night.act("wait", seconds=3)
    assert (attacks[0], lowest_health(night)) == (False, 20)


def test_behind_its_shield_it_gets_at_a_skeleton_unhurt(night):
    night.spawn(iron_sword=1, shield=1)
    loose(night, "skeleton", (9, 64, 0))
    assert night.act("attack", object="skeleton").ok
    assert (lowest_health(night), bool(steps(night, "raiseshield"))) == (20, True)


def test_without_a_shield_it_runs_across_the_line_of_fire(night):
    night.spawn(iron_sword=1)
    loose(night, "skeleton", (12, 64, 0))
    night.act("wait", seconds=3)
    assert lowest_health(night) == 20
    assert max(abs(step.position[2]) for step in steps(night)) >= 3


def test_a_shield_that_the_server_ignores_is_raised_only_once(night):
    night.spawn(iron_sword=1, shield=1)
    night.body._rules[RaiseShield] = lambda primitive: require(False, USELESS_SHIELD.reason)
    loose(night, "skeleton", (9, 64, 0))
    night.act("wait", seconds=6)
    assert len(steps(night, "raiseshield")) == 1


def test_in_an_open_cave_it_runs_from_a_lit_creeper_that_no_wall_would_hide(night):
    night.fill("air", (-12, 20, -12), (12, 26, 12)).fill("stone", (1, 20, 1), (1, 21, 1))
    night.spawn((0, 20, 0), iron_pickaxe=1, stone_sword=1, cobblestone=16)
    night.summon("creeper", (1, 22, 1))
    night.act("wait", seconds=4)
    assert lowest_health(night) >= 18 and not any(step.refusal for step in steps(night, "place"))


def test_cornered_by_a_creeper_it_takes_the_blast_on_its_shield(night):
    night.fill("bedrock", (-1, 63, -1), (3, 66, 1)).fill("air", (0, 64, 0), (2, 65, 0)).spawn(shield=1)
    loose(night, "creeper", (2, 64, 0))
    night.act("wait", seconds=5)
    assert (night.body.creatures(), lowest_health(night)) == ([], 20)


def test_with_a_bow_it_kills_a_creeper_before_that_comes_near(night):
    night.spawn(bow=1, arrow=8)
    (creeper,) = loose(night, "creeper", (13, 64, 0))
    feedback = night.act("wait", seconds=8)
    assert (set(feedback.reflexes), night.body.status().deeds["kill creeper"]) == ({"shoot creeper"}, 1)
    assert math.dist(creeper.at, night.body.position) > 3


@pytest.mark.parametrize(("bystander", "shoots"), [(None, True), ("enderman", False)])
def test_it_shoots_what_it_cannot_reach_unless_another_is_in_the_line_of_fire(scene, bystander, shoots):
    scene.fill("bedrock", (10, 64, 0), (10, 70, 0)).spawn(bow=1, arrow=8)
    scene.summon("chicken", (10, 71, 0))
    if bystander:
        scene.summon(bystander, (6, 64, 1))
    scene.act("attack", object="chicken")
    assert bool(steps(scene, "shoot")) == shoots == ("kill chicken" in scene.body.status().deeds)


def test_arrows_that_a_goal_needs_are_not_shot(night):
    night.spawn(bow=1, arrow=8, iron_sword=1)
    night.act("say", text="hello")
    night.interface.keep({"arrow": 8})
    loose(night, "creeper", (10, 64, 0))
    night.act("wait", seconds=4)
    assert night.held["arrow"] == 8


@pytest.mark.parametrize("dirt", [0, 4])
def test_it_meets_a_pack_of_zombies_from_a_pillar_or_by_stepping_back(night, dirt):
    night.spawn(stone_sword=1, dirt=dirt)
    loose(night, "zombie", *[(9, 64, z) for z in (-2, 0, 2, 3)])
    feedback = night.act("wait", seconds=16)
    assert (night.body.creatures(), lowest_health(night), "pillar up" in feedback.reflexes) == ([], 20, bool(dirt))


def test_it_walls_out_a_swarm_of_spiders(night):
    night.spawn(stone_sword=1, dirt=16)
    loose(night, "spider", *[(12, 64, z) for z in range(-3, 3)])
    night.act("wait", seconds=6)
    assert (any(isinstance(event, Sheltered) for event in night.events), lowest_health(night)) == (True, 20)


def test_it_sprints_out_of_range_of_too_many_archers(night):
    night.spawn(stone_sword=1)
    archers = loose(night, "skeleton", *[(12, 64, z) for z in range(-2, 2)])
    assert set(night.act("wait", seconds=3).reflexes) == {"flee skeleton"}
    moves = steps(night, "move")
    assert math.dist(moves[0].position, moves[-1].position) / (moves[-1].tick - moves[0].tick) > 5 / 20
    assert min(math.dist(mob.at, night.body.position) for mob in archers) > 15


@pytest.mark.parametrize("below", ["air", "lava"])
def test_it_steps_away_from_an_edge_that_a_blow_would_throw_it_over(night, below):
    night.fill(below, (-6, 56, -6), (-1, 63, 6)).spawn(stone_sword=1)
    loose(night, "zombie", (7, 64, 0))
    night.act("wait", seconds=4)
    assert steps(night, "attack")[0].position[0] > 0


@pytest.mark.parametrize("shield", [0, 1])
def test_on_a_high_pillar_it_puts_blocks_behind_it_before_an_arrow_throws_it_off(night, shield):
    night.fill("stone", (0, 64, 0), (0, 88, 0)).fill("stone", (6, 88, -2), (9, 88, 2))
    night.spawn((0, 89, 0), dirt=20, shield=shield)
    loose(night, "skeleton", (8, 89, 0))
    assert "brace against a fall" in night.act("wait", seconds=3).reflexes
    assert (night.body.status().deaths, night.body.position[1]) == (0, 89)


def test_it_runs_from_creepers_among_other_mobs(night):
    night.spawn(iron_sword=1, shield=1)
    loose(night, "zombie", *[(7, 64, z) for z in (-2, 0, 2)])
    loose(night, "creeper", (5, 64, 5), (5, 64, -5))
    night.act("wait", seconds=4)
    assert (lowest_health(night), night.body.position[0] < -10) == (20, True)


def test_it_gets_out_of_the_water_from_a_drowned(night):
    night.fill("water", (-3, 60, -9), (14, 63, 9)).spawn((0, 63, 0), stone_sword=1)
    loose(night, "drowned", (9, 62, 0))
    assert "get ashore" in night.act("wait", seconds=8).reflexes
    assert (night.block(night.body.position), lowest_health(night)) == ("air", 20)


def test_it_does_not_swim_after_a_skeleton(night):
    night.fill("water", (3, 60, -20), (30, 63, 20)).spawn(iron_sword=1, shield=1)
    night.summon("skeleton", (12, 63, 0))
    assert not night.act("attack", object="skeleton").ok
    assert night.block(night.body.position) == "air"


def test_it_fights_a_monster_that_bars_a_tunnel(scene):
    scene.fill("bedrock", (-1, 63, -1), (12, 66, 1)).fill("air", (0, 64, 0), (11, 65, 0)).spawn(iron_sword=1)
    scene.summon("spider", (5, 64, 0))  # at peace, and so no threat
    feedback = scene.act("go_to", at=[11, 64, 0])
    assert (feedback.ok, "fight spider" in feedback.reflexes) == (True, True), feedback.message


def test_wounded_in_a_cave_with_monsters_it_heals_behind_walls_before_it_goes_on(night):
    night.fill("air", (-20, 20, -20), (20, 23, 20)).spawn((0, 20, 0), iron_sword=1, dirt=16, cooked_beef=4)
    night.set_food(12)
    night.body.vitals.health = 8
    night.summon("zombie", (14, 20, 0))
    feedback = night.act("wait", seconds=2)
    assert ("take shelter" in feedback.reflexes, feedback.state.health >= 18) == (True, True)


@pytest.mark.parametrize(("skeletons", "digs"), [(0, False), (2, True)])
def test_it_digs_round_a_cave_in_which_it_has_seen_archers(night, skeletons, digs):
    night.fill("air", (0, 20, -2), (24, 22, 2)).spawn((0, 20, 0), iron_pickaxe=1)
    for z in range(skeletons):
        night.summon("skeleton", (13, 20, z))
    assert night.act("go_to", at=[24, 20, 0]).ok
    assert (bool(steps(night, "dig")), lowest_health(night)) == (digs, 20)


def test_a_cover_is_dug_through_if_it_bars_the_only_way(scene):
    scene.fill("bedrock", (-1, 63, -1), (6, 66, 1)).fill("air", (0, 64, 0), (5, 65, 0))
    scene.fill("dirt", (1, 64, 0), (1, 65, 0)).spawn()
    scene.act("say", text="hello")
    scene.interface.player.obstacles.note_cover((1, 65, 0), 0)
    assert scene.act("go_to", at=[5, 64, 0]).ok


def test_wounded_it_gives_up_an_ore_that_creepers_guard(night):
    night.fill("air", (-6, 20, -6), (6, 23, 6)).fill("coal_ore", (6, 20, 0))
    night.spawn((-6, 20, 0), iron_pickaxe=1, dirt=40).vitals.health = 6
    night.set_food(12)
    for at in [(5, 20, 1), (5, 20, -1), (4, 20, 0)]:
        night.summon("creeper", at)
    feedback = night.act("mine", object="coal")
    assert (feedback.ok, feedback.state.health, sum(feedback.reflexes.values())) == (False, 6, 1)


@pytest.mark.parametrize(("bucket", "burns"), [(1, False), (0, True)])
def test_out_of_the_lava_it_puts_the_fire_out_and_keeps_its_water(scene, bucket, burns):
    scene.spawn(water_bucket=bucket)
    scene.world.after(5, lambda: scene.level.fluids.pour((0, 64, 0), "lava"))
    assert "get out of harm" in scene.act("wait", seconds=1).reflexes
    assert (scene.body.vitals.fire > 0, scene.held.get("water_bucket", 0)) == (burns, bucket)


def test_in_the_middle_of_a_lava_pool_water_saves_it(scene):
    scene.fill("lava", (-4, 63, -4), (4, 63, 4)).fill("stone", (0, 63, 0)).spawn(water_bucket=1)
    scene.world.after(5, lambda: scene.level.set_block((0, 63, 0), "lava"))
    scene.act("wait", seconds=2)
    assert (scene.body.status().deaths, scene.body.vitals.fire, scene.held) == (0, 0, {"water_bucket": 1})


@pytest.mark.parametrize(
    ("y", "time", "role", "torches"),
    [(20, 0, "", 1), (64, 0, "", 0), (64, MIDNIGHT, "", 1), (64, MIDNIGHT, "guest", 0), (20, 0, "at home", 0)],
)
def test_it_lights_a_dark_place_where_it_stays_with_one_torch(night, y, time, role, torches):
    night.fill("air", (-6, 20, -6), (6, 23, 6)).spawn((0, y, 0), torch=4, iron_sword=1)
    night.set_time(time)
    if role:
        as_guest(night)
    if role == "at home":
        night.interface.player.base.set_home((3, 64, 0))
    night.act("wait", seconds=45)
    assert night.held["torch"] == 4 - torches
    assert (night.world.level("overworld").light.at(shifted(night.body.position, 5, 0, 0))[1] > 0) == bool(torches)


def test_unarmed_at_night_it_makes_a_sword_and_works_on(night):
    night.set_time(MIDNIGHT)
    night.tree((4, 64, 0)).tree((-6, 64, 3)).fill("sand", (9, 64, 0)).spawn()
    result = night.solve("sand", 60)
    assert (result.success, "wooden_sword" in night.held) == (True, True)


def test_an_archer_that_is_lost_from_sight_over_deep_water_is_given_up(scene, monkeypatch):
    scene.fill("water", (8, 62, -2), (12, 63, 2)).spawn(bow=1, arrow=8)
    scene.act("say", text="hello")
    player = scene.interface.player
    gone = replace(player.visible_mob(scene.summon("skeleton", (9, 64, 0))), id=-1)
    monkeypatch.setattr(player, "visible_mob", Mock(side_effect=[None] * 100))  # an endless loop runs out of looks
    fight = scheduler.Actor(scene.body, combat.kill(player, gone, 200), lambda: None)
    scheduler.run(scene.world, [fight], 1000)
    assert scene.world.tick < 200 and scene.held["arrow"] == 8


@pytest.mark.parametrize("places", [(10, 12, 11, 9, 13), (12, 12, 12, 12, 12, 12)])
def test_walled_in_from_spiders_it_does_not_dig_straight_out_among_them(night, places):
    night.set_time(MIDNIGHT)
    night.spawn(stone_sword=1, stone_pickaxe=1, cobblestone=20)
    loose(night, "spider", *[(x, 64, z - 2) for z, x in enumerate(places)])
    night.act("go_to", at=[30, 64, 0])
    walled_in = next(event.tick for event in night.events if isinstance(event, Sheltered))
    assert all(step.tick > walled_in + 60 * 20 for step in steps(night, "dig") if step.tick > walled_in)
    assert lowest_health(night) > 6


def test_with_a_spider_on_one_wall_it_sets_the_roof_against_another(night):
    night.spawn(cobblestone=20)
    night.act("wait", seconds=1)
    place = night.body._rules[Place]
    night.body._rules[Place] = lambda primitive: require(primitive.at != (1, 66, 0), "a spider") or place(primitive)
    night.set_time(MIDNIGHT)
    night.act("wait", seconds=5)
    assert any(isinstance(event, Sheltered) for event in night.events)


def test_it_strikes_an_archer_that_stands_where_its_wall_would_go(night):
    night.fill("bedrock", (-1, 63, -1), (2, 66, 1)).fill("air", (0, 64, 0), (1, 65, 0))
    night.spawn(stone_sword=1, cobblestone=20)
    night.body.vitals.health = 8
    loose(night, "skeleton", (1, 64, 0))
    night.act("wait", seconds=5)
    assert night.body.status().deeds["kill skeleton"] == 1
    assert not any(step.refusal for step in steps(night, "place"))


@pytest.mark.parametrize(("food", "hides"), [(13, True), (20, False)])
def test_a_wound_that_cannot_heal_sends_it_into_cover_for_the_night_sooner(night, food, hides):
    night.set_time(MIDNIGHT)
    night.spawn(stone_sword=1, cobblestone=20)
    night.body.vitals.health, night.body.vitals.food = 12, food
    night.act("wait", seconds=1)
    assert any(isinstance(event, Sheltered) for event in night.events) == hides


def test_it_outlives_three_hoglins_that_are_upon_it_in_a_pit(resources):
    scene, armour = Scene(resources, "nether"), ("iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots")
    scene.fill("netherrack", (-4, 64, -4), (4, 68, 4)).fill("air", (-2, 64, -2), (2, 68, 2))
    body = scene.spawn(**dict.fromkeys(armour, 1), iron_sword=1, shield=1, cooked_beef=9, netherrack=64)
    scene.world.difficulty = "normal"
    scene.act("wait", seconds=6)
    for x, z in ((2, 0), (-2, 0), (0, 2)):
        scene.level.mobs.summon("hoglin", (x, 64, z))
    scene.act("wait", seconds=20)
    assert (body.status().deaths, body.status().deeds["kill hoglin"]) == (0, 3)


def test_with_one_blow_kills_it_does_not_walk_on_under_the_arrows_of_a_pack(scene):
    scene.world.preset, scene.world.difficulty = PRESETS["paper"], "normal"
    scene.set_time(18000)
    scene.spawn(stone_sword=1)
    for z in (-3, 0, 3, 6):
        scene.level.mobs.summon("skeleton", (11, 64, z))
    assert "flee skeleton" in scene.act("wait", seconds=10).reflexes
    assert not scene.body.status().deaths
