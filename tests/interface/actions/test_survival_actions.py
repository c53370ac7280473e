import itertools
import math
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitm.game import experience
from gitm.records.events import Stepped
from gitm.world.primitives import Wait
from tests.scenes import Scene

MIDNIGHT = 18000
CORNER = [2, 64, 0]


def carry(scene, to):
    scene.body.move_to(to)
    scene.do(Wait(1))


def fails(feedback):
    assert not feedback.ok
    return feedback.message


def test_attack_kills_so_many_mobs_and_picks_up_what_they_drop(scene):
    scene.spawn(stone_sword=1)
    for z in (-6, 0, 6):
        scene.summon("cow", (9, 64, z))
    feedback = scene.act("attack", object="cow", count=2)
    assert (feedback.message, len(scene.body.creatures())) == ("killed 2 cow", 1)
    assert feedback.change["beef"] >= 2
    assert not scene.body.loose_items()


def test_attack_for_an_item_hunts_only_what_drops_it_and_says_how_far_it_got(scene):
    scene.spawn()
    scene.summon("pig", (3, 64, 0))
    scene.summon("sheep", (9, 64, 0))
    assert fails(scene.act("attack", object="wool", count=2)) == "got 1 of 2: no sheep is in sight"
    assert [mob.name for mob in scene.body.creatures()] == ["pig"]


@pytest.mark.parametrize("name", ["horse", "zombie", "skeleton", "spider", "creeper"])
def test_with_a_stone_sword_it_kills_a_mob_that_runs_or_fights_back(scene, name):
    scene.spawn(stone_sword=1)
    scene.set_food(20)
    scene.set_time(MIDNIGHT)
    scene.level.mobs.summon(name, (12, 64, 3))
    feedback = scene.act("attack", object=name)
    assert (feedback.message, scene.body.creatures()) == (f"killed 1 {name}", [])
    assert scene.body.experience


def test_it_runs_down_a_rabbit(scene):
    scene.spawn(stone_sword=1)
    scene.level.mobs.summon("rabbit", (12, 64, 3))
    assert scene.act("attack", object="rabbit").change["rabbit"] == 1


def test_attack_gives_up_on_a_mob_that_it_sees_and_cannot_get_at(scene):
    scene.fill("bedrock", (12, 64, 0), (12, 72, 0)).spawn()
    scene.summon("cow", (12, 73, 0))
    assert "cow" in scene.act("say", text="hello").state.nearby
    assert fails(scene.act("attack", object="cow")).startswith("got 0 of 1")
    assert scene.world.tick < 1200


@pytest.mark.parametrize(
    ("mob", "args", "change"),
    [
        ("cow", {"object": "milk_bucket", "count": 2}, {"bucket": -2, "milk_bucket": 2}),
        ("cow", {"object": "cow", "tool": "bucket"}, {"bucket": -1, "milk_bucket": 1}),
        ("mooshroom", {"object": "mushroom_stew"}, {"bowl": -1, "mushroom_stew": 1}),
        ("pig", {"object": "water_bucket"}, {"bucket": -1, "water_bucket": 1}),
        ("pig", {"object": "pumpkin", "tool": "shears"}, {"pumpkin_seeds": 4}),
        ("pig", {"object": "carved_pumpkin"}, {"pumpkin_seeds": 4, "carved_pumpkin": 1}),
    ],
)
def test_apply_takes_either_the_target_or_what_it_makes(scene, mob, args, change):
    scene.fill("water", (-9, 63, 0)).fill("pumpkin", (0, 64, 8)).spawn(bucket=2, bowl=1, shears=1)
    scene.summon(mob, (8, 64, 0))
    feedback = scene.act("apply", **args)
    assert (feedback.ok, feedback.change) == (True, change)


def test_apply_shears_each_sheep_once_and_leaves_them_alive(scene):
    scene.spawn(shears=1)
    for z in (-4, 0, 4):
        scene.summon("sheep", (8, 64, z))
    assert "no sheep is in sight" in fails(scene.act("apply", object="wool", count=20))
    assert [mob.spent for mob in scene.body.creatures()] == [True] * 3
    assert scene.held["white_wool"] >= 1


