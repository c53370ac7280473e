"""Shutting a door that was left open, as when an order was stopped or a fight broke in."""

import math

from gitm.game.palette import Position
from gitm.interface.navigation import doors
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import travel
from gitm.interface.player import Player
from gitm.world.primitives import Wait
from gitm.world.scheduler import Routine

FARTHEST = 32  # blocks to walk back; a door further off waits until the agent comes by again
TIMEOUT = 400


def door_to_shut(player: Player) -> Position | None:
    """Return a door left open that no route is about to shut."""
    if not player.doors.opened:
        return None
    near = (door for door in doors.left_open(player) if math.dist(door, player.position) <= FARTHEST)
    return next((door for door in near if not (player.doors.is_travelling and doors.can_reach(player, door))), None)


def go_and_shut(player: Player, door: Position) -> Routine[None]:
    """Step out of the doorway or walk back to it, and shut the door."""
    due = player.doors.opened[door]
    yield from travel(player, Destination.touching(door), TIMEOUT, lambda: door not in player.doors.opened)
    yield from doors.shut_behind(player)
    if player.doors.opened.get(door) == due:
        player.doors.note_failure(door, player.status.tick)
        yield from player.do(Wait(1))
