"""A blueprint as a builder reads it: what goes where, and which cells the walls will shut in."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from gitm.game import block_states, fixtures
from gitm.game.facts import GameFacts
from gitm.game.palette import MIN_Y, SIDES, Position, shifted
from gitm.interface.building.schematic import Piece
from gitm.interface.navigation.yard import Grid

MARGIN = 6  # blocks around the site that belong to the yard
HEADROOM = 3
DEPTH = 5  # blocks below a site on uneven land that belong to the yard


class Blueprint:
    """The blocks of a building, and grids over the yard around it. `ground` is the height of the land's top block."""

    def __init__(
        self,
        facts: GameFacts,
        blocks: Mapping[Position, str],
        ground: int,
        details: Mapping[Position, Piece] | None = None,
    ) -> None:
        """`details` are a schematic's: the properties of each block, and what else may stand in its place.

        With them, a door or a bed is given by one cell, and the land around the site may be uneven.
        """
        self.blocks, self.ground = {at: fixtures.plain(name) for at, name in blocks.items()}, ground
        self.pieces = fixtures.pieces(facts, self.blocks)  # the item to place in each cell, from the bottom up
        self.details = details or {}
        self.properties = {at: piece.properties for at, piece in self.details.items() if piece.properties}
        self.second_parts = {
            cell: self.blocks[at]
            for at, wanted in self.properties.items()
            for cell in block_states.cells_of(self.blocks[at], at, wanted).keys() - {at}
        }
        blocks = self.blocks = self.blocks | self.second_parts
        self.levels = sorted({at[1] for at in self.pieces})
        low = {at[1] for at, item in self.pieces.items() if not ((block := facts.placed(item)) and block.is_tall)}
        self._fenced = set(self.levels) - low  # the levels with no block to jump out onto
        self.height = max(self.levels, default=ground) - ground
        xs, ys, zs = zip(*blocks, strict=True)
        self.low, self.high = (min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs))
        depth = 1 if details is None else DEPTH
        self.corner = min(xs) - MARGIN, max(MIN_Y, min(*ys, ground) - depth), min(zs) - MARGIN
        self.far_corner = max(xs) + MARGIN, max(*ys, ground) + HEADROOM, max(zs) + MARGIN
        spans = [slice(a, b + 1) for a, b in zip(self.corner, self.far_corner, strict=True)]
        self.shape = tuple(span.stop - span.start for span in spans)
        self.x, self.y, self.z = np.ogrid[tuple(spans)]
        self._empty = ~self.grid(at for at, name in self.blocks.items() if name != "air")
        self._outside = self._flood()
        self.post_tops = self.grid(shifted(at, 0, 1, 0) for at in self.pieces if self._is_post(at))

    def index(self, at: Position) -> Position:
        """The cell's index in the grids."""
        return at[0] - self.corner[0], at[1] - self.corner[1], at[2] - self.corner[2]

    def in_yard(self, at: Position) -> bool:
        return all(0 <= n < size for n, size in zip(self.index(at), self.shape, strict=True))

    def is_outside(self, at: Position) -> bool:
        """Whether the cell stays open to the side when the building stands."""
        return bool(self._outside[self.index(at)])

    def grid(self, cells: Iterable[Position]) -> Grid:
        """A grid that is true in those cells."""
        grid = np.zeros(self.shape, dtype=np.bool_)
        grid[tuple((np.array(list(cells), dtype=np.int64).reshape(-1, 3) - self.corner).T)] = True
        return grid

    def traps(self, level: int) -> Grid:
        """Where a body would be walled in while that level is built."""
        top = level + (level in self._fenced)
        traps: Grid = ~(self._outside & np.roll(self._outside, -1, axis=1)) & (self.y < top)
        return traps

    def free(self, level: int) -> Grid:
        """Where a scaffold may go while that level is built. Inside the walls, that is only at their top."""
        free: Grid = self._outside | (self._empty & (self.y >= level - 1))
        return free

    def column_beside(self, at: Position) -> tuple[int, int]:
        """The x and z of the nearest column that is outside from the ground up."""
        columns = np.argwhere(self._outside.all(axis=1)) + self.corner[::2]
        x, z = min(columns.tolist(), key=lambda column: math.dist(column, at[::2]))
        return x, z

    def _is_post(self, at: Position) -> bool:
        """Whether the block stands indoors, with room on three sides or more."""
        around = [self.index(shifted(at, *side)) for side in SIDES]
        indoors = sum(self._empty[cell] and not self._outside[cell] for cell in around)
        return indoors >= 3 and not fixtures.holders(self.blocks[at])

    def _flood(self) -> Grid:
        """The cells that stay open to the side, and do not hang over a room."""
        outside = np.zeros(self.shape, dtype=np.bool_)
        outside[0], count = True, -1
        while count < (count := int(outside.sum())):
            for axis, way in ((0, 1), (0, -1), (2, 1), (2, -1)):
                outside |= np.roll(outside, way, axis) & self._empty
        for j in range(1, self.shape[1]):
            outside[:, j] &= outside[:, j - 1] | ~self._empty[:, j - 1]
        return outside
