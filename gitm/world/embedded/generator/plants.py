"""Trees and ground cover."""

from gitm.game.palette import MIN_Y, SEA_LEVEL, Cells
from gitm.world.embedded.generator.land import column, is_cave_mouth
from gitm.world.embedded.generator.noise import chance, mix
from gitm.world.embedded.generator.rock import AIR, Floats, Ints
from gitm.world.kernel import kernel

# The columns of the table of trees; the radii of the crown's layers follow, from the top down.
LOG, LEAVES, SHORTEST, TALLEST, WIDTH, CROWN = range(6)
WIDEST_CROWN = 4


@kernel
def _pick(odds: Floats, roll: float) -> int:
    """The index that a roll from 0 to 1 falls on, or -1 when it falls beyond them all."""
    for index in range(len(odds)):
        roll -= odds[index]
        if roll < 0:
            return index
    return -1


@kernel
def _grow(cells: Cells, air: int, tree: Ints, luck: int, i: int, ground: int, k: int) -> None:
    top = ground + tree[SHORTEST] + luck % (tree[TALLEST] - tree[SHORTEST] + 1) - MIN_Y
    extra = tree[WIDTH] - 1
    for layer in range(len(tree) - CROWN):
        radius, j = tree[CROWN + layer], top + 1 - layer
        for a in range(max(0, i - radius), min(15, i + radius + extra) + 1):
            for b in range(max(0, k - radius), min(15, k + radius + extra) + 1):
                corner = (a == i - radius or a == i + radius + extra) and (b == k - radius or b == k + radius + extra)
                if radius >= 0 and cells[a, b, j] == air and not (corner and radius and mix(luck, a - i, j, b - k) & 3):
                    cells[a, b, j] = tree[LEAVES]
    for a in range(max(0, i), min(15, i + extra) + 1):
        for b in range(max(0, k), min(15, k + extra) + 1):
            for j in range(ground + 1 - MIN_Y, top + 1):
                cells[a, b, j] = tree[LOG]


@kernel
def plant_trees(cells: Cells, seed: int, x0: int, z0: int, ids: Ints, trees: Ints, odds: Floats) -> None:
    """Each square of four by four blocks holds at most one tree, and crowns reach in from the next chunks."""
    for sx in range(x0 - WIDEST_CROWN, x0 + 16 + WIDEST_CROWN, 4):
        for sz in range(z0 - WIDEST_CROWN, z0 + 16 + WIDEST_CROWN, 4):
            luck = mix(seed, sx, 2000, sz)
            x, z = sx + (luck >> 8) % 3, sz + (luck >> 16) % 3
            ground, zone = column(seed, x, z)
            kind = _pick(odds[zone], chance(luck, 0, 0, 0))
            if kind >= 0 and ground >= SEA_LEVEL and not is_cave_mouth(seed, x, z):
                _grow(cells, ids[AIR], trees[kind], luck >> 24, x - x0, ground, z - z0)


@kernel
def cover_ground(
    cells: Cells, seed: int, x0: int, z0: int, ids: Ints, tops: Ints, zones: Ints, plants: Ints, odds: Floats
) -> None:
    for i in range(16):
        for k in range(16):
            j = tops[i + 1, k + 1] - MIN_Y
            kind = _pick(odds[zones[i + 1, k + 1]], chance(seed, x0 + i, 3000, z0 + k))
            if kind >= 0 and cells[i, k, j] != ids[AIR] and cells[i, k, j + 1] == ids[AIR]:
                cells[i, k, j + 1] = plants[kind]
