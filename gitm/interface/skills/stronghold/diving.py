"""Getting into the rock under a sea: a door holds the water back, so one can breathe in it and dig beside it."""

from gitm.game import timing
from gitm.game.palette import SIDES, SOLID, UNKNOWN, WATER, Position, shifted
from gitm.interface.player import Player
from gitm.world.primitives import Dig, Move, Place, Wait
from gitm.world.scheduler import Routine

DEEPEST = 29  # blocks, which take nearly all its air
TURN_BACK = 17  # blocks down, from where the way up costs a few points of health
HOLE = 3  # blocks deep: for the body, and for a lid
FIT_TO_DIVE = 16  # health
DRAINING = 30  # ticks


def door_to_dive_with(player: Player) -> str | None:
    """Return a held door, if there is also a block for a lid."""
    doors = (item for item in player.facts.groups["any_wooden_door"] if player.count([item]))
    return next(doors, None) if player.scaffold() else None


def dive_into_the_floor(player: Player, door: str) -> Routine[bool]:
    """From the surface, get into a dry hole in the sea floor beneath. If that is too deep or uneven, come back up."""
    for _ in range(timing.FULL_HEALTH):
        if player.status.air < timing.FULL_AIR or player.status.health < FIT_TO_DIVE:
            yield from player.do(Wait(2 * timing.TICKS_PER_SECOND))
    surface = player.position
    if player.status.health < FIT_TO_DIVE:
        return False
    with player.stance.suspending("surface for air"):
        site = yield from _swim_down(player)
        if site and (yield from player.do_retrying(Place(door, site[1], {"open": "true"}))):
            yield from player.do_retrying(Move(site[1]))
    if site and player.position == site[1] and (yield from _dig_in(player, site[0])):
        return True
    while not site and player.position[1] < surface[1]:
        if not (yield from player.do_retrying(Move(shifted(player.position, 0, 1, 0)))):
            break
    return False


def _swim_down(player: Player) -> Routine[tuple[Position, Position] | None]:
    """Dive to the floor, and return where the body stands and where the door goes. It turns back while it can."""
    top, reflex_ticks = player.position[1], player.action.reflex_ticks
    while True:
        floor = player.position
        while player.voxel_map[below := shifted(floor, 0, -1, 0)] != UNKNOWN and not player.voxel_map.has(below, SOLID):
            floor = below
        beside = _place_for_a_door(player, floor) if player.voxel_map[below] != UNKNOWN else None
        depth, is_disturbed = top - player.position[1], player.action.reflex_ticks > reflex_ticks
        if depth <= TURN_BACK and (is_disturbed or top - floor[1] > DEEPEST):
            return None
        if floor == player.position:
            return (floor, beside) if beside else None
        if (depth == TURN_BACK and not beside) or not (
            yield from player.do_retrying(Move(shifted(player.position, 0, -1, 0)))
        ):
            return None
        if depth + 1 == TURN_BACK:
            player.look_around()


def _place_for_a_door(player: Player, floor: Position) -> Position | None:
    """Return a cell beside one on the sea floor, if the floor is level there and so will hold a lid."""
    voxel_map, beside = player.voxel_map, [shifted(floor, *side) for side in SIDES]
    if not all(voxel_map.has(shifted(at, 0, -1, 0), SOLID) for at in beside):
        return None
    return next((at for at in beside if voxel_map[at] != UNKNOWN and not voxel_map.has(at, SOLID)), None)


def _dig_in(player: Player, floor: Position) -> Routine[bool]:
    """From the door, dig a hole under that cell, get in, and close it. The water in it then runs dry."""
    while player.status.air < timing.FULL_AIR and not player.voxel_map.has(shifted(player.position, 0, 1, 0), WATER):
        yield from player.do(Wait(timing.TICKS_PER_SECOND))
    hole = [shifted(floor, 0, -down, 0) for down in range(1, HOLE + 1)]
    steps = [*map(Dig, hole[:-1]), *map(Move, (floor, *hole[:-1])), Dig(hole[-1]), Move(hole[-1])]
    with player.stance.suspending("surface for air"):
        for step in steps:
            if isinstance(step, Dig):
                yield from player.hold_to_make_way(step.at)
            if not (yield from player.do_retrying(step)):
                return False
        if not ((lid := player.scaffold()) and (yield from player.do_retrying(Place(lid, hole[0])))):
            return False
        yield from player.do(Wait(DRAINING))
    return not player.voxel_map.has(player.position, WATER)
