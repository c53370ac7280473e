"""An agent that lives in a world: its chests, its things after a death, and its food while idle."""

from dataclasses import replace

import pytest

from gitm.agent.assignment import GoalSource
from gitm.agent.goal_sources.idle_upkeep import IdleUpkeep
from gitm.interface.living.chests import give_chest
from gitm.interface.living.recovery import Death, why_not_go_back
from gitm.memory.snapshot import Snapshot
from gitm.objectives.parser import read_objectives
from gitm.records.events import ActionStarted, Died
from gitm.records.settings import Parts
from gitm.runtime.session import Session
from gitm.runtime.world_factory import PreparedWorld
from gitm.world.embedded.levels.inventory import Inventory, Slot
from gitm.world.primitives import Wait
from tests.model_server import in_turn, plan, sensible, serving, settings

MINUTE = 1200  # ticks
CHEST, OTHERS = (4, 64, 0), (0, 64, 2)
GEAR = {"iron_pickaxe": 1, "diamond": 3, "dirt": 10}


def live(scene, model=None, **inventory):
    """Open a session as a guest with an owner."""
    components = scene.resources.components(model, Parts(), Snapshot(), learns=True)
    as_guest = scene.settings.model_copy(update={"server": "localhost"})
    world = PreparedWorld(scene.world, scene.spawn(**inventory))
    session = Session(scene.resources, as_guest, components, world, [scene.events.append])
    scene.interface = session.interface
    session.interface.player.base.set_owners(["Alex"])
    return session, session.interface.player


def stock(scene, at, **items):
    scene.level.chests[at] = chest = Inventory(scene.resources.facts, 27)
    for item, count in items.items():
        chest.add(Slot.new(scene.resources.facts, item, count))


def contents(scene, at):
    return dict(scene.level.chests[at].counts)


def order(scene, session, text):
    assignment = session.submit(read_objectives(scene.resources.facts, text))
    session.run(scene.world.tick + 10 * MINUTE)
    assert assignment.stop is None


def actions(scene):
    return [event.action.name for event in scene.events if isinstance(event, ActionStarted)]


def test_it_opens_only_the_chest_that_it_was_given(scene):
    scene.put("chest", [CHEST, OTHERS])
    _, player = live(scene, stick=5)
    stock(scene, OTHERS, coal=9)
    assert scene.act("store", object="stick").message == "it was given no chest, and holds none to place"
    assert give_chest(player, (5, 64, 1)) == CHEST
    assert scene.act("store", object="stick", count=3).state.stored == {"stick": 3}
    assert not scene.act("take", object="coal").ok
    assert scene.act("take", object="stick", count=2).state.stored == {"stick": 1}
    assert (contents(scene, CHEST), contents(scene, OTHERS)) == ({"stick": 1}, {"coal": 9})


def test_which_chest_an_owner_means(scene):
    scene.put("chest", [CHEST, (9, 60, 0)])
    _, player = live(scene)
    assert give_chest(player, (30, 64, 0)) is None
    assert give_chest(player, (0, 64, 3), exact=True) is None
    assert give_chest(player, (9, 61, 0)) == CHEST  # and not the buried one
    assert give_chest(player, (4, 65, 0), exact=True) == CHEST
    assert give_chest(player, (400, 64, 0), exact=True) == (400, 64, 0)


def test_in_a_storeroom_it_is_given_the_chest_that_is_meant_and_not_one_nearer_to_itself(scene):
    scene.put("chest", [(x, y, z) for x in (-2, 2) for y in (64, 65, 66) for z in range(-6, 7)])
    scene.fill("chest", meant := (0, 64, 12))
    _, player = live(scene)
    assert give_chest(player, (0, 64, 11)) == give_chest(player, meant, exact=True) == meant


def test_a_double_chest_is_one_chest(scene):
    scene.set("chest", CHEST, facing="north", type="left").set("chest", (5, 64, 0), facing="north", type="right")
    _, player = live(scene)
    stock(scene, (5, 64, 0), coal=9)
    assert give_chest(player, CHEST) == give_chest(player, (6, 64, 0)) == CHEST
    assert scene.act("take", object="coal").state.stored == {"coal": 8}


def test_it_fills_the_chest_that_was_given_last_and_then_the_others(scene):
    scene.put("chest", [CHEST, OTHERS])
    _, player = live(scene, stick=70)
    stock(scene, CHEST, dirt=26 * 64)
    player.base.give_chest(OTHERS)
    player.base.give_chest(CHEST)
    assert scene.act("store", object="stick").ok
    assert (contents(scene, CHEST)["stick"], contents(scene, OTHERS)) == (64, {"stick": 6})


