"""Working for an owner in the embedded world: bringing, storing, coming, following and guarding."""

import math

import pytest

from gitm.memory.snapshot import Snapshot
from gitm.objectives.parser import read_objectives
from gitm.objectives.scoring import are_met
from gitm.records.events import Stepped
from gitm.records.plans import Action
from gitm.records.settings import Parts
from gitm.runtime.session import Session
from gitm.runtime.world_factory import PreparedWorld
from gitm.world.embedded.levels.inventory import Slot
from gitm.world.embedded.owner import OwnerBody
from gitm.world.primitives import Toss, Wait
from tests import bases


class Household:
    """A body and its owner Alex in a scene. Steve is an owner too, who is not online."""

    def __init__(self, scene, owner_at, at=(0, 64, 0), **inventory):
        self.scene, self.body, resources = scene, scene.spawn(at, **inventory), scene.resources
        self.owner = OwnerBody(scene.world, "Alex", owner_at)
        prepared = PreparedWorld(scene.world, self.body, owners=("alex", "Steve"), owner=self.owner)
        components = resources.components(None, Parts(), Snapshot())
        self.session = Session(resources, scene.settings, components, prepared, [scene.events.append])
        self.player = self.session.interface.player

    def order(self, text, seconds=300):
        """Return why the order was given up; None if the world shows that it is done."""
        facts = self.scene.resources.facts
        assignment = self.session.submit(read_objectives(facts, text, owners=("Alex", "Steve")))
        self.session.run(self.scene.world.tick + seconds * 20)
        if are_met(facts, assignment.objectives, self.body.status()):
            return None
        return assignment.stop.reason if assignment.stop else "out of time"

    def move_owner(self, at, after=0):
        self.scene.world.after(after, lambda: self.owner.move_to(at))

    @property
    def steps(self):
        return [event for event in self.scene.events if isinstance(event, Stepped)]

    @property
    def gifts(self):
        return self.owner.status().inventory

    @property
    def distance(self):
        return math.dist(self.body.position, self.owner.position)


def test_it_gathers_walks_back_and_hands_over_just_what_was_asked_each_time(scene):
    scene.fill("birch_log", (20, 64, 0), (20, 66, 2))
    house = Household(scene, (0, 64, 0), stick=5)
    assert house.order("bring me 3 logs and 2 sticks") is None
    assert house.gifts == {"birch_log": 3, "stick": 2} and house.distance < 5
    assert house.order("bring me 3 logs") is None
    assert house.gifts == {"birch_log": 6, "stick": 2}


def test_everything_is_all_that_is_not_worn(scene):
    scene.world.difficulty = "normal"
    house = Household(scene, (9, 64, 4), dirt=70, stone_pickaxe=1, iron_boots=1)
    assert house.order("give me everything") is None
    assert house.gifts == {"dirt": 70, "stone_pickaxe": 1} and scene.held == {"iron_boots": 1}
    assert house.order("give me everything") == "Nothing is held."


