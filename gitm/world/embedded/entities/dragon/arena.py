"""What the blocks of an End show of its fight, and the exit portal."""

import math
from itertools import product

from gitm.game.dimensions import end
from gitm.game.dimensions.portals import END_PORTAL
from gitm.game.palette import MIN_Y, SOLID, Position, shifted
from gitm.world.embedded.levels.grid import BlockGrid

SPIRE, CLEARED = 4, 32  # the blocks of the exit portal's middle column, and of the air above it
TORCHES = {"east": (1, 2, 0), "south": (0, 2, 1), "west": (-1, 2, 0), "north": (0, 2, -1)}
DISC = [(dx, dz) for dx, dz in product(range(-3, 4), repeat=2) if math.hypot(dx, dz) < end.EXIT_PORTAL_RADIUS]
BASIN = [(dx, dz) for dx, dz in DISC if 0 < math.hypot(dx, dz) < end.BASIN_RADIUS]


def surface(level: BlockGrid, x: int, z: int) -> int:
    """Return the y just over a column's highest solid block."""
    solid = (level.palette.flags[level.blocks.chunk((x >> 4, z >> 4))[x & 15, z & 15]] & SOLID).nonzero()[0]
    return int(solid[-1]) + MIN_Y + 1 if len(solid) else level.type.floor


def _bedrock_in(level: BlockGrid, x: int, z: int) -> list[int]:
    column = level.blocks.chunk((x >> 4, z >> 4))[x & 15, z & 15]
    return [int(index) + MIN_Y for index in (column == level.palette.ids["bedrock"]).nonzero()[0]]


def crystal_places(level: BlockGrid) -> list[Position]:
    """Return the cell over the bedrock of each pillar."""
    caps = ((x, y, z) for x, z in end.PILLAR_COLUMNS for y in _bedrock_in(level, x, z))
    return [shifted(cap, 0, 1, 0) for cap in caps if cap[1] in end.PILLAR_HEIGHTS]


def find_or_make_exit(level: BlockGrid) -> Position:
    """Return the middle of the exit portal. An End that was never entered gets one, sunk into the ground, and shut."""
    if spire := _bedrock_in(level, 0, 0):
        return 0, spire[-1] - SPIRE + 1, 0
    middle = 0, surface(level, 0, 0) - 1, 0
    for (dx, dz), dy in product(DISC, range(-1, CLEARED)):
        is_rim = math.hypot(dx, dz) > end.BASIN_RADIUS
        if dy < 0:
            name = "end_stone" if is_rim else "bedrock"
        else:
            name = "bedrock" if (is_rim and not dy) or (not (dx or dz) and dy < SPIRE) else "air"
        if level.block(cell := shifted(middle, dx, dy, dz)).name != name:
            level.set_block(cell, name)
    for facing, offset in TORCHES.items():
        level.set_block(shifted(middle, *offset), "wall_torch", {"facing": facing})
    return middle


def is_open(level: BlockGrid, middle: Position) -> bool:
    return level.block(shifted(middle, 1, 0, 0)).name == END_PORTAL


def open_exit(level: BlockGrid, middle: Position) -> None:
    """Fill the exit portal, and lay the egg on its spire."""
    for dx, dz in BASIN:
        level.set_block(shifted(middle, dx, 0, dz), END_PORTAL)
    level.set_block((0, surface(level, 0, 0), 0), "dragon_egg")
