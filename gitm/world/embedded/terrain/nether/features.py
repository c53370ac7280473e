"""What grows on the Nether's floors and hangs from its ceilings.

A feature may start in the rim and reach into the chunk, so its start depends only on the bare caverns and tunnels.
Here x and z count from the corner of a chunk with a rim of one block, and a feature starts in the air by its face.
"""

import numpy as np
from numpy.typing import NDArray

from gitm.game.palette import Cells
from gitm.world.embedded.terrain.generator.noise import Floats, Ints, chance, mix, pick
from gitm.world.embedded.terrain.nether.caverns import AIR, LAVA, LAVA_LEVEL, RIM, TOP
from gitm.world.embedded.terrain.nether.ground import FACE_SIDE, FACE_X, FACE_Y, FACE_Z
from gitm.world.kernel import borrowing_kernel, kernel

Masks = NDArray[np.bool_]

SHAPES = ("patch", "fungus", "cluster", "pool", "fall")
PATCH, FUNGUS, CLUSTER, POOL, FALL = range(len(SHAPES))
# The columns of the table of features. FILL is in per cent.
SHAPE, SIDE, FIRST, SECOND, THIRD, SHORTEST, LONGEST, RADIUS, FILL, IN_SEA, IN_TUNNELS = range(11)
CLUSTER_TRIES, CLUSTER_DEPTH = 1500, 12
THICK = 0.06  # the share of fungi whose stem is three blocks wide, under a wider cap
STEP = 3  # how far above or below its start a patch follows the ground


@borrowing_kernel
def _put(cells: Cells, air: int, x: int, y: int, z: int, block: int) -> None:
    if 1 <= x <= 16 and 1 <= z <= 16 and 0 < y < TOP and cells[x, z, y] == air:
        cells[x, z, y] = block


@borrowing_kernel
def _length(row: Ints, roll: int) -> int:
    return int(row[SHORTEST] + (roll & 0xFFFF) % (row[LONGEST] - row[SHORTEST] + 1))


@borrowing_kernel
def _has_room(cells: Cells, ids: Cells, row: Ints, x: int, y: int, z: int) -> bool:
    is_sea = y <= LAVA_LEVEL and cells[x, z, y] == ids[LAVA]
    return bool(cells[x, z, y] == ids[AIR] or (is_sea and row[IN_SEA] != 0))


@borrowing_kernel
def _patch(cells: Cells, ids: Cells, row: Ints, grounds: Masks, luck: int, x: int, y: int, z: int) -> None:
    """Grow stalks of the first block with a tip of the second, on some of the columns around."""
    radius, side = row[RADIUS], row[SIDE]
    for i in range(max(1, x - radius), min(16, x + radius) + 1):
        for k in range(max(1, z - radius), min(16, z + radius) + 1):
            roll = mix(luck, i - x, 0, k - z)
            if (i != x or k != z) and (roll >> 16) % 100 >= row[FILL]:
                continue
            for j in range(y - STEP, y + STEP + 1):
                if _has_room(cells, ids, row, i, j, k) and grounds[cells[i, k, j - side]]:
                    end = j + side * _length(row, roll)
                    while j != end and 0 < j < TOP - 1 and _has_room(cells, ids, row, i, j, k):
                        cells[i, k, j] = row[FIRST]
                        j += side
                    cells[i, k, j - side] = row[SECOND]
                    break