def test_apply_makes_obsidian_of_a_lava_pool_and_keeps_the_water(scene):
    scene.fill("lava", (6, 63, -2), (10, 63, 2)).spawn(water_bucket=1, diamond_pickaxe=1)
    feedback = scene.act("apply", object="obsidian", count=3)
    assert (feedback.ok, feedback.state.health) == (True, 20)
    assert feedback.change == {"obsidian": 3, "dirt": 2}  # from the trough


def test_farm_tills_sows_and_feeds_until_it_has_enough(scene):
    scene.spawn(wooden_hoe=1, wheat_seeds=1, bone_meal=16)
    feedback = scene.act("farm", object="wheat", count=3)
    assert (feedback.message, scene.held["wheat"]) == ("got 3 wheat", 3)
    assert scene.world.tick < 400


def test_without_bone_meal_farm_sows_by_the_water_and_waits(scene):
    scene.fill("water", (9, 63, 0)).spawn(wooden_hoe=1, beetroot_seeds=1)
    assert scene.act("farm", object="beetroot").change["beetroot"] == 1
    assert "farmland" in {scene.block((x, 63, z)) for x in range(5, 14) for z in range(-4, 5)}


def test_hemmed_in_by_stations_it_moves_aside_to_place_a_block(scene):
    scene.fill("furnace", (-1, 64, -1), (1, 65, 1)).fill("air", (0, 64, 0), (0, 65, 0))
    scene.spawn(stone_pickaxe=1, dirt=8, rail=1)
    assert scene.act("use", object="rail").change["rail"] == -1


def test_farm_waits_by_hens_for_an_egg(scene):
    scene.spawn()
    scene.level.mobs.summon("chicken", (14, 64, 0)).lays_in = 600
    assert scene.act("farm", object="egg").change == {"egg": 1}


def test_fish_walks_to_the_water_and_casts_until_it_has_the_catch(scene):
    scene.fill("water", (10, 61, -3), (16, 63, 3)).spawn(fishing_rod=1)
    assert scene.act("fish", object="salmon", count=2).change["salmon"] == 2
    assert scene.block(scene.body.position) == "air"


def test_fish_says_when_the_rod_has_worn_out(scene):
    scene.fill("water", (2, 61, -3), (6, 63, 3)).spawn(fishing_rod=1).inventory.hold("fishing_rod")
    scene.body.inventory.hand.uses = 2
    assert fails(scene.act("fish", count=5)) == "caught 2 of 5: the rod has worn out"


def test_eat_chooses_the_best_food_and_never_poison(scene):
    scene.spawn(rotten_flesh=1, cooked_beef=1, spider_eye=1)
    scene.set_food(9)
    assert scene.act("eat").message == "ate the cooked_beef; food is at 17 of 20"
    scene.set_food(9)
    assert scene.act("eat").change == {"rotten_flesh": -1}
    assert fails(scene.act("eat")) == "no food is held"


def test_sleep_sets_up_a_bed_and_uses_the_same_one_the_next_night(scene):
    scene.spawn(white_bed=2)
    for _ in range(2):
        scene.set_time(MIDNIGHT)
        assert scene.act("sleep").state.time_of_day == 0
    assert scene.held == {"white_bed": 1}


def test_sleep_says_what_keeps_it_awake(scene):
    scene.fill("stone", (3, 64, -5), (3, 68, 5)).spawn()
    scene.set_time(MIDNIGHT)
    assert fails(scene.act("sleep")) == "it takes a bed, and none is held or near"
    scene.level.set_block((1, 64, 0), "red_bed")
    scene.summon("zombie", (5, 64, 0))
    scene.do(Wait(1))
    assert fails(scene.act("sleep")) == "monsters are near"