def test_it_walks_to_a_far_chest_in_a_hut(scene):
    scene.fill("oak_planks", (70, 64, -3), (76, 67, 3)).fill("air", (71, 64, -2), (75, 66, 2))
    scene.fill("air", (76, 64, 0), (76, 65, 0)).fill("chest", chest := (71, 64, 0))
    _, player = live(scene, stick=5, chest=1)
    player.base.give_chest(chest)
    assert scene.act("store", object="stick").ok
    assert (contents(scene, chest), scene.held) == ({"stick": 5}, {"chest": 1})


def test_it_places_a_chest_of_its_own_but_not_beside_another(scene):
    scene.fill("chest", OTHERS)
    _, player = live(scene, stick=5, chest=1)
    assert "could join someone else's" in scene.act("store", object="stick").message
    scene.act("go_to", at=[10, 64, 0])
    assert scene.act("store", object="stick").ok
    assert list(player.base.chests.values()) == [{"stick": 5}]


def test_its_first_chest_goes_near_home(scene):
    _, player = live(scene, stick=5, chest=1)
    player.base.set_home((80, 64, 0))
    assert scene.act("store", object="stick").ok
    assert 40 < next(iter(player.base.chests))[0] < 56


def test_it_looks_what_was_put_into_its_chest_before_it_gathers_and_remembers_no_plan_of_that(scene):
    scene.fill("chest", CHEST).tree((-5, 64, 0))
    session, player = live(scene)
    player.base.note_chest(CHEST, {})
    stock(scene, CHEST, iron_ingot=5, stick=2, crafting_table=1)
    order(scene, session, "iron pickaxe")
    assert actions(scene) == ["look_in_chests", "take", "take", "take", "craft"]
    assert contents(scene, CHEST) == player.base.chests[CHEST] == {"iron_ingot": 2}
    assert not session.components.memory.plans("iron_ingot")


def test_a_model_plans_with_the_chest_too(scene):
    scene.fill("chest", CHEST)
    take = plan(("take", {"object": "oak_planks", "count": 2}))
    with serving(in_turn(take, to="Method: take")) as (url, requests):
        session, player = live(scene, settings(url))
        stock(scene, CHEST, oak_planks=5)
        give_chest(player, CHEST)
        order(scene, session, "4 sticks")
    assert scene.held == {"stick": 4}
    assert "In your chests: 5 oak_planks" in str(requests)


@pytest.mark.parametrize("fault", ["emptied", "gone", "walled in"])
def test_it_gathers_after_all_if_the_chest_fails_it(scene, fault):
    scene.tree((64, 64, 5)).fill("bedrock" if fault == "walled in" else "air", (69, 64, -1), (71, 65, 1))
    scene.fill("air" if fault == "gone" else "chest", chest := (70, 64, 0))
    session, player = live(scene)
    player.base.note_chest(chest, {"oak_log": 9})
    order(scene, session, "2 logs")
    assert actions(scene).count("take") == 1
    assert scene.held["oak_log"] == 2
    assert not session.observe().stored


def kill(scene):
    scene.body.vitals.hurt(100, "fall")
    scene.body._die()


def die_on_the_way(scene, session):
    """Kill the body when it first gets 20 blocks out."""

    def listen(event):
        if scene.body.position[0] >= 20 and not scene.body.status().deaths:
            kill(scene)

    session.listeners.append(listen)
    return scene.act("go_to", at=[40, 64, 0])


def test_it_fetches_its_things_after_a_death(scene):
    session, player = live(scene, **GEAR)
    feedback = die_on_the_way(scene, session)
    assert not feedback.ok
    assert feedback.message.endswith("went back for its things and got back 14 of 14 items")
    assert feedback.state.inventory == GEAR
    assert player.base.notices()[0].endswith("went back for my things and got back 14 of 14 items.")


def test_it_does_not_go_back_twice(scene):
    session, player = live(scene, **GEAR)

    def listen(event):
        if scene.body.position[0] >= 15 - 5 * scene.body.status().deaths and "diamond" in scene.held:
            kill(scene)

    session.listeners.append(listen)
    scene.act("go_to", at=[40, 64, 0])
    scene.act("wait", seconds=5)
    assert (scene.body.status().deaths, actions(scene).count("recover")) == (2, 1)
    assert any("I died going back" in notice for notice in player.base.notices())


ARMOUR = {"iron_chestplate": 1, "iron_leggings": 1, "iron_helmet": 1, "iron_boots": 1, "ender_eye": 14}
JUNK = ("granite", "diorite", "andesite", "tuff", "sand", "gravel", "bone", "leather", "feather", "clay_ball")