@borrowing_kernel
def _fungus(cells: Cells, air: int, row: Ints, luck: int, x: int, y: int, z: int) -> None:
    """Grow a stem under a hollow cap of the second block, with a few lights of the third."""
    height = _length(row, luck) * (2 if (luck >> 16 & 255) % 12 == 0 else 1)
    cap = min(5 + (luck >> 24 & 255) % (1 + height // 3), height)
    wider = int(chance(luck, 0, -2, 0) < THICK)
    for dx in range(-wider, wider + 1):
        for dz in range(-wider, wider + 1):
            for up in range(height):
                if dx * dz == 0 or chance(luck, dx, -3 - up, dz) < 0.1:
                    _put(cells, air, x + dx, y + up, z + dz, row[FIRST])
    for up in range(height - cap, height + 1):
        radius = 3 if cap > 8 and up < height - cap + 4 else 2 if up < height - mix(luck, up, 1, 1) % 3 else 1
        radius += wider
        for dx in range(-radius, radius + 1):
            for dz in range(-radius, radius + 1):
                edges, roll = (abs(dx) == radius) + (abs(dz) == radius), chance(luck, dx, up, dz)
                is_inside = edges == 0 and up < height
                if up < height - cap + 3:  # the fringe, which hangs from the cap
                    roll, light = chance(luck, dx, -1, dz), 0.0
                    wart = 0.0 if is_inside else 0.15 + 0.12 * (up - height + cap)
                else:
                    light, wart = (0.1, 0.28) if is_inside else (0.01, 0.7) if edges == 2 else (0.0005, 0.98)
                if roll < wart:
                    _put(cells, air, x + dx, y + up, z + dz, row[THIRD] if roll < light else row[SECOND])


@kernel
def _cluster(cells: Cells, air: int, row: Ints, luck: int, x: int, y: int, z: int) -> None:
    """Grow down from a ceiling like a crystal: a block is added where it touches exactly one other."""
    touching = np.zeros((17, 17, CLUSTER_DEPTH + 2), dtype=np.int8)
    for number in range(CLUSTER_TRIES):
        roll = mix(luck, number, 0, 0) if number else 0
        dx, dz, down = (roll & 7) - (roll >> 3 & 7), (roll >> 6 & 7) - (roll >> 9 & 7), (roll >> 12) % CLUSTER_DEPTH
        i, k, j = dx + 8, dz + 8, down + 1
        if max(abs(dx), abs(dz)) <= RIM and (number == 0 or touching[i, k, j] == 1):
            _put(cells, air, x + dx, y - down, z + dz, row[FIRST])
            touching[i, k, j] = 2
            for step in (-1, 1):
                touching[i + step, k, j] += 1
                touching[i, k + step, j] += 1
                touching[i, k, j + step] += 1


@borrowing_kernel
def _pool(cells: Cells, air: int, row: Ints, grounds: Masks, luck: int, x: int, y: int, z: int) -> None:
    """Sink the first block into level ground wherever that holds it in, with the second along one side."""
    radius, shift = _length(row, luck), 1 + (luck >> 16) % 2
    for i in range(max(1, x - RIM), min(16, x + RIM) + 1):
        for k in range(max(1, z - RIM), min(16, z + RIM) + 1):
            if abs(i - x) + abs(k - z) > radius or cells[i, k, y] != air or not grounds[cells[i, k, y - 1]]:
                continue
            sides = cells[i - 1, k, y - 1], cells[i + 1, k, y - 1], cells[i, k - 1, y - 1], cells[i, k + 1, y - 1]
            if air not in sides and cells[i, k, y - 2] != air:
                cells[i, k, y - 1] = row[FIRST] if abs(i - x - shift) + abs(k - z) <= radius - shift else row[SECOND]


@borrowing_kernel
def _fall(cells: Cells, bare: Cells, air: int, row: Ints, x: int, y: int, z: int) -> None:
    """Pour a liquid from a ceiling to the floor, and a little way over that."""
    _put(cells, air, x, y, z, row[FIRST])
    while bare[x + RIM - 1, z + RIM - 1, y - 1] == air:
        y -= 1
        _put(cells, air, x, y, z, row[FIRST])
    radius = row[RADIUS] if y > LAVA_LEVEL + 1 else 0
    for i in range(max(1, x - radius), min(16, x + radius) + 1):
        for k in range(max(1, z - radius), min(16, z + radius) + 1):
            j = y
            while abs(i - x) + abs(k - z) <= radius and cells[i, k, j] == air and j > y - STEP:
                if cells[i, k, j - 1] != air:
                    cells[i, k, j] = row[FIRST]
                j -= 1


@kernel
def place_features(
    cells: Cells,
    bare: Cells,
    uncarved: Cells,
    seed: int,
    x0: int,
    z0: int,
    ids: Cells,
    faces: Ints,
    biomes: Ints,
    rows: Ints,
    grounds: Masks,
    odds: Floats,
) -> None:
    """Give each face its chance of a feature. `odds` has a row for each biome's floors, then one for its ceilings."""
    air, found, count = ids[AIR], np.empty((len(faces), 5), dtype=np.int64), 0
    totals = odds.sum(axis=1)  # most faces get nothing, and need no search
    for n in range(len(faces)):
        i, k, y, side = faces[n, FACE_X], faces[n, FACE_Z], faces[n, FACE_Y], faces[n, FACE_SIDE]
        place, roll = 2 * biomes[i, k] + (side < 0), chance(seed, x0 + i, side * y, z0 + k)
        kind = pick(odds, place, roll) if roll < totals[place] else -1
        if kind < 0 or not (rows[kind, IN_TUNNELS] or uncarved[i, k, y + side] == air):
            continue
        if grounds[kind, bare[i, k, y]] and _has_room(bare, ids, rows[kind], i, y + side, k):
            found[count, 0], found[count, 1] = kind, mix(seed, x0 + i, 200 + side * y, z0 + k)
            found[count, 2], found[count, 3], found[count, 4] = i - RIM + 1, y + side, k - RIM + 1
            count += 1
    for kind in range(len(rows)):
        row, ground = rows[kind], grounds[kind]
        for n in range(count):
            if found[n, 0] != kind:
                continue
            luck, x, y, z = found[n, 1], found[n, 2], found[n, 3], found[n, 4]
            if row[SHAPE] == PATCH:
                _patch(cells, ids, row, ground, luck, x, y, z)
            elif row[SHAPE] == FUNGUS:
                _fungus(cells, air, row, luck, x, y, z)
            elif row[SHAPE] == CLUSTER:
                _cluster(cells, air, row, luck, x, y, z)
            elif row[SHAPE] == POOL:
                _pool(cells, air, row, ground, luck, x, y, z)
            else:
                _fall(cells, bare, air, row, x, y, z)
