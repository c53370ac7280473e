"""Choosing a way to go when no place is aimed at. A heading is in eighths of a turn."""

import math
from collections.abc import Callable

from gitm.game.palette import FIRST_BLOCK, SEA_LEVEL, WATER, Position, shifted
from gitm.interface import routes
from gitm.interface.player import ActionError, Player
from gitm.interface.routes import Aim
from gitm.interface.travel import never, travel
from gitm.world.scheduler import Routine

STRIDE = 20
PATIENCE = 600
SEA_LEVELS = (SEA_LEVEL, SEA_LEVEL - 1)  # some servers' seas lie a block lower
STRIDES_TO_SHORE = 20


def ahead(player: Player, heading: int, distance: int) -> Position:
    angle = heading * math.pi / 4
    return shifted(player.position, round(distance * math.cos(angle)), 0, round(distance * math.sin(angle)))


def turn_to(player: Player, heading: int) -> int:
    return min((heading - player.heading) % 8, (player.heading - heading) % 8)


def walled(player: Player, heading: int, distance: int) -> bool:
    """Whether a block that cannot be broken was seen that way at eye level, as at the edge of a saved world."""
    for step in range(1, distance + 1):
        at = shifted(ahead(player, heading, step), 0, 1, 0)
        block = player.atlas.block(at)
        if player.atlas[at] >= FIRST_BLOCK and block.shape == "solid" and block.hardness is None:
            return True
    return False


def head_for(player: Player, aim: Aim, patience: int, until: Callable[[], bool]) -> Routine[bool]:
    """Go on along the heading. Each way that has failed makes it try another, and for longer."""
    moved = yield from travel(player, aim, patience * (1 + len(player.dead_ends)), until)
    player.dead_ends = [] if moved else [*player.dead_ends[-7:], player.heading]
    return moved


def stride(player: Player, until: Callable[[], bool]) -> Routine[bool]:
    """Overland: straight on, unless that leads into water, a wall or ground already covered."""
    atlas = player.atlas

    def drawback(heading: int) -> tuple[int, float]:
        line = [ahead(player, heading, distance) for distance in range(8, 41, 4)]
        water = sum(any(atlas.has((x, y, z), WATER) for y in SEA_LEVELS) for x, _, z in line)
        covered, wall = sum(map(atlas.was_near, line[1:])), walled(player, heading, STRIDE + 4)
        return player.dead_ends.count(heading), 1.5 * turn_to(player, heading) + water + 2 * covered + 20 * wall

    player.heading = min(range(8), key=drawback)
    aim = Aim.around(ahead(player, player.heading, STRIDE), 4, routes.FAR, routes.FAR)
    return (yield from head_for(player, aim, PATIENCE, until))


def go_ashore(player: Player) -> Routine[None]:
    for _ in range(STRIDES_TO_SHORE):
        if (yield from travel(player, Aim.heights(test=routes.ASHORE), 2 * PATIENCE)):
            return
        yield from stride(player, never)
    raise ActionError("found no dry land")
