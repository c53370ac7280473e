"""Opening a door, a gate or a trapdoor on the way, and shutting it again."""

import math
from collections.abc import Iterable

from gitm.game import fixtures
from gitm.game.palette import SOLID, Position, shifted
from gitm.interface.player import Player
from gitm.world.primitives import Toggle, Wait
from gitm.world.reach import in_reach
from gitm.world.scheduler import INTERRUPTED, Routine

LOCKED_FOR = 1200  # ticks for which routes avoid a door that did not open
AT_THE_GATE = 2  # blocks, within which an animal might slip out
PATIENCE, PAUSE = 60, 10  # ticks to wait for it to move off


def open_door(player: Player, at: Position) -> Routine[bool]:
    """Open a shut door, and note that it has to be shut again."""
    door, start = _lower_half(player, at), player.position
    if player.voxel_map.block(at).name.endswith("_fence_gate"):
        yield from _wait_for_animals(player, at)
    if player.position != start or not player.voxel_map.has(at, SOLID):  # a reflex, or someone else, came between
        return player.position == start
    player.doors.note_opening(door)  # beforehand, since the action may be stopped just as it swings
    outcome = yield from player.do(Toggle(at))
    if not player.voxel_map.has(at, SOLID):
        return True
    # It stays noted until `left_open` sees it shut: after a lost connection, the map may be behind the server.
    if outcome != INTERRUPTED and player.position == start:
        player.obstacles.avoid([door], player.status.tick + LOCKED_FOR)
    return False


def left_open(player: Player) -> list[Position]:
    """Return the doors that the agent opened and should try to shut now. Those seen shut or gone are forgotten."""
    voxel_map, due = player.voxel_map, []
    for door, tick in list(player.doors.opened.items()):
        if not voxel_map.holds((door[0] >> 4, door[2] >> 4)):
            continue
        if not voxel_map.block(door).swings or voxel_map.has(door, SOLID):
            if not player.doors.is_travelling:  # or it may be swinging open, and the map not show that yet
                player.doors.forget(door)
        elif tick <= player.status.tick and not _is_in(player, door, _other_players(player)):
            due.append(door)
    return due


def stands_in_one(player: Player) -> bool:
    """Return whether the body is in the way of a door that it opened."""
    return any(_is_in(player, door, [player.position]) for door in player.doors.opened)


def shut_behind(player: Player, ahead: Iterable[Position] = ()) -> Routine[None]:
    """Shut the doors in reach that it opened, except where the body stands or is about to."""
    needed = [player.position, *ahead]
    for door in left_open(player):
        if can_reach(player, door) and not _is_in(player, door, needed):
            outcome = yield from player.do(Toggle(door))
            if player.voxel_map.has(door, SOLID):
                player.doors.forget(door)
            elif outcome != INTERRUPTED:
                player.doors.note_failure(door, player.status.tick)


def can_reach(player: Player, door: Position) -> bool:
    return in_reach(player.voxel_map.cells, player.palette.flags, *player.position, *door)


def _lower_half(player: Player, at: Position) -> Position:
    name, below = player.voxel_map.block(at).name, shifted(at, 0, -1, 0)
    return below if fixtures.is_door(name) and player.voxel_map.block(below).name == name else at


def _is_in(player: Player, door: Position, bodies: Iterable[Position]) -> bool:
    top = door[1] + fixtures.is_door(player.voxel_map.block(door).name)
    return any(feet[::2] == door[::2] and door[1] - 1 <= feet[1] <= top for feet in bodies)


def _other_players(player: Player) -> list[Position]:
    seen = (player.sight.player(player.position, one.name) for one in player.body.players())
    return [at for at in seen if at]


def _wait_for_animals(player: Player, gate: Position) -> Routine[None]:
    """Wait a little while an animal stands by the gate, unless a monster is about."""
    for _ in range(PATIENCE // PAUSE):
        near = [(player.facts.mobs[mob.name].kind, mob.at) for mob in player.sight.creatures(player.position, 12)]
        if any(kind == "monster" for kind, _ in near) or all(math.dist(at, gate) > AT_THE_GATE for _, at in near):
            return
        yield from player.do(Wait(PAUSE))
