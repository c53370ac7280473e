"""What a guest has done to the surface and has yet to put right: holes, pillars and stumps."""

import math
from dataclasses import dataclass
from typing import TypeVar

from gitm.game.palette import FIRST_BLOCK, HEIGHT, MIN_Y, SIDES, SOLID, TREE, Position, shifted
from gitm.interface.perception.voxel_map import VoxelMap
from gitm.world.mechanics.legality import SOILS

T = TypeVar("T")

NEAR = 10  # blocks
LEFT_BEHIND = 2.9  # blocks across, from which the body is done with a hole that it has not gone down
MOST = 64  # of each kind of thing to put right; the oldest is forgotten


@dataclass
class Hole:
    """The top cell of a column of ground that was dug."""

    from_below: bool
    is_entered: bool = False  # the body has been in this column, beneath the surface
    is_quarry: bool = False  # its block was dug for its own sake


class Groundwork:
    """Holds the holes that the agent opened in the surface, the pillars that it stood on, and where it felled trees."""

    def __init__(self, voxel_map: VoxelMap) -> None:
        self._voxel_map = voxel_map
        self._holes: dict[Position, Hole] = {}
        self.pillars: dict[Position, None] = {}  # blocks, in the order of placing
        self.stumps: dict[Position, str] = {}  # the foot of each trunk, with its kind of log

    def note_dug(self, at: Position, block: int, feet: Position) -> None:
        palette, was_pillar = self._voxel_map.palette, at in self.pillars
        self.pillars.pop(at, None)
        name, flags = palette.blocks[block].name, palette.flags[block]
        is_ground = flags & (SOLID | TREE) == SOLID and "opens" not in palette.blocks[block].traits  # as a table does
        if name.endswith("_log") and self._voxel_map.block(shifted(at, 0, -1, 0)).name in SOILS:
            _add(self.stumps, at, name)
        elif is_ground and not (was_pillar or self.is_in_a_hole(at)) and self._is_under_the_sky(at):
            _add(self._holes, at, Hole(from_below=feet[1] + 1 < at[1]))

    def note_pillar(self, at: Position) -> None:
        if self.is_in_a_hole(at):
            self._holes.pop(at, None)
        elif self._is_under_the_sky(at):
            _add(self.pillars, at, None)

    def note_position(self, feet: Position) -> None:
        for (x, y, z), hole in self._holes.items():
            hole.is_entered |= (x, z) == feet[::2] and feet[1] <= y

    def note_quarry(self, at: Position) -> None:
        """Note that a block was dug to be taken, so that the dent that it leaves is not filled with it again."""
        if hole := self._holes.get(at):
            hole.is_quarry = True

    def forget(self, at: Position) -> None:
        for things in (self._holes, self.pillars, self.stumps):
            things.pop(at, None)

    def is_in_a_hole(self, at: Position) -> bool:
        """Return whether a cell is at or beneath the mouth of a hole that is still open."""
        return any((x, z) == at[::2] and at[1] <= y for x, y, z in self._holes)

    def holes_to_cover(self, feet: Position, *, is_gathering: bool) -> list[Position]:
        """Return the mouths of the holes close by that the body has gone down, come out of, or left behind.

        While it is gathering, a hole that it dug from outside stays open, since its drops lie in there.
        """
        if not self._holes:
            return []
        near = (at for at in self._holes if math.dist(at, feet) < NEAR and self._is_a_hole(at))
        return [at for at in near if self._is_done_with(at, feet, is_gathering)]

    def _is_a_hole(self, at: Position) -> bool:
        """Return whether a dug cell is still open, and is neither a cut in a slope nor the dent left by a block."""
        voxel_map = self._voxel_map
        is_dent = self._holes[at].is_quarry and voxel_map.has(shifted(at, 0, -1, 0), SOLID)
        rim = sum(voxel_map.has(shifted(at, *side), SOLID) for side in SIDES)
        return voxel_map.is_vacant(at) and rim >= 2 and not is_dent

    def _is_done_with(self, at: Position, feet: Position, is_gathering: bool) -> bool:
        hole, across = self._holes[at], math.dist(at[::2], feet[::2])
        if feet[1] + 1 < at[1]:
            return not hole.from_below or across > LEFT_BEHIND
        if hole.is_entered or hole.from_below:
            return across > LEFT_BEHIND or (feet[1] > at[1] and across > 0)
        return not is_gathering and (across > LEFT_BEHIND or hole.is_quarry) and across > 0

    def _is_under_the_sky(self, at: Position) -> bool:
        """Return whether nothing but a tree is known to be above a cell."""
        above = self._voxel_map.box(
            shifted(at, 0, 1, 0), (at[0] + 1, max(MIN_Y + HEIGHT, at[1] + 2), at[2] + 1)
        ).ravel()
        flags = self._voxel_map.palette.flags[above]
        is_ground = flags & (SOLID | TREE) == SOLID
        is_ground[2:] &= above[2:] >= FIRST_BLOCK  # higher up, what was not seen may be a crown
        return not is_ground.any()


def _add(things: dict[Position, T], at: Position, value: T) -> None:
    things[at] = value
    if len(things) > MOST:
        del things[next(iter(things))]
