"""Packs, the drowned, baby zombies and cave spiders."""

import itertools
import math

import pytest

from gitm.game.palette import MIN_Y
from gitm.world.primitives import Wait
from tests.scenes import Flat
from tests.world.embedded.entities.test_mobs import (
    MIDNIGHT,
    NOON,
    first_wound,
    loose,
    monsters,
    newcomers,
    wait_for,
    wild,
)


def layered(resources, block, low, high):
    """Flat land in which these heights are all of one block."""
    terrain = Flat(resources.palette)
    terrain._pile[low - MIN_Y : high + 1 - MIN_Y] = resources.palette.ids[block]
    return terrain


def test_monsters_come_in_packs_of_four_and_one_zombie_in_twenty_is_a_baby(resources):
    world = wild(resources)
    world.spawn({}, (0, 64, 0))
    found = monsters(newcomers(world, 150_000))
    zombies = [mob for mob in found if mob.row.name == "zombie"]
    runs = [list(run) for name, run in itertools.groupby(found, lambda mob: mob.row.name) if name == "zombie"]
    assert sum(len(run) % 4 == 0 and math.dist(run[0].at, run[3].at) < 8 for run in runs) > 0.8 * len(runs)
    assert 0.01 < sum(mob.view.baby for mob in zombies) / len(zombies) < 0.1


def test_packs_fill_the_cap_to_within_half_a_pack(resources):
    world = wild(resources)
    world.spawn({}, (0, 64, 0))
    for until in range(20, 3000, 20):
        world.bodies[0].effects["resistance"] = 5, until + 100
        while world.tick < until:
            world.advance(until)
        far = sum(pack.size for pack in world.level("overworld").spawning._distant["monster"])
        assert 60 < far + len(monsters(world.level("overworld").mobs.present.values())) <= 70 + 2


def test_a_baby_zombie_outruns_a_walker_and_fits_through_a_gap_of_one_block(night):
    night.fill("stone", (4, 65, -30), (4, 68, 30)).fill("stone", (-1, 64, -1), (-1, 66, 1)).spawn()
    baby = night.world.level("overworld").mobs.summon(
        "zombie", (14, 64, 0), variants=night.resources.facts.mobs["zombie"].variants
    )
    night.world.level("overworld").mobs.hurt(baby, 1, night.body)
    assert wait_for(night, lambda: night.body.vitals.health < 20, 200) < 20 * 15 / 4.317
    night.world.level("overworld").mobs.hurt(baby, 100, night.body)
    assert night.body.experience == 12


@pytest.mark.parametrize(
    ("biome", "time", "comes"), [("river", MIDNIGHT, True), ("river", NOON, False), ("plains", MIDNIGHT, False)]
)
def test_the_drowned_spawn_in_dark_rivers(resources, biome, time, comes):
    terrain = layered(resources, "water", 57, 63)
    world = wild(resources, biome, time, terrain=terrain)
    world.spawn({}, (0, 63, 0))
    found = monsters(newcomers(world, 100_000))
    assert {(mob.row.name, world.level("overworld").block(mob.at).name) for mob in found} == (
        {("drowned", "water")} if comes else set()
    )


@pytest.mark.parametrize(
    ("time", "feet", "hurt"), [(NOON, (0, 64, 0), False), (NOON, (3, 63, 0), True), (MIDNIGHT, (0, 64, 0), True)]
)
def test_a_drowned_comes_up_for_a_swimmer_and_ashore_only_at_night(night, time, feet, hurt):
    night.fill("water", (1, 57, -8), (12, 63, 8)).spawn(feet).vitals.food = 10
    night.set_time(time)
    night.world.level("overworld").mobs.summon("drowned", (8, 58, 0))
    night.do(Wait(170))
    assert (night.body.vitals.health < 20) == hurt


def test_a_trident_flies_through_water_and_takes_eight_points(night):
    night.fill("water", (-9, 57, -8), (12, 63, 8)).spawn((0, 63, 0)).vitals.food = 10
    thrower = night.world.level("overworld").mobs.summon(
        "drowned", (6, 58, 0), variants=night.resources.facts.mobs["drowned"].variants[1:]
    )
    assert first_wound(night) == 8
    assert math.dist(thrower.at, night.body.position) > 4


@pytest.mark.parametrize(
    ("difficulty", "health", "left"), [("easy", 20, 18), ("normal", 20, 12), ("hard", 20, 5), ("hard", 6, 1)]
)
def test_a_cave_spiders_poison_lasts_by_difficulty_and_does_not_kill(night, difficulty, health, left):
    night.world.difficulty = difficulty
    loose(night, "cave_spider", (1, 64, 0))
    night.body.vitals.health = health
    first_wound(night)
    night.world.level("overworld").mobs.present.clear()
    night.do(Wait(400))
    assert night.body.vitals.health == left
