"""What every Body must do with doors, ladders, chests and the way that blocks face."""

import pytest

from gitm.world.primitives import Dig, Equip, Fetch, Move, OpenChest, Place, Stash, Toggle, Wait


@pytest.fixture(params=["embedded", "server"])
def scene(request, scene):
    return request.getfixturevalue("server_scene") if request.param == "server" else scene


def sensed(scene, at):
    mirror = scene.body.blocks()
    mirror.fetch_around(at, 1)
    return scene.resources.palette.blocks[mirror[at]]


def walk(scene, *cells):
    """Return where the body is after each move, or why it was refused."""
    return [scene.do(Move(to))[0].reason or scene.body.status().position for to in cells]


def test_a_door_lets_a_body_through_only_while_it_is_open(scene):
    scene.fill("stone", (1, 64, -1), (1, 66, 1))
    for y, half in ((64, "lower"), (65, "upper")):
        scene.set("oak_door", (1, y, 0), facing="east", half=half)
    scene.spawn()
    assert walk(scene, (1, 64, 0)) == ["it is blocked"]
    assert scene.do(Toggle((1, 65, 0)))[0]
    assert [(sensed(scene, (1, y, 0)).name, sensed(scene, (1, y, 0)).shape) for y in (64, 65)] == [
        ("oak_door", "open")
    ] * 2
    assert scene.body.properties((1, 64, 0)).items() >= {"facing": "east", "half": "lower", "open": "true"}.items()
    assert walk(scene, (1, 64, 0)) == [(1, 64, 0)]
    assert scene.do(Toggle((1, 64, 0)))[0].reason == "a body is in the way"
    assert walk(scene, (2, 64, 0)) == [(2, 64, 0)]
    assert scene.do(Toggle((1, 64, 0)))[0]
    assert scene.body.properties((1, 65, 0))["open"] == "false"
    assert walk(scene, (1, 64, 0)) == ["it is blocked"]


def test_a_pen_is_left_by_its_gate_and_not_over_its_fence(scene):
    scene.fill("oak_fence", (0, 64, 1)).fill("cobblestone_wall", (0, 64, -1)).fill("iron_trapdoor", (-1, 64, 0))
    scene.set("oak_fence_gate", (1, 64, 0), facing="east").spawn()
    assert all(reason.endswith("too high to jump onto") for reason in walk(scene, (0, 65, 1), (0, 65, -1), (1, 65, 0)))
    assert scene.do(Toggle((-1, 64, 0)))[0].reason == "an iron_trapdoor does not open by hand"
    assert scene.do(Toggle((0, 64, 1)))[0].reason == "there is no door, gate or trapdoor there"
    assert scene.do(Toggle((1, 64, 0)))[0]
    assert walk(scene, (1, 64, 0), (2, 64, 1), (2, 64, 0)) == [(1, 64, 0), "it is blocked", (2, 64, 0)]


def test_a_body_climbs_a_ladder_hangs_on_it_and_comes_down_again(scene):
    scene.fill("stone", (2, 64, 0), (2, 67, 0))
    for y in range(64, 68):
        scene.set("ladder", (1, y, 0), facing="west")
    scene.spawn()
    up = [(1, y, 0) for y in range(64, 68)]
    assert walk(scene, *up[:3]) == up[:3]
    scene.do(Wait(15))
    assert scene.body.status().position == up[2]
    assert walk(scene, up[3], (1, 68, 0), (2, 68, 0)) == [up[3], "there is nothing to swim in", (2, 68, 0)]
    assert walk(scene, (1, 68, 0), *up[2::-1], (0, 64, 0)) == [*up[::-1], (0, 64, 0)]
    assert scene.body.status().health == 20


@pytest.mark.parametrize(("facing", "half"), [("west", "top"), ("north", "bottom")])
def test_a_ladder_leads_through_an_open_trapdoor(scene, facing, half):
    scene.fill("stone", (1, 64, 0), (1, 66, 0))
    for y in (64, 65):
        scene.set("ladder", (0, y, 0), facing="west")
    scene.set("oak_trapdoor", hatch := (0, 66, 0), facing=facing, half=half).spawn()
    assert walk(scene, (0, 65, 0)) == ["it is blocked"]
    assert scene.do(Toggle(hatch))[0]
    assert walk(scene, (0, 65, 0), hatch, (1, 67, 0)) == [(0, 65, 0), hatch, (1, 67, 0)]
    assert scene.do(Toggle(hatch))[0]
    assert walk(scene, (0, 67, 0), (1, 67, 0)) == [(0, 67, 0), (1, 67, 0)]
    assert scene.do(Toggle(hatch))[0]
    assert walk(scene, (0, 67, 0), (0, 65, 0), (0, 64, 0)) == [hatch, (0, 65, 0), (0, 64, 0)]


