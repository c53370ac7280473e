"""Throwing an eye of ender, reading its flight, and fetching it."""

import math

from gitm.game.dimensions.end_portal import EYE, EYE_FLIES, EYE_RISES
from gitm.game.palette import LIQUID, OPAQUE, SOLID, UNKNOWN, Position, shifted
from gitm.interface.navigation.headings import WAYS, heading_to
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import travel
from gitm.interface.perception.sight import EYE_PRECISION
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.items import FETCH_TIMEOUT, pick_up, visible_drops
from gitm.interface.skills.stronghold.bearings import Bearing
from gitm.world.primitives import ThrowEye, Wait
from gitm.world.scheduler import INTERRUPTED, Routine

FLIGHT_AND_FALL = 110  # ticks
FOLLOWED = range(1, 8)  # blocks across, over which a flight must show to give a good bearing
LONGEST_FALL = 30  # blocks; an eye that falls further is left


def throw_eye(player: Player) -> Routine[bool]:
    """Throw an eye, note its bearing, and pick it up unless it shatters. Return whether its flight was seen."""
    if not (held := player.count([EYE])):
        raise ActionError(f"finding a stronghold takes an {EYE} to throw, and none is held")
    feet, landed = player.position, player.status.tick + FLIGHT_AND_FALL
    if not (outcome := (yield from player.do(ThrowEye()))) and outcome != INTERRUPTED:
        raise ActionError(f"the {EYE} was not thrown: {outcome.reason}")
    if player.count([EYE]) == held or not (flight := player.sight.thrown_eye(feet)):
        return False
    (x, y, z), (end_x, end_y, end_z) = flight
    angle, length = math.atan2(end_z - z, end_x - x), math.hypot(end_x - x, end_z - z)
    player.stronghold.note_throw(Bearing(x, z, angle, EYE_PRECISION / 3 / max(length, 0.1), end_y < y))
    far = min(length, 2) if end_y < y else EYE_FLIES
    top = math.floor(x + far * math.cos(angle)), math.floor(y + EYE_RISES), math.floor(z + far * math.sin(angle))

    def is_found() -> bool:
        return player.count([EYE]) == held or bool(visible_drops(player, [EYE]))

    for _ in range(2):  # from close by, it may turn out to lie on a tree
        if not is_found() and (place := _landing(player, top)):
            yield from travel(player, Destination.around(place, 1, 1, 1), FETCH_TIMEOUT, is_found)
    yield from pick_up(player, [EYE])
    if player.count([EYE]) < held and player.status.tick < landed:
        yield from player.do(Wait(landed - player.status.tick))
        yield from pick_up(player, [EYE])
    return True


def has_a_view(player: Player) -> bool:
    """Return whether a thrown eye could be followed far enough, whichever way it may fly."""
    feet, estimate, voxel_map = player.position, player.stronghold.estimate, player.voxel_map
    ways = WAYS
    if estimate and math.dist(estimate.corner, feet[::2]) > EYE_FLIES:
        ways = [WAYS[heading_to(feet, (estimate.corner[0], 0, estimate.corner[1]))]]
    flight = (
        shifted(feet, round(far * dx), 1 + round(far * EYE_RISES / EYE_FLIES), round(far * dz))
        for dx, dz in ways
        for far in FOLLOWED
    )
    return not any(voxel_map[at] != UNKNOWN and voxel_map.has(at, OPAQUE) for at in flight)


def _landing(player: Player, at: Position) -> Position | None:
    """Return where an item that is let go in a cell comes to lie, as far as the map shows."""
    voxel_map = player.voxel_map
    for _ in range(LONGEST_FALL):
        if voxel_map[below := shifted(at, 0, -1, 0)] == UNKNOWN:
            if below[1] < player.position[1]:
                return at
        elif voxel_map.has(below, SOLID | LIQUID):
            while voxel_map.has(at, SOLID) and voxel_map[at] != UNKNOWN:
                at = shifted(at, 0, 1, 0)
            return at
        at = below
    return None
