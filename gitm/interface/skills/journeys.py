"""Going to a known place, however far off or deep it is."""

import itertools
import math
from collections.abc import Callable
from contextlib import nullcontext

from gitm.game.palette import Position
from gitm.interface.navigation.headings import WAYS, ahead, heading_to, stride
from gitm.interface.navigation.route_planner import is_by_a_building, lives_here
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.shafts import SHALLOW, change_height, climb_to_surface
from gitm.interface.navigation.travel import is_at, never, travel
from gitm.interface.perception.cave_target import CaveTarget
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.search import BiomeTarget, SearchTarget
from gitm.interface.skills.stations import collect_stations
from gitm.world.scheduler import Routine

LEG = 1200  # ticks
MAX_DETOURS = 4
NEARLY_ABOVE = 16  # blocks across
FAR_OFF = 40  # blocks across, beyond which it goes overland by the compass
MAX_LOST_STRIDES = 24  # in a row that get it no nearer than it has been
CLEAR_OF_LAND = 4  # blocks beside protected land, at which it may come up
TUNNEL = 8  # blocks at a time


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
    """Walk or dig to within two blocks of a place, unless `until` comes true first.

    Among people, it comes up from a mine before it sets out, and does not stop with a wall between it and the place.
    """
    is_resident, detours = lives_here(player), 0
    aim = Destination.beside(at, 2) if is_resident else Destination.around(at, 2, below=1, above=1)
    if not (is_at(player, aim) or until()):
        yield from collect_stations(player, at)
    if is_resident:
        yield from _get_near(player, at, lambda: until() or is_at(player, aim))
    while (far := math.dist(at, player.position)) and not (yield from travel(player, aim, LEG, until)):
        if math.dist(at, player.position) > far - 2:
            if is_at(player, Destination.around(at, 2, below=2, above=2)._replace(test=aim.test)):
                return  # as when it swims beneath the place
            if (detours := detours + 1) > MAX_DETOURS:
                raise ActionError(f"found no way on, {far:.0f} blocks short")
            if is_resident and _is_in_a_cave(player) and player.base.protects(player.position):
                yield from surface(player, until)
            elif not (yield from _change_level(player, at, until)):
                yield from stride(player, until)


def surface(player: Player, until: Callable[[], bool] = never) -> Routine[None]:
    """Get outdoors by the way that it came in, or else by digging up, clear of protected land."""

    def done() -> bool:
        return player.sight.outdoors or until()

    yield from _retrace(player, done)
    if not done() and _is_in_a_cave(player):
        yield from _tunnel_off_protected_land(player, done)
    if not done():
        yield from climb_to_surface(player, until)


def _get_near(player: Player, at: Position, until: Callable[[], bool]) -> Routine[None]:
    """Come up from under ground if the place is far or high, and then go overland until it is close."""
    is_high = at[1] - player.position[1] > SHALLOW
    if not (player.sight.outdoors or until()):
        if _is_in_a_cave(player) and (is_high or (_across(player, at) > FAR_OFF and not _is_as_deep(player, at))):
            entrance = player.trail.entrance
            yield from _retrace(player, lambda: until() or math.dist(player.position, at) < NEARLY_ABOVE)
            if math.dist(player.position, at) >= NEARLY_ABOVE or player.base.protects(at) or not entrance:
                yield from surface(player, until)
        elif _is_in_a_cave(player):
            return
    nearest, lost = _across(player, at), 0
    while (far := _across(player, at)) > FAR_OFF and not until():
        nearest, lost = min(nearest, far), 0 if far < nearest - 2 else lost + 1
        if lost > MAX_LOST_STRIDES:
            raise ActionError(f"found no way on, {far:.0f} blocks short")
        if not (yield from stride(player, until, heading_to(player.position, at))) and _is_in_a_cave(player):
            yield from surface(player, until)


def _across(player: Player, at: Position) -> float:
    return math.dist(at[::2], player.position[::2])


def _is_as_deep(player: Player, at: Position) -> bool:
    """Return whether a place is far below where the agent went in, so that the surface is no way to it."""
    entrance = player.trail.entrance
    return entrance is not None and max(at[1], player.position[1]) < entrance[1] - 2 * SHALLOW


def _is_in_a_cave(player: Player) -> bool:
    """Return whether the body is under a roof that is not a building's, as far as it can tell."""
    if player.sight.outdoors:
        return False
    entrance, feet = player.trail.entrance, player.position
    is_deep = entrance is not None and feet[1] < entrance[1] - SHALLOW
    return is_deep or not is_by_a_building(player, feet)


def _retrace(player: Player, until: Callable[[], bool]) -> Routine[None]:
    """Follow the trail back. Where it is barred, the rest of it is given up."""
    while not until() and (back := player.trail.way_back(player.position)):
        # Its own shaft may since have become protected land, and takes a pillar to climb.
        is_deep = (entrance := player.trail.entrance) is not None and back[1] < entrance[1] - SHALLOW
        with player.land.emergency() if is_deep else nullcontext():
            is_there = yield from travel(player, Destination.around(back, 0, below=0, above=0), LEG, until)
        if not is_there:
            player.trail.forget()
        elif back == entrance:
            return


def _tunnel_off_protected_land(player: Player, until: Callable[[], bool]) -> Routine[None]:
    """Tunnel level, by the shortest way, to where digging up harms no protected land."""

    def is_clear() -> bool:
        return until() or not player.land.is_near(player.position, CLEAR_OF_LAND)

    def length(heading: int) -> int:
        return next(
            far for far in itertools.count() if not player.land.is_near(ahead(player, heading, far), CLEAR_OF_LAND)
        )

    barred: list[int] = []
    while not is_clear() and len(barred) < len(WAYS):
        heading = min((way for way in range(len(WAYS)) if way not in barred), key=length)
        aim = Destination.around(ahead(player, heading, TUNNEL), 2, below=3, above=1)
        with player.land.emergency():
            if not (yield from travel(player, aim, 3 * LEG, is_clear)):
                barred.append(heading)


def _change_level(player: Player, at: Position, until: Callable[[], bool]) -> Routine[bool]:
    """Dig down or pillar up toward a place nearly below or above, to which no route is found. True if it did."""
    (x, y, z), start = at, player.position[1]
    if math.dist((x, z), player.position[::2]) > NEARLY_ABOVE or abs(y - start) <= 1 or player.base.protects(at):
        return False
    if y < start:
        return (yield from change_height(player, y, until, needs_pickaxe=start - y > SHALLOW))
    while player.position[1] < y - 1 and not until():
        rung = Destination.around((x, player.position[1] + 1, z), 2, below=0, above=y - player.position[1])
        if not (yield from travel(player, rung, LEG, until)):
            return False
    return True
