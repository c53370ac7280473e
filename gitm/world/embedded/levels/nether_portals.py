"""The Nether portals of one level: how they light, break, and are found or made for a traveller."""

import math
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from gitm.game.dimensions.portals import LARGEST, NETHER_PORTAL, Frame, frame_around
from gitm.game.palette import FACES, HEIGHT, LIQUID, MIN_Y, REPLACEABLE, SOLID, Position, shifted
from gitm.world.embedded.levels.grid import BlockGrid
from gitm.world.embedded.terrain.blocks import KeepsProperties
from gitm.world.volume import chunks_around

SEARCH = 128  # the Overworld's blocks along x and z within which a portal is linked to
BUILD = 16  # and the blocks within which a new one is made
LOWEST_FORCED, FORCED_HEADROOM = 70, 9  # the heights for one that has no room, the second from the top


class NetherPortals:
    """Keeps the portal blocks that were set in a level, and breaks those whose frame is broken."""

    def __init__(self, level: BlockGrid) -> None:
        self._level = level
        self._cells: dict[Position, None] = {}

    def light(self, at: Position) -> bool:
        """Fill the frame around a cell, and return whether there is one."""
        frame = frame_around(self._level.block, at)
        for cell in frame.inside if frame else ():
            self._level.set_block(cell, NETHER_PORTAL)
        return frame is not None

    def block_changed(self, at: Position, old: str, new: str) -> None:
        if new == NETHER_PORTAL:
            self._cells[at] = None
        elif old in (NETHER_PORTAL, "obsidian") and new != old:
            self._cells.pop(at, None)
            for face in FACES:
                sheet = self._sheet(shifted(at, *face))
                if any(all(cell[axis] == at[axis] for cell in sheet) for axis in (0, 2)):  # `at` is in its plane
                    self._put_out(sheet)

    def nearest(self, at: Position) -> Position | None:
        """Return where one stands in the portal that a traveller to this cell comes out of, if any is near enough."""
        radius = SEARCH // self._level.type.scale
        for scanned in (BUILD, radius):  # a save's far chunks are slow to read
            cells = [*self._cells, *self._saved(at, scanned)]
            if near := [cell for cell in cells if max(abs(cell[0] - at[0]), abs(cell[2] - at[2])) <= radius]:
                feet = min(near, key=lambda cell: (math.dist(cell, at), cell[1]))
                while self._is_portal(below := shifted(feet, 0, -1, 0)):
                    feet = below
                return feet
        return None

    def make(self, at: Position, along: Position) -> Position:
        """Build a lit portal on the nearest ground with room for it, or else on a platform. Return where one stands."""
        level = self._level
        top = level.type.roof or MIN_Y + HEIGHT - 1
        if not (frame := self._site(at, along, top)):
            y = min(max(at[1], LOWEST_FORCED), top - FORCED_HEADROOM)
            frame = Frame((at[0] - along[0], y, at[2] - along[2]), along)
            for step, up, out in product((0, 1), (-1, 0, 1, 2), (-1, 0, 1)):
                level.set_block(frame.cell(step, up, out), "obsidian" if up < 0 else "air")
        for cell in (*frame.edges, *frame.corners):
            level.set_block(cell, "obsidian")
        for cell in frame.inside:
            level.set_block(cell, NETHER_PORTAL)
        return frame.origin

    def _is_portal(self, at: Position) -> bool:
        return self._level.block(at).name == NETHER_PORTAL

    def _sheet(self, start: Position) -> list[Position]:
        """Return the portal blocks that are joined to a cell, up to about as many as the largest frame holds."""
        cells = [start] if self._is_portal(start) else []
        for cell in islice(cells, LARGEST**2):
            cells += [near for face in FACES if self._is_portal(near := shifted(cell, *face)) and near not in cells]
        return cells

    def _put_out(self, sheet: list[Position]) -> None:
        for cell in sheet:  # all at once, or each would break the rest again
            self._cells.pop(cell, None)
            BlockGrid.set_block(self._level, cell, "air")
        for cell in sheet:
            self._level.set_block(cell, "air")

    def _saved(self, at: Position, radius: int) -> list[Position]:
        """Return the portal blocks of a save in the chunks around a cell."""
        level, found = self._level, []
        for cx, cz in chunks_around(at, radius) if isinstance(level.terrain, KeepsProperties) else ():
            if (is_portal := level.blocks.chunk((cx, cz)) == level.palette.ids[NETHER_PORTAL]).any():
                found += [(cx * 16 + x, y + MIN_Y, cz * 16 + z) for x, z, y in np.argwhere(is_portal).tolist()]
        return found

    def _site(self, at: Position, along: Position, top: int) -> Frame | None:
        """Return the nearest frame with ground under it, and if possible with room on both sides."""
        level, reach = self._level, BUILD + 2
        x0, z0 = at[0] - reach, at[2] - reach
        xs, zs = (range(low >> 4, ((low + 2 * reach) >> 4) + 1) for low in (x0, z0))
        cells = np.concatenate([np.concatenate([level.blocks.chunk((x, z)) for z in zs], axis=1) for x in xs])
        flags = level.palette.flags[cells[x0 & 15 :, z0 & 15 :][: 2 * reach + 1, : 2 * reach + 1, : top - MIN_Y + 1]]
        is_free = flags & (REPLACEABLE | LIQUID) == REPLACEABLE
        stands = _in_a_row(is_free, 2, range(4)) & np.roll(flags & SOLID != 0, 1, axis=2)
        stands[:, :, : level.type.floor - MIN_Y + 1] = stands[:, :, -4:] = False
        lengthwise = 0 if along[0] else 1
        fits = _in_a_row(stands, lengthwise, range(-1, 3))
        for sites in (_in_a_row(fits, 1 - lengthwise, range(-1, 2)), fits):
            if len(found := np.argwhere(sites[2:-2, 2:-2]) + np.array([x0 + 2, z0 + 2, MIN_Y])):
                x, z, y = found[((found - (at[0], at[2], at[1])) ** 2).sum(axis=1).argmin()].tolist()
                return Frame((x, y, z), along)
        return None


def _in_a_row(is_so: NDArray[np.bool_], axis: int, offsets: range) -> NDArray[np.bool_]:
    """Return the cells for which it is so at each of these offsets along an axis."""
    found: NDArray[np.bool_] = np.logical_and.reduce([np.roll(is_so, -offset, axis) for offset in offsets])
    return found
