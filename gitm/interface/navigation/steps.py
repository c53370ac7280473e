"""What one step costs in ticks, with the digging and building that it takes. A step that is unsafe costs infinity."""

import math

import numpy as np
from numpy.typing import NDArray

from gitm.game import timing
from gitm.game.palette import (
    FACES,
    FALLS,
    FIRST_BLOCK,
    HURTS,
    LAVA,
    LIQUID,
    REPLACEABLE,
    SIDES,
    SOLID,
    WATER,
    Cells,
    Flags,
)
from gitm.world.kernel import kernel
from gitm.world.volume import cell

Costs = NDArray[np.float64]  # the ticks to dig each block

LONGEST_DIVE = 20  # blocks of a fall into water
NEAR_LAVA = 40.0
UNDER_WATER = 50.0
LOOSE_CEILING = 120.0  # more of it is likely to come down on the head
BUILDING = 8.0  # on top of its time, since blocks run out


@kernel
def clearing(cells: Cells, flags: Flags, costs: Costs, x: int, y: int, z: int, wet: bool) -> float:
    """Return the cost of making a cell passable. Digging never lets in lava, nor water unless the body is wet."""
    block = cell(cells, x, y, z)
    if not flags[block] & SOLID:
        return math.inf if flags[block] & (LAVA | HURTS) else 0.0
    cost: float = costs[block] * (5 if wet else 1)
    for dx, dy, dz in FACES[:5]:
        beside = flags[cell(cells, x + dx, y + dy, z + dz)]
        if beside & LAVA or (beside & WATER and not wet):
            return math.inf
        if dy and beside & FALLS:
            cost += 40
    return cost


@kernel
def landing(cells: Cells, flags: Flags, x: int, y: int, z: int) -> int:
    """Return the height at which a body that enters this cell comes to rest, as far down as is worth looking."""
    for rest in range(y, y - LONGEST_DIVE, -1):
        if flags[cell(cells, x, rest, z)] & LIQUID or flags[cell(cells, x, rest - 1, z)] & SOLID:
            return rest
    return y - LONGEST_DIVE


@kernel
def builds(cells: Cells, flags: Flags, nx: int, ny: int, nz: int) -> bool:
    """Return whether a block has to be placed for the body to rest in this cell."""
    return not flags[cell(cells, nx, ny - 1, nz)] & SOLID and not flags[cell(cells, nx, ny, nz)] & WATER


@kernel
def _slowing_under_water(cells: Cells, flags: Flags, x: int, y: int, z: int) -> float:
    """Return how many times dearer a dig is with the head under water. Its breath is priced as a swimmer's is."""
    if not flags[cell(cells, x, y + 1, z)] & WATER:
        return 1.0
    afloat = not flags[cell(cells, x, y - 1, z)] & SOLID
    return (5 if afloat else 1) * (1 + UNDER_WATER / timing.SWIM)


@kernel
def step_cost(cells: Cells, flags: Flags, costs: Costs, x: int, y: int, z: int, nx: int, ny: int, nz: int) -> float:
    """Return the cost of a step between resting places: level, one up or some way down, beside or in one column."""
    here, there = flags[cell(cells, x, y, z)], flags[cell(cells, nx, ny, nz)]
    floor, wet, upright = flags[cell(cells, nx, ny - 1, nz)], bool(here & WATER), nx == x and nz == z
    cost = float(timing.SWIM) if (here | there) & WATER else timing.WALK
    if upright and ny > y and not there & WATER:
        if wet:
            return math.inf
        cost = timing.JUMP + BUILDING
    elif builds(cells, flags, nx, ny, nz):
        open_floor = floor & REPLACEABLE or cell(cells, nx, ny - 1, nz) < FIRST_BLOCK
        if ny != y or wet or (nx != x and nz != z) or not open_floor:
            return math.inf
        cost += timing.PLACE_FROM_EDGE + BUILDING + (NEAR_LAVA if floor & LAVA else 0)
    elif floor & HURTS or (ny > y and not upright and not floor & SOLID):
        return math.inf
    elif ny > y:
        cost = timing.JUMP
    elif ny < y:
        if y - ny > timing.SAFE_FALL and not there & WATER:
            return math.inf
        cost = (0 if upright and not wet else cost) + 4 * math.sqrt(y - ny)
    if nx != x and nz != z:
        for cx, cz in ((nx, z), (x, nz), (nx, nz)):
            if (flags[cell(cells, cx, y, cz)] | flags[cell(cells, cx, y + 1, cz)]) & (SOLID | LAVA | HURTS):
                return math.inf
        cost *= math.sqrt(2)
    slowing = _slowing_under_water(cells, flags, x, y, z)
    if ny > y:
        cost += slowing * clearing(cells, flags, costs, x, y + 2, z, wet)
        cost += LOOSE_CEILING if flags[cell(cells, x, y + 2, z)] & FALLS else 0
    for level in range(ny, y if upright else max(y, ny) + 2):
        cost += slowing * clearing(cells, flags, costs, nx, level, nz, wet)
    if flags[cell(cells, nx, ny + 1, nz)] & WATER:
        cost += UNDER_WATER
    for dx, _, dz in SIDES:
        if (flags[cell(cells, nx + dx, ny, nz + dz)] | flags[cell(cells, nx + dx, ny + 1, nz + dz)]) & LAVA:
            return cost + NEAR_LAVA
    return cost
