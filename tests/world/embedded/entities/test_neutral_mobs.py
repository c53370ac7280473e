"""Endermen, piglins and zombified piglins."""

import itertools
import math
from collections import Counter

import pytest

from gitm.world.primitives import Attack, Dig, Move, OpenChest, RaiseShield, Shoot, Stare, UseOnMob, Wait, Wear
from tests.scenes import Scene


def summon(scene, name, at, *, still=True, variants=()):
    scene.body.blocks().fetch_around(scene.body.position, 48)
    mob = scene.level.mobs.summon(name, at, variants=variants)
    mob.still = still
    return mob


@pytest.mark.parametrize(
    ("at", "head_down", "minds"),
    [((30, 64, 0), False, True), ((30, 64, 0), True, False), ((30, 64, 5), False, False), ((10, 64, 0), False, False)],
)
def test_walking_straight_at_a_far_enderman_is_a_stare_unless_the_head_is_down(nether, at, head_down, minds):
    nether.spawn()
    enderman = summon(nether, "enderman", at)
    nether.do(Move((1, 64, 0), head_down=head_down))
    nether.do(Wait(20))
    assert enderman.view.roused == minds


@pytest.mark.parametrize(("wall", "minds"), [("air", True), ("glass", False)])
def test_a_stare_rouses_an_enderman_but_not_through_glass(nether, wall, minds):
    nether.fill(wall, (4, 64, -3), (4, 68, 3)).spawn()
    enderman = summon(nether, "enderman", (9, 64, 1))
    nether.do(Stare(enderman.id))
    assert enderman.view.roused == minds


def test_an_angry_enderman_leaps_a_chasm_and_kills_a_player_who_stands_in_the_open(nether):
    body = nether.fill("air", (18, 40, -48), (24, 63, 48)).spawn()
    nether.do(Stare(summon(nether, "enderman", (30, 64, 0)).id))
    nether.do(Wait(300))
    assert body.status().killed_by == "enderman"


def test_an_enderman_cannot_strike_under_a_low_roof(nether):
    body = nether.fill("stone", (-1, 66, -1), (1, 66, 1)).spawn()
    nether.do(Stare((enderman := summon(nether, "enderman", (9, 64, 0))).id))
    nether.do(Wait(200))
    assert math.dist(enderman.at, body.position) == 2 and body.vitals.health == 20


def test_an_enderman_teleports_out_of_water_and_is_hurt_by_it(scene):
    scene.set_time(18000)
    scene.fill("water", (5, 63, -3), (11, 63, 3)).spawn()
    enderman = summon(scene, "enderman", (8, 63, 0), still=False)
    scene.do(Wait(21))
    assert enderman.at[1] == 64 and enderman.health < 40


def test_an_enderman_stays_in_the_sun_only_for_its_first_half_minute(scene):
    scene.spawn()
    enderman = summon(scene, "enderman", (8, 64, 0), still=False)
    places = [scene.do(Wait(20)) and enderman.at for _ in range(40)]
    leaps = [math.dist(*pair) > 2 for pair in itertools.pairwise(places)]
    assert any(leaps) and not any(leaps[:28])


def test_an_enderman_teleports_from_an_arrow_and_bears_no_grudge(nether):
    nether.spawn(bow=1, arrow=1)
    enderman = summon(nether, "enderman", (6, 64, 0))
    nether.do(Shoot(enderman.id))
    nether.do(Wait(10))
    assert enderman.at != (6, 64, 0) and enderman.health == 40 and not enderman.view.roused


def test_an_enderman_does_not_teleport_from_a_blow(nether):
    body = nether.spawn()
    body.blocks().fetch_around(body.position, 48)
    enderman = summon(nether, "enderman", (2, 64, 0))
    for _ in range(100):
        enderman.at = 2, 64, 0
        nether.level.mobs.hurt(enderman, 0.1, body)
        assert math.dist(enderman.at, body.position) <= 5


def test_a_piglin_attacks_until_the_player_puts_on_gold(nether):
    nether.spawn(golden_boots=1)
    piglin = summon(nether, "piglin", (12, 64, 0), still=False)
    nether.do(Wait(21))
    assert piglin.view.roused
    nether.do(Wear("golden_boots"))
    nether.do(Wait(60))
    assert not piglin.view.roused and nether.body.vitals.health == 20


