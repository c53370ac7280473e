import math
from collections import Counter

import pytest

from gitm.game.timing import FUSE, LAYING, PRESETS
from gitm.runtime.settings import Settings
from gitm.runtime.world_factory import make_world
from gitm.world.embedded.world import EmbeddedWorld
from gitm.world.primitives import Attack, Equip, UseOnMob, Wait, Wear
from tests.scenes import Flat, Scene

NOON, MIDNIGHT = 6000, 18000
IRON = ("iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots")


def loose(scene, name, at, **inventory):
    """A mob that is free to move, and a body at the origin whose wounds do not heal."""
    scene.spawn(**inventory).vitals.food = 10
    return scene.level.mobs.summon(name, at)


def wait_for(scene, condition, most):
    start = scene.world.tick
    while not condition():
        assert scene.world.tick < start + most, f"it did not happen in {most} ticks"
        scene.do(Wait(1))
    return scene.world.tick - start


def first_wound(scene, most=400):
    health = scene.body.vitals.health
    wait_for(scene, lambda: scene.body.vitals.health < health, most)
    return health - scene.body.vitals.health


def lying(world):
    return sum(
        (Counter({pile.slot.item: pile.slot.count}) for pile in world.level("overworld").item_entities.piles), Counter()
    )


def wild(resources, biome="plains", time=MIDNIGHT, difficulty="normal", seed=0, terrain=None):
    terrain = terrain or Flat(resources.palette)
    terrain.biome = lambda position: biome
    world = EmbeddedWorld(resources.facts, resources.palette, terrain, PRESETS["vanilla"], seed, difficulty)
    world.set_time(time)
    world.stopped_at = time
    return world


def newcomers(world, ticks):
    """Each mob that turns up, as it is when it does. They are taken away, so that others come and none does harm."""
    found = []
    for until in range(world.tick, world.tick + ticks, 20):
        while world.tick < until:
            world.advance(until)
        found += world.level("overworld").mobs.present.values()
        world.level("overworld").mobs.present.clear()
    return found


def monsters(lives):
    return [life for life in lives if life.row.kind == "monster"]


def test_a_zombie_walks_up_at_its_own_pace_and_strikes_once_a_second(night):
    night.fill("stone", (-1, 64, -1), (-1, 65, 1))  # so that no blow throws the body out of reach
    loose(night, "zombie", (14, 64, 0))
    assert wait_for(night, lambda: night.body.vitals.health < 20, 200) >= 20 * 12 / 2.3
    night.do(Wait(60))
    assert night.body.vitals.health == 20 - 4 * 3


def test_a_zombie_finds_its_way_round_a_ditch_of_lava(night):
    night.fill("lava", (3, 63, -2), (3, 63, 2))
    loose(night, "zombie", (7, 64, 0))
    assert first_wound(night) == 3


def test_a_zombie_takes_no_notice_of_a_body_behind_a_wall(night):
    night.fill("stone", (2, 64, -20), (2, 70, 20)).spawn()
    zombie = night.world.level("overworld").mobs.summon("zombie", (4, 64, 0))
    night.do(Wait(100))
    assert (zombie.target, night.body.vitals.health) == (None, 20)


@pytest.mark.parametrize(("name", "hurt"), [("zombie", False), ("spider", True)])
def test_only_a_spider_gets_up_a_pillar(night, name, hurt):
    night.fill("stone", (0, 64, 0), (0, 66, 0)).spawn((0, 67, 0)).vitals.food = 10
    night.world.level("overworld").mobs.summon(name, (6, 64, 0))
    night.do(Wait(150))
    assert (night.body.vitals.health < 20) == hurt


@pytest.mark.parametrize(
    ("name", "wounds"),
    [("zombie", (2.5, 3, 4.5)), ("husk", (2.5, 3, 4.5)), ("spider", (2, 2, 3)), ("slime", (3, 4, 6))],
)
def test_a_blow_is_as_hard_as_in_the_game_on_each_difficulty(resources, name, wounds):
    for difficulty, wound in zip(("easy", "normal", "hard"), wounds, strict=True):
        scene = Scene(resources)
        scene.world.difficulty = difficulty
        scene.set_time(MIDNIGHT)
        loose(scene, name, (1, 64, 0))
        assert first_wound(scene) == wound


