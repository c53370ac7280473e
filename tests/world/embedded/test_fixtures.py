import pytest

from gitm.world.primitives import Dig, Pillar, Place, Toggle, Wait


def lying(scene):
    return [(pile.slot.item, pile.slot.count) for pile in scene.level.item_entities.piles]


@pytest.mark.parametrize("broken", [(3, 66, 0), (3, 65, 0), (3, 64, 0)])
def test_a_door_fills_two_cells_and_breaks_as_one(scene, broken):
    scene.fill("glass", (3, 64, 0)).spawn(oak_door=1)
    assert scene.do(Place("oak_door", (3, 65, 0)))[0]
    assert (scene.block((3, 65, 0)), scene.block((3, 66, 0)), scene.held) == ("oak_door", "oak_door", {})
    assert scene.do(Dig(broken))[0]
    assert (scene.block((3, 65, 0)), scene.block((3, 66, 0)), lying(scene)) == ("air", "air", [("oak_door", 1)])


@pytest.mark.parametrize(
    ("item", "at", "reason"),
    [
        ("oak_door", (2, 65, 0), "nothing to hold"),
        ("oak_door", (0, 64, 2), "no room for its upper half"),
        ("red_carpet", (2, 65, 0), "nothing to hold"),
        ("ladder", (-2, 64, 0), "nothing to hold"),
        ("ladder", (0, 64, -2), "nothing to hold"),
        ("torch", (0, 65, -2), "nothing to hold"),
        ("oak_stairs", (-2, 65, 0), "nothing to place it against"),
        ("glass_pane", (0, 64, 0), "a body is in the way"),
        ("glass_pane", (-6, 64, 0), "out of reach"),
    ],
)
def test_what_lacks_a_hold_or_room_is_refused(scene, item, at, reason):
    scene.fill("stone", (3, 64, 0), (3, 66, 0)).fill("stone", (0, 65, 2)).fill("glass_pane", (0, 64, -3), (0, 66, -3))
    scene.spawn(**{item: 1})
    assert reason in scene.do(Place(item, at))[0].reason
    assert scene.held == {item: 1}


@pytest.mark.parametrize("item", ["torch", "ladder"])
def test_what_hangs_on_a_wall_stays_until_the_wall_goes(scene, item):
    scene.fill("glass", (3, 64, 0), (3, 66, 0)).fill("glass", (3, 65, 1)).spawn((1, 64, 3), **{item: 1})
    assert scene.do(Place(item, (3, 66, 1)))[0]
    assert scene.do(Dig((3, 65, 1)))[0]
    assert scene.block((3, 66, 1)) == item
    assert scene.do(Dig((3, 66, 0)))[0]
    assert (scene.block((3, 66, 1)), lying(scene)) == ("air", [(item, 1)])


def test_nothing_is_put_into_another_body(scene):
    scene.fill("stone", (2, 64, 0))
    scene.world.spawn({}, (0, 64, 0))
    scene.world.spawn({}, (2, 65, 0))
    scene.spawn(dirt=1, oak_door=1)
    assert scene.do(Pillar("dirt"))[0].reason == "a body is in the way"
    assert scene.do(Place("oak_door", (2, 65, 0)))[0].reason == "a body is in the way"


def test_the_build_action_takes_one_door_for_two_cells(scene):
    scene.spawn(oak_door=1, stone=2, torch=1)
    layers = [[["oak_door", "stone", None]], [["oak_door", "stone", "torch"]]]
    assert scene.act("build", blueprint=layers, at=[2, 64, 2]).ok
    assert [scene.block((x, 65, 2)) for x in (2, 3, 4)] == ["oak_door", "stone", "torch"]


def test_a_bed_and_a_wall_torch_come_off_whole_and_a_double_slab_as_two(scene):
    scene.fill("dirt", (0, 64, 3)).fill("dirt", (1, 64, 2)).spawn(red_bed=1, torch=1, oak_slab=2)
    for place in (
        Place("red_bed", (3, 64, 0), {"facing": "north"}),
        Place("torch", (0, 64, 2), {"facing": "west"}),
        Place("oak_slab", (-3, 64, 0), {"type": "top"}),
        Place("oak_slab", (-3, 64, 0), {"type": "double"}),
    ):
        assert scene.do(place)[0]
    for at in ((3, 64, -1), (1, 64, 2), (-3, 64, 0)):
        scene.level.break_block(at, None)
    assert [scene.block(at) for at in ((3, 64, 0), (0, 64, 2))] == ["air", "air"]
    assert sorted(lying(scene)) == [("dirt", 1), ("oak_slab", 1), ("oak_slab", 1), ("red_bed", 1), ("torch", 1)]


def test_water_washes_away_no_ladder_or_open_door(scene):
    scene.fill("stone", (3, 64, 1)).spawn()
    scene.set("ladder", (3, 64, 0), facing="north").set("oak_fence_gate", (5, 64, 0), open="true")
    scene.level.fluids.pour((4, 64, 0), "water")
    scene.do(Wait(40))
    assert [scene.block(at) for at in ((3, 64, 0), (5, 64, 0), (4, 64, 1))] == ["ladder", "oak_fence_gate", "water"]


@pytest.mark.parametrize("is_open", [False, True])
def test_animals_leave_a_pen_only_by_an_open_gate(scene, is_open):
    scene.fill("oak_fence", (3, 64, -2), (7, 64, 2)).fill("air", (4, 64, -1), (6, 64, 1)).spawn()
    scene.set("oak_fence_gate", (3, 64, 0), facing="east", open=str(is_open).lower())
    scene.body.blocks().fetch_around((0, 64, 0), 16)  # mobs walk only where a body has looked
    cows = [scene.level.mobs.summon("cow", (5, 64, 0)) for _ in range(6)]
    scene.do(Wait(6000))
    assert any(max(abs(cow.at[0] - 5), abs(cow.at[2])) > 1 for cow in cows) == is_open


def test_a_zombie_comes_through_a_door_only_once_it_is_open(scene):
    scene.fill("stone", (-1, 64, -1), (1, 66, 1)).fill("air", (0, 64, 0), (0, 65, 0))
    scene.fill("oak_door", (1, 64, 0), (1, 65, 0)).spawn()
    scene.world.difficulty = "normal"
    scene.set_time(18000)
    scene.level.mobs.hurt(scene.level.mobs.summon("zombie", (3, 64, 0)), 1, scene.body)
    scene.do(Wait(200))
    assert scene.body.hurt_at < 0
    assert scene.do(Toggle((1, 65, 0)))[0]
    scene.do(Wait(60))
    assert scene.body.hurt_at > 200
