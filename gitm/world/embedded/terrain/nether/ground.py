"""What covers the Nether's floors and ceilings, what hides in its rock, and its bedrock."""

import numpy as np

from gitm.game.palette import HEIGHT, MIN_Y, Cells
from gitm.world.embedded.terrain.generator.noise import Floats, Ints, chance, mix, noise2, rank
from gitm.world.embedded.terrain.nether.caverns import AIR, BEDROCK, LAVA, LAVA_LEVEL, NETHERRACK, TOP, WIDE
from gitm.world.kernel import borrowing_kernel, kernel

# The columns of the tables of covers and of specks. BIOMES has a bit for each biome, and SIDE is 1 for floors, else -1.
BLOCK, BIOMES, LOW, HIGH = range(4)
SIDE, DEPTH, SCALE, SHARE = range(4, 8)
PER_CHUNK, SIZE, PEAKED = range(4, 7)
# The columns of the list of faces: a block that has no rock on one SIDE, above or below.
FACE_X, FACE_Z, FACE_Y, FACE_SIDE = range(4)
BEDROCK_LAYERS = 5


@kernel
def find_faces(cells: Cells, ids: Cells) -> Ints:
    """List the floors and ceilings of a chunk with its rim.

    Each candidate is written, and kept only if it counts: a branch would go either way at random.
    """
    flat, air, lava = cells.reshape(-1), ids[AIR], ids[LAVA]
    changes = np.zeros(len(flat), dtype=np.uint8)  # whether a block is empty and the next is not, or the reverse
    for n in range(np.uint64(len(flat) - 1)):
        block, above = flat[n], flat[n + np.uint64(1)]
        changes[n] = ((block == air) | (block == lava)) ^ ((above == air) | (above == lava))
    eights = changes.view(np.uint64)
    starts, found = np.empty(len(eights) + 1, dtype=np.int32), 0
    for n in range(len(eights)):
        starts[np.uint64(found)] = 8 * n
        found += eights[n] != 0
    places, count = np.empty(8 * found + 1, dtype=np.int32), 0
    for start in starts[:found]:
        for up in range(8):
            places[np.uint64(count)] = start + up
            count += changes[np.uint64(start + up)]
    faces = np.empty((count, 4), dtype=np.int64)
    for n in range(count):
        column, y = places[n] // TOP, places[n] % TOP
        is_ceiling = (flat[places[n]] == air) | (flat[places[n]] == lava)
        faces[n, FACE_X], faces[n, FACE_Z] = column // WIDE, column % WIDE
        faces[n, FACE_Y], faces[n, FACE_SIDE] = y + is_ceiling, 1 - 2 * is_ceiling
    return faces


@borrowing_kernel
def _is_roofed(cells: Cells, ids: Cells, i: int, k: int, y: int) -> bool:
    """Return whether a floor is under lava that reaches up to rock. The game covers only what lies under air."""
    while y < LAVA_LEVEL and cells[i, k, y + 1] == ids[LAVA]:
        y += 1
    return bool(cells[i, k, y + 1] != ids[AIR])


@borrowing_kernel
def cover_faces(cells: Cells, seed: int, x0: int, z0: int, ids: Cells, faces: Ints, biomes: Ints, rows: Floats) -> None:
    rock = ids[NETHERRACK]
    for n in range(len(faces)):
        i, k, y, side = faces[n, FACE_X], faces[n, FACE_Z], faces[n, FACE_Y], faces[n, FACE_SIDE]
        for row in range(len(rows)):
            if rows[row, SIDE] != side or not int(rows[row, BIOMES]) >> biomes[i, k] & 1:
                continue
            if not rows[row, LOW] <= y <= rows[row, HIGH]:
                continue
            if side > 0 and _is_roofed(cells, ids, i, k, y):
                break
            field = 40 + int(rows[row, SCALE])  # so a floor and its ceiling have the same patches
            if rows[row, SHARE] < 1 and rank(noise2(seed, field, x0 + i, z0 + k, rows[row, SCALE])) > rows[row, SHARE]:
                continue
            for depth in range(int(rows[row, DEPTH] + chance(seed, (x0 + i) >> 3, 41, (z0 + k) >> 3))):
                if cells[i, k, y - side * depth] != rock:
                    break
                cells[i, k, y - side * depth] = rows[row, BLOCK]
            break


@borrowing_kernel
def flood_tunnels(cells: Cells, ids: Cells) -> None:
    air, lava = ids[AIR], ids[LAVA]
    for i in range(WIDE):
        for k in range(WIDE):
            for y in range(LAVA_LEVEL + 1):
                cells[i, k, y] = lava if cells[i, k, y] == air else cells[i, k, y]


@borrowing_kernel
def hide_specks(cells: Cells, seed: int, ids: Cells, biome: int, rows: Floats) -> None:
    """Put single blocks into netherrack where no air touches them. The seed is the chunk's own."""
    air = ids[AIR]
    for row in range(len(rows)):
        is_here = int(rows[row, BIOMES]) >> biome & 1
        for number in range(int(rows[row, PER_CHUNK] + chance(seed, row, 0, 0)) * is_here):
            luck, part = mix(seed, row, number, 1), chance(seed, row, number, 2)
            if rows[row, PEAKED]:
                part = (part + chance(seed, row, number, 3)) / 2
            i, k = 1 + (luck & 15), 1 + (luck >> 4 & 15)
            y = int(rows[row, LOW] + part * (rows[row, HIGH] - rows[row, LOW] + 1))
            for more in range(1 + (luck >> 8 & 255) % int(rows[row, SIZE])):
                bare = (cells[i - 1, k, y] == air) | (cells[i, k - 1, y] == air) | (cells[i, k, y - 1] == air)
                bare |= (cells[i + 1, k, y] == air) | (cells[i, k + 1, y] == air) | (cells[i, k, y + 1] == air)
                if cells[i, k, y] == ids[NETHERRACK] and not bare:
                    cells[i, k, y] = rows[row, BLOCK]
                if luck >> 16 + more & 1:
                    i += 1 if luck & 15 < 8 else -1
                else:
                    k += 1 if luck >> 4 & 15 < 8 else -1


@kernel
def close_in(rimmed: Cells, seed: int, x0: int, z0: int, ids: Cells) -> Cells:
    """Return the chunk without its rim, between a floor and a roof of bedrock."""
    cells, air = np.empty((16, 16, HEIGHT), dtype=np.uint16), ids[AIR]
    for i in range(16):
        for k in range(16):
            for j in range(HEIGHT):
                cells[i, k, j] = air
            for y in range(TOP):
                cells[i, k, y - MIN_Y] = rimmed[i + 1, k + 1, y]
            luck = mix(seed, x0 + i, 500, z0 + k)
            for depth in range(BEDROCK_LAYERS):
                if (luck >> 12 * depth & 63) * BEDROCK_LAYERS >= 64 * depth:
                    cells[i, k, depth - MIN_Y] = ids[BEDROCK]
                if (luck >> 12 * depth + 6 & 63) * BEDROCK_LAYERS >= 64 * depth:
                    cells[i, k, TOP - 1 - depth - MIN_Y] = ids[BEDROCK]
    return cells
