import math
import re

import pytest

from gitm.game.palette import shifted
from gitm.interface.interface import Interface
from gitm.records.events import Stepped

FAR = [120, 64, 0]


def heights(scene):
    return [event.position[1] for event in scene.events if isinstance(event, Stepped)]


@pytest.mark.parametrize(("start", "level"), [(64, 54), (40, 40)])
def test_without_the_heights_a_search_stays_where_it_is_and_says_so(scene, resources, start, level):
    body = scene.spawn(diamond_pickaxe=1)
    scene.interface = Interface(
        body, resources.facts, resources.palette, scene.events.append, knows_heights=lambda: False
    )
    scene.act("dig_down", ylevel=start)
    message = scene.act("explore", object="diamond").message
    assert re.fullmatch(r"saw no diamond in 260 seconds, (at|between) y=.*", message)
    assert all(abs(int(y) - level) <= 5 for y in re.findall(r"y=(\d+)", message))
    assert min(heights(scene)) >= level - 8


def cave(scene, x):
    """A hall under the ground, with a ramp down to it from the surface at x - 12."""
    for step in range(12):
        scene.fill("air", (x - 12 + step, 63 - step, -2), (x - 12 + step, min(63, 67 - step), 2))
    scene.fill("air", (x, 52, -5), (x + 14, 56, 5))


def test_it_goes_into_a_cave_that_it_sees_and_later_back_to_it(scene):
    cave(scene, 16)
    scene.spawn()
    found = scene.act("explore", object="cave")
    assert (found.ok, found.state.underground, found.state.position[1] < 60) == (True, True, True)
    assert scene.act("explore", object="cave").message.startswith("in a cave already")
    assert scene.act("go_to", at=[-100, 64, 0]).state.places["cave"] == found.state.position
    assert scene.act("approach", object="cave").message.startswith("in a cave")


def test_a_sealed_cave_is_not_found_though_it_is_felt(scene):
    scene.fill("air", (-6, 56, -6), (6, 59, 6)).spawn()
    assert not scene.act("explore", object="cave", strategy="around").ok
    assert min(heights(scene)) == 64
    assert not scene.act("approach", object="cave").ok


def test_its_own_tunnels_are_no_cave(scene):
    scene.spawn(diamond_pickaxe=1)
    scene.act("dig_down", ylevel=40)
    assert scene.act("explore", object="cave").message == "saw no cave in 260 seconds"


@pytest.mark.parametrize("action", ["explore", "approach"])
def test_it_goes_back_to_its_own_table(scene, action):
    scene.spawn(crafting_table=1)
    table = scene.act("place", object="crafting_table").state.places["crafting_table"]
    away = scene.act("go_to", at=FAR).state
    assert away.places.keys() == away.remembered.keys()
    assert away.remembered["crafting_table"] == round(math.dist(table, away.position))
    back = scene.act(action, object="crafting_table")
    assert (back.ok, math.dist(table, back.state.position) < 6) == (True, True)
    assert "crafting_table" not in scene.act("mine", object="crafting_table").state.places


def test_it_goes_back_to_a_biome(scene):
    scene.terrain.biome = lambda at: "desert" if at[0] < 10 else "plains"
    scene.spawn()
    assert scene.act("go_to", at=FAR).state.biome == "plains"
    assert scene.act("approach", object="desert").message == "this is desert"
    assert scene.act("approach", object="jungle").message == "no way to a jungle is remembered"


def test_the_state_tells_where_it_last_died(scene):
    scene.world.difficulty = "normal"
    body = scene.spawn()
    there = scene.act("go_to", at=[30, 64, 0]).state
    assert "death" not in there.places
    body.vitals.health = 1
    scene.level.mobs.summon("zombie", shifted(there.position, 1, 0, 0))
    scene.set_time(12600)
    assert scene.act("wait", seconds=5).state.places["death"] == there.position