def test_a_ladder_is_caught_from_below_and_left_halfway_up(scene):
    scene.fill("stone", (2, 64, 0), (2, 68, 0)).fill("stone", (1, 66, -1))
    for y in range(65, 69):
        scene.set("ladder", (1, y, 0), facing="west")
    scene.spawn()
    way = [(1, 64, 0), (1, 65, 0), (1, 66, 0), (1, 67, 0), (1, 67, -1)]
    assert walk(scene, *way, *way[-2::-1]) == [*way, *way[-2::-1]]


PIECES = [  # around a body at 0, 64, 0 with a wall at z = 3
    ("oak_stairs", (2, 64, 0), {"facing": "west", "half": "bottom"}),
    ("oak_stairs", (2, 64, -2), {"facing": "north", "half": "top"}),
    ("oak_slab", (-2, 65, 2), {"type": "top"}),
    ("oak_slab", (-2, 64, 0), {"type": "double"}),
    ("oak_log", (-2, 64, -2), {"axis": "x"}),
    ("furnace", (0, 64, -3), {"facing": "east"}),
    ("oak_trapdoor", (2, 65, 2), {"facing": "east", "half": "top", "open": "true"}),
    ("oak_fence_gate", (-1, 64, -2), {"facing": "south"}),
    ("ladder", (0, 64, 2), {"facing": "north"}),
    ("torch", (0, 65, 2), {"facing": "north"}),
    ("oak_door", (1, 64, -2), {"facing": "south", "hinge": "right"}),
    ("red_bed", (-1, 64, 0), {"facing": "south"}),
]


def test_blocks_face_as_asked_wherever_the_body_stands(scene):
    scene.fill("stone", (-2, 64, 3), (2, 65, 3)).spawn(**{item: 3 for item, _, _ in PIECES})
    for item, at, properties in PIECES:
        assert scene.do(Place(item, at, properties | {"waterlogged": "true"}))[0].reason == "", item
        assert scene.body.properties(at).items() >= properties.items(), item
    assert (scene.block((0, 65, 2)), scene.held.get("oak_slab")) == ("wall_torch", None)
    assert (scene.body.properties((1, 65, -2))["half"], scene.body.properties((-1, 64, 1))["part"]) == ("upper", "head")
    assert scene.body.properties((0, 64, 3)) == {}


@pytest.mark.parametrize(
    ("item", "properties", "reason"),
    [
        ("oak_stairs", {"facing": "up"}, "oak_stairs cannot have facing=up"),
        ("torch", {"facing": "east"}, "there is nothing to hold the torch"),
        ("red_bed", {"facing": "east"}, "there is no room for its head"),
        ("oak_slab", {"type": "double"}, "too few oak_slab are held"),
    ],
)
def test_a_block_that_cannot_be_as_asked_is_not_placed(scene, item, properties, reason):
    scene.fill("stone", (3, 64, 0)).spawn(**{item: 1})
    assert scene.do(Place(item, (2, 64, 0), properties))[0].reason == reason
    assert (scene.block((2, 64, 0)), scene.held) == ("air", {item: 1})


def test_a_double_chest_shows_and_takes_as_one(scene):
    scene.spawn(chest=2, stone_axe=28, coal=5)
    halves = [(2, 64, 0), (2, 64, 1)]
    assert all(scene.do(Place("chest", at, {"facing": "west"}))[0] for at in halves)
    assert [scene.body.properties(at)["type"] for at in halves] == ["right", "left"]
    assert scene.do(Stash(halves[0], "stone_axe", 28))[0] and scene.do(Stash(halves[0], "coal", 5))[0]
    assert scene.do(Fetch(halves[1], "coal", 2))[0]
    assert (scene.body.status().chest, scene.held) == ({"stone_axe": 28, "coal": 3}, {"coal": 2})


def test_opening_a_chest_shows_what_it_holds(scene):
    scene.fill("chest", (2, 64, 0)).fill("chest", (0, 64, 2)).spawn(coal=5)
    scene.do(Stash((2, 64, 0), "coal", 4))
    seen = [
        scene.do(OpenChest(at))[0].reason or scene.body.status().chest for at in ((0, 64, 2), (2, 64, 0), (1, 63, 0))
    ]
    assert seen == [{}, {"coal": 4}, "there is no chest there"]


def test_an_open_gate_can_be_dug(scene):
    scene.set("oak_fence_gate", (1, 64, 0), open="true").spawn(diamond_axe=1)
    scene.do(Equip("diamond_axe"))
    assert scene.do(Dig((1, 64, 0)))[0]
    assert (scene.block((1, 64, 0)), scene.body.properties((1, 64, 0))) == ("air", {})
