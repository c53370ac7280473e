"""Where a hit throws a body. The world applies this to true blocks, and the agent predicts it from known ones."""

import math
from collections.abc import Callable

from gitm.game.palette import Position, shifted


def thrown_across(
    is_solid: Callable[[Position], bool], feet: Position, dx: int, dz: int, blocks: int
) -> list[Position]:
    """Return where a body is after each block of a throw along dx, dz. It flies level, and slides along a wall."""
    length, at, passed = math.hypot(dx, dz) or 1, feet, []
    for flown in range(1, blocks + 1):
        along_x = round(dx * flown / length) - round(dx * (flown - 1) / length)
        along_z = round(dz * flown / length) - round(dz * (flown - 1) / length)
        for step in ((along_x, 0, 0), (0, 0, along_z)):
            ahead = shifted(at, *step)
            if not (is_solid(ahead) or is_solid(shifted(ahead, 0, 1, 0))):
                at = ahead
        passed.append(at)
    return passed
