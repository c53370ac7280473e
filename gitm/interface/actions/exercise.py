"""Getting hungry, without which nothing can be eaten."""

from gitm.game.palette import LIQUID, SIDES, SOLID, Position, shifted
from gitm.game.timing import FULL_FOOD, TICKS_PER_SECOND
from gitm.interface.actions.spec import ActionSpec
from gitm.interface.navigation.headings import stride
from gitm.interface.navigation.travel import clear
from gitm.interface.player import ActionError, Player
from gitm.world.primitives import Move, Wait
from gitm.world.scheduler import Routine

MAX_TRIES = 6  # to find or to dig a step
JUMPS_A_PAUSE = 20


class ExerciseAction(ActionSpec):
    """Jump until hungry enough to eat."""

    name = "exercise"

    def run(self, player: Player) -> Routine[str]:
        if player.status.difficulty == "peaceful":
            raise ActionError("nobody gets hungry on peaceful")
        tries = jumps = 0
        while player.status.food >= FULL_FOOD:
            start = player.position
            if (step := _step(player)) and (yield from player.do(Move(step))):
                yield from player.do(Move(shifted(start, 0, 1, 0)))
                tries, jumps = 0, jumps + 1
                if jumps % JUMPS_A_PAUSE == 0:  # which tells the progress watch that this loop is meant
                    yield from player.do(Wait(TICKS_PER_SECOND))
            elif (tries := tries + 1) > MAX_TRIES:
                raise ActionError("found no step to jump onto")
            elif not (player.voxel_map.has(shifted(start, 0, -2, 0), SOLID) and (yield from _dig_step(player))):
                yield from stride(player, lambda: _step(player) is not None)
        return f"food is at {player.status.food} of {FULL_FOOD}"


def _step(player: Player) -> Position | None:
    """A neighbouring cell, one block higher, that the body can jump to."""
    has, feet = player.voxel_map.has, player.position
    for side in SIDES:
        block = shifted(feet, *side)
        room = feet, shifted(feet, 0, 2, 0), shifted(block, 0, 1, 0), shifted(block, 0, 2, 0)
        if has(block, SOLID) and not any(has(at, SOLID | LIQUID) for at in room):
            return shifted(block, 0, 1, 0)
    return None


def _dig_step(player: Player) -> Routine[bool]:
    """Dig out the block underfoot, and return whether that made a step."""
    return (yield from clear(player, shifted(player.position, 0, -1, 0))) and _step(player) is not None
