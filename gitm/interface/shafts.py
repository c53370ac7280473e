"""Changing height through the rock."""

import math
from collections.abc import Callable

from gitm.game import digging
from gitm.game.palette import HEIGHT, MIN_Y, WATER
from gitm.interface import routes
from gitm.interface.player import ActionError, Player
from gitm.interface.routes import Aim
from gitm.interface.travel import never, travel
from gitm.interface.wander import ahead, go_ashore, heading_to
from gitm.world.scheduler import Routine

LEG = 7
PATIENCE = 2400
UNDER_THE_SEA = 25  # the height above which its floor may be met
FARTHEST_LAND = 400
DETOUR, MOST_DETOURS = 16, 8


def require_pickaxe(player: Player) -> None:
    if not digging.tunnelling_uses(player.facts, player.status.uses):
        raise ActionError("no pickaxe is held that has the wear left to dig through rock")


def change_height(player: Player, y: int, until: Callable[[], bool], *, needs_pickaxe: bool) -> Routine[bool]:
    """Whether that height was reached or `until` came true. Where water or lava bars the way, it tries further on."""
    detours, tunnels = 0, FARTHEST_LAND // DETOUR
    while player.position[1] != y and not until():
        if needs_pickaxe:
            require_pickaxe(player)
        if y < player.position[1] and player.sight.outdoors and player.atlas.has(player.position, WATER):
            yield from go_ashore(player)
        if y > player.position[1] > UNDER_THE_SEA and player.biome == "ocean" and tunnels:
            tunnels = (yield from _make_for_land(player)) and tunnels - 1
            continue
        now = player.position[1]
        if y < now and not needs_pickaxe and not detours:  # a shaft through the soil, not a walk down the hill
            aim = Aim.around(player.position, 2, routes.FAR, max(y - now, -LEG))._replace(test=routes.DRY)
        elif y < now:
            aim = Aim.heights(high=max(y, now - LEG), test=routes.DRY)
        else:
            aim = Aim.heights(low=min(y, now + LEG), test=routes.BREATHING)
        if (yield from travel(player, aim, PATIENCE, until)):
            if (player.position[1] - y) * (now - y) <= 0:
                break
        elif (detours := detours + 1) > MOST_DETOURS:
            return False
        elif needs_pickaxe or y > now or detours > 1:
            yield from _go_further(player, until)
    return True


def _make_for_land(player: Player) -> Routine[bool]:
    """From under the sea, along a tunnel toward where it last knew land. Whether that brought it nearer."""
    start = player.position
    land = player.places.nearest((name for name in player.facts.biomes if name not in ("ocean", "river")), start)
    if land is None or player.atlas.has(start, WATER) or math.dist(land[::2], start[::2]) > FARTHEST_LAND:
        return False
    player.heading = heading_to(start, land)
    aim = Aim.around(ahead(player, player.heading, DETOUR), 3, LEG, 2)
    yield from travel(player, aim, PATIENCE, lambda: player.sight.outdoors)
    return math.dist(land[::2], player.position[::2]) < math.dist(land[::2], start[::2]) - 2


def _go_further(player: Player, until: Callable[[], bool]) -> Routine[None]:
    aim = Aim.around(ahead(player, player.heading, DETOUR), 3, LEG + 1, LEG + 1)
    if not (yield from travel(player, aim, PATIENCE, until)):
        player.heading = (player.heading + 2) % 8


def surface(player: Player, until: Callable[[], bool] = never) -> Routine[None]:
    def done() -> bool:
        return player.sight.outdoors or until()

    if not (yield from change_height(player, MIN_Y + HEIGHT, done, needs_pickaxe=False)):
        raise ActionError(f"found no safe way up from y={player.position[1]}")
