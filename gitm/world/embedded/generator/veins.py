"""Ore veins, and blobs of gravel and other rock."""

import math

import numpy as np
from numpy.typing import NDArray

from gitm.game.palette import HEIGHT, MIN_Y, Cells
from gitm.world.embedded.generator.noise import chance, mix, noise2
from gitm.world.embedded.generator.rock import AIR, Floats, Ints
from gitm.world.kernel import kernel

# The columns of the table of veins.
IN_STONE, IN_DEEPSLATE, PER_CHUNK, SIZE, LOW, HIGH, PEAKED, SHY, PATCHY = range(9)


@kernel
def _touches(cells: Cells, i: int, k: int, j: int, air: int) -> bool:
    across = cells[i - 1, k, j] == air or cells[i + 1, k, j] == air or cells[i, k - 1, j] == air
    return bool(across or cells[i, k + 1, j] == air or cells[i, k, j - 1] == air or cells[i, k, j + 1] == air)


@kernel
def _lay(
    cells: Cells, hosts: NDArray[np.int8], air: int, vein: Floats, luck: int, x: float, y: float, z: float
) -> None:
    """One vein around x, y, z of the chunk: a short string of beads that swell toward its middle."""
    size = vein[SIZE]
    angle = math.pi * chance(luck, 0, 0, 1)
    dx, dz = math.sin(angle) * size / 4, math.cos(angle) * size / 4
    dy = (mix(luck, 0, 0, 2) % 3) - (mix(luck, 0, 0, 3) % 3)
    beads = int(size)
    for bead in range(beads):
        along = bead / beads
        radius = 0.5 + (1 + math.sin(math.pi * along)) * chance(luck, bead, 0, 4) * size / 32
        if size > 30 and radius < size / 26:
            continue  # it would lie inside its neighbours
        bx, by, bz = x + dx * (along - 0.5), y + dy * (along - 0.5), z + dz * (along - 0.5)
        for i in range(max(0, math.floor(bx - radius)), min(15, math.floor(bx + radius)) + 1):
            for k in range(max(0, math.floor(bz - radius)), min(15, math.floor(bz + radius)) + 1):
                room = radius * radius - (i + 0.5 - bx) ** 2 - (k + 0.5 - bz) ** 2
                if room <= 0:
                    continue
                half = math.sqrt(room)
                low, high = math.ceil(by - half - 0.5) - MIN_Y, math.floor(by + half - 0.5) - MIN_Y
                for j in range(max(1, low), min(HEIGHT - 2, high) + 1):
                    host = hosts[cells[i + 1, k + 1, j]]
                    if host < 0:
                        continue
                    if vein[SHY] > 0 and _touches(cells, i + 1, k + 1, j, air) and chance(luck, i, j, k) < vein[SHY]:
                        continue
                    cells[i + 1, k + 1, j] = int(vein[host])


@kernel
def lay_veins(cells: Cells, seed: int, cx: int, cz: int, ids: Ints, hosts: NDArray[np.int8], veins: Floats) -> None:
    """Lay the parts that fall into this chunk of the veins that start in it or beside it."""
    for kind in range(len(veins)):
        vein = veins[kind]
        reach = vein[SIZE] * 3 / 16 + 1
        for ox in range(-1, 2):
            for oz in range(-1, 2):
                home = mix(seed, cx + ox, 1000 + kind, cz + oz)
                richness = 1 + vein[PATCHY] * max(-1.0, min(1.0, 4 * noise2(seed, 17, cx + ox, cz + oz, 40)))
                for number in range(int(vein[PER_CHUNK] * richness + chance(home, 0, 0, 0))):
                    luck = mix(home, number, 1, 0)
                    x, z = 16 * ox + (luck >> 8 & 15), 16 * oz + (luck >> 16 & 15)
                    if -reach < x < 16 + reach and -reach < z < 16 + reach:
                        height = chance(luck, 0, 0, 5)
                        if vein[PEAKED]:
                            height = (height + chance(luck, 0, 0, 6)) / 2
                        y = math.floor(vein[LOW] + height * (vein[HIGH] - vein[LOW] + 1)) - 1
                        if MIN_Y - reach < y < 200:
                            _lay(cells, hosts, ids[AIR], vein, luck, float(x), float(y), float(z))
