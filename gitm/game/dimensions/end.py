"""What is the same in every End: where the pillars stand, and the shape of the dragon."""

import math
from collections.abc import Sequence

from gitm.game.hitboxes import Hitbox, Vector

DRAGON, CRYSTAL, CLOUD = "ender_dragon", "end_crystal", "area_effect_cloud"

# The exit portal is at x = 0, z = 0, in the middle of this ring.
PILLAR_COLUMNS = tuple(
    (math.floor(42 * math.cos(angle)), math.floor(42 * math.sin(angle)))
    for angle in (2 * (math.pi / 10 * index - math.pi) for index in range(10))
)
PILLAR_HEIGHTS = range(76, 104, 3)  # the y of the bedrock under each crystal; a seed deals them out
CAGED_HEIGHTS = (79, 82)
CAGE_RADIUS, CAGE_HEIGHT = 2, 4
EXIT_PORTAL_RADIUS, BASIN_RADIUS = 3.5, 2.5  # with its rim, and inside it

HEAD, NECK, BODY, LEFT_WING, RIGHT_WING = range(5)  # among the dragon's hitboxes; the three of its tail follow
HEAD_AHEAD, NECK_AHEAD, WING_ASIDE, TAIL_BEHIND = 6.5, 5.5, 4.5, (3.5, 5.5, 7.5)
NOTICES_WITHIN = 20  # blocks in which a perched dragon breathes at a player, and does not charge
PERCH_PATIENCE = 100  # ticks until it leaves its perch, if nobody is that near
BREATH_AHEAD, BREATH_RADIUS = 2.5, 5  # of the cloud that it then lays before its head
CLOUD_RADII, CLOUD_TICKS = (3, 7), 600  # of a fireball's cloud: at first and at last, and how long it lasts


def pillar_radius(height: int) -> int:
    return 2 + (height - PILLAR_HEIGHTS.start) // 9


def dragon_hitboxes(at: Vector, heading: float, *, is_perched: bool) -> tuple[Hitbox, ...]:
    """Return the dragon's parts. Its heading is in radians, from x toward z."""
    (x, y, z), fx, fz = at, math.cos(heading), math.sin(heading)
    head_y = y - 1 if is_perched else y
    return (
        Hitbox(x + HEAD_AHEAD * fx, head_y, z + HEAD_AHEAD * fz, 0.5, 1),
        Hitbox(x + NECK_AHEAD * fx, head_y, z + NECK_AHEAD * fz, 1.5, 3),
        Hitbox(x + fx / 2, y, z + fz / 2, 2.5, 3),
        Hitbox(x + WING_ASIDE * fz, y + 2, z - WING_ASIDE * fx, 2, 2),
        Hitbox(x - WING_ASIDE * fz, y + 2, z + WING_ASIDE * fx, 2, 2),
        *(Hitbox(x - behind * fx, y + 1.5, z - behind * fz, 1, 2) for behind in TAIL_BEHIND),
    )


def wing_sweeps(dragon: Sequence[Hitbox]) -> list[Hitbox]:
    """Return the boxes in which the dragon's wings push and strike."""
    return [wing.grown(4, 4, 0) for wing in dragon[LEFT_WING : RIGHT_WING + 1]]


def bites(dragon: Sequence[Hitbox]) -> list[Hitbox]:
    """Return the boxes in which its head and neck strike."""
    return [part.grown(1, 1, 1) for part in dragon[HEAD : NECK + 1]]


def breath_centre(dragon: Sequence[Hitbox]) -> tuple[float, float]:
    """Return the x and z of the cloud that a perched dragon would lay."""
    head, body = dragon[HEAD], dragon[BODY]
    ahead = BREATH_AHEAD / math.hypot(head.x - body.x, head.z - body.z)
    return head.x + (head.x - body.x) * ahead, head.z + (head.z - body.z) * ahead
