"""Knockback, mobs in the way, arrows, the shield, critical hits and sprinting, in the embedded world."""

import math

import pytest

from gitm.world.primitives import BARRED, THROWN, Attack, Equip, Move, Pillar, RaiseShield, Shoot, Wait
from tests.world.embedded.entities.test_mobs import loose, lying, wait_for


def hit(scene, name="zombie", source=(1, 64, 0), damage=3):
    scene.body.attacked(damage, scene.resources.facts.mobs[name], source)


def tunnel(scene):
    return scene.fill("stone", (-9, 64, -1), (9, 66, 1)).fill("air", (-8, 64, 0), (8, 65, 0))


def test_a_blow_throws_the_body_two_blocks_and_a_wall_stops_it(night):
    night.fill("stone", (-4, 65, 0)).spawn()
    hit(night)
    assert night.body.position == (-2, 64, 0)
    night.do(Wait(10))
    hit(night)
    assert night.body.position == (-3, 64, 0)


@pytest.mark.parametrize(("pit", "cause"), [("air", "fall"), ("lava", "lava")])
def test_a_blow_can_throw_the_body_off_a_ledge_or_into_lava(night, pit, cause):
    night.fill(pit, (-3, 30, -1), (-1, 63, 1)).spawn()
    hit(night)
    night.do(Wait(200))
    assert night.body.status().killed_by == cause


@pytest.mark.parametrize("primitive", [Move((0, 64, 1)), Pillar("dirt")], ids=str)
def test_being_thrown_ends_a_move_and_delays_the_next(night, primitive):
    night.spawn(dirt=1)
    night.world.after(5, lambda: hit(night))
    assert (night.do(primitive)[0], night.body.position, night.held) == (THROWN, (-2, 64, 0), {"dirt": 1})
    assert night.do(Move((-3, 64, 0)))[0]
    assert night.world.tick > 5 + 10 + 4


def test_a_blast_throws_further_from_nearer(night):
    night.fill("obsidian", (-6, 63, -1), (2, 63, 1)).spawn().effects["resistance"] = 5, 1000
    night.world.level("overworld").mobs.summon("creeper", (1, 64, 0))
    wait_for(night, lambda: not night.body.creatures(), 100)
    assert night.body.position == (-4, 64, 0)


@pytest.mark.parametrize("name", ["cow", "enderman"])
def test_in_the_open_a_body_pushes_slowly_past_a_mob(scene, name):
    scene.spawn()
    mob = scene.level.mobs.present[scene.summon(name, (1, 64, 0))]
    outcome, ticks = scene.do(Move((1, 64, 0)))
    assert outcome and ticks > 2 * scene.do(Move((2, 64, 0)))[1]
    assert mob.at in ((1, 64, 1), (1, 64, -1))


def test_in_a_tunnel_a_body_squeezes_past_an_animal_but_not_a_monster(scene):
    tunnel(scene).spawn()
    pig = scene.level.mobs.present[scene.summon("pig", (1, 64, 0))]
    scene.summon("zombie", (2, 64, 0))
    assert scene.do(Move((1, 64, 0)))[0] and pig.at == (0, 64, 0)
    assert (scene.do(Move((2, 64, 0)))[0], scene.body.position) == (BARRED, (1, 64, 0))


def test_a_pack_shares_no_cell_with_the_body_or_within_itself(night):
    night.spawn().effects["resistance"] = 5, 1000
    pack = [
        night.world.level("overworld").mobs.summon(name, (6, 64, z))
        for z, name in enumerate(("zombie", "zombie", "spider", "slime"))
    ]
    for _ in range(60):
        night.do(Wait(3))
        assert night.body.position not in [mob.at for mob in pack]
    assert len({mob.at for mob in pack}) == len(pack)


def test_a_skeleton_circles_at_a_distance(night):
    skeleton = loose(night, "skeleton", (4, 64, 0))
    night.body.effects["resistance"] = 5, 1000
    places = [night.do(Wait(10)) and skeleton.at for _ in range(40)]
    assert len({z for _, _, z in places}) > 3
    assert 5 < math.dist(skeleton.at, night.body.position) <= 16


def volley(scene, distance, shots=60, meanwhile=lambda: None):
    """The wounds that a skeleton's arrows make, each shot at an unhurt body at the origin."""
    body, skeleton, wounds = scene.body, scene.level.mobs.present[scene.summon("skeleton", (distance, 64, 0))], []
    for _ in range(shots):
        body.position, body.vitals.health, body.vitals.food = (0, 64, 0), 20, 10
        scene.level.mobs.projectiles.arrows.shoot_at_player(skeleton, body)
        meanwhile()
        scene.do(Wait(25))
        wounds += [20 - body.vitals.health] if body.vitals.health < 20 else []
    return wounds


def test_a_skeletons_arrow_takes_three_to_five_points_and_misses_more_on_easy(night):
    night.spawn()
    assert set(wounds := volley(night, 6)) <= {3, 4, 5} and len(wounds) > 55
    hits = {}
    for night.world.difficulty in ("easy", "hard"):
        night.world.level("overworld").mobs.present.clear()
        hits[night.world.difficulty] = len(volley(night, 12))
    assert 0 < hits["easy"] < 0.7 * hits["hard"]
    assert not lying(night.world)


