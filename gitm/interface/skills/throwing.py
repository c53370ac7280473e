"""Where a thrown item lands, and from where to throw so that a player can pick it up."""

import math
from typing import NamedTuple

from gitm.game.palette import HURTS, LIQUID, SIDES, SOLID, Position, shifted
from gitm.interface.player import Player
from gitm.world.primitives import TOSS_DISTANCE

DEEPEST_DROP = 3


class Throw(NamedTuple):
    """A cell to stand in, and a direction."""

    feet: Position
    way: Position


def landing(player: Player, feet: Position, way: Position) -> Position | None:
    """Return where a throw lands; None if the thrower would pick it up, or it would fall far or into another liquid."""
    voxel_map, at, flown = player.voxel_map, shifted(feet, 0, 1, 0), 0
    while flown < TOSS_DISTANCE and not voxel_map.has(ahead := shifted(at, *way), SOLID):
        at, flown = ahead, flown + 1
    for _ in range(DEEPEST_DROP):
        if voxel_map.has(at, LIQUID):
            return at if flown > 1 and voxel_map.block(at) is voxel_map.block(feet) else None
        if voxel_map.has(below := shifted(at, 0, -1, 0), SOLID):
            return at if flown > 1 else None
        at = below
    return None


def throws_to(player: Player, target: Position) -> list[Throw]:
    """Return the throws that land in a player's cell or just short of it or past it, the best and nearest first."""
    misses = {}
    for way in SIDES:
        for far in range(2, TOSS_DISTANCE + 2):
            for up in (0, 1, -1):
                feet = shifted(target, -way[0] * far, up, -way[2] * far)
                spot = landing(player, feet, way) if _can_stand(player, feet) else None
                if spot and spot[1] == target[1] and math.dist(spot, target) <= 1:
                    misses[Throw(feet, way)] = spot != target
    return sorted(misses, key=lambda throw: (misses[throw], math.dist(throw.feet, player.position)))


def _can_stand(player: Player, feet: Position) -> bool:
    voxel_map, floor = player.voxel_map, shifted(feet, 0, -1, 0)
    is_clear = not any(voxel_map.has(at, SOLID | LIQUID | HURTS) for at in (feet, shifted(feet, 0, 1, 0)))
    return is_clear and voxel_map.has(floor, SOLID) and not voxel_map.has(floor, HURTS)