@pytest.mark.parametrize(
    ("block", "deed", "is_walled", "angers"),
    [
        ("nether_gold_ore", Dig, True, True),
        ("netherrack", Dig, False, False),
        ("chest", OpenChest, False, True),
        ("chest", OpenChest, True, False),
    ],
)
def test_piglins_hear_gold_mined_and_see_a_chest_opened(nether, block, deed, is_walled, angers):
    nether.fill(block, (-1, 64, 0)).fill("stone" if is_walled else "air", (4, 64, -9), (4, 68, 9)).spawn(golden_boots=1)
    nether.do(Wear("golden_boots"))
    near, far = summon(nether, "piglin", (10, 64, 0)), summon(nether, "piglin", (20, 64, 0))
    nether.do(deed((-1, 64, 0)))
    assert (near.view.roused, far.view.roused) == (angers, False)


@pytest.mark.parametrize(("name", "within", "beyond"), [("piglin", 17, 20), ("zombified_piglin", 35, 39)])
def test_a_blow_angers_all_of_the_kind_around(nether, name, within, beyond):
    nether.spawn()
    mobs = [summon(nether, name, (x, 64, 0)) for x in (2, within, beyond)] + [summon(nether, "enderman", (5, 64, 5))]
    nether.do(Attack(mobs[0].id))
    assert [mob.view.roused for mob in mobs] == [True, True, False, False]


def test_a_piglin_barters_one_ingot_in_six_seconds_by_the_games_table(nether, facts):
    nether.spawn(gold_ingot=64)
    piglin, table = summon(nether, "piglin", (9, 64, 0)), facts.mobs["piglin"].barter
    assert table.mean("ender_pearl") == pytest.approx(3 * 10 / 459)
    piglin.at = 2, 64, 0
    assert nether.do(UseOnMob("gold_ingot", piglin.id))[0] and not nether.do(UseOnMob("gold_ingot", piglin.id))[0]
    nether.do(Wait(110))
    assert nether.held == {"gold_ingot": 63}
    for _ in range(30):
        nether.do(Wait(120))
        assert nether.do(UseOnMob("gold_ingot", piglin.id))[0]
    got = Counter(nether.held) - Counter(gold_ingot=33)
    assert len(got) > 6 and got.keys() <= table.offers.keys()


def test_neither_a_baby_nor_a_piglin_that_was_hit_barters(nether, facts):
    nether.spawn(gold_ingot=1)
    baby = summon(nether, "piglin", (0, 64, 2), variants=[one for one in facts.mobs["piglin"].variants if one.baby])
    hit = summon(nether, "piglin", (1, 64, 0))
    nether.do(Attack(hit.id))
    assert not baby.view.roused
    assert all("will not barter" in nether.do(UseOnMob("gold_ingot", mob.id))[0].reason for mob in (hit, baby))


def test_a_warped_forest_has_few_endermen_at_a_time(nether):
    nether.terrain._biome = "warped_forest"
    nether.world.spawns_mobs = True
    nether.spawn()
    nether.do(Wait(1200))
    assert 1 <= len(nether.level.mobs.present) <= 6


def test_a_shulker_stays_put_and_its_hit_ends_in_a_fall(resources):
    scene = Scene(resources, "end")
    scene.world.difficulty = "normal"
    body = scene.spawn()
    shulker = summon(scene, "shulker", (2, 64, 0))
    scene.do(Attack(shulker.id))
    scene.do(Wait(40))
    assert shulker.at == (2, 64, 0) and body.vitals.hurt_by == "shulker"
    del scene.level.mobs.present[shulker.id]
    scene.do(Wait(200))
    assert body.vitals.hurt_by == "fall"


def test_an_arrow_meets_an_enderman_after_the_archer_has_left(nether):
    body = nether.spawn(bow=1, arrow=1)
    enderman = summon(nether, "enderman", (12, 64, 0))
    nether.do(Shoot(enderman.id))
    body.travel("overworld", (0, 64, 0))
    nether.do(Wait(20))
    assert enderman.health == 40


@pytest.mark.parametrize(("up", "minds"), [(1, True), (-3, False)])
def test_a_shield_can_be_raised_with_the_head_down(nether, up, minds):
    nether.spawn(shield=1)
    enderman = summon(nether, "enderman", (30, 64, 0))
    nether.do(RaiseShield((8, 64 + up, 0), 40))
    assert (enderman.target is not None) == minds
