import math

import pytest

from gitm.interface.interface import Interface
from gitm.records.events import Stepped
from gitm.records.plans import Objective, State


def steps(scene):
    return [event for event in scene.events if isinstance(event, Stepped)]


def bent_cave(scene, y, start=-1):
    """A passage east from the origin's column, which turns north. Its far end cannot be seen from its start."""
    scene.fill("air", (start, y, -1), (20, y + 2, 1)).fill("air", (18, y, -1), (20, y + 2, 20))
    return scene.fill("diamond_ore", (19, y + 1, 21))


def test_on_the_way_down_it_follows_a_cave_round_a_bend_to_the_ore(scene):
    bent_cave(scene, -30).spawn((0, -20, 0), iron_pickaxe=1)
    feedback = scene.act("dig_down", ylevel=-56, object="diamond")
    assert feedback.message == "at y=-30, and diamond is in sight"


def test_a_cave_with_a_spawner_in_sight_is_left_alone(scene):
    bent_cave(scene, -30).fill("spawner", (19, -30, 0)).spawn((0, -20, 0), iron_pickaxe=1)
    assert scene.act("dig_down", ylevel=-56, object="diamond").state.position[1] == -56


def test_creepers_that_wait_over_its_tunnel_are_walled_out(scene):
    scene.world.difficulty = "normal"
    scene.fill("air", (0, 20, 0), (0, 25, 0)).fill("air", (1, 22, 0), (1, 25, 0)).fill("air", (0, 22, 1), (0, 25, 1))
    scene.spawn((0, 20, 0), iron_pickaxe=1, stone_sword=1, cobblestone=16)
    for at in [(1, 22, 0), (0, 22, 1)]:
        scene.summon("creeper", at)
    assert scene.act("wait", seconds=4).state.health == 20
    assert (len(scene.body.creatures()), scene.level.block((0, 22, 0)).name) == (2, "cobblestone")


def test_a_cave_that_is_only_felt_is_passed_by(scene):
    bent_cave(scene, -30, start=3).spawn((0, -20, 0), iron_pickaxe=1)
    assert scene.act("dig_down", ylevel=-56, object="diamond").state.position == (0, -56, 0)


def test_a_cave_far_above_the_ore_is_not_worth_the_walk(scene):
    bent_cave(scene, 40).spawn((0, 50, 0), iron_pickaxe=1)
    assert math.dist(scene.act("dig_down", ylevel=20, object="diamond").state.position, (0, 20, 0)) < 3


def test_it_takes_a_cave_down_and_digs_less_for_it(scene):
    for x in range(30):
        scene.fill("air", (x, 40 - x, -1), (x, 44 - x, 1))
    scene.spawn((0, 40, 0), iron_pickaxe=1)
    assert scene.act("dig_down", ylevel=0, object="diamond").state.uses["iron_pickaxe"] > 250 - 15


def test_an_empty_cave_is_walked_once_and_then_left(scene):
    bent_cave(scene, -30).fill("stone", (19, -29, 21)).spawn((0, -30, 0), iron_pickaxe=1)
    assert scene.act("dig_down", ylevel=-56, object="diamond").message == "at y=-56"
    assert 15 < sum(step.primitive == "move" for step in steps(scene)) < 60


@pytest.mark.parametrize("guest", [False, True])
def test_a_guest_does_not_take_a_cellar_for_a_cave(scene, guest):
    scene.fill("oak_planks", (-2, 56, -2), (21, 56, 21))
    bent_cave(scene, 57).fill("stone", (0, 56, 0)).spawn((0, 57, 0), stone_pickaxe=1)
    facts, palette = scene.resources.facts, scene.resources.palette
    scene.interface = Interface(scene.body, facts, palette, scene.events.append, guest=guest)
    scene.act("dig_down", ylevel=40, object="raw_iron")
    assert (max(step.position[0] for step in steps(scene)) < 5) == guest


def test_badly_wounded_it_keeps_out_of_a_cave(scene):
    bent_cave(scene, -30).spawn((0, -30, 0), iron_pickaxe=1)
    scene.set_food(10)
    scene.body.vitals.health = 8
    assert scene.act("dig_down", ylevel=-56, object="diamond").state.position == (0, -56, 0)