@pytest.mark.parametrize(("name", "wound", "wear"), [("zombie", 1.38, 1), ("witch", 6, 0)])
def test_iron_armour_softens_a_blow_and_wears_but_is_no_help_against_a_potion(night, name, wound, wear):
    body = night.spawn(**dict.fromkeys(IRON, 1))
    for piece in IRON:
        night.do(Wear(piece))
    body.vitals.food = 10
    night.world.level("overworld").mobs.summon(name, (2, 64, 0))
    assert first_wound(night) == pytest.approx(wound)
    assert {night.resources.facts.items[slot.item].durability - slot.uses for slot in body.inventory.worn} == {wear}


@pytest.mark.parametrize(("difficulty", "pause"), [("normal", 60), ("hard", 40)])
def test_a_skeleton_shoots_at_the_games_rate(night, difficulty, pause):
    night.world.difficulty = difficulty
    night.fill("stone", (-1, 64, -1), (5, 66, 1)).fill("air", (0, 64, 0), (4, 65, 0))
    loose(night, "skeleton", (4, 64, 0))
    first_wound(night)
    health = night.body.vitals.health
    assert wait_for(night, lambda: night.body.vitals.health < health, 100) == pause


def test_a_skeleton_cannot_shoot_through_glass(night):
    night.fill("glass", (-1, 64, -1), (1, 66, 1)).fill("air", (0, 64, 0), (0, 65, 0))
    night.world.level("overworld").mobs.hurt(loose(night, "skeleton", (5, 64, 0)), 1, night.body)
    night.do(Wait(300))
    assert night.body.vitals.health == 20


def test_a_creeper_swells_and_then_blows_a_hole_but_spares_obsidian(night):
    night.fill("obsidian", (3, 63, 1))
    creeper = loose(night, "creeper", (3, 64, 0))
    wait_for(night, lambda: creeper.view.roused, 60)
    assert wait_for(night, lambda: not night.body.creatures(), 60) == FUSE
    assert night.body.vitals.health == pytest.approx(20 - 16.75)
    assert (night.block((3, 63, 0)), night.block((3, 63, 1))) == ("air", "obsidian")
    assert "gunpowder" not in lying(night.world)


def test_a_creepers_fuse_goes_out_when_the_body_gets_away(night):
    creeper = loose(night, "creeper", (3, 64, 0))
    wait_for(night, lambda: creeper.view.roused, 60)
    night.body.move_to((-9, 64, 0))
    night.do(Wait(FUSE + 5))
    assert (night.body.creatures(), creeper.view.roused) == ([creeper.view], False)


def test_a_cow_that_is_hit_runs_about_and_then_calms_down(scene):
    cow = loose(scene, "cow", (2, 64, 0))
    scene.do(Attack(cow.id))
    places = {scene.do(Wait(4)) and cow.at for _ in range(15)}
    assert len(places) >= 6
    assert (cow.health, cow.target, scene.body.vitals.health) == (9, None, 20)


def test_a_rabbit_makes_off_from_a_body_that_only_stands_near(scene):
    rabbit = loose(scene, "rabbit", (3, 64, 0))
    scene.do(Wait(70))
    assert math.dist(rabbit.at, scene.body.position) > 8


@pytest.mark.parametrize(("name", "wound"), [("wolf", 4), ("enderman", 7), ("llama", 1), ("spider", 2)])
def test_by_day_a_neutral_mob_does_no_harm_until_it_is_hit(night, name, wound):
    night.set_time(NOON)
    life = loose(night, name, (2, 64, 0))
    night.do(Wait(200))
    assert night.body.vitals.health == 20
    life.at = (2, 64, 0)
    assert night.do(Attack(life.id))[0]
    assert first_wound(night) == wound


def test_a_slime_splits_twice_and_only_the_smallest_drop_slime_balls(night):
    loose(night, "slime", (9, 64, 0))
    mob_manager, broods = night.world.level("overworld").mobs, []
    while mob_manager.present:
        assert not lying(night.world)
        broods.append([life.health for life in mob_manager.present.values()])
        for life in list(mob_manager.present.values()):
            mob_manager.hurt(life, 100, night.body)
    assert [set(brood) for brood in broods] == [{16}, {4}, {1}]
    assert 2 <= len(broods[1]) <= 4
    assert lying(night.world).keys() == {"slime_ball"}


def test_the_smallest_slime_is_harmless(night):
    night.spawn().vitals.food = 10
    slime = night.world.level("overworld").mobs.summon("slime", (1, 64, 0), 0.25)
    night.do(Wait(100))
    assert (slime.target, night.body.vitals.health) == (night.body, 20)