def test_enchant_sets_up_a_table_and_takes_the_cheapest_offer(scene):
    scene.spawn(enchanting_table=1, book=1, lapis_lazuli=3, experience=experience.points_for(9))
    assert scene.act("enchant", object="enchanted_book").ok
    assert scene.held["enchanted_book"] == 1
    assert experience.level_of(scene.body.experience) == 6 + scene.held["lapis_lazuli"]


def test_enchant_spends_offers_on_shovels_until_silk_touch_comes_and_then_mines_with_it(scene):
    tools = {"enchanting_table": 1, "crafting_table": 1, "golden_shovel": 1}
    scene.spawn(lapis_lazuli=128, cobblestone=128, stick=256, experience=experience.points_for(150), **tools)
    assert scene.act("enchant", object="silk_touch").change["silk_touch"] == 1
    assert scene.act("mine", object="grass_block").change["grass_block"] == 1


@pytest.mark.parametrize(
    ("held", "message"),
    [({"lapis_lazuli": 3}, "the offer takes level"), ({"experience": 200}, "too few lapis_lazuli are held")],
)
def test_enchant_says_what_it_lacks(scene, held, message):
    scene.spawn(enchanting_table=1, iron_sword=1, **held)
    assert message in fails(scene.act("enchant", object="iron_sword"))


def test_what_is_stored_can_be_taken_again_from_some_way_off(scene):
    scene.spawn(chest=1, oak_log=5, birch_log=5)
    assert scene.act("store", object="log", count=7).message == "stored 7 log"
    carry(scene, (20, 64, 0))
    assert fails(scene.act("take", object="log", count=9)) == "took 7 of 9: the chests hold no more log"
    assert scene.held == {"oak_log": 5, "birch_log": 5}


def test_store_goes_on_to_another_chest_when_one_is_full_and_says_when_all_are(scene):
    scene.fill("chest", (2, 64, 0)).spawn(chest=1, dirt=20 * 64, wooden_hoe=15)
    assert scene.act("store", object="dirt").ok
    assert scene.act("store", object="wooden_hoe").message == "stored 15 wooden_hoe"
    assert (scene.held, len(scene.level.chests)) == ({}, 2)


def test_store_says_when_the_chests_are_full(scene):
    scene.fill("chest", (2, 64, 0)).spawn(wooden_hoe=30)
    assert fails(scene.act("store", object="wooden_hoe")) == "stored 27 of 30: the chests are full"


def test_take_throws_nothing_away_for_what_the_chest_does_not_hold(scene):
    scene.fill("chest", (2, 64, 0)).spawn(dirt=36 * 64)
    feedback = scene.act("take", object="diamond")
    assert (fails(feedback), feedback.change) == ("took 0 of 1: there is no room for more; store something first", {})


def test_take_says_when_the_chest_is_out_of_reach(scene):
    scene.fill("bedrock", (6, 64, 0), (6, 71, 0)).fill("chest", (6, 72, 0)).spawn()
    assert (
        fails(scene.act("take", object="dirt")) == "took 0 of 1: the chest at 6, 72, 0 did not open: it is out of reach"
    )


def test_explore_stops_when_the_mob_comes_into_sight(scene):
    scene.spawn()
    for x, z in itertools.product((-70, 0, 70), repeat=2):
        if x or z:
            scene.summon("pig", (x, 64, z))
    feedback = scene.act("explore", object="pig")
    assert feedback.message.startswith("pig is in sight")
    assert feedback.state.nearby["pig"].distance > 30


def test_explore_for_a_biome_ends_in_it(scene):
    scene.terrain.biome = lambda at: "desert" if math.hypot(at[0], at[2]) > 60 else "plains"
    scene.spawn()
    feedback = scene.act("explore", object="desert")
    assert (feedback.message, feedback.state.biome) == ("this is desert", "desert")
    assert math.dist(feedback.state.position, (0, 64, 0)) < 75


