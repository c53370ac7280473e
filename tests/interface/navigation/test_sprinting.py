"""Routes are sprinted where that pays, and never at the cost of the food that wounds need."""

import pytest

from gitm.game import timing

FAR = 16


def seconds_for(scene, blocks):
    start, (x, y, z) = scene.world.tick, scene.body.position
    assert scene.act("go_to", at=[x + blocks + 2, y, z]).ok
    return (scene.world.tick - start) / timing.TICKS_PER_SECOND


@pytest.mark.parametrize(
    ("food", "health", "held", "speed"),
    [
        (20, 20, {}, 5.612),
        (19, 20, {}, 4.317),
        (19, 20, {"rotten_flesh": 9}, 4.317),
        (14, 20, {"cooked_beef": 3}, 5.612),
        (14, 20, {"cooked_beef": 1}, 4.317),
        (17, 12, {}, 4.317),
    ],
)
def test_it_sprints_only_with_food_to_spare(scene, food, health, held, speed):
    scene.spawn(**held)
    scene.set_food(food)
    scene.body.vitals.health = health
    assert seconds_for(scene, FAR) == pytest.approx(FAR / speed, abs=0.3)


def test_a_long_trip_without_food_leaves_enough_for_wounds_to_heal(scene):
    scene.spawn()
    scene.world.difficulty = "normal"
    assert seconds_for(scene, 400) < 400 / 4.317 - 5
    assert scene.body.status().food >= timing.WELL_FED


def test_a_tunnel_is_not_sprinted(scene):
    scene.fill("air", (0, 30, 0), (0, 31, 0))
    scene.spawn((0, 30, 0), iron_pickaxe=1)
    scene.set_food(20)
    seconds_for(scene, 10)
    assert scene.body.vitals.exhaustion < 0.2