@pytest.mark.parametrize("size", [1, 2, 3, 5])
def test_it_hands_over_in_a_room_of_any_size(scene, size):
    scene.fill("bedrock", (-1, 63, -1), (size, 66, size + 2)).fill("air", (0, 64, 0), (size - 1, 65, size + 1))
    house = Household(scene, (size // 2, 64, size // 2), diamond=2)
    assert house.order("give me a diamond") is None
    assert house.gifts == scene.held == {"diamond": 1}


def test_a_throw_that_misses_is_fetched_and_made_again(scene):
    house = Household(scene, (3, 64, 0), diamond=1)
    house.move_owner((-12, 64, 8), after=20)
    assert house.order("give me the diamond") is None
    assert house.gifts == {"diamond": 1} and not scene.level.item_entities.piles
    assert [step.primitive for step in house.steps].count("toss") == 2


def test_an_owner_with_no_room_is_told_and_nothing_is_lost(scene, facts):
    house = Household(scene, (3, 64, 0), diamond=1)
    house.owner.inventory.add(Slot.new(facts, "dirt", 36 * 64))
    assert house.order("give me the diamond").startswith("alex did not pick up 1 diamond, so it is kept.")
    assert scene.held == {"diamond": 1}


def test_only_a_pickup_by_the_one_whom_it_was_thrown_to_counts(scene):
    house = Household(scene, (3, 64, 0), stick=3)
    for to, deeds in ((None, 0), ("Steve", 0), ("ALEX", 1)):
        scene.do(Toss("stick", 1, (1, 0, 0), to=to))
        assert "give stick" not in house.body.status().deeds
        scene.do(Wait(60))
        assert house.body.status().deeds.get("give stick", 0) == deeds
    assert house.gifts == {"stick": 3}


def test_for_an_owner_who_is_offline_it_goes_home_says_so_and_keeps_the_items(scene):
    house = Household(scene, (3, 64, 0), diamond=1)
    house.player.base.set_home((30, 64, 0))
    assert house.order("give Steve a diamond") == "Steve is not online. The items are kept."
    assert scene.held == {"diamond": 1} and house.body.position[0] >= 28


def test_it_does_not_see_an_owner_through_a_wall_and_asks_where_to_go(scene):
    scene.fill("bedrock", (10, 64, -30), (10, 70, 30))
    house = Household(scene, (14, 64, 0))
    assert house.player.people.meant_by_here("Alex") is None
    assert 'say where to go: "come to X Y Z"' in house.order("come here")
    assert house.body.position == (0, 64, 0)
    house.player.people.note_position("Alex", (14, 64, 2))
    assert house.order("come here") is None and house.distance <= 4


def test_it_looks_where_the_owner_was_last_seen_and_then_at_home(scene):
    house = Household(scene, (20, 64, 0), bread=1)
    house.player.base.set_home((-80, 64, 0))
    assert house.player.people.meant_by_here("ALEX") == (20, 64, 0)
    house.owner.move_to((-85, 64, 5))
    assert house.order("bring me a bread") is None
    assert max(step.position[0] for step in house.steps) == 20


@pytest.mark.parametrize("last_seen", [(-7, 64, 0), (12, 64, 3)], ids=["at its door", "elsewhere"])
def test_it_looks_into_the_houses_at_home_and_shuts_their_doors(scene, last_seen):
    bases.build(scene.world, bases.HOME)
    house = Household(scene, last_seen, bread=1)
    house.player.base.set_home(bases.HOME)
    assert house.player.people.meant_by_here("Alex") == last_seen
    house.owner.move_to((-7, 64, -4))
    assert house.order("give me a bread") is None
    assert house.gifts == {"bread": 1} and not bases.changed(scene.world, bases.HOME)


def test_it_follows_an_owner_who_walks_on(scene):
    house = Household(scene, (2, 64, 0))
    gaps = []
    for step in range(60):
        house.move_owner((2 + min(step, 30), 64, max(0, step - 30)), after=6 * step)
        scene.world.after(6 * step, lambda: gaps.append(house.distance))
    assert house.order("follow me for 25 seconds") is None
    assert max(gaps) < 9 and house.distance <= 4 and 24 * 20 <= scene.world.tick < 35 * 20
    assert house.order("follow me", seconds=700) == "out of time"


def test_it_guards_against_monsters_near_the_owner_and_leaves_the_others_alone(scene):
    scene.world.difficulty = "normal"
    scene.set_time(14000)
    house = Household(scene, (2, 64, 0), iron_sword=1)
    for name, at in (("zombie", (10, 64, 0)), ("zombie", (2, 64, 25)), ("cow", (4, 64, 2)), ("enderman", (2, 64, -6))):
        scene.summon(name, at)
    assert house.order("guard me for 30 seconds") is None
    assert sorted(mob.name for mob in house.body.creatures()) == ["cow", "enderman", "zombie"]
    assert house.distance <= 4


def test_it_makes_a_chest_if_it_has_none_and_takes_from_it(scene):
    house = Household(scene, (9, 64, 9), oak_planks=12, bread=5, dirt=3)
    assert house.order("put 4 bread in a chest") is None
    assert house.order("take 3 bread from the chest") is None
    assert house.order("put everything away") is None
    assert [chest.counts["bread"] for chest in scene.level.chests.values()] == [5] and not scene.held
    assert house.order("take the dirt from the chest") is None and scene.held == {"dirt": 3}
    assert "hold no more bread" in house.order("take 9 bread from the chest")


def test_an_action_for_someone_who_is_no_owner_is_refused(scene):
    house = Household(scene, (3, 64, 0), diamond=1)
    feedback = house.session.act(Action(name="deliver", args={"object": "diamond", "to": "Mallory"}), 1000)
    assert (feedback.ok, feedback.message) == (False, "no owner is called 'Mallory'; there is alex, Steve")