@pytest.mark.parametrize("name", ["pumpkin", "cow", "desert"])
def test_explore_goes_straight_back_to_where_it_saw_the_thing(scene, name):
    scene.terrain.biome = lambda at: "desert" if math.hypot(at[0], at[2]) < 20 else "plains"
    scene.fill("pumpkin", (3, 64, 3)).spawn()
    scene.summon("cow", (-3, 64, 3))
    scene.act("say", text="hello")
    carry(scene, (90, 64, 90))
    assert scene.act("say", text="hello").state.remembered[name] == pytest.approx(127, abs=6)
    assert scene.act("explore", object=name).ok
    assert scene.world.tick < 127 * 20 / 4


def test_a_remembered_place_where_the_mob_is_gone_is_forgotten(scene):
    scene.spawn()
    scene.summon("cow", (3, 64, 3))
    scene.act("say", text="hello")
    scene.level.mobs.present.clear()
    carry(scene, (60, 64, 0))
    scene.do(Wait(20))
    scene.world.after(600, lambda: scene.summon("cow", scene.body.position))
    feedback = scene.act("explore", object="cow")
    assert min(math.dist(e.position, (3, 64, 3)) for e in scene.events if isinstance(e, Stepped) and e.tick > 2) < 8
    assert scene.interface.player.places.nearest(["cow"], (3, 64, 3)) != (3, 64, 3)
    assert feedback.ok


@pytest.mark.parametrize(
    ("name", "args", "message"),
    [
        ("attack", {"object": "cow"}, "no cow is in sight"),
        ("attack", {"object": "stone"}, "stone is no mob, and no mob drops it"),
        ("attack", {"object": "cow", "count": 0}, "count: "),
        ("apply", {"object": "milk_bucket"}, "no bucket is held"),
        ("apply", {"object": "stone", "tool": "shears"}, "shears does nothing to stone"),
        ("apply", {"object": "cow", "tool": "bone_meal"}, "bone_meal does nothing to cow"),
        ("farm", {"object": "diamond"}, "diamond is no crop, and nothing lays it"),
        ("farm", {"object": "carrot"}, "no carrot is held to sow"),
        ("farm", {"object": "wheat"}, "no hoe is held"),
        ("farm", {"object": "egg"}, "no chicken is in sight"),
        ("fish", {"object": "diamond"}, "diamond is never caught"),
        ("fish", {}, "no open water is in sight"),
        ("eat", {"object": "dirt"}, "dirt is no food"),
        ("eat", {"object": "bread"}, "not hungry"),
        ("eat", {"object": "cow"}, "no cow is held"),
        ("sleep", {}, "only at night"),
        ("enchant", {"object": "fishing_rod"}, "it takes an enchanting_table"),
        ("enchant", {"object": "fishing_rod", "enchantment": "Sharpness"}, "no table puts sharpness on a fishing_rod"),
        ("store", {"object": "diamond"}, "no diamond is held"),
        ("store", {"object": "dirt", "count": 9}, "only 4 dirt are held"),
        ("store", {"object": "chest"}, "it takes a chest"),
        ("take", {"object": "dirt"}, "no chest is near"),
        ("take", {"object": "cow"}, "cow is no item"),
        ("explore", {"object": "cow", "strategy": "flying"}, "strategy: "),
        ("build", {"blueprint": []}, "blueprint: "),
        ("build", {"blueprint": "a house"}, "blueprint: "),
        ("build", {"blueprint": [[[None]]]}, "blueprint: it names no block"),
        ("build", {"blueprint": [[["bread"]]]}, "bread is no block that can be placed"),
        ("build", {"blueprint": [[["dirt"] * 7]]}, "missing 3 dirt"),
        ("build", {"blueprint": [[["dirt"]]], "at": [0, 64]}, "at: "),
        ("build", {"blueprint": [[["dirt"]]], "at": [900, 64, 0]}, "within 48 blocks"),
        ("build", {"blueprint": [[["dirt"]]], "at": [10**400, 64, 0]}, "within 48 blocks"),
        ("build", {"blueprint": [[["dirt"]]], "at": [2, 67, 0]}, "has nothing to rest on"),
    ],
)
def test_what_cannot_be_done_is_refused_at_once_with_its_cause_and_at_no_cost(scene, name, args, message):
    scene.spawn(dirt=4, bread=1, wheat_seeds=1, fishing_rod=1, chest=1)
    feedback = scene.act(name, **args)
    assert message in fails(feedback)
    assert (feedback.change, scene.world.tick <= 1) == ({}, True)


