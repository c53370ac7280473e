"""Walking off protected land, to where the agent may work."""

import itertools
from collections.abc import Callable, Iterable

from gitm.game.palette import WATER, Position
from gitm.interface.navigation import routes
from gitm.interface.navigation.headings import SEA_LEVELS, STRIDE, ahead
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import never, travel
from gitm.interface.player import ActionError, Player
from gitm.world.scheduler import Routine

EDGE, CLEAR = 2, 5  # blocks from the land: within which there is no room to work, and to which it goes
LEEWAY = 4  # blocks around the point that it makes for
TIMEOUT = 1200
DEEP = 8  # blocks below home and every named place nearby, from which it may tunnel out as a last resort


def ways_off(player: Player, headings: Iterable[int], clear: int = CLEAR) -> list[Destination]:
    """Return a place off the land along each heading; the nearest first, and those in water last."""

    def first_clear(heading: int) -> tuple[int, Position]:
        distance = next(
            n for n in itertools.count(LEEWAY + 1) if not player.land.is_near(ahead(player, heading, n), clear + LEEWAY)
        )
        x, _, z = at = ahead(player, heading, distance)
        return distance + 100 * any(player.voxel_map.has((x, y, z), WATER) for y in SEA_LEVELS), at

    ends = sorted(map(first_clear, headings))
    return [Destination.around(at, LEEWAY, STRIDE, routes.FAR)._replace(test=routes.BREATHING) for _, at in ends]


def leave_protected_land(player: Player, until: Callable[[], bool] = never, edge: int = EDGE) -> Routine[None]:
    """If the body is on protected land or within `edge` blocks of it, walk clear, unless `until` comes true first."""
    if not player.land.is_near(player.position, edge):
        return

    def done() -> bool:
        return until() or not player.land.is_near(player.position, CLEAR)

    for aim in ways_off(player, range(8)):
        if (yield from travel(player, aim, TIMEOUT, done)):
            return
    if not player.sight.outdoors and player.land.depth(player.position) >= DEEP:
        for aim in ways_off(player, range(0, 8, 2)):
            y = player.position[1]
            tunnel = Destination((aim.low[0], y - 2, aim.low[2]), (aim.high[0], y + 2, aim.high[2]), routes.BREATHING)
            with player.land.emergency():
                if (yield from travel(player, tunnel, 4 * TIMEOUT, done)):
                    return
    if player.land.is_near(player.position, 0):
        raise ActionError("the land here is protected, and every way off it is barred")
