"""Routes among people: doors, gates, ladders, protected land, and the way home."""

import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.interface.interface import Interface
from gitm.interface.navigation.headings import stride
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import never, travel
from gitm.interface.perception.visited.trail import GAP, Trail
from gitm.records.events import Stepped
from gitm.records.plans import Action
from gitm.runtime.world_factory import make_world
from gitm.world import scheduler
from gitm.world.primitives import Wait

TOOLS = {"iron_pickaxe": 1, "iron_axe": 1, "iron_shovel": 1, "dirt": 64}
INSIDE, UPSTAIRS, IN_THE_PEN = (7, 64, 0), (7, 68, 1), (-8, 64, 0)
FRONT_DOOR, BACK_DOOR, GATE, HATCH = (5, 64, 0), (11, 64, 0), (-4, 64, 0), (10, 67, -2)


def house(scene, storeys=1, wall="oak_planks"):
    """From x = 5 to 11 and z = -3 to 3, on the bare ground, with no way in."""
    scene.fill(wall, (5, 64, -3), (11, 63 + 4 * storeys, 3))
    for storey in range(storeys):
        scene.fill("air", (6, 64 + 4 * storey, -2), (10, 66 + 4 * storey, 2))
    return scene


def door(scene, at, name="oak_door", is_open=False):
    for up, half in enumerate(("lower", "upper")):
        scene.set(name, (at[0], at[1] + up, at[2]), facing="east", half=half, open=str(is_open).lower())


def ladder(scene, trapdoor):
    for y in range(64, 68):
        scene.set("ladder", (10, y, -2), facing="west")
    if trapdoor:
        scene.set("oak_trapdoor", HATCH, facing="west", half="top", open="false")


def pen(scene, fence="oak_fence", gate=GATE):
    scene.fill(fence, (-12, 64, -4), (-4, 64, 4)).fill("air", (-11, 64, -3), (-5, 64, 3))
    if gate:
        scene.set("oak_fence_gate", gate, facing="east", open="false")


def settle(scene, at=(0, 64, 0), home=None, **inventory):
    """A guest with everything that it would take to dig or climb its own way."""
    body = scene.body or scene.spawn(at, **(inventory or TOOLS))
    scene.interface = Interface(body, scene.resources.facts, scene.resources.palette, scene.events.append, guest=True)
    scene.interface.player.base.home = home
    return scene.interface.player


def play(scene, routine, ticks=2000, is_over=lambda: False):
    actor = scheduler.Actor(scene.body, routine, scene.interface.reflexes.check)
    scheduler.run(scene.world, [actor], scene.world.tick + ticks, is_over)


def steps(scene):
    return [event for event in scene.events if isinstance(event, Stepped)]


def work(scene):
    """Each dig, placing and pillar."""
    return [step for step in steps(scene) if step.primitive.startswith(("dig", "place", "pillar")) and not step.refusal]


def is_open(scene, at):
    return scene.body.properties(at)["open"] == "true"


def is_indoors(at):
    return 5 < at[0] < 11 and abs(at[2]) < 3


@pytest.mark.parametrize("was_open", [False, True])
def test_it_walks_out_of_a_hut_and_leaves_the_door_as_it_was(scene, was_open):
    door(house(scene), FRONT_DOOR, is_open=was_open)
    settle(scene, INSIDE)
    assert scene.act("go_to", at=[20, 64, 0]).ok
    assert (is_open(scene, FRONT_DOOR), work(scene)) == (was_open, [])


def test_from_a_shut_hut_it_fetches_wood(scene):
    door(house(scene.tree((24, 64, 0))), BACK_DOOR)
    settle(scene, INSIDE)
    assert scene.act("explore", object="log").ok
    assert scene.act("mine", object="log").change == {"oak_log": 1}
    assert not is_open(scene, BACK_DOOR)


@pytest.mark.parametrize(("wall", "home"), [("oak_planks", None), ("oak_log", None), ("oak_planks", INSIDE)])
def test_it_goes_round_a_house_to_a_door_that_it_has_not_seen(scene, wall, home):
    door(house(scene, wall=wall), BACK_DOOR)
    player = settle(scene, home=home)
    assert scene.act("go_to", at=[6, 64, 0]).ok
    assert (is_indoors(player.position), is_open(scene, BACK_DOOR), work(scene)) == (True, False, [])


def test_it_goes_indoors_to_reach_a_chest(scene):
    door(house(scene).fill("chest", (6, 64, 2)), BACK_DOOR)
    player = settle(scene, home=INSIDE)
    play(scene, travel(player, Destination.touching((6, 64, 2)), 1200))
    assert (is_indoors(player.position), is_open(scene, BACK_DOOR), work(scene)) == (True, False, [])


def test_it_finds_the_way_out_through_a_room_that_it_has_not_seen(scene):
    house(scene).fill("oak_planks", (8, 64, -2), (8, 66, 1))
    door(scene, (11, 64, -2))
    player = settle(scene, (6, 64, -2), home=INSIDE)
    assert scene.act("dig_down", ylevel=60).ok
    assert not any(player.base.protects(step.position) for step in work(scene))
    assert not is_open(scene, (11, 64, -2))


