import io

import numpy as np
import pytest

from gitm.game.palette import MIN_Y
from gitm.game.timing import PRESETS
from gitm.memory.snapshot import Snapshot
from gitm.records.events import Stepped
from gitm.records.settings import Parts
from gitm.runtime.episode import Episode, EpisodeSession
from gitm.runtime.settings import Settings
from gitm.runtime.storage.trace import TraceWriter
from gitm.runtime.world_factory import PreparedWorld
from gitm.tasks.loading import load_tasks
from gitm.world.embedded.terrain.generator.generated import GeneratedTerrain
from gitm.world.embedded.world import EmbeddedWorld


def play(resources, terrain, seed):
    world = EmbeddedWorld(resources.facts, resources.palette, terrain, PRESETS["vanilla"], seed)
    episode = Episode(
        resources,
        load_tasks(resources.facts, "diamond").tasks[0],
        Settings(time_limit=900),
        seed,
        resources.components(None, Parts(), Snapshot()),
    )
    trace, events = io.BytesIO(), []
    EpisodeSession(
        episode, PreparedWorld(world, world.spawn({})), [TraceWriter(trace, episode, world.name), events.append]
    ).play()
    seen = b"".join(event.seen for event in events if isinstance(event, Stepped))
    return trace.getvalue(), np.frombuffer(seen, dtype="<i4").reshape(-1, 4)


class WithoutUnseenOre(GeneratedTerrain):
    def __init__(self, palette, seed, seen):
        super().__init__(palette, seed)
        self.ores = palette.mask(name for name in palette.ids if name.endswith("_ore"))
        self.seen, self.stone, self.replaced = seen, palette.ids["stone"], 0

    def chunk(self, chunk):
        cells = super().chunk(chunk)
        hidden = self.ores[cells]
        x, y, z, _ = self.seen[(self.seen[:, 0] >> 4 == chunk[0]) & (self.seen[:, 2] >> 4 == chunk[1])].T
        hidden[x & 15, z & 15, y - MIN_Y] = False
        cells[hidden] = self.stone
        self.replaced += hidden.sum()
        return cells


@pytest.mark.parametrize("seed", [3, 4, 5])
def test_turning_every_ore_never_seen_into_stone_leaves_the_trace_unchanged(resources, seed):
    trace, seen = play(resources, GeneratedTerrain(resources.palette, seed), seed)
    stripped = WithoutUnseenOre(resources.palette, seed, seen)
    assert play(resources, stripped, seed)[0] == trace
    assert stripped.replaced > 20 * stripped.ores[seen[:, 3]].sum() > 0


def test_ore_behind_one_block_is_not_seen_and_through_glass_it_is(scene):
    scene.fill("diamond_ore", (0, 62, 0)).fill("stone", (4, 64, -1), (6, 66, 1)).fill("gold_ore", (5, 65, 0))
    scene.fill("stone", (-6, 64, -1), (-4, 66, 1)).fill("iron_ore", (-5, 65, 0)).fill("glass", (-4, 65, 0)).spawn()
    assert {name for name in scene.act("go_up").state.nearby if name.endswith("_ore")} == {"iron_ore"}


def test_feeling_tells_no_liquid_from_another_and_ends_at_ten_blocks(scene):
    scene.fill("lava", (0, 58, 0)).fill("water", (2, 58, 0)).fill("air", (0, 53, 0), (0, 54, 0)).spawn()
    scene.act("go_up")
    felt = [scene.interface.player.voxel_map.block(at).name for at in [(0, 58, 0), (2, 58, 0), (0, 54, 0), (0, 53, 0)]]
    assert felt == ["unseen_liquid", "unseen_liquid", "unseen_open", "unknown"]


def test_what_was_seen_is_remembered_after_going_far_away(scene):
    scene.fill("gold_ore", (3, 64, 0)).spawn()
    scene.act("go_up")
    voxel_map = scene.interface.player.voxel_map
    voxel_map.centre_on((128, 64, 0))
    assert voxel_map.block((131, 64, 0)).name == "unknown"
    voxel_map.centre_on((0, 64, 0))
    assert voxel_map.block((3, 64, 0)).name == "gold_ore"
