"""Finding a mob close by and keeping after it; and what a hunt or a pour takes along."""

from gitm.agent.goal_sources.outlook import Outlook
from gitm.agent.goal_sources.provisions import provisions
from gitm.decomposer.goal_tree import GoalTree, Node
from gitm.interface.perception.targets.mob_target import MobTarget
from gitm.interface.perception.trackers.mob_tracker import MAX_ESCAPES
from gitm.records.plans import Goal, Objective, State
from gitm.world.embedded.levels.inventory import Slot


def test_a_look_around_finds_the_pig_behind_a_wall_and_gives_up_near_where_it_began(scene):
    scene.fill("bedrock", (-2, 64, -2), (-2, 66, 2)).spawn()
    scene.summon("pig", (-3, 64, 0))
    assert not scene.act("attack", object="pig").ok
    assert scene.act("explore", object="pig", strategy="around").ok
    missed = scene.act("explore", object="cow", strategy="around")
    assert (missed.message, max(map(abs, missed.state.position[::2])) < 20) == ("saw no cow close by", True)


def test_a_mob_that_slips_from_sight_is_given_up_only_after_several_tries(scene):
    scene.spawn()
    scene.summon("pig", (6, 64, 0))
    scene.act("wait", seconds=1)
    mob_target = MobTarget(scene.interface.player, "pig")
    pig = mob_target.choose()
    hidden = scene.level.mobs.present.pop(pig.id)
    for _ in range(MAX_ESCAPES - 1):
        mob_target.give_up(pig)
    assert mob_target.choose().id == hidden.id
    mob_target.give_up(pig)
    assert mob_target.choose() is None


def test_a_second_sword_is_made_while_waiting_for_a_nights_hunt(facts):
    hunt = GoalTree([Node(Goal(object="bone", count=8, method="hunt", source=("skeleton",)))])
    state = State(inventory={"stone_sword": 1, "cooked_beef": 10}, uses={"stone_sword": 100})
    by_day, at_night = state, state.model_copy(update={"time_of_day": 14000})
    errands = [list(provisions(facts, now, hunt, Outlook.of(facts, now, hunt), {})) for now in (by_day, at_night)]
    assert errands == [[Objective(name="stone_sword", count=2)], []]


def test_held_lava_is_poured_into_a_hole_to_make_obsidian(scene):
    scene.spawn(lava_bucket=1, water_bucket=1, diamond_pickaxe=1)
    result = scene.solve("obsidian", 60)
    assert (result.success, scene.body.status().health) == (True, 20)


def test_a_hunt_goes_back_for_what_a_monster_dropped_out_of_sight(scene):
    scene.spawn(diamond_sword=1)
    scene.world.difficulty = "normal"
    scene.summon("spider", (3, 64, 0))
    assert scene.act("attack", object="spider").ok
    fell_at = scene.interface.player.mobs.last_hit_at
    assert scene.act("go_to", at=[-25, 64, 0]).ok
    scene.level.item_entities.drop(Slot("string", 2, 0), fell_at)
    assert scene.act("attack", object="string", count=2).ok
