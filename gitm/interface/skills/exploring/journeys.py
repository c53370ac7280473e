"""Going to a known place, however far off or deep it is."""

import math
from collections.abc import Callable

from gitm.game.palette import SEA_LEVEL, Position
from gitm.interface.navigation.headings import heading_to, stride
from gitm.interface.navigation.route_planner import is_by_a_building, lives_here
from gitm.interface.navigation.routes import FAR, Destination
from gitm.interface.navigation.shafts import SHALLOW, change_height, climb_to_surface, dig_shaft
from gitm.interface.navigation.travel import is_at, never, travel
from gitm.interface.perception.targets.cave_target import CaveTarget
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.exploring.crossing import ENOUGH_BLOCKS, FEW_BLOCKS, across, cross_to, go_back_for_blocks
from gitm.interface.skills.exploring.quarrying import stock_up
from gitm.interface.skills.exploring.search import SHADE, BiomeTarget, SearchTarget
from gitm.interface.skills.stations import collect_stations
from gitm.interface.skills.tool_choice import can_tunnel
from gitm.world.scheduler import Routine

LEG = 1200  # ticks
MAX_DETOURS = 4
NEARLY_ABOVE = 16  # blocks across
SHAFT_FROM = 6  # blocks from a place, across and above, at which the shaft down to it ends
FAR_OFF = 40  # blocks across, beyond which it goes overland by the compass
MAX_LOST_STRIDES = 24  # in a row that get it no nearer than it has been
SHORT_TRAIL, TRAIL_PER_BLOCK = 200, 6  # cells of a trail that are worth walking, and more for each block of depth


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
    if is_resident or player.dimension_type.has_chasms:
        yield from get_near(player, at, lambda: until() or is_at(player, aim))
    elif _is_too_far_to_tunnel(player, at):
        yield from go_overland_and_down(player, at, lambda: until() or is_at(player, aim))
    while (far := math.dist(at, player.position)) and not (yield from travel(player, aim, LEG, until)):
        if math.dist(at, player.position) > far - 2:
            if is_at(player, Destination.around(at, 2, below=2, above=2)._replace(test=aim.test)):
                return  # as when it swims beneath the place
            if (detours := detours + 1) > MAX_DETOURS:
                raise ActionError(f"found no way on, {far:.0f} blocks short")
            if player.dimension_type.has_chasms and player.scaffold_count() < FEW_BLOCKS:
                yield from stock_up(player, ENOUGH_BLOCKS, until)
                yield from go_back_for_blocks(player, until)
            elif is_resident and _is_in_a_cave(player) and player.base.protects(player.position):
                yield from surface(player, until)
            elif not (yield from _change_level(player, at, until)) and player.dimension_type.has_sky:
                yield from stride(player, until)


def _is_too_far_to_tunnel(player: Player, at: Position) -> bool:
    """Return whether a place is deep down, and so far off that the climb, a walk and a new shaft take less digging."""
    up, down = max(0, SEA_LEVEL - player.position[1]), SEA_LEVEL - at[1]
    is_free = player.dimension_type.has_sky and not player.places.work_area
    return is_free and down > 2 * SHALLOW and across(player, at) > FAR_OFF + up + min(up, down)


def go_overland_and_down(player: Player, at: Position, until: Callable[[], bool]) -> Routine[None]:
    """Get close to a place by the surface and then by a shaft, as tunnels are slow."""
    yield from get_near(player, at, until)
    if player.position[1] > at[1] + SHALLOW and not player.base.protects(at):
        yield from travel(player, Destination.around(at, SHAFT_FROM, 0, FAR), LEG, until)
        yield from dig_shaft(player, at[1] + SHAFT_FROM, until, needs_pickaxe=True)


def surface(player: Player, until: Callable[[], bool] = never) -> Routine[None]:
    """Get outdoors by the way that it came in, or else by digging up, clear of protected land."""
    if _is_trail_worth_it(player):
        yield from _retrace(player, lambda: player.sight.outdoors or until())
    if not until():
        yield from climb_to_surface(player, until)


def get_near(player: Player, at: Position, until: Callable[[], bool]) -> Routine[None]:
    """Come up from under ground if the place is up there, and go overland until it is close."""
    if player.dimension_type.has_chasms:
        if not (yield from cross_to(player, at, until)):
            raise ActionError(f"found no way on, {across(player, at):.0f} blocks short")
        return
    if _is_in_a_cave(player) and not until():
        ground = entrance[1] if (entrance := player.trail.entrance) else SEA_LEVEL
        is_deep = at[1] < ground - 2 * SHALLOW and not player.base.protects(at)  # so it may be in the same mine
        stays_below = (is_deep and not _is_too_far_to_tunnel(player, at)) or _is_close(player, at)
        if at[1] - player.position[1] > SHALLOW or not stays_below:
            yield from surface(player, lambda: until() or (is_deep and math.dist(player.position, at) < NEARLY_ABOVE))
        if _is_in_a_cave(player):
            return
    nearest, lost, shaded = across(player, at), 0, 0
    while (far := across(player, at)) > FAR_OFF and not until():
        nearest, lost = min(nearest, far), 0 if far < nearest - 2 else lost + 1
        if lost > MAX_LOST_STRIDES:
            raise ActionError(f"found no way on, {far:.0f} blocks short")
        if not (yield from stride(player, until, heading_to(player.position, at))) and _is_in_a_cave(player):
            yield from surface(player, until)
        if (shaded := shaded + 1 if _is_in_a_cave(player) else 0) > SHADE:  # or it would tunnel through a whole range
            yield from climb_to_surface(player, until)


def _is_close(player: Player, at: Position) -> bool:
    """Return whether one route will do. Onto protected land it cannot tunnel, so there it has to be there already."""
    is_barred = player.base.protects(at) and not player.base.protects(player.position)
    return across(player, at) <= FAR_OFF and not is_barred


def _is_in_a_cave(player: Player) -> bool:
    """Return whether the body is under a roof that is not a building's, as far as it can tell."""
    if player.sight.outdoors:
        return False
    entrance, feet = player.trail.entrance, player.position
    is_deep = entrance is not None and feet[1] < entrance[1] - SHALLOW
    return is_deep or not is_by_a_building(player, feet)


def _is_trail_worth_it(player: Player) -> bool:
    """Return whether the way in is known, and not far longer than a new shaft, if the agent can dig one."""
    if not (entrance := player.trail.entrance):
        return False
    longest = SHORT_TRAIL + TRAIL_PER_BLOCK * max(0, entrance[1] - player.position[1])
    return len(player.trail) <= longest or not can_tunnel(player.facts, player.status.uses)


def _retrace(player: Player, until: Callable[[], bool]) -> Routine[None]:
    """Follow the trail back. Where it is barred, the rest of it is given up."""
    while not until() and (back := player.trail.way_back(player.position)):
        is_the_last = back == player.trail.entrance
        if not (yield from travel(player, Destination.around(back, 0, below=0, above=0), LEG, until)):
            player.trail.forget()
        elif is_the_last:
            return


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
