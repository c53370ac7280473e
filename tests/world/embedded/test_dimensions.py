"""Levels that share a clock, and an agent that keeps a map of each."""

from gitm.records.events import EnteredDimension
from tests.scenes import Scene


def test_each_dimension_has_its_own_blocks_and_mobs(scene):
    body = scene.spawn()
    scene.summon("cow", (3, 64, 0))
    scene.set("oak_planks", (1, 64, 0))
    body.travel("nether", (0, 64, 0))
    assert (body.status().dimension, scene.block((1, 64, 0)), body.creatures()) == ("nether", "air", [])
    body.travel("overworld", (0, 64, 0))
    assert (scene.block((1, 64, 0)), [mob.name for mob in body.creatures()]) == ("oak_planks", ["cow"])


def test_a_death_in_the_nether_leaves_the_items_there_and_ends_in_the_overworld(scene):
    body = scene.spawn(diamond=1)
    body.travel("nether", (5, 64, 5))
    scene.world.difficulty = "normal"
    body.attacked(100, scene.resources.facts.mobs["zombie"])
    assert (body.status().dimension, body.position, scene.held) == ("overworld", (0, 64, 0), {})
    assert [pile.slot.item for pile in scene.world.level("nether").item_entities.piles] == ["diamond"]


def test_the_void_kills(resources):
    scene = Scene(resources, "end")
    scene.fill("air", (5, 40, 5), (5, 63, 5)).spawn().move_to((5, 64, 5))
    assert scene.body.status().killed_by == "void"


def test_the_agent_keeps_a_map_of_each_dimension(scene):
    scene.fill("oak_log", (4, 64, 0)).spawn()
    assert "oak_log" in scene.act("wait", seconds=1).state.nearby
    scene.world.after(5, lambda: scene.body.travel("nether", (0, 64, 0)))
    feedback = scene.act("wait", seconds=1)
    assert feedback.message == "a portal took you to the Nether"
    assert feedback.state.dimension == "nether"
    assert "oak_log" not in feedback.state.nearby
    assert scene.interface.player.dimensions["overworld"].voxel_map.block((4, 64, 0)).name == "oak_log"
    assert [event.dimension for event in scene.events if isinstance(event, EnteredDimension)] == ["nether"]
