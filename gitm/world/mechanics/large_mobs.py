"""Whether a large mob is seen from afar, and which part of it a blow meets. The world and the agent both ask."""

import math
from collections.abc import Sequence

from gitm.game.hitboxes import Hitbox, eye_of, first_containing
from gitm.game.palette import OPAQUE, SOLID, Cells, Flags, Position
from gitm.game.timing import ATTACK_REACH
from gitm.world.long_lines import long_line_is_clear
from gitm.world.reach import line_is_clear
from gitm.world.volume import Mirror

CLOSE = 20  # blocks


def is_seen_from_afar(mirror: Mirror, flags: Flags, feet: Position, at: Position, height: int) -> bool:
    """Return whether a free line of any length runs from the eye to the top or the foot of a mob's near side."""
    eye, dx, dz = eye_of(feet), feet[0] - at[0], feet[2] - at[2]
    across = math.hypot(dx, dz) or 1
    x, z = at[0] + 0.5 + dx / across, at[2] + 0.5 + dz / across
    return any(long_line_is_clear(mirror.any_chunk, flags, OPAQUE, eye, (x, at[1] + up, z)) for up in (height, 0.5))


def shows_a_part(mirror: Mirror, flags: Flags, feet: Position, boxes: Sequence[Hitbox]) -> bool:
    """Return whether a free line runs from the eye to the middle of a hitbox close by, such as a wing."""
    eye, middles = eye_of(feet), ((box.x, box.y + box.height / 2, box.z) for box in boxes)
    return any(
        math.dist(eye, at) < CLOSE and long_line_is_clear(mirror.any_chunk, flags, OPAQUE, eye, at) for at in middles
    )


def part_in_reach(cells: Cells, flags: Flags, feet: Position, boxes: Sequence[Hitbox]) -> int | None:
    """Return the first of the hitboxes that a body can hit, with neither a block nor another of them in the way."""
    eye = eye_of(feet)
    for index, box in enumerate(boxes):
        if math.dist(point := box.nearest_point(eye), eye) <= ATTACK_REACH:
            dx, dy, dz = (there - here for here, there in zip(eye, point, strict=True))
            just_before = point[0] - dx / 100, point[1] - dy / 100, point[2] - dz / 100
            is_bare = first_containing(boxes, just_before) in (None, index)
            if is_bare and line_is_clear(cells, flags, SOLID, *feet, dx, dy, dz):
                return index
    return None
