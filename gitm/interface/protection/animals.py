"""Which animals may be someone's, and so are left alone."""

from collections import deque
from collections.abc import Mapping

import numpy as np

from gitm.game.palette import FIRST_BLOCK, SOLID, Position, shifted
from gitm.game.rows import MobType
from gitm.interface.home_base import HomeBase
from gitm.interface.perception.voxel_map import VoxelMap
from gitm.interface.protection.block_protection import BlockProtection
from gitm.world.body import Creature

FENCES = ("_fence", "_fence_gate", "_wall")
WIDEST_PEN, WIDEST_ROOM = 24, 10  # blocks from an animal to the fence, and to a wall of natural blocks
SLOPE = 3  # blocks by which a fence may stand higher or lower than the animal
DIRECTIONS = 32
ENCLOSED = 0.75  # the share of directions that must be barred; some of a far fence may not have been seen
REMEMBERED = 256  # penned animals

_ANGLES = (np.arange(DIRECTIONS) + 0.5) * 2 * np.pi / DIRECTIONS
_DISTANCES = np.arange(1, WIDEST_PEN, 0.5)
_XS, _ZS = (np.outer(part(_ANGLES), _DISTANCES).round().astype(np.int64) + WIDEST_PEN for part in (np.cos, np.sin))


class AnimalProtection:
    """Spares every animal on protected land. A guest also spares those that it has seen to be shut in."""

    def __init__(
        self, voxel_map: VoxelMap, blocks: BlockProtection, base: HomeBase, mobs: Mapping[str, MobType]
    ) -> None:
        self._voxel_map, self._blocks, self._base, self._mobs = voxel_map, blocks, base, mobs
        palette = voxel_map.palette
        self._fences = palette.ending_in(*FENCES)
        self._walls = (palette.flags & SOLID != 0) & (np.arange(len(palette.blocks)) >= FIRST_BLOCK)
        self._built = palette.built & self._walls
        self._penned: deque[int] = deque(maxlen=REMEMBERED)

    def spares(self, mob: Creature) -> bool:
        """Return whether a mob is to be left alone. A monster or its fireball never is, nor an animal that attacks."""
        row = self._mobs[mob.name]
        if row.kind == "monster" or mob.name == "fireball" or (mob.roused and row.damage):
            return False
        if self._base.protects(mob.at) or mob.id in self._penned:
            return True
        if self._blocks.is_tidy and row.kind == "animal" and self._is_shut_in(mob.at):
            self._penned.append(mob.id)
            return True
        return False

    def _is_shut_in(self, at: Position) -> bool:
        """Return whether fences or the walls of a building were seen in most directions from there."""
        low = shifted(at, -WIDEST_PEN, -SLOPE, -WIDEST_PEN)
        cells = self._voxel_map.box(low, shifted(at, WIDEST_PEN + 1, SLOPE + 1, WIDEST_PEN + 1))
        level = cells[:, :, SLOPE : SLOPE + 2]
        made = (self._fences[cells].any(axis=2) | self._built[level].any(axis=2))[_XS, _ZS]
        natural = self._walls[level].all(axis=2)[_XS, _ZS] & (_DISTANCES <= WIDEST_ROOM)
        barred = made | natural
        ends = [(ray, int(barred[ray].argmax())) for ray in barred.any(axis=1).nonzero()[0]]
        if len(ends) < ENCLOSED * DIRECTIONS:
            return False
        # A ravine or a thick wood bars most ways too, so some of what does must be someone's work.
        walls = (shifted(low, int(_XS[end]), SLOPE + 1, int(_ZS[end])) for end in ends)
        return sum(made[end] for end in ends) >= len(ends) / 8 or (
            sum(map(self._blocks.is_in_a_building, walls)) >= len(ends) * ENCLOSED
        )