def test_in_solid_rock_it_digs_down_and_up_in_turn_and_sees_over_four_new_blocks_a_dig(scene):
    scene.fill("air", (0, 18, 0), (0, 19, 0)).spawn((0, 18, 0), iron_pickaxe=2)
    feedback = scene.act("explore", object="raw_iron")
    heights = [step.position[1] for step in steps(scene)]
    assert (min(heights), max(heights)) == (6, 26)
    assert math.dist(feedback.state.position, (0, 18, 0)) < 90
    seen, digs = (
        sum(len(step.seen) // 16 - 1 for step in steps(scene) if step.seen),
        500 - feedback.state.uses["iron_pickaxe"],
    )
    assert seen > 4.2 * digs


def test_a_new_search_goes_on_from_the_last_and_does_not_dig_out_its_own_pillar(scene):
    scene.fill("air", (0, 18, 0), (0, 19, 0)).spawn((0, 18, 0), iron_pickaxe=5)
    for _ in range(3):
        scene.act("explore", object="raw_iron")
    digs = [step.primitive for step in steps(scene) if step.primitive.startswith("dig")]
    assert len(set(digs)) == len(digs)


def test_badly_wounded_it_digs_no_shaft_upward(scene):
    scene.fill("air", (0, 18, 0), (0, 19, 0)).spawn((0, 18, 0), iron_pickaxe=1)
    scene.set_food(10)
    scene.body.vitals.health = 8
    scene.act("explore", object="raw_iron")
    assert {step.position[1] for step in steps(scene)} == {18}


@pytest.mark.parametrize("action", ["explore", "dig_down"])
def test_a_planner_that_is_not_told_the_heights_is_not_led_to_them_by_a_cave(scene, action):
    for x in range(30):
        scene.fill("air", (x, 30 - x, -1), (x, 34 - x, 1))
    scene.spawn((0, 30, 0), stone_pickaxe=1)
    facts, palette = scene.resources.facts, scene.resources.palette
    scene.interface = Interface(scene.body, facts, palette, scene.events.append, knows_heights=lambda: False)
    scene.act(action, object="diamond", **({"ylevel": 17} if action == "dig_down" else {}))
    assert min(step.position[1] for step in steps(scene)) >= (17 if action == "dig_down" else 25) - 3


def test_a_search_stops_at_the_dig_that_shows_the_ore(scene):
    scene.fill("air", (0, 6, 0), (0, 7, 0)).fill("iron_ore", (2, 8, 0)).spawn((0, 6, 0), stone_pickaxe=1)
    assert scene.act("explore", object="raw_iron").state.position == (1, 6, 0)


def test_on_the_way_to_far_ore_it_turns_aside_for_nearer_ore(scene):
    scene.fill("air", (0, 20, 0), (20, 21, 0)).fill("air", (4, 20, 0), (4, 21, 3))
    scene.fill("iron_ore", (21, 21, 0)).fill("iron_ore", (4, 21, 4)).spawn((0, 20, 0), stone_pickaxe=1)
    assert scene.act("mine", object="raw_iron").ok
    assert (scene.block((21, 21, 0)), scene.block((4, 21, 4))) == ("iron_ore", "air")


def test_a_search_stops_when_only_the_uses_kept_for_ore_are_left(scene):
    scene.fill("air", (0, -50, 0), (0, -49, 0)).spawn((0, -50, 0), iron_pickaxe=1)
    while (feedback := scene.act("explore", object="diamond")).message.startswith("saw no"):
        pass
    assert feedback.state.uses == {"iron_pickaxe": 10}


def test_iron_met_on_the_way_becomes_the_next_pickaxe_though_a_stone_one_is_held(scene):
    scene.fill("air", (0, -20, 0), (0, -19, 0)).fill("iron_ore", (1, -30, 0), (1, -28, 0))
    scene.spawn((0, -20, 0), iron_pickaxe=1, stone_pickaxe=1, oak_log=3, crafting_table=1, furnace=1)
    result = scene.solve("obtain diamond", seconds=260)
    assert result.milestones["raw_iron"] < 20
    uses = scene.body.status().uses
    assert (uses["iron_pickaxe"] > 100, uses["stone_pickaxe"] > 120) == (True, True)


def test_the_uses_kept_for_ore_are_not_planned_for_the_way_down(resources):
    state = State(
        inventory={"iron_pickaxe": 1, "stone_pickaxe": 1},
        uses={"iron_pickaxe": 10, "stone_pickaxe": 60},
        position=(0, -28, 0),
        underground=True,
    )
    tree = resources.decomposer.decompose([Objective(name="diamond")], state)
    assert [goal.object for goal in tree.steps] == ["diamond"]


def test_a_search_for_cobwebs_goes_to_a_mineshafts_fence_and_looks_round_the_corner(scene):
    scene.fill("bedrock", (-3, 28, -3), (28, 34, 12)).fill("air", (0, 30, 0), (24, 32, 0))
    scene.fill("air", (24, 30, 0), (24, 32, 9)).fill("oak_fence", (25, 30, 0)).fill("cobweb", (24, 32, 9))
    scene.spawn((0, 30, 0), stone_pickaxe=1, shears=1)
    assert not scene.act("mine", object="cobweb").ok
    assert scene.act("explore", object="cobweb").ok
    assert (25, 30, 0) in scene.interface.player.voxel_map.unreachable  # it is not gone to again


def test_stone_is_sought_downward_from_thick_sandstone(scene):
    scene.fill("sandstone", (-40, 48, -40), (40, 63, 40)).fill("air", (0, 58, 0), (0, 59, 0))
    scene.spawn((0, 58, 0), stone_pickaxe=1)
    assert scene.act("explore", object="cobblestone", strategy="underground").ok
    assert scene.world.tick < 600
