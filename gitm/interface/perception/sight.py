"""The only code of the agent that reads true blocks. It passes on what a line from the eye meets, and within
ten blocks whether a cell is solid, liquid or open."""

import math
from collections.abc import Container, Mapping

import numpy as np
from numpy.typing import NDArray

from gitm.game import palette as kinds
from gitm.game.palette import FACES, HEIGHT, LIQUID, MIN_Y, OPAQUE, SOLID, WATER, Cells, Flags, Position
from gitm.game.rows import MobType
from gitm.game.timing import EYE_HEIGHT
from gitm.interface.perception.voxel_map import Rows, VoxelMap
from gitm.world.body import Body, Creature, LooseItem
from gitm.world.kernel import kernel
from gitm.world.reach import crossing, in_line, in_reach, line_is_clear
from gitm.world.volume import RANGE, WRAP, cell, chunks_around

FEEL = 10
CLOSE = 5  # within this, a ray is aimed at every exposed face, so that none is missed between the rays
THROUGH_WATER = 12
RAYS, RAY_SETS = 900, 8
OUTDOORS = 0.05  # the share of rays that must reach the sky or a tree's crown
ITEMS_SEEN, FALL_SEEN = 16, 8


def _ray_sets(sets: int) -> NDArray[np.float64]:
    """Return sets of evenly spread directions. Each look uses the next set, and fills the last one's gaps."""
    turns = np.arange(RAYS * sets) + 0.5
    up = 1 - 2 * turns / len(turns)
    angle = (turns // sets) * math.pi * (3 - math.sqrt(5)) + (turns % sets) * 2.2
    rays = np.stack([np.sqrt(1 - up**2) * np.cos(angle), up, np.sqrt(1 - up**2) * np.sin(angle)], axis=1)
    # Rounded, so that the last digit of one machine's sine cannot change what is seen.
    return np.ascontiguousarray(rays.round(6).reshape(RAYS, sets, 3).transpose(1, 0, 2))


@kernel
def _note(known: Cells, news: Rows, count: int, x: int, y: int, z: int, block: int, air: int) -> int:
    before = known[x & WRAP, z & WRAP, y - MIN_Y]
    known[x & WRAP, z & WRAP, y - MIN_Y] = block
    if block == air and before < kinds.FIRST_BLOCK:
        return count
    news[count, 0], news[count, 1], news[count, 2], news[count, 3] = x, y, z, block
    return count + 1


@kernel
def _cast(
    true: Cells, known: Cells, flags: Flags, eye: Position, rays: NDArray[np.float64], air: int, news: Rows, count: int
) -> tuple[int, int, int]:
    """Return counts of new blocks and of rays that got outdoors, and a bit for each of 7 by 7 chunks still needed."""
    outdoors = missing = 0
    for ray in range(len(rays)):
        x, y, z = eye
        sx, tx, ex = crossing(0.5, rays[ray, 0])
        sy, ty, ey = crossing(EYE_HEIGHT, rays[ray, 1])
        sz, tz, ez = crossing(0.5, rays[ray, 2])
        wet = met = 0
        while min(tx, ty, tz) < RANGE - 1 and wet < THROUGH_WATER and not met & OPAQUE:
            if ty <= tx and ty <= tz:
                y, ty = y + sy, ty + ey
            elif tx <= tz:
                x, tx = x + sx, tx + ex
            else:
                z, tz = z + sz, tz + ez
            if not MIN_Y <= y < MIN_Y + HEIGHT:
                break
            block = true[x & WRAP, z & WRAP, y - MIN_Y]
            met = flags[block]
            if block == kinds.UNKNOWN:
                missing |= 1 << (((x >> 4) - (eye[0] >> 4) + 3) * 7 + (z >> 4) - (eye[2] >> 4) + 3)
            elif known[x & WRAP, z & WRAP, y - MIN_Y] != block:
                count = _note(known, news, count, x, y, z, np.int64(block), air)  # type: ignore[arg-type]
            wet += 1 if met & WATER else 0
        if rays[ray, 1] > 0.2 and y > kinds.SEA_LEVEL and (met & kinds.TREE or not met & (OPAQUE | WATER)):
            outdoors += 1
    return count, outdoors, missing


@kernel
def _peer(true: Cells, known: Cells, flags: Flags, feet: Position, air: int, news: Rows, count: int) -> int:
    fx, fy, fz = feet
    for x in range(fx - CLOSE, fx + CLOSE + 1):
        for z in range(fz - CLOSE, fz + CLOSE + 1):
            for y in range(max(MIN_Y, fy - CLOSE), min(MIN_Y + HEIGHT, fy + CLOSE + 2)):
                block = cell(true, x, y, z)
                if block == kinds.UNKNOWN or cell(known, x, y, z) == block:
                    continue
                for dx, dy, dz in FACES:
                    if flags[cell(true, x + dx, y + dy, z + dz)] & OPAQUE:
                        continue
                    ax, ay, az = x + dx / 2 - fx, y + 0.5 + dy / 2 - fy - EYE_HEIGHT, z + dz / 2 - fz
                    if ax * dx + ay * dy + az * dz < 0 and line_is_clear(true, flags, OPAQUE, fx, fy, fz, ax, ay, az):
                        count = _note(known, news, count, x, y, z, block, air)
                        break
    for y in range(max(MIN_Y, fy), min(MIN_Y + HEIGHT, fy + 2)):
        if cell(known, fx, y, fz) != cell(true, fx, y, fz):
            count = _note(known, news, count, fx, y, fz, cell(true, fx, y, fz), air)
    return count


@kernel
def _feel(true: Cells, known: Cells, flags: Flags, feet: Position) -> None:
    for dx in range(-FEEL, FEEL + 1):
        for dz in range(-FEEL, FEEL + 1):
            room = FEEL * FEEL - dx * dx - dz * dz
            if room < 0:
                continue
            i, k, rise = (feet[0] + dx) & WRAP, (feet[2] + dz) & WRAP, int(math.sqrt(room))
            for j in range(max(0, feet[1] - rise - MIN_Y), min(HEIGHT, feet[1] + rise + 1 - MIN_Y)):
                real, thought = flags[true[i, k, j]], flags[known[i, k, j]]
                same = (real ^ thought) & SOLID == 0 and bool(real & LIQUID) == bool(thought & LIQUID)
                if true[i, k, j] != kinds.UNKNOWN and (not same or known[i, k, j] == kinds.UNKNOWN):
                    felt = kinds.FELT_LIQUID if real & LIQUID else kinds.FELT_OPEN
                    known[i, k, j] = kinds.FELT_SOLID if real & SOLID else felt


class Sight:
    """Casts rays from the eye to update the map, and filters mobs, players and items by line of sight."""

    def __init__(self, body: Body, voxel_map: VoxelMap, mobs: Mapping[str, MobType]) -> None:
        self._body, self._voxel_map, self._mobs = body, voxel_map, mobs
        self._flags, self._air = voxel_map.palette.flags, voxel_map.palette.ids["air"]
        self._rays = _ray_sets(RAY_SETS)
        self._looks = 0
        self._piles: list[LooseItem] = []
        self._news: Rows = np.empty((RAYS * 2 * RANGE + (2 * CLOSE + 2) ** 3, 4), dtype="<i4")
        self.outdoors = True

    def look(self, feet: Position) -> Rows:
        """Update the map, and return the blocks that are new. The next look overwrites that array."""
        mirror, voxel_map = self._body.blocks(), self._voxel_map
        mirror.fetch_around(feet, FEEL)
        voxel_map.centre_on(feet)
        self._looks += 1
        rays, eye = self._rays[self._looks % len(self._rays)], (feet[0], feet[1] + 1, feet[2])
        count, fetched = 0, True
        while fetched:
            count, outdoors, missing = _cast(
                mirror.cells, voxel_map.cells, self._flags, eye, rays, self._air, self._news, count
            )
            needed = (
                [chunk for bit, chunk in enumerate(chunks_around(feet, RANGE)) if missing >> bit & 1] if missing else []
            )
            fetched = any([mirror.fetch(chunk) for chunk in needed])  # noqa: C419 - fetch every one
        count = _peer(mirror.cells, voxel_map.cells, self._flags, feet, self._air, self._news, count)
        _feel(mirror.cells, voxel_map.cells, self._flags, feet)
        self.outdoors = outdoors > OUTDOORS * RAYS
        return self._news[:count]

    def properties(self, at: Position) -> Mapping[str, str]:
        """Return a block's properties, such as `facing`. Empty unless it is the block that was last seen there."""
        seen, true = self._voxel_map[at], self._body.blocks()[at]
        is_known = seen >= kinds.FIRST_BLOCK and self._voxel_map.holds((at[0] >> 4, at[2] >> 4))
        return self._body.properties(at) if is_known and seen == true else {}

    def creatures(self, feet: Position, within: float, names: Container[str] | None = None) -> list[Creature]:
        """Return the mobs to which a line from the eye is free."""
        return [
            mob
            for mob in self._body.creatures()
            if (names is None or mob.name in names) and math.dist(mob.at, feet) <= within and self._shows(mob, feet)
        ]

    def creature(self, feet: Position, mob_id: int) -> Creature | None:
        near = (mob for mob in self._body.creatures() if mob.id == mob_id and math.dist(mob.at, feet) < RANGE)
        return next((mob for mob in near if self._shows(mob, feet)), None)

    def player(self, feet: Position, name: str) -> Position | None:
        """Return where another player stands, if it is in line of sight."""
        cells = self._body.blocks().cells
        near = (one.at for one in self._body.players() if one.name == name and math.dist(one.at, feet) < RANGE)
        return next((at for at in near if at == feet or in_line(cells, self._flags, OPAQUE, *feet, *at, 2)), None)

    def is_dead(self, mob_id: int) -> bool:
        """Return whether a mob is gone. Ask only of one that was just hit, and so is in plain sight."""
        return all(mob.id != mob_id for mob in self._body.creatures())

    def _shows(self, mob: Creature, feet: Position) -> bool:
        mirror, row = self._body.blocks(), self._mobs[mob.name]
        swims_far_off = row.moves == "swim" and math.dist(mob.at, feet) > THROUGH_WATER
        if swims_far_off and self._voxel_map[mob.at] < kinds.FIRST_BLOCK:
            return False
        return in_line(mirror.cells, self._flags, OPAQUE, *feet, *mob.at, row.height)

    def loose_items(self, feet: Position, items: Container[str]) -> list[LooseItem]:
        """Return the dropped items of these kinds that are in sight, or were when their place was last seen."""
        known = [loose for loose in self._piles if math.dist(loose.at, feet) <= ITEMS_SEEN]
        there = [it for it in self._body.loose_items() if it.item in items and math.dist(it.at, feet) <= ITEMS_SEEN]
        places = {loose.at for loose in (*there, *known) if loose.item in items}
        shown = {at for at in places if self._shows_pile(at, feet)}
        self._piles = [loose for loose in known if loose.item not in items or loose.at not in shown]
        self._piles += [loose for loose in there if loose.at in shown]
        return [loose for loose in self._piles if loose.item in items]

    def _shows_pile(self, at: Position, feet: Position) -> bool:
        """Return whether a dropped item is visible, also beside the body or down a shaft whose mouth is in sight."""
        mirror, height = self._body.blocks(), 1
        while height < FALL_SEEN and not self._flags[mirror[at[0], at[1] + height, at[2]]] & OPAQUE:
            height += 1
        at_hand = math.dist(at, feet) < 2.5 or in_reach(mirror.cells, self._flags, *feet, *at)
        return at_hand or in_line(mirror.cells, self._flags, OPAQUE, *feet, *at, height)
