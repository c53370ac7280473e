"""Going to a known place, however far off or deep it is."""

import math
from collections.abc import Callable

from gitm.game.palette import Position
from gitm.interface.navigation.headings import stride
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.shafts import SHALLOW, change_height
from gitm.interface.navigation.travel import is_at, travel
from gitm.interface.perception.cave_target import CaveTarget
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.search import BiomeTarget, SearchTarget
from gitm.interface.skills.stations import collect_stations
from gitm.world.scheduler import Routine

LEG = 1200  # ticks
MAX_DETOURS = 4
NEARLY_ABOVE = 16  # blocks across


def go_back(player: Player, sought: SearchTarget) -> Routine[None]:
    """Go to where the target is remembered, if it is not in sight. A place at which it is not found is forgotten."""
    if not sought.sighting() and (place := player.places.nearest(sought.kinds, player.position)):
        yield from go_to(player, place, sought.just_seen)
        if isinstance(sought, BiomeTarget | CaveTarget):  # it was noted at its very edge
            yield from travel(player, Destination.around(place, 0, 0, 0), LEG, sought.just_seen)
        player.look_around()
        if not sought.sighting():
            player.places.forget(sought.kinds, place, 1)


def go_to(player: Player, at: Position, until: Callable[[], bool]) -> Routine[None]:
    """Walk or dig to within two blocks of a place, unless `until` comes true first."""
    aim, detours = Destination.around(at, 2, below=1, above=1), 0
    if not (is_at(player, aim) or until()):
        yield from collect_stations(player, at)
    while (far := math.dist(at, player.position)) and not (yield from travel(player, aim, LEG, until)):
        if math.dist(at, player.position) > far - 2:
            if is_at(player, Destination.around(at, 2, below=2, above=2)):  # as when it swims beneath the place
                return
            if (detours := detours + 1) > MAX_DETOURS:
                raise ActionError(f"found no way on, {far:.0f} blocks short")
            if not (yield from _change_level(player, at, until)):
                yield from stride(player, until)


def _change_level(player: Player, at: Position, until: Callable[[], bool]) -> Routine[bool]:
    """Dig down or pillar up toward a place nearly below or above, to which no route is found. True if it did."""
    (x, y, z), start = at, player.position[1]
    if math.dist((x, z), player.position[::2]) > NEARLY_ABOVE or abs(y - start) <= 1:
        return False
    if y < start:
        return (yield from change_height(player, y, until, needs_pickaxe=start - y > SHALLOW))
    while player.position[1] < y - 1 and not until():
        rung = Destination.around((x, player.position[1] + 1, z), 2, below=0, above=y - player.position[1])
        if not (yield from travel(player, rung, LEG, until)):
            return False
    return True