@pytest.mark.parametrize(
    ("name", "time", "cover", "burns"),
    [
        ("zombie", NOON, "air", True),
        ("skeleton", NOON, "glass", True),
        ("zombie", NOON, "stone", False),
        ("zombie", NOON, "oak_leaves", False),
        ("zombie", MIDNIGHT, "air", False),
        ("husk", NOON, "air", False),
        ("creeper", NOON, "air", False),
    ],
)
def test_the_undead_burn_in_the_sun_and_give_no_experience_for_it(scene, name, time, cover, burns):
    scene.fill(cover, (9, 67, 0)).spawn()
    scene.set_time(time)
    scene.summon(name, (9, 64, 0))
    scene.do(Wait(500))
    assert (not scene.body.creatures(), scene.body.experience) == (burns, 0)


@pytest.mark.parametrize(
    ("name", "weapon", "blows"),
    [
        ("chicken", None, 4),
        ("sheep", "wooden_sword", 2),
        ("cow", "stone_axe", 2),
        ("spider", "stone_sword", 4),
        ("skeleton", "stone_sword", 4),
        ("zombie", "stone_sword", 5),
        ("enderman", "diamond_sword", 6),
    ],
)
def test_a_mob_takes_as_many_blows_as_in_the_game(scene, name, weapon, blows):
    scene.fill("stone", (1, 64, -1), (3, 67, 1)).fill("air", (1, 64, 0), (2, 66, 0)).spawn(**{weapon or "dirt": 1})
    scene.do(Equip(weapon))
    life, struck = scene.level.mobs.summon(name, (2, 64, 0)), 0
    while scene.body.creatures():
        life.at = (2, 64, 0)
        struck += bool(scene.do(Attack(life.id))[0])
    assert struck == blows


@pytest.mark.parametrize(
    ("name", "means", "points"),
    [
        ("cow", {"leather": 1, "beef": 2}, 2),
        ("chicken", {"feather": 1, "chicken": 1}, 2),
        ("rabbit", {"rabbit_hide": 0.5, "rabbit_foot": 0.1}, 2),
        ("sheep", {"mutton": 1.5, "white_wool": 0.82, "black_wool": 0.05}, 2),
        ("skeleton", {"bone": 1, "arrow": 1}, 5),
        ("spider", {"string": 1, "spider_eye": 1 / 3}, 5),
        ("enderman", {"ender_pearl": 0.5}, 5),
    ],
)
def test_drops_and_experience_come_at_the_games_odds(scene, name, means, points):
    body, mob_manager, kills = scene.spawn(), scene.level.mobs, 1000
    for _ in range(kills):
        mob_manager.hurt(mob_manager.summon(name, (9, 64, 0)), 100, body)
    drops = lying(scene.world)
    for item, mean in means.items():
        assert drops[item] == pytest.approx(mean * kills, abs=3 * math.sqrt(mean * kills)), item
    assert body.experience == pytest.approx(points * kills, rel=0.05)


def test_rare_drops_come_only_from_what_a_player_killed(scene):
    body, mob_manager = scene.spawn(), scene.level.mobs
    for name in ["zombie", "spider"] * 400:
        mob_manager.hurt(mob_manager.summon(name, (9, 64, 0)), 100)
    assert (lying(scene.world).keys(), body.experience) == ({"rotten_flesh", "string"}, 0)


def test_a_hen_lays_an_egg_every_five_to_ten_minutes(scene):
    scene.spawn()
    scene.summon("chicken", (9, 64, 0))
    scene.do(Wait(LAYING[0] - 20))
    assert not lying(scene.world)
    scene.do(Wait(LAYING[1] - LAYING[0]))
    assert lying(scene.world) == {"egg": 1}


def test_a_shorn_sheep_gives_no_wool_until_it_has_grown_back(scene):
    scene.spawn(shears=1)
    sheep = scene.summon("sheep", (2, 64, 0))
    assert [bool(scene.do(UseOnMob("shears", sheep))[0]) for _ in range(2)] == [True, False]
    scene.do(Wait(2100))
    assert scene.do(UseOnMob("shears", sheep))[0]
    wool = lying(scene.world)["white_wool"] + scene.held.get("white_wool", 0)
    scene.level.mobs.hurt(scene.level.mobs.present[sheep], 100, scene.body)
    assert sum(count for item, count in lying(scene.world).items() if item.endswith("_wool")) == wool > 0


