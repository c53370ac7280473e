import pytest

from gitm.world.primitives import Wait


def killer(scene, health=1):
    """Wait for a weak body that cannot heal to die, and give the cause that its status names."""
    scene.world.difficulty = "hard"
    scene.body.vitals.health, scene.body.vitals.food = health, min(10, scene.body.vitals.food)
    scene.body.feel_surroundings()
    while not scene.body.status().deaths:
        assert scene.world.tick < 1000, "it did not die"
        scene.do(Wait(1))
    return scene.body.status().killed_by


def test_a_body_that_never_died_has_no_killer(scene):
    scene.spawn().move_to((0, 70, 0))
    assert (scene.body.status().health, scene.body.status().killed_by) == (17, "")


@pytest.mark.parametrize(
    ("block", "y", "cause"),
    [
        ("lava", 64, "lava"),
        ("fire", 64, "fire"),
        ("water", 65, "drowning"),
        ("stone", 65, "suffocation"),
        ("cactus", 63, "cactus"),
    ],
)
def test_a_hazard_that_kills_is_named(scene, block, y, cause):
    scene.fill(block, (5, y, 0)).spawn().position = 5, 64, 0
    assert killer(scene) == cause


def test_burning_after_lava_is_death_by_fire(scene):
    scene.spawn().vitals.fire = 100
    assert killer(scene) == "fire"


def test_starving_is_named(scene):
    scene.spawn().vitals.food = 0
    assert killer(scene) == "starvation"


@pytest.mark.parametrize("mob", ["zombie", "skeleton", "creeper"])
def test_a_mob_that_kills_is_named_until_the_next_death(scene, mob):
    scene.set_time(18000)
    scene.spawn()
    scene.level.mobs.summon(mob, (2, 64, 0))
    assert killer(scene) == mob
    scene.body.move_to((30, 70, 0))
    assert scene.body.status().killed_by == mob
    scene.body.move_to((30, 100, 0))
    assert (scene.body.status().deaths, scene.body.status().killed_by) == (2, "fall")
