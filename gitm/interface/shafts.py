"""Changing height through the rock."""

from collections.abc import Callable

from gitm.game import digging
from gitm.game.palette import HEIGHT, MIN_Y, SIDES, WATER, shifted
from gitm.interface import routes
from gitm.interface.player import ActionError, Player
from gitm.interface.routes import Aim
from gitm.interface.travel import never, travel
from gitm.interface.wander import go_ashore
from gitm.world.scheduler import Routine

LEG = 7
PATIENCE = 2400
DETOUR, MOST_DETOURS = 16, 8


def require_pickaxe(player: Player) -> None:
    if not digging.tunnelling_uses(player.facts, player.status.uses):
        raise ActionError("no pickaxe is held that has the wear left to dig through rock")


def change_height(player: Player, y: int, until: Callable[[], bool], *, needs_pickaxe: bool) -> Routine[bool]:
    """Whether that height was reached or `until` came true. Where water or lava bars the way, it tries further on."""
    detours = 0
    while player.position[1] != y and not until():
        if needs_pickaxe:
            require_pickaxe(player)
        if y < player.position[1] and player.sight.outdoors and player.atlas.has(player.position, WATER):
            yield from go_ashore(player)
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


def _go_further(player: Player, until: Callable[[], bool]) -> Routine[None]:
    dx, _, dz = SIDES[player.heading // 2]
    aim = Aim.around(shifted(player.position, DETOUR * dx, 0, DETOUR * dz), 3, LEG + 1, LEG + 1)
    if not (yield from travel(player, aim, PATIENCE, until)):
        player.heading = (player.heading + 2) % 8


def surface(player: Player, until: Callable[[], bool] = never) -> Routine[None]:
    def done() -> bool:
        return player.sight.outdoors or until()

    if not (yield from change_height(player, MIN_Y + HEIGHT, done, needs_pickaxe=False)):
        raise ActionError(f"found no safe way up from y={player.position[1]}")