def test_monsters_appear_at_night_on_the_ground_and_never_close_by(resources):
    world = wild(resources)
    world.spawn({}, (0, 64, 0))
    found = monsters(newcomers(world, 10_000))
    assert {"zombie", "skeleton", "spider", "creeper"} <= {life.row.name for life in found}
    assert {life.at[1] for life in found} == {64}
    assert min(math.dist(life.at, (0, 64, 0)) for life in found) >= 24


def test_bodies_that_stand_together_share_one_cap_of_monsters(resources):
    def drawn_by(*xs):
        world = wild(resources)
        for x in xs:
            world.spawn({}, (x, 64, 0))
        return len(monsters(newcomers(world, 60_000)))

    alone = drawn_by(0)
    assert 0.7 < drawn_by(0, 1, 2) / alone < 1.3 and 1.6 < drawn_by(0, 1000) / alone < 2.4


@pytest.mark.parametrize("setting", [{"time": NOON}, {"difficulty": "peaceful"}, {"biome": "mushroom_fields"}], ids=str)
def test_no_monster_appears_in_daylight_on_peaceful_or_on_a_mushroom_island(resources, setting):
    world = wild(resources, **setting)
    world.spawn({}, (0, 64, 0))
    assert not monsters(newcomers(world, 2000))


def test_by_day_monsters_appear_in_a_cave(resources):
    terrain = Flat(resources.palette)
    cave = [(x, y, z) for x in range(-40, 40) for y in (45, 46, 47) for z in range(-40, 40)]
    terrain.blocks = dict.fromkeys(cave, resources.palette.ids["air"])
    world = wild(resources, time=NOON, terrain=terrain)
    world.spawn({}, (0, 64, 0))
    assert {life.at[1] for life in monsters(newcomers(world, 1000))} == {45}


def test_torches_keep_monsters_from_the_ground_that_they_light(resources):
    world = wild(resources)
    for x in range(0, 49, 12):
        for z in range(-48, 49, 12):
            world.level("overworld").set_block((x, 64, z), "torch")
    world.spawn({}, (0, 64, 0))
    found = monsters(newcomers(world, 24_000))
    assert len(found) > 10
    assert max(life.at[0] for life in found) < -5


@pytest.mark.parametrize(
    ("biome", "native", "stranger"),
    [("desert", "husk", "slime"), ("swamp", "slime", "husk"), ("plains", "zombie", "husk")],
)
def test_each_biome_has_its_own_monsters(resources, biome, native, stranger):
    world = wild(resources, biome)
    world.spawn({}, (0, 64, 0))
    names = {life.row.name for life in newcomers(world, 4000)}
    assert native in names
    assert stranger not in names


@pytest.mark.parametrize(
    ("biome", "kinds"),
    [
        ("plains", {"sheep", "cow", "pig", "chicken", "horse", "donkey"}),
        ("desert", {"rabbit"}),
        ("mushroom_fields", {"mooshroom"}),
    ],
)
def test_each_biome_has_its_own_animals(resources, biome, kinds):
    world = wild(resources, biome, NOON, "peaceful")
    world.spawn({}, (0, 64, 0))
    assert set() < {life.row.name for life in newcomers(world, 40)} <= kinds


def test_animals_that_are_left_behind_are_there_on_return_and_the_killed_are_not(resources):
    world = wild(resources, time=NOON, difficulty="peaceful")
    body = world.spawn({}, (0, 64, 0))

    def visit(at):
        body.move_to(at)
        world.advance(world.tick + 21)
        return set(world.level("overworld").mobs.present)

    killed, *others = sorted(visit((0, 64, 0)))
    world.level("overworld").mobs.hurt(world.level("overworld").mobs.present[killed], 100, body)
    assert visit((500, 64, 0)).isdisjoint(others)
    assert visit((0, 64, 0)) == set(others) != set()


def test_saved_terrain_gets_monsters_too(resources, outside_data):
    save = outside_data / "terrain" / "birch-river-1.19.4"
    world = make_world(resources, Settings(time_limit=1, save=save, difficulty="normal"), 0)
    world.spawn({})
    world.set_time(MIDNIGHT)
    found = monsters(newcomers(world, 600))
    assert found
    assert not any(world.level("overworld").is_solid(life.at) for life in found)


def test_the_same_seed_gives_the_same_night_and_another_seed_another(resources):
    def night_of(seed):
        world = wild(resources, seed=seed)
        body = world.spawn({}, (0, 64, 0))
        while world.tick < 800:
            world.advance(800)
        return body.creatures(), body.status()

    assert night_of(1) == night_of(1) != night_of(2)