def test_an_iron_door_is_a_wall(scene):
    door(house(scene), FRONT_DOOR, "iron_door")
    player = settle(scene, home=INSIDE)
    play(scene, travel(player, Destination.beside(INSIDE, 1), 200))
    assert not is_indoors(player.position)
    assert (work(scene), [step for step in steps(scene) if step.primitive == "toggle"]) == ([], [])


@pytest.mark.parametrize("trapdoor", [False, True])
def test_it_goes_upstairs_by_a_ladder_and_down_again(scene, trapdoor):
    door(house(scene, 2), BACK_DOOR)
    ladder(scene, trapdoor)
    player = settle(scene, home=INSIDE)
    for place in (UPSTAIRS, (0, 64, 0)):
        assert scene.act("go_to", at=list(place)).ok
        assert player.position[1] == place[1]
        assert not (is_open(scene, BACK_DOOR) or (trapdoor and is_open(scene, HATCH)))
    assert (work(scene), player.status.health) == ([], 20)


def test_it_opens_a_trapdoor_to_see_whether_there_is_a_ladder(scene):
    door(house(scene, 2), FRONT_DOOR)
    ladder(scene, trapdoor=True)
    player = settle(scene, UPSTAIRS, home=INSIDE)
    assert scene.act("go_to", at=[0, 64, 0]).ok
    assert (is_open(scene, HATCH), work(scene), player.status.health) == (False, [], 20)


def test_it_does_not_fall_through_a_trapdoor_over_a_pit(scene):
    scene.fill("air", (3, 55, 0), (3, 63, 0)).set("oak_trapdoor", hatch := (3, 63, 0), half="top", open="false")
    player = settle(scene, (3, 64, 0), home=(0, 64, 0))
    play(scene, travel(player, Destination.around((3, 55, 0), 0, 0, 0), 100))
    play(scene, player.do_retrying(Wait(20)))
    assert (player.position[1], is_open(scene, hatch), player.status.health) == (64, False, 20)


@pytest.mark.parametrize("step", ["oak_stairs", "oak_slab"])
def test_it_goes_upstairs_by_steps(scene, step):
    house(scene, 2).fill("air", (6, 67, -2), (9, 67, -2))
    for rise in range(4):
        scene.fill(step, (7 + rise, 64 + rise, -2))
    door(scene, FRONT_DOOR)
    player = settle(scene, home=INSIDE)
    assert scene.act("go_to", at=list(UPSTAIRS)).ok
    assert (player.position[1], work(scene)) == (68, [])


@pytest.mark.parametrize("fence", ["oak_fence", "cobblestone_wall"])
def test_it_enters_a_pen_by_the_gate_which_is_open_for_two_steps(scene, fence):
    pen(scene, fence, gate := (-12, 64, 0))
    player = settle(scene)
    assert scene.act("go_to", at=list(IN_THE_PEN)).ok
    causes = [step.primitive for step in steps(scene) if step.primitive != "look"]
    assert causes[causes.index("toggle") :][:4] == ["toggle", "move", "move", "toggle"]
    assert (is_open(scene, gate), work(scene), [step for step in steps(scene) if step.refusal]) == (False, [], [])
    assert -12 < player.position[0] < -4


def test_a_pen_is_no_short_cut(scene):
    pen(scene)
    scene.set("oak_fence_gate", (-12, 64, 0), facing="east", open="false")
    settle(scene, home=(0, 64, 0))
    assert scene.act("go_to", at=[-20, 64, 0]).ok
    assert all(step.primitive != "toggle" for step in steps(scene))


def test_it_waits_for_an_animal_to_leave_the_gate(scene):
    pen(scene)
    settle(scene)
    scene.summon("cow", (-5, 64, 1))
    assert scene.act("go_to", at=list(IN_THE_PEN)).ok
    causes = [step.primitive for step in steps(scene) if step.primitive != "look"]
    assert causes[causes.index("toggle") - 1] == "wait"


@pytest.mark.parametrize("stopped_at", [(4, 64, 0), FRONT_DOOR])
def test_stopped_halfway_through_a_door_it_shuts_it(scene, stopped_at):
    door(house(scene), FRONT_DOOR)
    player = settle(scene)
    going = scene.interface.run(Action(name="go_to", args={"at": [9, 64, 0]}))
    play(scene, going, is_over=lambda: player.position == stopped_at and is_open(scene, FRONT_DOOR))
    assert is_open(scene, FRONT_DOOR)
    play(scene, player.do_retrying(Wait(20)))
    assert not is_open(scene, FRONT_DOOR)


def test_drawn_away_from_an_open_door_it_walks_back_to_shut_it(scene):
    door(house(scene), FRONT_DOOR)
    player = settle(scene)
    going = scene.interface.run(Action(name="go_to", args={"at": [9, 64, 0]}))
    play(scene, going, is_over=lambda: is_open(scene, FRONT_DOOR))
    scene.body.move_to((-10, 64, 0))
    feedback = scene.act("go_to", at=[-20, 64, 0])
    assert (feedback.reflexes, is_open(scene, FRONT_DOOR)) == ({"shut a door": 1}, False)
    assert math.dist(player.position, (-20, 64, 0)) < 3


