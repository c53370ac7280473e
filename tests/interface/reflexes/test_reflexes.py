from collections import Counter

import pytest

from gitm.records.events import MobsSeen, Reacted
from gitm.world.mechanics.legality import require
from gitm.world.primitives import Move

DUSK = 12600  # nothing burns any more, and it is too early to take shelter


@pytest.fixture
def night(scene):
    scene.world.difficulty = "normal"
    scene.set_time(DUSK)
    return scene


def smelt(scene, count=2):
    """An action that keeps the body in one place for a while."""
    return scene.act("smelt", object="iron_ingot", count=count)


def smith(scene, **inventory):
    return scene.spawn(furnace=1, raw_iron=8, coal=1, **inventory)


def ambush(scene, name, at, after=0):
    scene.world.after(after, lambda: scene.level.mobs.summon(name, at))


def reflexes(scene, feedback):
    """Those of the first action, on which the trace and the feedback must agree."""
    events = [event for event in scene.events if isinstance(event, Reacted)]
    assert Counter(event.reflex for event in events if event.kind == "reflex") == feedback.reflexes
    return set(feedback.reflexes)


@pytest.mark.parametrize(("food", "health", "eats"), [(8, 20, True), (9, 20, False), (17, 15, True)])
def test_it_eats_when_hungry_or_when_a_wound_will_not_heal(scene, food, health, eats):
    smith(scene, bread=3).vitals.health = health
    scene.set_food(food)
    feedback = smelt(scene, 1)
    assert (feedback.ok, reflexes(scene, feedback)) == (True, {"eat bread"} if eats else set())
    assert ("bread" in feedback.change) == eats


@pytest.mark.parametrize(("health", "left"), [(20, 1), (5, 0)])
def test_it_eats_what_a_goal_needs_only_when_near_death(scene, health, left):
    smith(scene, bread=1, spider_eye=1)
    scene.act("say", text="hello")
    scene.interface.keep({"bread": 1})
    scene.set_food(4)
    scene.body.vitals.health = health
    smelt(scene, 1)
    assert (scene.held.get("bread", 0), scene.held["spider_eye"]) == (left, 1)


@pytest.mark.parametrize("name", ["zombie", "spider", "skeleton", "slime"])
def test_it_fights_off_a_mob_and_finishes_its_smelting(night, name):
    smith(night, stone_sword=1)
    ambush(night, name, (-9, 64, 2), after=60)
    feedback = smelt(night, 4)
    assert (feedback.message, feedback.change["iron_ingot"]) == ("made 4 iron_ingot", 4)
    assert reflexes(night, feedback) == {f"fight {name}"}
    assert not night.body.creatures()


def test_a_craft_that_a_fight_breaks_into_makes_no_more_and_no_less(night):
    night.spawn(crafting_table=1, oak_planks=8 * 20, stone_sword=1)
    ambush(night, "skeleton", (-12, 64, 2), after=20)
    feedback = night.act("craft", object="chest", count=20)
    assert reflexes(night, feedback) == {"fight skeleton"}
    assert (feedback.ok, night.held["chest"], night.held.get("oak_planks")) == (True, 20, None)


def test_after_a_fight_it_mines_on_with_the_pickaxe(night):
    night.fill("iron_ore", (2, 64, -1), (2, 64, 2)).spawn(stone_pickaxe=1, stone_sword=1)
    ambush(night, "zombie", (-3, 64, 0), after=10)
    feedback = night.act("mine", object="raw_iron", count=4)
    assert reflexes(night, feedback) == {"fight zombie"}
    assert (feedback.ok, night.held["raw_iron"]) == (True, 4)


@pytest.mark.parametrize(
    ("name", "args", "change"),
    [
        ("eat", {}, {"bread": -1}),
        ("fish", {"object": "cod"}, {"cod": 1}),
        ("sleep", {}, {"white_bed": -1}),
        ("store", {"object": "bread"}, {"bread": -1}),
        ("enchant", {"object": "book"}, {"enchanted_book": 1}),
        ("apply", {"object": "water_bucket"}, {"water_bucket": 1}),
        ("place", {"object": "chest"}, {"chest": -1}),
        ("equip", {"object": "iron_boots"}, {}),
        ("build", {"blueprint": [[["glass"] * 3] * 3] * 2, "at": [-4, 64, 2]}, {"glass": -18}),
    ],
)
def test_any_action_comes_through_a_fight(night, name, args, change):
    things = dict.fromkeys(["bread", "fishing_rod", "white_bed", "chest", "enchanting_table", "book", "bucket"], 1)
    night.fill("water", (3, 62, -2), (7, 63, 2))
    night.spawn(iron_sword=1, iron_boots=1, glass=18, lapis_lazuli=3, experience=200, **things)
    night.set_food(16)
    night.world.after(
        2, lambda: (night.world.level("overworld").mobs.summon("zombie", (-2, 64, 0)), night.world.alert())
    )
    feedback = night.act(name, **args)
    assert "fight zombie" in reflexes(night, feedback)
    assert feedback.ok, feedback.message
    assert change.items() <= feedback.change.items()


