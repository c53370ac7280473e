"""The portal room: silencing its spawner, counting the empty frames, and filling them."""

import math

from gitm.game.dimensions.end_portal import EYE, FRAME, frames_around, inside, middles_for
from gitm.game.dimensions.portals import END_PORTAL
from gitm.game.palette import FELT_SOLID, FIRST_BLOCK, SOLID, UNKNOWN, Position
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import can_touch, travel
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.portals.passing import go_to_portal
from gitm.interface.skills.stations import work_at
from gitm.world.primitives import Dig, Use, Wait
from gitm.world.scheduler import Routine

ROOM = 9  # blocks from a frame
TIMEOUT = 1200
OPENING = 10  # ticks for a server to show a change


def survey_frames(player: Player, frame: Position) -> Routine[Position]:
    """Go to a remembered frame, break the spawner there, and count the empty frames, and return their middle."""
    if math.dist(frame, player.position) > 3 * ROOM:
        yield from go_to_portal(player, frame)
    for _ in range(len(frames_around(frame))):
        player.look_around()
        yield from _break_spawner(player, frame)
        if not (middles := [middle for middle in middles_for(frame) if _may_be_a_portal(player, middle)]):
            player.places.forget([FRAME], frame, ROOM)
            raise ActionError("the portal's ring of frames is not whole")
        rings = [frames_around(middle) for middle in middles]
        if not (unseen := [at for ring in rings for at in ring if player.voxel_map[at] < FIRST_BLOCK]):
            player.stronghold.note_empty_frames(len(_empty_frames(player, middles[0])))
            return middles[0]
        at = min(unseen, key=lambda at: math.dist(at, frame)) if can_touch(player, frame) else frame
        yield from travel(player, Destination.around(at, 1, -1, 1), TIMEOUT, lambda: _sees_any(player, rings))  # noqa: B023
    raise ActionError("found no way to the portal's frames")


def open_end_portal(player: Player) -> Routine[None]:
    """Fill the remembered frames, unless an open portal is known. With too few eyes it keeps them all."""
    frame = player.places.nearest([FRAME], player.position)
    if not frame or player.places.nearest([END_PORTAL], frame):
        return
    middle = yield from survey_frames(player, frame)
    empty = _empty_frames(player, middle)
    if (held := player.count([EYE])) < len(empty):
        lacking = f"{len(empty)} frames are empty and {held} {EYE} are held"
        raise ActionError(f"{lacking}, so it takes {len(empty) - held} more")
    while empty:
        at = min(empty, key=lambda at: math.dist(at, player.position))
        if not (outcome := (yield from work_at(player, at, Use(EYE, at)))):
            raise ActionError(f"could not set an {EYE} into a frame: {outcome.reason}")
        empty.remove(at)
        player.stronghold.note_empty_frames(len(empty))
    yield from player.do(Wait(OPENING))
    player.places.note(END_PORTAL, min(inside(middle), key=lambda at: math.dist(at, player.position)))


def _empty_frames(player: Player, middle: Position) -> list[Position]:
    return [at for at in frames_around(middle) if player.sight.properties(at).get("eye") == "false"]


def _sees_any(player: Player, rings: list[list[Position]]) -> bool:
    """Return whether one of these rings has been seen whole."""
    return any(all(player.voxel_map.block(at).name == FRAME for at in ring) for ring in rings)


def _may_be_a_portal(player: Player, middle: Position) -> bool:
    voxel_map, frame = player.voxel_map, player.palette.ids[FRAME]
    is_ring = all(voxel_map[at] in (frame, FELT_SOLID, UNKNOWN) for at in frames_around(middle))
    return is_ring and all(voxel_map[at] != frame for at in inside(middle))


def _break_spawner(player: Player, frame: Position) -> Routine[None]:
    for at in player.voxel_map.find(player.palette.mask(["spawner"]), frame, ROOM):
        if player.voxel_map.has(at, SOLID) and player.protection.may_take(at):
            yield from travel(player, Destination.touching(at), TIMEOUT)
            yield from player.hold(player.harvest_tool(player.voxel_map.block(at)))
            yield from work_at(player, at, Dig(at))