def test_on_a_task_it_goes_back_with_a_kit_for_much_work_that_lies_far_off(scene):
    scene.spawn(**dict.fromkeys(JUNK, 192), **ARMOUR)
    scene.act("go_to", at=[300, 64, 0])
    scene.interface.keep({"ender_eye": 1})
    kill(scene)
    assert scene.act("wait", seconds=300).state.lost_in == "overworld"
    assert scene.act("wait", seconds=100).state.lost_in == "overworld" and "recover" not in actions(scene)
    for item in ("stone_pickaxe", "stone_sword", "oak_log", "cooked_beef", "dirt", "stick", "furnace", "coal"):
        scene.body.inventory.add(Slot.new(scene.resources.facts, item, 1))
    feedback = scene.act("wait", seconds=1)
    assert feedback.message.endswith("got back 18 of 18 items") and feedback.state.lost_in is None


@pytest.mark.parametrize("start", [64, 56])
def test_a_far_and_deep_place_is_reached_overland(scene, start):
    scene.fill("air", (0, start, 0), (0, start + 1, 0)).spawn((0, start, 0), iron_pickaxe=1, dirt=16)
    feedback = scene.act("go_to", at=[200, 20, 0])
    assert feedback.ok and feedback.state.uses["iron_pickaxe"] > 160


def test_on_a_task_it_does_not_go_back_for_little(scene):
    session, player = live(scene, **GEAR)
    player.base.set_owners([])
    assert die_on_the_way(scene, session).message == "died, and lost everything that was held"
    assert actions(scene) == ["go_to"]


@pytest.mark.parametrize(
    ("changes", "monsters", "time", "reason"),
    [
        ({}, 0, 0, None),
        ({"cause": "lava"}, 0, 0, "the lava has taken them"),
        ({"position": (900, 64, 0)}, 0, 0, "they would vanish before I got there"),
        ({"lost": {"dirt": 9, "stick": 2}}, 0, 0, "they are not worth the trip"),
        ({"cause": "zombie"}, 2, 15000, "they are not worth the trip at night among monsters"),
        ({"cause": "zombie", "lost": {"diamond_pickaxe": 1, "diamond": 9}}, 1, 15000, None),
    ],
)
def test_it_weighs_the_things_against_the_risk(scene, changes, monsters, time, reason):
    scene.world.difficulty = "normal"
    scene.set_time(time)
    _, player = live(scene)
    event = replace(Died(0, (100, 64, 0), "fall", {"iron_pickaxe": 1}), **changes)
    assert why_not_go_back(player, Death(event, monsters)) == reason


class Idle(GoalSource):
    def __init__(self, interface):
        self.interface, self.upkeep = interface, IdleUpkeep(interface)

    def assignments(self):
        while True:
            yield from self.interface.player.do(Wait(20))
            yield from self.interface.recover()
            yield from self.upkeep.errand(until=lambda: False)


def idle(scene, session, minutes=1):
    session.run(scene.world.tick + minutes * MINUTE, sources=[Idle(session.interface)])


def test_it_fetches_its_things_while_idle(scene):
    session, _ = live(scene, **GEAR)
    scene.act("go_to", at=[20, 64, 0])
    kill(scene)
    idle(scene, session)
    assert (scene.body.status().deaths, scene.held) == (1, GEAR)


def test_idle_and_hungry_it_eats_from_its_chest_but_not_the_golden_apples(scene):
    scene.fill("chest", CHEST)
    session, player = live(scene)
    stock(scene, CHEST, golden_carrot=3, bread=9)
    give_chest(player, CHEST)
    idle(scene, session)
    assert actions(scene) == []
    scene.set_food(6)
    idle(scene, session)
    assert contents(scene, CHEST) == {"golden_carrot": 3, "bread": 5}
    assert scene.body.status().food > 6


def test_idle_and_hungry_it_hunts_without_asking_its_model(scene):
    with serving(sensible) as (url, requests):
        session, _ = live(scene, settings(url))
        for z in range(3):
            scene.summon("cow", (8, 64, 3 * z))
        scene.set_food(6)
        idle(scene, session)
    assert scene.body.status().food > 6
    assert not requests


@pytest.mark.parametrize(("y", "goes_back"), [(31, False), (40, True)])
def test_it_does_not_go_back_after_a_deadly_fall_into_the_lava_sea(nether, y, goes_back):
    nether.spawn(**ARMOUR)
    nether.act("wait", seconds=1)
    nether.interface.keep({"ender_eye": 1})
    nether.body.move_to((200, y, 0))
    kill(nether)
    nether.act("wait", seconds=1)
    assert ("recover" in actions(nether)) == goes_back
