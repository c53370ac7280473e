import pytest

from gitm.agent.assignment import Assignment
from gitm.agent.goal_sources import gear
from gitm.agent.goal_sources.upkeep import next_errand
from gitm.decomposer.objectives import goal_tree
from gitm.game.palette import shifted
from gitm.interface.supplies import is_armed
from gitm.memory.snapshot import Snapshot
from gitm.objectives.parser import read_objectives
from gitm.records.events import Planned
from gitm.records.plans import Sighting, State
from gitm.records.settings import Parts
from gitm.runtime.episode import Episode, EpisodeSession
from gitm.runtime.world_factory import PreparedWorld
from gitm.tasks.checks.counts import CountCheck
from gitm.tasks.task import Task
from gitm.world.primitives import DONE

FED = {"stone_sword": 1, "stone_pickaxe": 1, "cooked_beef": 10, "cobblestone": 30, "torch": 8, "oak_planks": 12}
ALL_IRON = {*gear.FULL_KIT}


def errand(resources, goal, *, held=FED, elapsed=0, left=7200, **fields):
    """The items that the next errand is to end in."""
    facts, components = resources.facts, resources.components(None, Parts(reuse=False), Snapshot())
    uses = {item: held[item] * facts.items[item].durability for item in held if facts.items[item].tool}
    state = State(inventory=held, uses=uses, **fields)
    assignment = Assignment(read_objectives(facts, goal), deadline=20 * (elapsed + left))
    assignment.state.started = 0
    tree = goal_tree(facts, components.decomposer, assignment.objectives, state)
    assignment.state.working(tree.steps[0]).fruitless = int(elapsed > 0)
    routine = next_errand(facts, components, assignment, tree, lambda: state, 20 * elapsed)
    try:
        request = next(routine)
        while True:
            request.work()
            request = routine.send(DONE)
    except StopIteration as stop:
        return {root.goal.object for root in stop.value.roots} if stop.value else set()


def test_the_longer_the_wait_for_the_night_the_more_gear_is_made(resources):
    made = [errand(resources, "string", time_of_day=time) for time in (0, 5000, 11000, 14000)]
    assert made[0] > made[1] > made[2] > made[3] == set()
    assert made[2] == {*gear.ESSENTIALS}


def test_no_gear_is_mined_for_if_the_time_limit_comes_before_the_night(resources):
    assert errand(resources, "string", left=600) == set()


def test_a_diamond_is_not_held_up_for_gear_unless_the_search_drags_on(resources):
    held = FED | {"iron_pickaxe": 1, "iron_ingot": 6, "coal": 5, "crafting_table": 1}
    below = {"held": held, "underground": True, "position": (0, -50, 0)}
    assert errand(resources, "diamond", elapsed=500, **below) == set()
    assert errand(resources, "diamond", elapsed=1500, **below) == {*gear.FOR_THE_DEEP}


def test_wounded_and_without_food_it_climbs_out_for_meat_only_if_its_work_is_not_deep(resources):
    held = {"stone_sword": 1, "iron_pickaxe": 1, "stone_pickaxe": 2, "oak_planks": 12, "crafting_table": 1}
    below = {"held": held, "underground": True, "position": (0, -50, 0), "health": 7, "food": 15}
    assert errand(resources, "diamond", **below) == set()
    assert errand(resources, "sand", **below) & set(resources.facts.groups["meat"])


@pytest.mark.parametrize(("goal", "made"), [("anvil", {"shield"}), ("iron helmet", {"shield"}), ("diamond", set())])
def test_a_job_that_takes_much_iron_gives_its_first_ore_for_a_shield(resources, goal, made):
    held = FED | {"raw_iron": 1, "coal": 8, "crafting_table": 1, "oak_log": 5}
    assert errand(resources, goal, held=held, underground=True, position=(0, 16, 0)) == made


