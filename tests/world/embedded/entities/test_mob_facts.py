"""Speeds, ranges and drops that were checked against the game's own tables."""

import math
from collections import Counter

import pytest

from gitm.decomposer.acquisition import acquisitions_of
from gitm.world.embedded.levels.item_entities import ItemEntities
from gitm.world.primitives import Fish, Wait
from tests.world.embedded.entities.test_mobs import lying


@pytest.mark.parametrize("name", ["cow", "mooshroom"])
def test_struck_cattle_run_at_about_seven_blocks_a_second(scene, name):
    body, speeds = scene.spawn(), []
    body.blocks().fetch_around(body.position, 48)
    life = scene.level.mobs.summon(name, (1, 64, 0))
    scene.level.mobs.hurt(life, 1, body)
    last = None
    while life.target:
        at = life.at
        scene.do(Wait(1))
        if life.at != at:
            if last:
                speeds.append(20 * last[1] / (scene.world.tick - last[0]))
            last = scene.world.tick, math.dist(at, life.at)
    assert max(speeds) == pytest.approx(6.9, abs=0.3)


def test_an_angry_enderman_follows_from_sixty_blocks_away(scene):
    body = scene.spawn()
    body.blocks().fetch_around(body.position, 48)
    life = scene.level.mobs.summon("enderman", (58, 64, 0))
    scene.level.mobs.hurt(life, 1, body)
    scene.do(Wait(200))
    assert math.dist(life.at, body.position) < 2


def test_a_guardian_drops_shards_and_either_cod_or_crystals(scene):
    body, kills = scene.spawn(), []
    for _ in range(600):
        scene.level.mobs.hurt(scene.level.mobs.summon("guardian", (20, 64, 0)), 100, body)
        kills.append(lying(scene.world))
        scene.level.item_entities = ItemEntities(scene.level)
    assert {drops["prismarine_shard"] for drops in kills} == {0, 1, 2}
    others = Counter((drops["cod"], drops["prismarine_crystals"]) for drops in kills)
    assert others == pytest.approx({(1, 0): 240, (0, 1): 240, (0, 0): 120}, abs=35)
    assert body.experience == 600 * 10


def test_no_route_leads_through_a_mob_that_never_spawns(resources):
    assert acquisitions_of(resources.facts, "prismarine_shard") == []


def test_ink_sacs_are_fished_ten_at_a_time(scene):
    scene.world.facts = scene.resources.facts.with_changes(catches={"ink_sac": 1})
    scene.fill("water", (2, 62, -2), (6, 63, 2)).spawn(fishing_rod=1)
    scene.do(Fish((4, 63, 0)))
    assert scene.held["ink_sac"] == 10
    assert scene.resources.facts.mean_catch("ink_sac") == pytest.approx(0.01, rel=0.01)