@pytest.mark.parametrize(
    ("block", "sides"), [("dirt", (25, 1, 1)), ("dirt", (1, 1, 25)), ("dirt", (60,) * 3), ("drit blok", (24,) * 3)]
)
def test_a_blueprint_that_is_too_large_or_all_wrong_is_refused_quickly_and_briefly(scene, block, sides):
    scene.spawn(dirt=64)
    scene.act("say", text="hello")
    start = time.process_time()
    message = fails(scene.act("build", blueprint=[[[block] * sides[2]] * sides[1]] * sides[0]))
    assert time.process_time() - start < 2
    assert message.startswith("blueprint: ")
    assert len(message) < 300


def cells(blueprint, corner=CORNER):
    return {
        (corner[0] + dx, corner[1] + dy, corner[2] + dz): name
        for dy, layer in enumerate(blueprint)
        for dz, row in enumerate(layer)
        for dx, name in enumerate(row)
    }


def assert_builds(scene, blueprint, **extra):
    """With just the blocks that it takes. Nothing else may stand on the ground afterwards."""
    plan = {at: name for at, name in cells(blueprint).items() if name not in (None, "air")}
    scene.spawn(**{name: list(plan.values()).count(name) + extra.pop(name, 0) for name in set(plan.values())}, **extra)
    feedback = scene.act("build", blueprint=blueprint, at=CORNER)
    assert feedback.ok, feedback.message
    around = itertools.product(range(-3, 13), range(64, 66 + len(blueprint)), range(-5, 11))
    assert {at: scene.block(at) for at in around if scene.block(at) != "air"} == plan
    assert feedback.state.health == 20


def assert_walks_off(scene):
    for x, z in itertools.product((-12, 20), repeat=2):
        scene.level.set_block((x, 64, z), "oak_log")
    scene.do(Wait(1))
    assert scene.act("explore", object="log").ok
    assert scene.act("mine", object="log").ok