def test_the_wood_for_that_shield_is_cut_before_the_descent(resources):
    def cut(logs):
        held, trees = FED | {"oak_planks": 0, "coal": 8, "oak_log": logs}, {"oak_log": Sighting(count=9, distance=5)}
        return errand(resources, "cauldron", held={item: n for item, n in held.items() if n}, nearby=trees)

    assert (cut(4), cut(6)) == ({"oak_log"}, set())


def test_gear_takes_only_the_iron_that_the_goal_can_spare(resources):
    def made(ingots):
        held = FED | {"iron_ingot": ingots, "crafting_table": 1}
        return errand(resources, "iron block and string", held=held, time_of_day=14000)

    assert (made(9), made(10)) == (set(), {"shield"})


@pytest.mark.parametrize(
    ("held", "nearby", "made"),
    [
        ({"bucket": 1}, "water", "water_bucket"),
        ({"torch": 0, "coal": 2}, "dirt", "torch"),
        ({"string": 3, "arrow": 6, "crafting_table": 1}, "dirt", "bow"),
        ({"cobblestone": 2}, "dirt", "dirt"),
    ],
)
def test_before_a_hunt_it_takes_what_is_at_hand(resources, held, nearby, made):
    held = {item: count for item, count in (FED | held).items() if count}
    nearby = {nearby: Sighting(distance=3, count=50)}
    assert errand(resources, "bone", held=held, nearby=nearby, time_of_day=14000) == {made}


@pytest.mark.parametrize("checks", [(), (CountCheck(check="count", deed="craft", least=0, most=1),)])
def test_waiting_to_kill_a_zombie_it_arms_itself_unless_the_task_has_constraints(scene, checks):
    scene.world.difficulty = "normal"
    scene.spawn(iron_ingot=27, crafting_table=1, water_bucket=1, **FED)
    scene.set_time(12000)
    scene.world.after(1000, lambda: scene.summon("zombie", shifted(scene.body.position, 3, 0, 0)))
    resources, settings = scene.resources, scene.settings.model_copy(update={"time_limit": 90})
    task = Task(id="hunt", wants=read_objectives(resources.facts, "kill a zombie"), checks=checks)
    episode = Episode(resources, task, settings, 0, resources.components(None, Parts(reuse=False), Snapshot()))
    assert (
        EpisodeSession(episode, PreparedWorld(scene.world, scene.body, block_at=scene.block, placed=dict))
        .play()
        .success
    )
    assert ALL_IRON & set(scene.held) == (set() if checks else ALL_IRON - {"bucket"})
    assert len(scene.body.status().worn) == (0 if checks else 4)


def test_no_errand_leads_away_from_a_mob_that_is_there(scene):
    scene.world.difficulty = "normal"
    scene.spawn(iron_ingot=26, **FED)
    scene.summon("husk", (9, 64, 0))
    assert scene.solve("kill a husk").success
    assert {event.goal.key for event in scene.events if isinstance(event, Planned)} == {"kill husk"}


@pytest.mark.parametrize(("shields", "wanted"), [(1, [2]), (3, [])])
def test_a_spare_shield_is_made_only_when_the_last_is_in_use(facts, shields, wanted):
    state = State(inventory={"shield": shields, "iron_ingot": 3, "oak_planks": 20})
    assert [need.count for need in gear.spare_shield(facts, state)] == wanted


@pytest.mark.parametrize(
    ("held", "made"),
    [
        ({"stone_pickaxe": 1}, {"stone_pickaxe"}),
        ({"iron_pickaxe": 1, "iron_ingot": 1}, {"shield"}),
        ({"iron_pickaxe": 1, "iron_ingot": 1, "shield": 2}, set()),
    ],
)
def test_in_the_end_it_renews_its_pickaxe_and_shield_before_the_fight(resources, held, made):
    assert errand(resources, "kill the dragon", held=FED | held, dimension="end") == made