@pytest.mark.parametrize("weapon", ["stone_sword", "stick"])
def test_it_keeps_out_of_a_creepers_blast(night, weapon):
    smith(night, **{weapon: 1})
    ambush(night, "creeper", (-9, 64, 0), after=40)
    feedback = smelt(night, 3)
    assert "flee creeper" in reflexes(night, feedback)
    assert feedback.ok, feedback.message
    assert min(event.health for event in night.events if event.kind == "step") >= 15


def test_near_death_among_archers_it_shuts_itself_in_and_heals(night):
    smith(night, dirt=16, cooked_beef=4).vitals.health = 9
    night.set_food(19)
    for at in [(-9, 64, 0), (0, 64, 9)]:
        ambush(night, "skeleton", at)
    night.world.after(400, night.world.level("overworld").mobs.present.clear)
    feedback = smelt(night)
    assert "flee skeleton" in reflexes(night, feedback)
    assert (feedback.ok, night.body.status().deaths) == (True, 0)
    assert feedback.state.health >= 16
    assert sum(event.kind == "step" and event.primitive.endswith("dirt") for event in night.events) >= 1


def test_it_puts_on_the_best_armour_that_it_has(night):
    smith(night, leather_helmet=1, iron_helmet=1, iron_boots=1)
    feedback = smelt(night, 1)
    assert {"wear iron_helmet", "wear iron_boots"} <= reflexes(night, feedback)
    assert sorted(night.body.status().worn) == ["iron_boots", "iron_helmet"]


@pytest.mark.parametrize("dirt", [0, 8])
def test_it_gets_clear_of_lava_that_flows_up_to_it(scene, dirt):
    smith(scene, dirt=dirt)
    scene.world.after(40, lambda: scene.level.fluids.pour((0, 64, 3), "lava"))
    feedback = smelt(scene)
    assert "step back from lava" in reflexes(scene, feedback)
    assert min(event.health for event in scene.events if event.kind == "step") == 20
    assert feedback.ok


def test_it_gets_unstuck_where_its_moves_are_refused(scene):
    scene.fill("oak_log", (12, 64, 0)).spawn(dirt=4)
    move = scene.body._rules[Move]

    def snagged(primitive):
        require(scene.body.position != (0, 64, 0), "it is snagged")
        return move(primitive)

    scene.body._rules[Move] = snagged
    feedback = scene.act("mine", object="log")
    assert (feedback.ok, reflexes(scene, feedback)) == (True, {"get unstuck"})


def test_a_death_ends_the_action_and_says_so(night):
    smith(night)
    night.world.after(50, lambda: night.body.attacked(30, night.resources.facts.mobs["creeper"]))
    assert smelt(night).message == "died, and lost everything that was held"


@pytest.mark.parametrize(("wall", "seen"), [("stone", False), ("glass", True)])
def test_a_mob_behind_a_wall_is_neither_seen_nor_remembered_nor_feared(night, wall, seen):
    smith(night.fill(wall, (-2, 64, -9), (-2, 70, 9)), stone_sword=1)
    night.summon("zombie", (-3, 64, 0))
    night.summon("cow", (-5, 64, 0))
    feedback = smelt(night, 1)
    traced = any(isinstance(event, MobsSeen) for event in night.events)
    assert (traced, "zombie" in feedback.state.nearby, "cow" in feedback.state.remembered) == (seen,) * 3
    assert feedback.ok
    assert seen or not feedback.reflexes


def test_a_mob_behind_a_hill_some_way_off_is_not_seen(scene):
    scene.fill("stone", (20, 64, -40), (20, 80, 40)).spawn()
    scene.summon("cow", (40, 64, 0))
    assert not scene.act("attack", object="cow").ok
    assert not any(isinstance(event, MobsSeen) for event in scene.events)


def test_an_item_that_is_dropped_out_of_sight_is_not_known(scene):
    scene.spawn()
    scene.act("say", text="hello")
    for y in range(64, 68):
        for z in range(-5, 6):
            scene.level.set_block((2, y, z), "stone")
    scene.level.mobs.hurt(scene.level.mobs.summon("cow", (4, 64, 0)), 100)
    assert scene.act("attack", object="beef").change == {}


def test_unarmed_it_sits_out_the_night_in_a_pit_and_then_goes_on(night):
    night.set_time(22000)
    night.fill("oak_log", (12, 64, 0)).spawn()
    ambush(night, "zombie", (-9, 64, 0), after=200)
    feedback = night.act("mine", object="log")
    assert "take shelter" in reflexes(night, feedback)
    assert (feedback.ok, feedback.state.health, night.world.day) == (True, 20, 1)


def test_unarmed_at_night_it_goes_to_bed_when_told_to(night):
    night.set_time(14000)
    night.spawn(white_bed=1)
    assert night.act("sleep").message == "slept until morning"
    assert night.world.tick < 400


@pytest.mark.parametrize("mob", ["zombie", "creeper"])
def test_a_monster_that_cannot_get_at_it_does_not_keep_it_from_its_work(scene, mob):
    scene.world.difficulty = "normal"
    scene.fill("oak_log", (-1, 64, 0)).fill("stone", (4, 64, 0)).spawn()
    scene.summon(mob, (4, 65, 0))
    scene.set_time(12600)
    feedback = scene.act("mine", object="log")
    assert (feedback.ok, sum(feedback.reflexes.values())) == (True, 1)
    assert scene.world.tick < 200
