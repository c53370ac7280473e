"""Telling a closed room from what was seen and felt, and getting into one at home."""

import math
from collections.abc import Callable

from gitm.game.fixtures import is_door
from gitm.game.palette import SIDES, SOLID, Position, shifted
from gitm.interface.home_base import PROTECTED_RADIUS
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import never, travel
from gitm.interface.player import Player
from gitm.interface.protection.buildings import HEADROOM
from gitm.world.scheduler import Routine

LARGEST_ROOM = 300  # cells of floor
MOST_DOORS = 4  # that are tried
TIMEOUT = 600


def is_indoors(player: Player, at: Position) -> bool:
    """Return whether every way on the level from a cell stays under a roof, and ends at a wall or a door."""
    voxel_map = player.voxel_map

    def is_wall(cell: Position) -> bool:
        return voxel_map.has(shifted(cell, 0, 1, 0), SOLID) or is_door(voxel_map.block(cell).name)

    if is_wall(at) or voxel_map.has(at, SOLID):
        return False
    room, queue = {at}, [at]
    for cell in queue:
        if len(room) > LARGEST_ROOM or not any(
            voxel_map.has(shifted(cell, 0, up, 0), SOLID) for up in range(2, HEADROOM)
        ):
            return False
        beside = [other for side in SIDES if (other := shifted(cell, *side)) not in room and not is_wall(other)]
        room.update(beside)
        queue += beside
    return True


def doors_at_home(player: Player) -> list[Position]:
    """Return the lower halves of the doors seen at home that a hand opens, the nearest first."""
    if player.base.home is None:
        return []
    palette, voxel_map = player.palette, player.voxel_map
    kinds = palette.mask(name for name in palette.ids if is_door(name)) & palette.opens_by_hand
    seen = (at for at in voxel_map.find(kinds, player.base.home, 2 * PROTECTED_RADIUS) if player.land.is_at_home(at))
    lower = {below if kinds[voxel_map[below := shifted(at, 0, -1, 0)]] else at for at in seen}
    return sorted(lower, key=lambda at: (math.dist(at, player.position), at))


def go_indoors(
    player: Player, until: Callable[[], bool] = never, suits: Callable[[], bool] = lambda: True
) -> Routine[bool]:
    """Go into a house at home, and on to the next until one `suits`. Return whether the body is then indoors."""
    for door in doors_at_home(player)[:MOST_DOORS]:
        if until() or (is_indoors(player, player.position) and suits()):
            break
        yield from travel(player, Destination.around(door, 3, 1, 1), TIMEOUT, until)
        player.look_around()
        if spot := _behind(player, door):
            yield from travel(player, Destination.around(spot, 0, 0, 0), TIMEOUT, until)
            player.look_around()
    return is_indoors(player, player.position)


def _behind(player: Player, door: Position) -> Position | None:
    """Return a cell of the room behind a door, out of the doorway if there is space."""
    for foot in (door, shifted(door, 0, -1, 0)):  # only its upper half may have been seen
        for dx, _, dz in SIDES:
            first, second = (shifted(foot, n * dx, 0, n * dz) for n in (1, 2))
            if player.voxel_map.has(shifted(first, 0, -1, 0), SOLID) and is_indoors(player, first):
                return second if is_indoors(player, second) else first
    return None