@pytest.mark.parametrize(
    ("goal", "time", "is_armed"),
    [
        ("8 apple", 0, True),
        ("apple", 0, False),
        ("sugar cane", 9000, True),
        ("sugar cane", 0, False),
        ("sand", 9000, False),
    ],
)
def test_a_sword_is_made_before_work_that_would_end_in_a_hole_at_nightfall(resources, goal, time, is_armed):
    assert errand(resources, goal, held={}, time_of_day=time) == ({"stone_sword"} if is_armed else set())


def test_after_a_death_it_makes_a_light_kit_and_goes_to_where_its_things_are(resources):
    after = {"lost_in": "nether", "places": {"nether_portal": (0, 64, 0)}}
    kit = {"stone_pickaxe": 3, "stone_sword": 1, "oak_log": 6, "cooked_beef": 6, "cobblestone": 48}
    assert "stone_pickaxe" in errand(resources, "beat the game", held=kit | {"stone_pickaxe": 1}, **after)
    assert errand(resources, "beat the game", held=kit, **after) == {"nether"}


def test_the_little_meat_of_that_kit_is_cooked_since_the_trip_waits_for_it(resources):
    kit = {"stone_pickaxe": 3, "stone_sword": 1, "oak_log": 6, "beef": 3, "furnace": 1, "coal": 1}
    assert "cooked_beef" in errand(resources, "dirt", held=kit, lost_in="overworld")


def test_it_goes_home_for_armour_if_its_things_were_gone(resources):
    there = {"dimension": "nether", "deeds": {"enter nether": 2}, "held": FED | {"stone_pickaxe": 2}}
    assert errand(resources, "beat the game", **there) == set()
    assert errand(resources, "beat the game", places={"death": (9, 64, 9)}, **there) == {"overworld"}


def test_a_bed_is_made_of_held_wool_before_the_search_for_lava(resources):
    held = FED | {"water_bucket": 1, "flint_and_steel": 1, "oak_log": 5, "white_wool": 3}
    assert errand(resources, "go to the nether", held=held) == {"white_bed"}


def test_out_of_food_in_the_nether_it_goes_home_unless_a_hoglin_is_near(resources):
    there = {"dimension": "nether", "deeds": {"enter nether": 1}, "held": {"stone_pickaxe": 2, "stone_sword": 1}}
    assert errand(resources, "quartz", health=6, food=12, **there) == {"overworld"}
    near = {"hoglin": Sighting(distance=9, count=1)}
    assert errand(resources, "quartz", health=6, food=12, nearby=near, **there) == {"porkchop"}


def test_an_axe_is_no_sword_on_a_long_job(resources):
    held = {item: count for item, count in FED.items() if item != "stone_sword"} | {"stone_axe": 1}
    assert errand(resources, "beat the game", held=held) == {"stone_sword"}


@pytest.mark.parametrize(("also", "made"), [("netherrack", {"golden_boots"}), ("piglin", set())])
def test_golden_boots_are_made_for_a_hunt_in_the_nether_unless_a_piglin_looks_on(resources, also, made):
    nearby = {name: Sighting(distance=5, count=20) for name in ("nether_gold_ore", also)}
    held = FED | {"stone_pickaxe": 3, "shield": 2, "crafting_table": 1}
    assert errand(resources, "14 ender_eye", held=held, dimension="nether", nearby=nearby) == made


def test_raw_meat_that_was_asked_for_is_not_cooked(resources):
    held = {**FED, "rabbit": 5, "coal": 2, "furnace": 1}
    assert errand(resources, "emerald", held=held) == {"cooked_rabbit"}
    assert "cooked_rabbit" not in errand(resources, "8 rabbit and an emerald", held=held)


def test_a_mob_among_what_the_goals_keep_is_no_weapon(facts):
    assert not is_armed(facts, {"bat": 1})
    assert is_armed(facts, {"bat": 1, "stone_sword": 1})
