import statistics
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.game import experience
from gitm.game.timing import DAY, SMELT
from gitm.world import primitives as do
from gitm.world.embedded.levels.inventory import Inventory, Slot
from gitm.world.embedded.rules import enchanting
from tests.scenes import Scene

MIDNIGHT = 18000
TABLE = (0, 64, 3)
RING = [(x, 64, 3 + z) for x in range(-2, 3) for z in range(-2, 3) if 2 in (abs(x), abs(z)) and (x, z) != (0, -2)]


def lying(scene):
    return sum((Counter({pile.slot.item: pile.slot.count}) for pile in scene.level.item_entities.piles), Counter())


def enchanted_with(scene, item, **enchantments):
    scene.body.inventory.add(Slot(item, 1, scene.resources.facts.items[item].durability, enchantments))
    scene.do(do.Equip(item))


def test_a_day_lasts_twenty_minutes_and_the_sun_is_down_for_the_second_half(scene):
    scene.spawn()
    sunny = [scene.do(do.Wait(DAY // 8)) and scene.world.is_sunny for _ in range(8)]
    assert sunny == [True] * 4 + [False] * 3 + [True]
    assert (scene.body.status().time_of_day, scene.world.day) == (0, 1)


def test_daylight_fades_by_one_for_each_block_into_a_tunnel(scene):
    scene.fill("air", (0, 50, 0), (0, 63, 0)).fill("air", (0, 50, 0), (15, 50, 0))
    assert [scene.level.light.at((x, 50, 0)) for x in (0, 1, 7, 15)] == [(15, 0), (14, 0), (8, 0), (0, 0)]


def test_a_torch_lights_thirteen_blocks_across_chunks_until_it_is_broken(scene):
    scene.level.set_block((10, 64, 0), "torch")
    assert [scene.level.light.at((x, 64, 0))[1] for x in (10, 11, 23, 24)] == [14, 13, 1, 0]
    scene.level.set_block((10, 64, 0), "air")
    assert scene.level.light.at((11, 64, 0))[1] == 0


@pytest.mark.parametrize("x", [5, 15])
def test_a_torch_does_not_shine_through_rock(scene, x):
    scene.fill("air", (x, 50, 5)).fill("air", (x + 2, 50, 5))
    scene.level.set_block((x, 50, 5), "torch")
    assert scene.level.light.at((x + 2, 50, 5)) == (0, 0)


def test_torchlight_goes_the_long_way_round_a_wall(scene):
    scene.fill("stone", (16, 64, -9), (16, 65, 9))
    scene.level.set_block((15, 64, 0), "torch")
    assert scene.level.light.at((17, 64, 0))[1] == 14 - 6


def test_lava_lights_its_cave(scene):
    scene.fill("air", (2, 50, 5), (9, 50, 5)).fill("lava", (2, 49, 5))
    assert scene.level.light.at((6, 50, 5)) == (0, 10)


@pytest.mark.parametrize(("difficulty", "food"), [("peaceful", 20), ("normal", 18)])
def test_effort_uses_up_saturation_and_then_food(scene, difficulty, food):
    scene.world.difficulty = difficulty
    body = scene.spawn()
    body.tire(4 * 5)
    assert (body.vitals.saturation, body.status().food) == (0, 20)
    body.tire(4 * 2)
    assert body.status().food == food


def test_jumping_makes_hungry_and_walking_does_not(scene):
    scene.fill("stone", (1, 64, 0)).spawn()
    scene.set_food(20)
    for to in [(0, 64, 1), (0, 64, 0)] * 100:
        scene.do(do.Move(to))
    assert scene.body.status().food == 20
    for to in [(1, 65, 0), (0, 65, 0)] * 90:
        scene.do(do.Move(to))
    assert scene.body.status().food == 19


@pytest.mark.parametrize(
    ("food", "saturation", "ticks", "health"), [(20, 20, 45, 14), (19, 0, 85, 11), (19, 0, 2000, 12), (17, 0, 2000, 10)]
)
def test_wounds_heal_fast_when_sated_slowly_when_fed_and_not_when_hungry(scene, food, saturation, ticks, health):
    body = scene.spawn()
    scene.set_food(food)
    body.vitals.health, body.vitals.saturation = 10, saturation
    body.feel_surroundings()
    scene.do(do.Wait(ticks))
    assert body.status().health == health


@pytest.mark.parametrize(("difficulty", "health", "deaths"), [("easy", 10, 0), ("normal", 1, 0), ("hard", 20, 1)])
def test_starving_goes_as_far_as_the_difficulty_lets_it(scene, difficulty, health, deaths):
    body = scene.spawn()
    scene.set_food(1)
    scene.world.difficulty = difficulty
    body.tire(4)
    body.feel_surroundings()
    scene.do(do.Wait(2000))
    assert (body.status().health, body.status().deaths) == (health, deaths)


def test_a_body_that_digs_away_its_last_food_starves_where_it_stands(scene):
    scene.fill("dirt", (1, 64, 0)).spawn()
    scene.set_food(1)
    scene.body.vitals.exhaustion = 3.999
    scene.do(do.Dig((1, 64, 0)))
    scene.do(do.Wait(400))
    assert scene.body.status().health == 15


def test_death_leaves_everything_on_the_spot_for_five_minutes_and_starts_afresh_at_the_spawn(scene):
    body = scene.spawn(diamond=3, iron_helmet=1, experience=50)
    scene.set_food(3)
    scene.do(do.Wear("iron_helmet"))
    body.move_to((20, 100, 0))
    status = body.status()
    assert (status.deaths, status.position, status.health, status.food) == (1, (0, 64, 0), 20, 20)
    assert (status.holdings, status.worn, status.died_at) == ({}, (), (20, 64, 0))
    assert lying(scene) == {"diamond": 3, "iron_helmet": 1}
    assert {pile.at for pile in scene.level.item_entities.piles} == {(20, 64, 0)}
    scene.do(do.Wait(6000))
    assert not lying(scene)


@pytest.mark.parametrize(("broken", "wakes_at"), [(False, (30, 64, 0)), (True, (0, 64, 0))])
def test_a_bed_that_was_slept_in_is_the_place_to_respawn_while_it_stands(scene, broken, wakes_at):
    body = scene.fill("red_bed", (31, 64, 0)).spawn()
    body.move_to((30, 64, 0))
    scene.set_time(MIDNIGHT)
    assert scene.do(do.Sleep((31, 64, 0)))[0]
    assert (scene.world.time_of_day, scene.world.day) == (0, 1)
    if broken:
        scene.level.set_block((31, 64, 0), "air")
    body.move_to((20, 100, 0))
    assert body.position == wakes_at


def test_an_arrow_wakes_a_sleeper_and_the_night_goes_on(scene):
    scene.fill("red_bed", (1, 64, 0)).spawn()
    scene.set_food(20)
    scene.set_time(MIDNIGHT)
    scene.world.after(30, lambda: scene.body.attacked(4, scene.resources.facts.mobs["skeleton"]))
    assert not scene.do(do.Sleep((1, 64, 0)))[0]
    assert scene.world.time_of_day > MIDNIGHT


def minutes_to_ripen(scene, plots, most=240):
    for at in plots:
        scene.level.set_block(at, "young_wheat")
    ripe = {}
    while len(ripe) < len(plots) and scene.world.tick < most * 1200:
        scene.world.advance(scene.world.tick + 1200)
        ripe = {at: scene.world.tick / 1200 for at in plots if scene.block(at) == "wheat"} | ripe
    return list(ripe.values())


@pytest.mark.parametrize(("ditch", "odds"), [("water", 1 / 7), ("dirt", 1 / 13)])
def test_lone_wheat_ripens_at_the_games_pace_and_faster_by_water(scene, ditch, odds):
    plots = [(x, 64, z) for x in range(-20, 20, 2) for z in (-1, 1)]
    scene.fill(ditch, (-20, 63, 0), (20, 63, 0)).put("farmland", [(x, 63, z) for x, _, z in plots])
    scene.world.spawn({}, (0, 64, 5))
    assert statistics.mean(minutes_to_ripen(scene, plots, 300)) == pytest.approx(7 / odds * 4096 / 3 / 1200, rel=0.2)


@pytest.mark.parametrize(("torch", "body_at", "ripens"), [(False, 0, False), (True, 0, True), (True, 200, False)])
def test_a_crop_grows_only_in_the_light_and_with_a_player_about(scene, torch, body_at, ripens):
    scene.fill("air", (4, 50, 4), (6, 51, 6)).fill("farmland", (4, 49, 4), (6, 49, 6)).fill("water", (4, 49, 4))
    scene.spawn((body_at, 64, 0))
    scene.level.set_block((6, 50, 6), "torch" if torch else "air")
    assert bool(minutes_to_ripen(scene, [(5, 50, 5)], 90)) == ripens


@pytest.mark.parametrize(
    ("seed", "ripe", "doses"),
    [("wheat_seeds", "wheat", (2, 4)), ("carrot", "carrots", (2, 4)), ("beetroot_seeds", "beetroots", (3, 9))],
)
def test_bone_meal_ripens_a_crop_in_a_few_doses_and_then_does_nothing(scene, seed, ripe, doses):
    scene.fill("farmland", (1, 63, 0)).spawn(bone_meal=20, **{seed: 1})
    scene.do(do.Place(seed, (1, 64, 0)))
    for _ in range(12):
        scene.do(do.Use("bone_meal", (1, 64, 0)))
    assert scene.block((1, 64, 0)) == ripe
    assert doses[0] <= 20 - scene.held["bone_meal"] <= doses[1]


def test_a_young_crop_gives_back_only_its_seed_when_its_soil_is_dug(scene):
    scene.fill("farmland", (3, 63, 0)).spawn(wheat_seeds=1)
    scene.do(do.Place("wheat_seeds", (3, 64, 0)))
    scene.do(do.Dig((3, 63, 0)))
    assert (scene.block((3, 64, 0)), lying(scene)) == ("air", {"wheat_seeds": 1, "dirt": 1})


def feed(scene, at, doses=30):
    for _ in range(doses):
        scene.do(do.Use("bone_meal", at))
    return scene.block(at)


@pytest.mark.parametrize("wood", ["oak", "birch", "spruce", "acacia", "jungle"])
def test_bone_meal_turns_a_sapling_into_its_tree(scene, wood):
    scene.spawn(bone_meal=30, **{f"{wood}_sapling": 1})
    scene.do(do.Place(f"{wood}_sapling", (3, 64, 0)))
    assert feed(scene, (3, 64, 0)) == f"{wood}_log"


def test_a_dark_oak_takes_four_saplings_in_a_square(scene):
    square = [(x, 64, z) for x in (2, 3) for z in (0, 1)]
    scene.spawn(bone_meal=60)
    for at in square[1:]:
        scene.level.set_block(at, "dark_oak_sapling")
    assert feed(scene, (2, 64, 1)) == "dark_oak_sapling"
    scene.level.set_block(square[0], "dark_oak_sapling")
    feed(scene, (2, 64, 1))
    assert {scene.block(at) for at in square} == {"dark_oak_log"}


def test_a_sapling_under_a_low_roof_stays_a_sapling(scene):
    scene.fill("glass", (3, 66, 0)).spawn(bone_meal=30)
    scene.level.set_block((3, 64, 0), "oak_sapling")
    assert (feed(scene, (3, 64, 0)), scene.block((3, 66, 0))) == ("oak_sapling", "glass")


def test_a_sapling_becomes_a_tree_with_leaves_in_time(scene):
    scene.spawn()
    scene.level.set_block((6, 64, 0), "birch_sapling")
    scene.do(do.Wait(200))
    assert scene.block((6, 64, 0)) == "birch_sapling"
    scene.world.advance(6 * DAY)
    assert {scene.block((6, y, 0)) for y in range(64, 76)} == {"birch_log", "birch_leaves", "air"}


@pytest.mark.parametrize(("wood", "apples"), [("oak", 15), ("birch", 0)])
def test_leaves_drop_saplings_and_only_an_oaks_drop_apples(scene, wood, apples):
    for _ in range(3000):
        scene.level.scatter(scene.resources.facts.blocks[f"{wood}_leaves"].drops, (9, 64, 0))
    drops = lying(scene)
    assert (drops[f"{wood}_sapling"], drops["apple"]) == (pytest.approx(150, rel=0.25), pytest.approx(apples, rel=0.7))


def test_poured_water_spreads_seven_blocks_and_drains_when_its_source_is_taken_up(scene):
    scene.spawn(water_bucket=1, bucket=1)
    scene.do(do.Use("water_bucket", (2, 64, 0)))
    scene.do(do.Wait(60))
    assert [scene.block((x, 64, 0)) for x in (9, 10)] == ["water", "air"]
    assert "flowing" in scene.do(do.Use("bucket", (3, 64, 0)))[0].reason
    scene.do(do.Use("bucket", (2, 64, 0)))
    scene.do(do.Wait(100))
    assert {scene.block((x, 64, 0)) for x in range(-6, 10)} == {"air"}
    assert scene.held == {"water_bucket": 1, "bucket": 1}


@pytest.mark.parametrize(("fluid", "refills"), [("water", True), ("lava", False)])
def test_a_gap_between_two_sources_fills_with_a_third_only_for_water(scene, fluid, refills):
    scene.fill(fluid, (2, 63, -1), (2, 63, 1)).spawn(bucket=2)
    scene.do(do.Use("bucket", (2, 63, 0)))
    scene.do(do.Wait(80))
    scene.do(do.Use("bucket", (2, 63, 0)))
    assert scene.held[f"{fluid}_bucket"] == 1 + refills


def test_water_turns_still_lava_into_obsidian_and_flowing_lava_into_cobblestone(scene):
    scene.fill("air", (3, 63, 0), (4, 63, 0)).spawn(lava_bucket=1, water_bucket=1)
    scene.level.fluids.pour((3, 63, 0), "lava")
    scene.do(do.Wait(40))
    scene.do(do.Use("water_bucket", (2, 64, 0)))
    scene.do(do.Wait(60))
    assert (scene.block((3, 63, 0)), scene.block((4, 63, 0))) == ("obsidian", "cobblestone")


def test_a_rod_lands_sixty_four_catches_mostly_fish_at_about_twenty_seconds_each(scene):
    scene.fill("water", (2, 62, -2), (6, 63, 2)).spawn(fishing_rod=1)
    waits = [scene.do(do.Fish((4, 63, 0)))[1] for _ in range(64)]
    assert statistics.mean(waits) == pytest.approx(420, rel=0.15)
    assert scene.held["cod"] > scene.held["salmon"] > 0
    assert sum(scene.held.values()) == 64
    assert 64 <= scene.body.experience <= 6 * 64


def test_a_broken_chest_spills_what_it_held_and_a_new_one_is_empty(scene):
    scene.fill("chest", (3, 64, 0)).spawn(diamond=70, chest=1)
    scene.do(do.Stash((3, 64, 0), "diamond", 70))
    scene.do(do.Dig((3, 64, 0)))
    scene.do(do.Place("chest", (3, 64, 0)))
    scene.do(do.Fetch((3, 64, 0), "diamond", 1))
    assert (scene.held, lying(scene)) == ({}, {"diamond": 70, "chest": 1})


def test_armour_that_a_full_chest_has_no_room_for_is_not_lost(scene):
    scene.fill("chest", (1, 64, 0)).spawn(iron_helmet=1, dirt=27 * 64)
    scene.do(do.Wear("iron_helmet"))
    scene.do(do.Stash((1, 64, 0), "dirt", 27 * 64))
    scene.body.inventory.add(Slot.new(scene.resources.facts, "stone", 36 * 64))
    scene.do(do.Stash((1, 64, 0), "iron_helmet", 1))
    assert scene.held == {"iron_helmet": 1, "stone": 36 * 64}


ITEMS = st.sampled_from(["dirt", "egg", "iron_sword"])


@given(st.lists(st.tuples(st.booleans(), ITEMS, st.integers(1, 200)), max_size=20))
def test_an_inventory_neither_makes_nor_loses_items_and_never_overfills(facts, steps):
    inventory, expected = Inventory(facts, 5), Counter()
    for adding, item, count in steps:
        if adding:
            inventory.add(pile := Slot.new(facts, item, count))
            expected[item] += count - pile.count
            assert not pile.count or not inventory.free_slots
        else:
            assert sum(slot.count for slot in inventory.take(item, count)) == min(count, expected[item])
            expected -= Counter({item: count})
        assert inventory.counts == +expected
        assert sum(-(-count // facts.items[item].stack) for item, count in expected.items()) <= 5 - inventory.free_slots
        assert inventory.free_slots >= 0


@given(st.lists(st.tuples(st.sampled_from([do.Stash, do.Fetch]), ITEMS, st.integers(-1, 40)), max_size=12))
def test_a_chest_and_a_body_hold_together_what_the_body_began_with(resources, steps):
    scene, start = Scene(resources), {"dirt": 70, "egg": 40, "iron_sword": 30}
    scene.fill("chest", (1, 64, 0)).spawn(**start)
    for primitive, item, count in [(do.Stash, "egg", 1), *steps]:
        scene.do(primitive((1, 64, 0), item, count))
        assert Counter(scene.held) + Counter(scene.level.chests[1, 64, 0].counts) == start


@pytest.mark.parametrize(
    ("station", "load", "ticks", "made"),
    [("furnace", "beef", 4 * SMELT, 4), ("smoker", "beef", 2 * SMELT, 4), ("smoker", "beef", 20 * SMELT, 8)],
)
def test_a_smoker_cooks_twice_as_fast_as_a_furnace_and_no_more_for_its_coal(scene, station, load, ticks, made):
    scene.fill(station, (1, 64, 0)).spawn(coal=1, **{load: 10})
    scene.do(do.Stoke((1, 64, 0), (load, 10), ("coal", 1)))
    scene.do(do.Wait(ticks))
    scene.do(do.Unload((1, 64, 0)))
    assert scene.held == {"cooked_beef": made, load: 10 - made}


def test_a_smoker_leaves_ore_and_its_fuel_as_they_are(scene):
    scene.fill("smoker", (1, 64, 0)).spawn(raw_iron=1, coal=1)
    scene.do(do.Stoke((1, 64, 0), ("raw_iron", 1), ("coal", 1)))
    scene.do(do.Wait(2 * SMELT))
    scene.do(do.Unload((1, 64, 0)))
    assert scene.held == {"raw_iron": 1, "coal": 1}


def test_lava_that_is_burnt_leaves_its_bucket(scene):
    scene.fill("furnace", (1, 64, 0)).spawn(raw_iron=1, lava_bucket=1)
    scene.do(do.Stoke((1, 64, 0), ("raw_iron", 1), ("lava_bucket", 1)))
    scene.do(do.Wait(SMELT))
    scene.do(do.Unload((1, 64, 0)))
    assert scene.held == {"iron_ingot": 1, "bucket": 1}


def offers_for(scene, item):
    assert scene.do(do.Enchant(TABLE, item))[0]
    return scene.body.status().offers


@pytest.mark.parametrize(
    ("shelf", "between", "levels"),
    [("air", "air", range(1, 9)), ("bookshelf", "air", [30]), ("bookshelf", "torch", range(1, 9))],
)
def test_fifteen_bookshelves_raise_the_best_offer_to_thirty_unless_something_stands_between(
    scene, shelf, between, levels
):
    scene.fill(between, (-1, 64, 2), (1, 64, 4)).fill("enchanting_table", TABLE).put(shelf, RING)
    scene.spawn(iron_sword=1)
    assert offers_for(scene, "iron_sword")[2].level in levels


def test_offers_stay_until_one_is_taken_which_costs_three_levels_and_gives_what_it_hinted(scene):
    scene.fill("enchanting_table", TABLE).put("bookshelf", RING)
    scene.spawn(iron_pickaxe=2, lapis_lazuli=3, experience=experience.points_for(30))
    offers = offers_for(scene, "iron_pickaxe")
    assert offers_for(scene, "iron_pickaxe") == offers
    assert scene.do(do.Enchant(TABLE, "iron_pickaxe", 2))[0]
    status = scene.body.status()
    assert (experience.level_of(status.experience), status.inventory) == (27, {"iron_pickaxe": 2})
    assert offers[2].hint in dict(status.enchanted)["iron_pickaxe"]
    assert offers_for(scene, "iron_pickaxe") != offers


@given(
    st.sampled_from(["book", "golden_shovel", "diamond_sword", "iron_boots", "bow"]), st.integers(0, 32), st.integers()
)
def test_offers_keep_within_the_games_bounds(facts, item, bookshelves, seed):
    counted, known = min(bookshelves, 15), facts.enchantments
    most = 8 + counted // 2 + counted
    highest = (most // 3, most * 2 // 3 + 1, most)
    for slot, (offer, given_) in enumerate(enchanting.offers(facts, facts.items[item], bookshelves, str(seed))):
        assert bool(offer.level) == bool(given_)
        if given_:
            assert max(slot + 1, 2 * counted * (slot == 2)) <= offer.level <= highest[slot]
            assert offer.hint in given_
        assert all(1 <= rank <= known[name].levels for name, rank in given_.items())
        assert item == "book" or all(item in known[name].on for name in given_)
        rivals = [known[name].rival for name in given_ if known[name].rival]
        assert len(rivals) == len(set(rivals))


def test_a_book_gets_one_enchantment_fewer_than_it_drew(facts):
    best = [enchanting.offers(facts, facts.items["book"], 15, str(seed))[2][1] for seed in range(500)]
    assert sum(len(given_) > 1 for given_ in best) / 500 == pytest.approx(32 / 50 * 16 / 50, abs=0.06)


@pytest.mark.parametrize(
    ("block", "tool", "drops"),
    [
        ("diamond_ore", "iron_pickaxe", {"diamond_ore": 1}),
        ("diamond_ore", "stone_pickaxe", {}),
        ("grass_block", "golden_shovel", {"grass_block": 1}),
        ("glass", "golden_shovel", {"glass": 1}),
        ("farmland", "golden_shovel", {"dirt": 1}),
        ("spawner", "iron_pickaxe", {}),
    ],
)
def test_silk_touch_gives_the_block_itself_where_the_game_does_and_no_experience(scene, block, tool, drops):
    scene.fill(block, (3, 64, 0)).spawn()
    enchanted_with(scene, tool, silk_touch=1)
    assert scene.do(do.Dig((3, 64, 0)))[0]
    assert (lying(scene), scene.body.experience) == (drops, 0)


def test_efficiency_digs_faster(scene):
    scene.fill("stone", (3, 64, 0)).spawn()
    enchanted_with(scene, "iron_pickaxe", efficiency=3)
    assert scene.do(do.Dig((3, 64, 0)))[1] == 3


def test_levels_take_the_games_points():
    assert [experience.points_for(level) for level in (1, 16, 17, 30, 31, 32, 40)] == [
        7, 352, 394, 1395, 1507, 1628, 2920,
    ]  # fmt: skip


@given(st.integers(1, 200))
def test_a_level_begins_exactly_at_its_points(level):
    points = experience.points_for(level)
    assert (experience.level_of(points - 1), experience.level_of(points)) == (level - 1, level)


@given(st.integers(experience.points_for(3), 20_000), st.integers(1, 3))
def test_paying_takes_just_so_many_levels(points, levels):
    assert experience.level_of(experience.after_paying(points, levels)) == experience.level_of(points) - levels


@pytest.mark.parametrize("away", [("overworld", (230, 64, 0)), ("nether", (0, 64, 0))])
def test_dropped_items_age_only_while_a_player_is_near(scene, away):
    body, level = scene.spawn(), scene.level
    level.item_entities.drop(Slot.new(scene.resources.facts, "diamond", 1), (9, 64, 0))
    scene.do(do.Wait(3000))
    body.travel(*away)
    scene.do(do.Wait(12_000))
    body.travel("overworld", (150, 64, 0))
    scene.do(do.Wait(2990))
    assert level.item_entities.piles
    scene.do(do.Wait(20))
    assert not level.item_entities.piles


def test_a_bed_that_is_used_by_day_is_the_place_to_respawn(scene):
    body = scene.fill("red_bed", (31, 64, 0)).spawn()
    body.move_to((30, 64, 0))
    assert not scene.do(do.Sleep((31, 64, 0)))[0]
    body.move_to((20, 100, 0))
    assert body.position == (30, 64, 0)
