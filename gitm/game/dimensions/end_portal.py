"""What a player knows of strongholds, eyes of ender, and the twelve frames around an End portal."""

from gitm.game.palette import RING, Position, shifted

EYE, FRAME, STRONGHOLD = "ender_eye", "end_portal_frame", "stronghold"
EYE_FLIES, EYE_RISES = 12, 8  # blocks; toward a goal that is no further off, it sinks instead
FIRST_RING = (1280, 2816)  # blocks from the origin
STAIRS = 4  # blocks along x and z from the corner that an eye flies to, to the first stairs
_FRAMES = [step for n in (-1, 0, 1) for step in ((n, -2), (2, n), (n, 2), (-2, n))]


def frames_around(middle: Position) -> list[Position]:
    return [shifted(middle, dx, 0, dz) for dx, dz in _FRAMES]


def middles_for(frame: Position) -> list[Position]:
    """Return where the middle of a portal with this frame may be."""
    return frames_around(frame)


def inside(middle: Position) -> list[Position]:
    return [middle, *(shifted(middle, dx, 0, dz) for dx, dz in RING)]
