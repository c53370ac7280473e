"""Crossing open water, by boat if one is held, and finding the way back to land."""

import math
from collections.abc import Callable

import numpy as np

from gitm.game.palette import FIRST_BLOCK, LIQUID, MIN_Y, SEA_LEVEL, SOLID, WATER, Position, shifted
from gitm.interface.player import Player
from gitm.interface.supplies import spare
from gitm.world.mechanics.boats import AROUND
from gitm.world.primitives import Board, Move
from gitm.world.scheduler import INTERRUPTED, Routine
from gitm.world.volume import RANGE, WRAP

WATERS = ("ocean", "river")
FARTHEST_LAND = 400  # that is worth a tunnel or a swim, merely to be on land
WORTH_A_BOAT = 32  # blocks of open water, over which rowing makes up for the launch and for breaking the boat
NEXT_LAUNCH, AFTER_A_REFUSAL = 300, 2400  # ticks


def nearest_land(player: Player) -> Position | None:
    """Return the nearest place where the agent has been on land, if that is not too far off."""
    land = player.places.nearest((name for name in player.facts.biomes if name not in WATERS), player.position)
    return land if land and math.dist(land[::2], player.position[::2]) <= FARTHEST_LAND else None


def sees_land(player: Player, within: int = RANGE) -> bool:
    """Return whether a solid block was seen at the water line, or just above it, within so many blocks."""
    (x, _, z), span, level = player.position, np.arange(-within, within + 1), SEA_LEVEL - MIN_Y
    blocks = player.voxel_map.cells[:, :, level : level + 3][np.ix_((x + span) & WRAP, (z + span) & WRAP)]
    return bool((player.palette.flags[blocks[blocks >= FIRST_BLOCK]] & SOLID).any())


def cross_water(player: Player, step: Position, blocks: int, until: Callable[[], bool]) -> Routine[bool]:
    """Row or swim straight on over open water, and return whether it got so many blocks or `until` came true.

    A route would wind between the cells of the surface that no ray has met, since it takes them for rock.
    """
    start = player.position
    if not is_open_water(player, start):
        return False
    yield from _launch(player, step)
    while math.dist(start, player.position) < blocks and not until():
        to = shifted(player.position, *step)
        if not is_open_water(player, to) or to in player.obstacles.avoided:
            return False
        if not (outcome := (yield from player.do(Move(to, sprint=True)))) and outcome != INTERRUPTED:
            return False
    return True


def is_open_water(player: Player, at: Position) -> bool:
    voxel_map = player.voxel_map
    is_surface = voxel_map.has(at, WATER) and not voxel_map.has(shifted(at, 0, 1, 0), LIQUID)
    return is_surface and not any(voxel_map.has(shifted(at, *offset), SOLID) for offset in AROUND)


def _launch(player: Player, step: Position) -> Routine[None]:
    """Get into a spare boat, if no land was seen a good way ahead. A body that is refused one swims."""
    now, voxel_map = player.status, player.voxel_map
    boat = next(iter(spare(now.inventory, player.supplies.reserved, player.facts.groups["boat"])), None)
    if not boat or now.boat or now.tick < player.places.next_launch:
        return
    line = [shifted(now.position, step[0] * far, 0, step[2] * far) for far in range(2, WORTH_A_BOAT)]
    seen = (at for cell in line for offset in AROUND if voxel_map[at := shifted(cell, *offset)] >= FIRST_BLOCK)
    if not is_open_water(player, line[0]) or any(voxel_map.has(at, SOLID) for at in seen):
        return
    outcome = yield from player.do(Board(boat, line[0]))
    if outcome != INTERRUPTED:
        player.places.put_off_launch(now.tick + (NEXT_LAUNCH if outcome else AFTER_A_REFUSAL))