def test_it_does_not_drop_onto_farmland(scene):
    scene.fill("stone", (-2, 64, -2), (2, 64, 2)).fill("farmland", (3, 63, -3), (6, 63, 3))
    settle(scene, (0, 65, 0))
    assert scene.act("go_to", at=[12, 64, 0]).ok
    landing = next(step.position for step in steps(scene) if step.position[1] == 64)
    assert scene.block((landing[0], 63, landing[2])) == "grass_block"


@pytest.mark.parametrize("obstacle", ["bank", "ditch"])
def test_near_home_it_walks_round_what_it_would_dig_climb_or_bridge(scene, obstacle):
    if obstacle == "bank":
        scene.fill("dirt", (3, 64, -18), (6, 65, 18))
    else:
        scene.fill("air", (3, 58, -18), (4, 63, 18))
    settle(scene, home=(0, 64, 0))
    assert scene.act("go_to", at=[10, 64, 0]).ok
    assert work(scene) == []


@pytest.mark.parametrize("width", [1, 12])
def test_it_climbs_out_of_a_pit_near_home(scene, width):
    scene.fill("air", (1 - width, 61, 1 - width), (0, 63, 0))
    settle(scene, (0, 61, 0), home=(10, 64, 0))
    assert scene.act("go_to", at=[10, 64, 0]).ok
    assert len(work(scene)) <= 3


def test_locked_in_at_home_it_changes_nothing(scene):
    door(house(scene), FRONT_DOOR, "iron_door")
    settle(scene, INSIDE, home=INSIDE)
    assert not scene.act("go_to", at=[20, 64, 0]).ok
    assert work(scene) == []


def test_it_comes_home_by_its_own_tunnel_and_shaft(scene):
    door(house(scene), BACK_DOOR)
    player = settle(scene, (60, 64, 0), home=INSIDE)
    assert scene.act("dig_down", ylevel=30).ok
    assert scene.act("go_to", at=[35, 30, 20]).ok
    scene.events.clear()
    assert scene.act("go_to", at=list(INSIDE)).ok
    assert is_indoors(player.position)
    assert len([step for step in work(scene) if step.primitive.startswith("dig")]) <= 4


def test_from_beneath_home_it_tunnels_clear_before_it_comes_up(scene):
    scene.fill("air", (14, 30, 0), (15, 31, 0))
    player = settle(scene, (14, 30, 0), home=(0, 64, 0), diamond_pickaxe=1)
    assert scene.act("go_to", at=[0, 64, 0]).ok
    assert [step for step in work(scene) if player.base.protects(step.position) and step.position[1] > 40] == []


def test_it_comes_back_from_the_deepslate_across_generated_land(resources, scene):
    scene.world = make_world(resources, scene.settings.model_copy(update={"difficulty": "peaceful"}), 3)
    scene.body = scene.world.spawn({"diamond_pickaxe": 1})
    player = settle(scene, home=(home := scene.body.position))
    for _ in range(5):
        play(scene, stride(player, never, 3))
    assert scene.act("dig_down", ylevel=-20).ok
    assert scene.act("go_to", at=list(home)).ok
    assert math.dist(player.position, home) < 4
    assert [step for step in work(scene) if player.base.protects(step.position)] == []


@pytest.mark.real_time(40)
def test_on_a_server_it_passes_a_door_a_trapdoor_and_a_gate(server_scene):
    pen(scene := house(server_scene, 2))
    door(scene, FRONT_DOOR)
    ladder(scene, trapdoor=True)
    player = settle(scene, home=INSIDE)
    for place in (UPSTAIRS, IN_THE_PEN):
        assert scene.act("go_to", at=list(place)).ok
        assert player.position[1] == place[1]
        assert not any(is_open(scene, at) for at in (FRONT_DOOR, HATCH, GATE))
    toggles = sum(step.primitive == "toggle" for step in steps(scene))
    assert (toggles, work(scene), player.position[0] < GATE[0]) == (10, [], True)


@given(st.lists(st.tuples(st.sampled_from([-1, 0, 1, 2 * GAP]), st.integers(-1, 1), st.integers(-1, 1)), max_size=80))
def test_a_trail_leads_back_to_its_entrance_unless_the_body_was_carried_off(moves):
    trail, walked = (
        Trail(),
        list(itertools.accumulate(moves, lambda a, b: tuple(map(sum, zip(a, b, strict=True))), initial=(0, 0, 0))),
    )
    for index, at in enumerate(walked):
        trail.note(at, outdoors=index == 0)
    if any(move[0] > GAP for move in moves):
        assert trail.entrance is None or walked[-1] in walked[:-1]
        return
    feet = walked[-1]
    for _ in walked:
        if back := trail.way_back(feet):
            assert back in walked
            trail.cut_back_to(feet := back)
    assert feet == (0, 0, 0)
