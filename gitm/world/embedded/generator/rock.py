"""Stone, soil, sea and caves."""

import numpy as np
from numpy.typing import NDArray

from gitm.game.palette import HEIGHT, MIN_Y, SEA_LEVEL, Cells
from gitm.world.embedded.generator.land import column, is_cave_mouth
from gitm.world.embedded.generator.noise import chance, noise2, noise3
from gitm.world.kernel import kernel

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

BASICS = ("air", "water", "lava", "stone", "deepslate", "bedrock", "clay")
AIR, WATER, LAVA, STONE, DEEPSLATE, BEDROCK, CLAY = range(len(BASICS))
LAVA_LEVEL = -55
SEAL = 0.05  # of noise: the rock that parts a flooded cave from a dry one


@kernel
def _cave_fields(seed: int, x0: int, z0: int, levels: int, caves: Floats) -> Floats:
    """On a lattice four blocks apart: caverns, two fields that make tunnels where both are near zero, and flooding."""
    fields = np.empty((6, 6, levels, 4))
    for level in range(levels):
        y = MIN_Y + 4 * level
        row = min(int((y - caves[0, 0]) // 16), len(caves) - 2) if y > caves[0, 0] else 0
        part = min(1.0, max(0.0, (y - caves[row, 0]) / 16))
        cavern = caves[row, 1] * (1 - part) + caves[row + 1, 1] * part
        width = caves[row, 2] * (1 - part) + caves[row + 1, 2] * part
        flood = caves[row, 3] * (1 - part) + caves[row + 1, 3] * part
        for i in range(6):
            for k in range(6):
                x, z = x0 + 4 * i - 4, z0 + 4 * k - 4
                detail = noise3(seed, 10, x, y, z, 14, 10)
                fields[i, k, level, 0] = noise3(seed, 11, x, y, z, 64, 24) + 0.3 * detail - cavern
                fields[i, k, level, 1] = (noise3(seed, 12, x, y, z, 46, 34) + 0.06 * detail) / width
                fields[i, k, level, 2] = noise3(seed, 13, x, y, z, 60, 26) / width
                fields[i, k, level, 3] = noise3(seed, 14, x, y, z, 70, 36) - flood
    return fields


@kernel
def _carve(cells: Cells, ids: Ints, fields: Floats, roof: int, molten: bool) -> None:
    """Hollow out one column, from its own slice of the cave fields."""
    for index in range(5, roof - MIN_Y + 1):
        level, f = index >> 2, (index & 3) / 4
        cavern = fields[level, 0] * (1 - f) + fields[level + 1, 0] * f
        a = fields[level, 1] * (1 - f) + fields[level + 1, 1] * f
        b = fields[level, 2] * (1 - f) + fields[level + 1, 2] * f
        if cavern > 0 or a * a + b * b < 1:
            y = index + MIN_Y
            flood = fields[level, 3] * (1 - f) + fields[level + 1, 3] * f
            if y <= LAVA_LEVEL:
                cells[index] = ids[LAVA]
            elif flood < -SEAL or y > SEA_LEVEL:
                cells[index] = ids[AIR]
            elif flood > 0:
                cells[index] = ids[LAVA] if molten and y < -12 else ids[WATER]


@kernel
def shape_rock(seed: int, x0: int, z0: int, ids: Ints, soils: Ints, caves: Floats) -> tuple[Cells, Ints, Ints]:
    """A chunk with a rim of one block, so that veins can tell what touches air, and each column's top and zone."""
    cells = np.empty((18, 18, HEIGHT), dtype=np.uint16)
    tops, zones = np.empty((18, 18), dtype=np.int64), np.empty((18, 18), dtype=np.int64)
    highest = 0
    for i in range(18):
        for k in range(18):
            tops[i, k], zones[i, k] = column(seed, x0 + i - 1, z0 + k - 1)
            highest = max(highest, tops[i, k])
    levels = (highest - MIN_Y) // 4 + 2
    fields, own = _cave_fields(seed, x0, z0, levels, caves), np.empty((levels, 4))
    for i in range(18):
        for k in range(18):
            x, z, top, pile = x0 + i - 1, z0 + k - 1, tops[i, k], cells[i, k]
            for index in range(HEIGHT):
                pile[index] = ids[AIR]
            for y in range(MIN_Y, max(top, SEA_LEVEL) + 1):
                block = ids[STONE]
                if y > top:
                    block = ids[WATER]
                elif y > top - 4:
                    block = soils[zones[i, k], int(y < top)]
                elif y < MIN_Y + 5 and chance(seed, x, y, z) * 5 >= y - MIN_Y:
                    block = ids[BEDROCK]
                elif y <= 0 or (y < 8 and chance(seed, x, y, z) * 8 >= y):
                    block = ids[DEEPSLATE]
                pile[y - MIN_Y] = block
            if SEA_LEVEL - 5 < top < SEA_LEVEL and noise2(seed, 15, x, z, 7) > 0.7:
                pile[top - MIN_Y] = ids[CLAY]
            a, b = min(4, (i + 3) >> 2), min(4, (k + 3) >> 2)
            fa, fb = (i + 3) / 4 - a, (k + 3) / 4 - b
            for level in range(levels):
                for n in range(4):
                    near = fields[a, b, level, n] * (1 - fa) + fields[a + 1, b, level, n] * fa
                    far = fields[a, b + 1, level, n] * (1 - fa) + fields[a + 1, b + 1, level, n] * fa
                    own[level, n] = near * (1 - fb) + far * fb
            roof = top if top > SEA_LEVEL + 3 and is_cave_mouth(seed, x, z) else top - 7
            _carve(pile, ids, own, roof, noise2(seed, 16, x, z, 200) > 0.45)
    return cells, tops, zones
