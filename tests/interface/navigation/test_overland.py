"""Searching overland: which way it goes, crossing the sea, and what it takes along on a trek."""

import math

import pytest

from gitm.game import timing
from gitm.interface.navigation.headings import WAYS
from gitm.interface.perception.visited.track import Track
from gitm.records.events import Planned
from gitm.world.embedded.rules.boats import BoatRules
from gitm.world.mechanics.legality import RefusedError
from gitm.world.primitives import Board
from tests.interface.test_progress import steps, with_sea

EAST, WEST = 0, 4


@pytest.fixture
def strait(scene):
    """Sea from x = 10 to 150, and red sand on the other side."""
    with_sea(scene, lambda x, z: (x > 10) & (x < 150))
    return scene.fill("red_sand", (190, 64, -3), (190, 66, 3))


def seconds_at_sea(scene):
    ticks = [step.tick for step in steps(scene) if 20 <= step.position[0] <= 140]
    return (ticks[-1] - ticks[0]) / timing.TICKS_PER_SECOND


def test_for_what_is_far_off_it_rows_across_the_sea_and_takes_the_boat_along(strait):
    strait.spawn(oak_boat=1)
    assert strait.act("explore", object="red_sand").ok
    assert seconds_at_sea(strait) == pytest.approx(120 / 8, abs=1)
    assert (strait.held["oak_boat"], strait.body.status().boat) == (1, None)


def test_a_body_that_cannot_row_swims_and_does_not_keep_trying(strait, monkeypatch):
    def board(self, primitive):
        raise RefusedError("the server did not let it be used")

    monkeypatch.setattr(BoatRules, "board", board)
    strait.spawn(oak_boat=1)
    assert strait.act("explore", object="red_sand").ok
    assert seconds_at_sea(strait) == pytest.approx(120 / 3.92, abs=1)
    assert sum(step.primitive == "board" for step in steps(strait)) == 1


def test_a_death_or_a_drained_sea_ends_the_ride(strait):
    body = strait.spawn((20, 62, 0), oak_boat=2)
    assert strait.do(Board("oak_boat", (22, 62, 0)))[0]
    strait.world.level("overworld").set_block((22, 62, 0), "air")
    assert body.status().boat is None
    body.move_to((40, 62, 0))
    assert strait.do(Board("oak_boat", (42, 62, 0)))[0]
    strait.world.difficulty = "normal"
    body.attacked(1, strait.resources.facts.mobs["zombie"], (41, 62, 0))
    assert body.status().position == (42, 62, 0)
    body.attacked(99, strait.resources.facts.mobs["zombie"])
    assert (body.status().boat, body.status().deaths) == (None, 1)


def test_it_leaves_an_island_of_mushrooms_at_once_to_look_for_trees(scene):
    with_sea(scene, lambda x, z: (x * x + z * z > 30**2) & (x < 120))
    scene.terrain.biome = lambda at: "mushroom_fields" if math.hypot(*at[::2]) <= 30 else "ocean"
    scene.tree((125, 64, 0)).spawn()
    assert scene.act("explore", object="log").ok
    assert scene.world.tick < 35 * timing.TICKS_PER_SECOND


def test_ground_is_worth_seeing_where_it_is_new_and_beside_the_right_biome():
    track = Track()
    for x in range(-320, 1, 32):
        track.note((x, 64, 0), "plains" if x < -64 else "forest")
    for_a_desert, for_a_village = (track.prospects((0, 64, 0), WAYS, [biome]) for biome in ("desert", "plains"))
    assert max(range(8), key=for_a_desert.__getitem__) == EAST
    assert min(range(8), key=for_a_desert.__getitem__) == WEST
    lane = [track.prospects((-192, 64, 0), [(0, 0.2)], ["plains"], radius)[0] for radius in (0, 32)]
    assert lane[1] < lane[0] / 2
    assert max(range(8), key=for_a_village.__getitem__) in (WEST - 1, WEST + 1)


def test_for_a_mob_of_the_night_it_passes_a_sliver_of_its_biome_and_waits_in_a_wide_one(scene, monkeypatch):
    monkeypatch.setattr("gitm.interface.actions.explore.DURATION", 100)
    scene.terrain.biome = lambda at: "swamp" if math.hypot(*at[::2]) < 12 or math.hypot(*at[::2]) > 50 else "plains"
    scene.spawn()
    scene.set_food(20)
    feedback = scene.act("explore", object="slime")
    assert math.hypot(*feedback.state.position[::2]) > 50
    assert (feedback.state.biome, steps(scene)[-1].primitive) == ("swamp", "wait")


@pytest.mark.parametrize(("sought", "sleeps"), [("red_sand", True), ("dandelion", False)])
def test_on_a_trek_it_sleeps_through_the_night_and_packs_the_bed(scene, sought, sleeps):
    scene.fill(sought, (90, 64, -4), (90, 64, 4)).spawn(red_bed=1)
    scene.set_food(20)
    scene.set_time(timing.SUNLESS.start - 20)
    feedback = scene.act("explore", object=sought)
    assert (feedback.ok, feedback.state.time_of_day < timing.SUNLESS.start) == (True, sleeps)
    assert scene.held == {"red_bed": 1}


def test_once_a_look_for_something_far_off_has_failed_it_makes_a_boat_and_a_bed(scene, monkeypatch):
    monkeypatch.setattr("gitm.interface.actions.explore.DURATION", 1)
    scene.tree((24, 64, 4)).tree((24, 64, -4)).spawn(white_wool=3, stone_sword=1, cooked_beef=10)
    scene.set_food(20)
    result = scene.solve("red sand", 50)
    assert next(event.goal.object for event in scene.events if isinstance(event, Planned)) == "red_sand"
    assert {"oak_boat", "white_bed"} <= result.inventory.keys()


@pytest.mark.parametrize(("sought", "stays"), [("log", True), ("birch_log", False)])
def test_it_does_not_comb_a_landscape_in_which_the_tree_it_wants_does_not_grow(scene, monkeypatch, sought, stays):
    asked, prospects = [], Track.prospects
    monkeypatch.setattr(Track, "prospects", lambda *args: asked.append(args[3]) or prospects(*args))
    scene.spawn()
    scene.act("explore", object=sought, strategy="surface")
    assert ("forest" in asked[0], "snowy_taiga" in asked[0]) == (True, stays)


def test_on_a_search_overland_for_lava_it_sleeps_through_the_night(scene):
    scene.fill("lava", (90, 63, -9), (94, 63, 9)).spawn(red_bed=1)
    scene.set_food(20)
    scene.set_time(timing.SUNLESS.start + 20)
    assert scene.act("explore", object="lava", strategy="surface").state.time_of_day < timing.SUNLESS.start