def test_an_arrow_misses_a_body_that_steps_aside_and_stops_at_a_block_put_in_its_way(night):
    night.spawn()
    night.world.difficulty = "hard"
    assert not volley(night, 12, 10, lambda: night.do(Move((0, 64, 1), sprint=True)))
    night.world.level("overworld").mobs.present.clear()
    assert not volley(night, 12, 10, lambda: [night.set("stone", (1, y, 0)) for y in (64, 65, 66)])


@pytest.mark.parametrize("at", [(3, 64, 0), (12, 64, 9), (-18, 64, 0), (9, 72, 0)])
def test_a_players_arrow_allows_for_gravity_and_its_kill_counts(scene, at):
    scene.spawn(bow=1, arrow=2)
    scene.summon("chicken", at)
    assert scene.do(Shoot(1))[0] and scene.body.creatures()
    scene.do(Wait(15))
    assert (scene.body.status().deeds["kill chicken"], scene.held["arrow"]) == (1, 1)


def test_a_full_draw_does_six_to_eleven_points(scene):
    scene.spawn(bow=1, arrow=40)
    wounds = set()
    for _ in range(40):
        horse = scene.level.mobs.present[scene.summon("horse", (2, 64, 0))]
        scene.do(Shoot(horse.id))
        scene.do(Wait(2))
        wounds.add(22 - scene.level.mobs.present.pop(horse.id).health)
    assert min(wounds) == 6 and 10 <= max(wounds) <= 11


def test_an_arrow_that_an_enderman_dodges_can_be_picked_up_and_none_is_loosed_at_what_is_hidden(scene):
    scene.fill("stone", (5, 64, -2), (5, 69, 2)).spawn(bow=1, arrow=1)
    assert scene.do(Shoot(scene.summon("cow", (7, 64, 0))))[0].reason == "it is out of sight"
    scene.do(Shoot(scene.summon("enderman", (3, 64, 0))))
    scene.do(Wait(20))
    for x in (1, 2, 3):
        scene.do(Move((x, 64, 0)))
    assert scene.held["arrow"] == 1


@pytest.mark.parametrize(
    ("name", "source", "delay", "blocks"),
    [
        ("zombie", (1, 64, 1), 5, True),
        ("creeper", (2, 64, -3), 9, True),
        ("zombie", (1, 64, 0), 4, False),
        ("zombie", (-1, 64, 1), 5, False),
        ("witch", (1, 64, 0), 5, False),
    ],
)
def test_a_shield_blocks_from_the_front_after_five_ticks_and_wears(night, name, source, delay, blocks):
    body = night.spawn(shield=1)
    body.vitals.food = 10
    night.world.after(delay, lambda: hit(night, name, source))
    night.do(RaiseShield((5, 64, 0), 20))
    assert (body.vitals.health, body.inventory.find("shield").uses) == ((20, 336 - 4) if blocks else (17, 336))
    assert not blocks or body.position == (0, 64, 0)


def test_a_shield_stays_up_from_one_primitive_to_the_next_and_drops_when_cancelled(night):
    loose(night, "skeleton", (8, 64, 0), shield=1)
    for _ in range(100):
        night.do(RaiseShield(night.body.creatures()[0].at, 3))
    assert night.body.vitals.health == 20 and night.body.inventory.find("shield").uses < 336
    night.body.start(RaiseShield((5, 64, 0), 20))
    night.body.cancel()
    hit(night)
    assert night.body.vitals.health == 17


@pytest.mark.parametrize(("roof", "wound"), [("air", 9), ("stone", 6)])
def test_a_critical_hit_is_half_as_hard_again_and_needs_room_to_jump(scene, roof, wound):
    scene.fill(roof, (0, 66, 0)).spawn(iron_sword=1)
    scene.do(Equip("iron_sword"))
    scene.do(Attack(horse := scene.summon("horse", (2, 64, 0)), critical=True))
    assert scene.level.mobs.present[horse].health == 22 - wound


@pytest.mark.parametrize(("food", "pace", "eaten"), [(20, 5.612, 2), (6, 4.317, 0)])
def test_sprinting_is_faster_and_costs_a_point_of_food_in_forty_blocks(scene, food, pace, eaten):
    scene.spawn()
    scene.set_food(food)
    ticks = sum(scene.do(Move((x, 64, 0), sprint=True))[1] for x in range(1, 91))
    assert (90 * 20 / ticks, scene.body.vitals.food) == (pytest.approx(pace, rel=0.01), food - eaten)


def test_a_skeleton_shows_its_draw_for_a_second_before_each_shot(night):
    skeleton = loose(night, "skeleton", (6, 64, 0))
    night.body.effects["resistance"] = 5, 1000
    night.do(Wait(60))
    draws = "".join("-D"[night.do(Wait(5)) and skeleton.view.drawing] for _ in range(36))
    assert "-DDDD--------DDDD-" in draws