def pyramid(side, block):
    return [
        [[block if y <= min(x, z) and max(x, z) < side - y else None for x in range(side)] for z in range(side)]
        for y in range((side + 1) // 2)
    ]


def hut(side, height, inside, door="air"):
    wall, room = ["oak_planks"] * side, ["oak_planks", *[inside] * (side - 2), "oak_planks"]
    front = ["oak_planks", door, *wall[2:]]
    return [[front if y < 2 else wall, *[room] * (side - 2), wall] for y in range(height)] + [[wall] * side]


@pytest.mark.parametrize("spare", [0, 32])
def test_build_raises_a_pyramid(scene, spare):
    assert_builds(scene, pyramid(9, "sandstone"), dirt=spare)


@pytest.mark.parametrize(("height", "inside", "spare"), [(3, "air", 0), (3, None, 32), (7, "air", 32), (7, None, 32)])
def test_build_roofs_a_hut_and_leaves_no_scaffold_in_it(scene, height, inside, spare):
    assert_builds(scene, hut(5, height, inside), dirt=spare)
    assert_walks_off(scene)


def test_build_does_not_wall_itself_in(scene):
    assert_builds(scene, hut(7, 3, "air", door="oak_planks"), dirt=8)
    assert_walks_off(scene)
    assert scene.block((3, 64, 0)) == "oak_planks"


@pytest.mark.parametrize(("block", "extra"), [("oak_planks", {"dirt": 16}), ("dirt", {"dirt": 16})])
def test_build_raises_a_tower_higher_than_its_reach_and_gets_down_again(scene, block, extra):
    assert_builds(scene, [[[block]]] * 12, **extra)
    assert scene.body.position[1] == 64


def test_build_cuts_a_hut_into_a_hillside(scene):
    for step in range(5):
        scene.fill("dirt", (3 + step, 64 + step, -9), (16, 64 + step, 14))
    scene.spawn(oak_planks=80, dirt=16)
    feedback = scene.act("build", blueprint=(blueprint := hut(5, 3, "air")), at=CORNER)
    assert feedback.ok, feedback.message
    assert all(scene.block(at) == name for at, name in cells(blueprint).items())


def test_without_blocks_to_stand_on_build_says_so(scene):
    scene.spawn(glass=12)
    message = fails(scene.act("build", blueprint=[[["glass"]]] * 12, at=CORNER))
    assert message.endswith("out of reach; bring spare dirt or cobblestone to stand on")
    assert_walks_off(scene)


def test_build_clears_air_replaces_what_is_wrong_and_leaves_null_alone(scene):
    scene.fill("dirt", (2, 64, 0), (4, 66, 2)).fill("poppy", (5, 64, 0)).fill("short_grass", (5, 64, 1))
    scene.spawn(glass=1)
    blueprint = [[["air"] * 4, ["air", "glass", "air", "air"], ["air", "air", None]], *[[["air"] * 3] * 3] * 2]
    assert scene.act("build", blueprint=blueprint, at=CORNER).ok
    assert all(scene.block(at) == (name or "dirt") for at, name in cells(blueprint).items())


def test_build_digs_out_a_cellar_that_it_cannot_see(scene):
    scene.spawn(stone_pickaxe=1, dirt=8)
    blueprint = [[["air"] * 3] * 3] * 4
    assert scene.act("build", blueprint=blueprint, at=[2, 60, 0]).ok
    assert {scene.block(at) for at in cells(blueprint, [2, 60, 0])} == {"air"}


def test_with_no_corner_given_build_starts_on_the_ground_below_a_ledge(scene):
    scene.fill("stone", (0, 64, 0), (0, 65, 0)).spawn((0, 66, 0), glass=1)
    assert scene.act("build", blueprint=[[["glass"]]]).message == "built 1 blocks from 2, 64, 0"


@pytest.mark.parametrize(
    ("there", "blueprint", "cause"),
    [
        ("air", [[["wheat_seeds"]]], "where a crop needs farmland"),
        ("bedrock", [[["sand"]]], "where the bedrock cannot be dug, or not safely"),
        ("water", [[["air"]]], "where water cannot be broken"),
        ("stone", [[[None]], [["dirt", "sand"]]], "which has nothing to rest on"),
    ],
)
def test_build_says_why_a_block_is_not_as_planned(scene, there, blueprint, cause):
    scene.fill(there, tuple(CORNER)).spawn(wheat_seeds=1, sand=1, dirt=1)
    assert fails(scene.act("build", blueprint=blueprint, at=CORNER)).endswith(cause)


def test_building_what_stands_already_costs_nothing(scene):
    assert_builds(scene, pyramid(3, "cobblestone"))
    start = scene.world.tick
    assert scene.act("build", blueprint=pyramid(3, "cobblestone"), at=CORNER).ok
    assert scene.world.tick == start


def test_build_keeps_a_named_wood_from_where_any_will_do(scene):
    scene.spawn(acacia_planks=1, oak_planks=1, spruce_planks=1)
    assert scene.act("build", blueprint=[[["planks", "acacia_planks", "oak_planks"]]], at=CORNER).ok
    assert scene.block((2, 64, 0)) == "spruce_planks"


COLUMNS = st.lists(st.sampled_from(["cobblestone", "oak_planks", "glass", "sand"]), max_size=7)


@settings(max_examples=12)
@given(st.lists(st.lists(COLUMNS, min_size=3, max_size=3), min_size=1, max_size=3), st.sampled_from(["air", None]))
def test_any_small_blueprint_of_columns_gets_built(resources, rows, gap):
    rows[0][0] = rows[0][0] or ["glass"]
    blueprint = [[[column[y] if y < len(column) else gap for column in row] for row in rows] for y in range(7)]
    assert_builds(Scene(resources), blueprint, dirt=32, stone_pickaxe=1)
