"""Living at someone's base: protected land, animals, shafts and trees."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitm.game.palette import shifted
from gitm.interface.home_base import PROTECTED_RADIUS, HomeBase
from gitm.interface.protection.land import ProtectedLand
from gitm.records.events import Stepped
from gitm.world import primitives
from tests import bases
from tests.bases import HOME, move_in, run, work_done

KIT = {"iron_pickaxe": 1, "iron_axe": 1, "iron_sword": 1}


def open_columns(scene):
    """Where the flat ground has a hole, among the columns that were worked."""
    return {(x, z) for x, _, z in work_done(scene) if scene.block((x, 63, z)) == "air"}


@pytest.mark.parametrize(
    ("action", "args", "item"),
    [
        ("mine", {"object": "log", "count": 3}, "birch_log"),
        ("mine", {"object": "dirt", "count": 4}, "dirt"),
        ("mine", {"object": "cobblestone", "count": 3}, "cobblestone"),
        ("dig", {"object": "grass_block"}, "dirt"),
        ("dig_down", {"ylevel": 55}, "cobblestone"),
        ("explore", {"object": "stone"}, "dirt"),
        ("attack", {"object": "cow"}, "beef"),
        ("apply", {"object": "milk_bucket"}, "milk_bucket"),
        ("farm", {"object": "wheat"}, "wheat"),
        ("craft", {"object": "wooden_axe"}, "wooden_axe"),
        ("burrow", {}, "dirt"),
    ],
)
def test_work_that_starts_at_home_is_done_off_its_land(scene, action, args, item):
    scene.tree((12, 64, 8)).tree((36, 64, 0), "birch")
    kit = {"bucket": 1, "iron_hoe": 1, "wheat_seeds": 1, "bone_meal": 9, "crafting_table": 1}
    player, _ = move_in(scene, **KIT, **kit, oak_planks=3, stick=2)
    scene.summon("cow", (14, 64, 3))
    scene.summon("cow", (40, 64, 8))
    feedback = scene.act(action, **args)
    assert feedback.ok, feedback.message
    assert feedback.change[item] > 0
    assert [at for at in work_done(scene) if player.base.protects(at)] == []
    assert bases.changed(scene.world, HOME) == {}
    assert [cow.health for cow in scene.level.mobs.present.values() if player.base.protects(cow.at)] == [10] * 3


def test_it_leaves_a_house_by_the_door_to_dig(scene):
    player, _ = move_in(scene, shifted(HOME, *bases.IN_THE_CABIN), **KIT)
    assert scene.act("go_up").ok
    assert scene.act("dig_down", ylevel=58).ok
    assert [at for at in work_done(scene) if player.base.protects(at)] == []
    assert bases.changed(scene.world, HOME) == {}


def test_it_tunnels_out_from_deep_under_land_that_has_become_protected(scene):
    scene.fill("air", (20, 45, 0), (20, 46, 0))
    player, _ = move_in(scene, (20, 45, 0), **KIT)
    assert scene.act("go_up").ok
    assert player.position[1] == 64
    assert max(y for x, y, z in work_done(scene) if player.base.protects((x, y, z))) < 52


def test_only_a_building_site_may_be_changed_and_only_given_chests_opened(scene):
    player, _ = move_in(scene, dirt=4)
    player.base.note_chest(given := shifted(HOME, *bases.GIVEN_CHEST))
    lawn, private = (1, 63, -1), shifted(HOME, *bases.PRIVATE_CHESTS[0])
    for primitive in (primitives.Dig(lawn), primitives.Place("dirt", (1, 64, -1)), primitives.Pillar("dirt")):
        assert run(scene, player.do(primitive)).reason == "the land here is protected"
    assert not run(scene, player.do(primitives.OpenChest(private)))
    assert run(scene, player.do(primitives.OpenChest(given)))
    with player.land.building_site((1, 63, -1), (3, 66, 3)):
        assert run(scene, player.do(primitives.Dig(lawn)))
        assert not run(scene, player.do(primitives.Dig((0, 63, -1))))
        assert not run(scene, player.do(primitives.Dig(given)))
    assert not run(scene, player.do(primitives.Place("dirt", lawn)))


positions = st.tuples(*[st.integers(-2 * PROTECTED_RADIUS, 2 * PROTECTED_RADIUS)] * 3)


@given(positions, st.lists(positions, max_size=3), positions)
def test_routes_keep_out_of_just_the_land_that_is_protected(home, places, at):
    base = HomeBase(home=home, places={str(place): place for place in places})
    land = ProtectedLand(base, lambda name: None)
    assert land.is_off_limits(at) == base.protects(at)
    with land.emergency():
        assert not land.is_off_limits(at)


def enclose(scene, block, low, high, height=1):
    scene.fill(block, (low[0], 64, low[1]), (high[0], 63 + height, high[1]))
    return scene.fill("air", (low[0] + 1, 64, low[1] + 1), (high[0] - 1, 63 + height, high[1] - 1))


PENS = {
    "fence": lambda scene: enclose(scene, "oak_fence", (2, -3), (8, 3)),
    "wide paddock": lambda scene: enclose(scene, "oak_fence", (2, -10), (22, 10)),
    "wall": lambda scene: enclose(scene, "cobblestone_wall", (2, -3), (8, 3)),
    "fence against a cliff": lambda scene: PENS["fence"](scene).fill("stone", (8, 64, -9), (14, 70, 9)),
    "log barn": lambda scene: enclose(scene, "oak_log", (2, -3), (8, 3), 3).fill("air", (2, 65, 0)),
}


@pytest.mark.parametrize("pen", PENS)
def test_a_guest_spares_a_penned_animal_and_hunts_the_one_outside(scene, pen):
    PENS[pen](scene)
    move_in(scene, home=None, **KIT)
    penned, wild = scene.summon("cow", (4, 64, 0)), scene.summon("cow", (1, 64, -2))
    scene.interface.player.look_around()
    assert scene.act("attack", object="cow", count=2).message == "got 1 of 2: no cow is in sight"
    assert scene.level.mobs.present[penned].health == 10
    assert wild not in scene.level.mobs.present


@pytest.mark.parametrize(("bystander", "weapon"), [("cow", "iron_axe"), ("player", "iron_axe"), (None, "iron_sword")])
def test_a_sword_is_put_away_where_its_sweep_could_cut_a_bystander(scene, bystander, weapon):
    move_in(scene, (18, 64, 0), **KIT)
    if bystander:
        scene.summon("cow", (20, 64, 1)) if bystander == "cow" else scene.world.spawn({}, (20, 64, 1))
    scene.summon("zombie", (20, 64, 0))
    scene.act("wait", seconds=1)
    steps = [event.primitive for event in scene.events if isinstance(event, Stepped)]
    before_the_blow = list(itertools.takewhile(lambda cause: not cause.startswith("attack"), steps))
    assert before_the_blow != steps
    assert [cause for cause in before_the_blow if cause.startswith("equip")][-1] == f"equip {weapon}"


def test_a_guest_leaves_no_hole_open_going_down_or_coming_up(scene):
    player, _ = move_in(scene, home=None, **KIT)
    assert scene.act("dig_down", ylevel=50).reflexes == {"cover a hole": 1}
    assert open_columns(scene) == set()
    assert scene.act("go_to", at=[9, 50, 0]).ok
    player.trail.forget()
    player.supplies.reserve({"cobblestone": 999, "dirt": 1})  # too few blocks to pillar, so it cuts stairs
    assert scene.act("go_up").ok
    player.supplies.reserve({})
    assert scene.act("go_to", at=[20, 64, 20]).ok
    assert open_columns(scene) == set()


def test_a_guest_sinks_its_shaft_clear_of_sand(scene):
    scene.fill("sand", (-5, 60, -5), (5, 63, 5))
    move_in(scene, home=None, **KIT)
    assert scene.act("dig_down", ylevel=56).ok
    assert "sand" not in scene.held
    assert open_columns(scene) == set()


def test_the_next_trip_goes_down_the_same_shaft(scene):
    player, _ = move_in(scene, **KIT)
    for start in ([0, 64, 0], [-12, 64, 4]):
        assert scene.act("go_to", at=start).ok
        assert scene.act("dig_down", ylevel=52).ok
        assert scene.act("go_up").ok
    assert {(x, z) for x, y, z in work_done(scene) if y == 63} == {player.base.mine[::2]}
    assert open_columns(scene) == set()


def test_a_guest_takes_its_pillar_down_and_replants(scene):
    scene.tree((3, 64, 0), "birch", 10)
    move_in(scene, home=None, dirt=9, birch_sapling=1, **KIT)
    assert scene.act("mine", object="log", count=10).ok
    assert any(event.primitive == "pillar" for event in scene.events if isinstance(event, Stepped))
    above_ground = {scene.block(at) for at in itertools.product(range(-3, 10), range(64, 75), range(-6, 7))}
    assert above_ground == {"air", "birch_leaves", "birch_sapling"}
    assert scene.block((3, 64, 0)) == "birch_sapling"


def test_where_it_lives_it_breaks_leaves_for_a_sapling(scene):
    feet = [(32, 64, z) for z in (-12, -6, 0, 6, 12)]
    for foot in feet:
        scene.tree(foot, "birch")
    move_in(scene, **KIT)
    assert scene.act("mine", object="log", count=25).ok
    assert "birch_sapling" in map(scene.block, feet)
