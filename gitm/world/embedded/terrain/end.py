"""The End's main island and its pillars. The figures of the island are fitted to a real one."""

import math
import random
from collections.abc import Iterator
from itertools import product

import numpy as np

from gitm.game.dimensions import end
from gitm.game.palette import HEIGHT, MIN_Y, Cells, Palette, Position
from gitm.world.embedded.terrain.generator.noise import noise2
from gitm.world.embedded.terrain.generator.placement import kernel_seed
from gitm.world.kernel import borrowing_kernel
from gitm.world.volume import Chunk

MEAN_RADIUS, LEAST_RADIUS = 99, 62
RIM_TOP, DOME, KEEL = 56, 6, 15  # the top's y at the rim, its rise to the middle, and the underside's y there
COAST, RAGGED, HILLS, BUMPS, UNDERSIDE = range(5)  # the fields of noise


@borrowing_kernel
def _lay_island(cells: Cells, seed: int, x0: int, z0: int, stone: int) -> None:
    for i in range(16):
        for k in range(16):
            x, z = float(x0 + i), float(z0 + k)
            distance = max(1.0, math.hypot(x, z))
            coast = max(LEAST_RADIUS, MEAN_RADIUS + 52 * noise2(seed, COAST, x / distance, z / distance, 0.9))
            out = distance / (coast + 7 * noise2(seed, RAGGED, x, z, 14.0))
            if out >= 1:
                continue
            hills = 2.4 * noise2(seed, HILLS, x, z, 36.0) + 0.7 * noise2(seed, BUMPS, x, z, 11.0)
            top = RIM_TOP + (DOME + hills) * (1 - out * out)
            bottom = KEEL + 4 * out * out + 34 * out**12 + (1 + 6 * out**3) * noise2(seed, UNDERSIDE, x, z, 12.0)
            cells[i, k, round(min(bottom, top)) - MIN_Y : round(top) + 1 - MIN_Y] = stone


class EndTerrain:
    """Supplies the End's chunks: one island over the void, with ten pillars of obsidian."""

    name = "generated"

    def __init__(self, palette: Palette, seed: int) -> None:
        self._palette = palette
        self._seed = kernel_seed(f"end {seed}")
        self._heights = random.Random(self._seed).sample(end.PILLAR_HEIGHTS, len(end.PILLAR_HEIGHTS))

    def chunk(self, chunk: Chunk) -> Cells:
        ids, x0, z0 = self._palette.ids, chunk[0] * 16, chunk[1] * 16
        cells = np.full((16, 16, HEIGHT), ids["air"], dtype=np.uint16)
        _lay_island(cells, self._seed, x0, z0, ids["end_stone"])
        for (x, z), height in zip(end.PILLAR_COLUMNS, self._heights, strict=True):
            if max(abs(x - x0 - 8), abs(z - z0 - 8)) < 16:
                for dx, dz, low, high, name in _pillar(height):
                    if 0 <= x + dx - x0 < 16 and 0 <= z + dz - z0 < 16:
                        cells[x + dx - x0, z + dz - z0, low - MIN_Y : high - MIN_Y] = ids[name]
        return cells

    def biome(self, position: Position) -> str:
        return "the_end"

    def spawn_columns(self, biome: str | None = None) -> Iterator[tuple[int, int]]:
        if biome in (None, "the_end"):
            yield LEAST_RADIUS - 10, 0


def _pillar(height: int) -> Iterator[tuple[int, int, int, int, str]]:
    """Yield a pillar as runs of blocks: the x and z from its middle, the first y, the y after the last, the block."""
    radius, cage = end.pillar_radius(height), end.CAGE_RADIUS
    for dx, dz in product(range(-radius, radius + 1), repeat=2):
        if dx * dx + dz * dz <= radius * radius + 1:
            yield dx, dz, 0, height, "obsidian"
    yield 0, 0, height, height + 1, "bedrock"
    yield 0, 0, height + 1, height + 2, "fire"
    if height in end.CAGED_HEIGHTS:
        top = height + end.CAGE_HEIGHT
        for dx, dz in product(range(-cage, cage + 1), repeat=2):
            yield dx, dz, height if cage in (abs(dx), abs(dz)) else top - 1, top, "iron_bars"
