"""The only code of the agent that reads true blocks. It passes on what a line from the eye meets, and within
ten blocks whether a cell is solid, liquid or open."""

import math
from collections.abc import Container, Mapping

import numpy as np
from numpy.typing import NDArray

from gitm.game import palette as kinds
from gitm.game.hitboxes import eye_of
from gitm.game.palette import HEIGHT, LIQUID, MIN_Y, OPAQUE, SOLID, WATER, Cells, Flags, Position
from gitm.game.rows import DimensionType, MobType
from gitm.game.timing import EYE_HEIGHT
from gitm.interface.perception.far_look import far_hits
from gitm.interface.perception.rays import RAY_SETS, RAYS, Rays, ray_sets
from gitm.interface.perception.voxel_map import Rows, VoxelMap
from gitm.world.body import Body, Creature, EyeFlight, LooseItem
from gitm.world.kernel import borrowing_kernel
from gitm.world.mechanics.large_mobs import is_seen_from_afar, shows_a_part
from gitm.world.reach import in_line, in_reach, line_is_clear
from gitm.world.volume import RANGE, TILE, TILE_WRAP, WRAP, Mirror, cell, chunks_around, flat_index

FEEL = 10
CLOSE = 5  # within this, a ray is aimed at every exposed face, so that none is missed between the rays
THROUGH_WATER = 12
NEAR_STEPS, HEADROOM = 16, 3  # air is noted for so many cells along a ray, and further on so high over the skyline
OUTDOORS = 0.05  # the share of rays that must reach the sky or a tree's crown
CAVERN = 14  # the steps that so many rays must take instead, under a dimension's roof
NEXT_FAR_LOOK = 6  # blocks
ITEMS_SEEN, FALL_SEEN = 16, 8
EYE_PRECISION = 1 / 8  # blocks, to which a thrown eye's place is read: 0.6 degrees where it hovers


@borrowing_kernel
def _note(known: Cells, news: Rows, count: int, x: int, y: int, z: int, block: int, air: int) -> int:
    before = known[x & WRAP, z & WRAP, y - MIN_Y]
    known[x & WRAP, z & WRAP, y - MIN_Y] = block
    if block == air and before < kinds.FIRST_BLOCK:
        return count
    news[count, 0], news[count, 1], news[count, 2], news[count, 3] = x, y, z, block
    return count + 1


@borrowing_kernel
def _through_air(true: Cells, known: Cells, eye: Position, path: NDArray[np.int8], step: int, air: int) -> int:
    """Note plain air along a ray, and return the first step that meets anything else. Most of a look is spent here."""
    for ahead in range(np.uint64(step), np.uint64(len(path))):  # unsigned, or Numba tests each index for its sign
        y = eye[1] + path[ahead, 1]
        if not MIN_Y <= y < MIN_Y + HEIGHT:
            return np.int64(ahead)  # type: ignore[return-value]
        index = flat_index(eye[0] + path[ahead, 0], y, eye[2] + path[ahead, 2])
        before = known[index]
        if (true[index] != air) | ((before >= kinds.FIRST_BLOCK) & (before != air)):  # in one branch
            return np.int64(ahead)  # type: ignore[return-value]
        known[index] = air
    return len(path)


@borrowing_kernel
def _before_open_sky(skyline: NDArray[np.int64], eye: Position, path: NDArray[np.int8]) -> int:
    """Return how many steps of a ray are worth taking. The rest is far off and high over every block."""
    end = len(path) - 1
    while end >= NEAR_STEPS:
        start = max(NEAR_STEPS - 1, end - TILE)  # so near that the cells between lie in the tiles of these corners
        x0, x1 = (eye[0] + path[start, 0]) // TILE & TILE_WRAP, (eye[0] + path[end, 0]) // TILE & TILE_WRAP
        z0, z1 = (eye[2] + path[start, 2]) // TILE & TILE_WRAP, (eye[2] + path[end, 2]) // TILE & TILE_WRAP
        top = max(skyline[x0, z0], skyline[x0, z1], skyline[x1, z0], skyline[x1, z1])
        if eye[1] + min(path[start, 1], path[end, 1]) <= top + HEADROOM:
            break
        end = start
    return end + 1


@borrowing_kernel
def _cast(
    true: Cells,
    skyline: NDArray[np.int64],
    known: Cells,
    flags: Flags,
    eye: Position,
    rays: Rays,
    air: int,
    news: Rows,
    count: int,
    wet_steps: NDArray[np.int64],
    is_roofed: bool,
) -> tuple[int, int, int]:
    """Return counts of new blocks and of rays that got outdoors, and a bit for each of 7 by 7 chunks still needed.

    A ray starts where it parts from the one before. If that one was stopped sooner, so is this, at the same block.
    `wet_steps` is room for the steps at which a ray is in water.
    """
    flat_true, flat_known, (paths, lengths, shared, rising) = true.reshape(-1), known.reshape(-1), rays
    outdoors = missing = last_step = wet = met = y = 0
    for ray in range(len(paths)):
        if shared[ray] <= last_step:
            whole, step = paths[ray, : lengths[ray]], shared[ray]
            path = whole[: _before_open_sky(skyline, eye, whole)]
            while wet and wet_steps[wet - 1] >= step:
                wet -= 1
            while step < len(path):
                last_step = min(_through_air(flat_true, flat_known, eye, path, step, air), len(path) - 1)
                x, y, z = eye[0] + path[last_step, 0], eye[1] + path[last_step, 1], eye[2] + path[last_step, 2]
                if not MIN_Y <= y < MIN_Y + HEIGHT:
                    met = 0
                    break
                block = cell(true, x, y, z)
                met, step = flags[block], last_step + 1
                if block == kinds.UNKNOWN:
                    missing |= 1 << (((x >> 4) - (eye[0] >> 4) + 3) * 7 + (z >> 4) - (eye[2] >> 4) + 3)
                elif cell(known, x, y, z) != block:
                    count = _note(known, news, count, x, y, z, block, air)
                if met & WATER:
                    wet_steps[wet], wet = last_step, wet + 1
                if met & OPAQUE or wet == THROUGH_WATER:
                    break
            else:
                met, y = met if len(path) == len(whole) else 0, eye[1] + whole[-1, 1]
        if is_roofed:
            outdoors += last_step >= CAVERN
        elif rising[ray] and y > kinds.SEA_LEVEL and (met & kinds.TREE or not met & (OPAQUE | WATER)):
            outdoors += 1
    return count, outdoors, missing


@borrowing_kernel
def _peer(true: Cells, known: Cells, flags: Flags, feet: Position, air: int, news: Rows, count: int) -> int:
    fx, fy, fz = feet
    for x in range(fx - CLOSE, fx + CLOSE + 1):
        for z in range(fz - CLOSE, fz + CLOSE + 1):
            sx, sz = np.sign(fx - x), np.sign(fz - z)
            real, thought = true[x & WRAP, z & WRAP], known[x & WRAP, z & WRAP]
            along_x, along_z = true[(x + sx) & WRAP, z & WRAP], true[x & WRAP, (z + sz) & WRAP]
            for y in range(max(MIN_Y, fy - CLOSE), min(MIN_Y + HEIGHT, fy + CLOSE + 2)):
                j, sy = np.uint64(y - MIN_Y), np.sign(fy + 1 - y)
                block, cover = real[j], flags[along_x[j]] & flags[along_z[j]] & flags[cell(true, x, y + sy, z)]
                if (cover & OPAQUE != 0) | (thought[j] == block) | (block == kinds.UNKNOWN):  # in one branch
                    continue
                for dx, dy, dz in ((sx, 0, 0), (0, sy, 0), (0, 0, sz)):  # the faces that are turned to the eye
                    if flags[cell(true, x + dx, y + dy, z + dz)] & OPAQUE or not (dx or dy or dz):
                        continue
                    ax, ay, az = x + dx / 2 - fx, y + 0.5 + dy / 2 - fy - EYE_HEIGHT, z + dz / 2 - fz
                    if line_is_clear(true, flags, OPAQUE, fx, fy, fz, ax, ay, az):
                        count = _note(known, news, count, x, y, z, block, air)
                        break
    for y in range(max(MIN_Y, fy), min(MIN_Y + HEIGHT, fy + 2)):
        if cell(known, fx, y, fz) != cell(true, fx, y, fz):
            count = _note(known, news, count, fx, y, fz, cell(true, fx, y, fz), air)
    return count


def _how_blocks_feel(flags: Flags) -> Cells:
    """Return for each block the number that stands for it when it is only felt."""
    felt = np.where(flags & SOLID, kinds.FELT_SOLID, np.where(flags & LIQUID, kinds.FELT_LIQUID, kinds.FELT_OPEN))
    felt[kinds.UNKNOWN] = kinds.UNKNOWN
    return felt.astype(np.uint16)


@borrowing_kernel
def _feel(true: Cells, known: Cells, felt: Cells, x: int, y: int, z: int) -> None:
    for dx in range(-FEEL, FEEL + 1):
        for dz in range(-FEEL, FEEL + 1):
            room = FEEL * FEEL - dx * dx - dz * dz
            if room < 0:
                continue
            i, k, rise = (x + dx) & WRAP, (z + dz) & WRAP, int(math.sqrt(room))
            real, thought = true[i, k], known[i, k]
            low, high = max(0, y - rise - MIN_Y), max(0, min(HEIGHT, y + rise + 1 - MIN_Y))
            for j in range(np.uint64(low), np.uint64(high)):
                if felt[real[j]] != felt[thought[j]] and real[j] != kinds.UNKNOWN:
                    thought[j] = felt[real[j]]


@borrowing_kernel
def _presume_sea(known: Cells, level: int, air: int) -> None:
    """Take for liquid what is unknown under the air just over a sea. Few rays meet so flat a surface."""
    for i in range(WRAP + 1):
        for k in range(WRAP + 1):
            if known[i, k, level + 1] == air and known[i, k, level] == kinds.UNKNOWN:
                known[i, k, level] = kinds.FELT_LIQUID


def _fetch(mirror: Mirror, feet: Position, missing: int) -> bool:
    """Fetch the chunks in range whose bits are set, and return whether any came."""
    fetched = [mirror.fetch(chunk) for bit, chunk in enumerate(chunks_around(feet, RANGE)) if missing >> bit & 1]
    return any(fetched)


class Sight:
    """Casts rays from the eye to update the map, and filters mobs, players and items by line of sight."""

    def __init__(self, body: Body, voxel_map: VoxelMap, mobs: Mapping[str, MobType], kind: DimensionType) -> None:
        self._is_roofed, self._lava_sea = kind.roof is not None, kind.lava_sea
        self._landmarks_seen_from, self._far_looks = kind.landmarks_seen_from, 0
        self._looked_far_from: Position | None = None
        self._body, self._voxel_map, self._mobs = body, voxel_map, mobs
        self._flags, self._air = voxel_map.palette.flags, voxel_map.palette.ids["air"]
        self._ranges = {name: row.seen_from for name, row in mobs.items() if row.seen_from}
        self._felt = _how_blocks_feel(self._flags)
        self._wet_steps = np.empty(THROUGH_WATER, dtype=np.int64)
        self._looks = 0
        self._last_scene: object = None
        self._repeats = 0  # looks in a row from the same cell at the same blocks
        self._is_outdoors_by = [True] * RAY_SETS
        self._piles: list[LooseItem] = []
        self._news: Rows = np.empty((RAYS * 2 * RANGE + (2 * CLOSE + 2) ** 3, 4), dtype="<i4")
        self.outdoors = True  # under the sky, or where there is a roof over everything, in an open cavern

    def look(self, feet: Position) -> Rows:
        """Update the map, and return the blocks that are new. The next look overwrites that array."""
        mirror, voxel_map = self._body.blocks(), self._voxel_map
        mirror.fetch_around(feet, FEEL)
        voxel_map.centre_on(feet)
        self._looks += 1
        turn = self._looks % RAY_SETS
        scene = feet, mirror, mirror.changes, voxel_map.changes  # while equal, the same rays can show nothing new
        self._repeats = self._repeats + 1 if scene == self._last_scene else 0
        count = self._cast_rays(mirror, feet, turn) if self._repeats < RAY_SETS else 0
        if (scene := (feet, mirror, mirror.changes, voxel_map.changes)) != self._last_scene:
            self._last_scene = scene
            count = _peer(mirror.cells, voxel_map.cells, self._flags, feet, self._air, self._news, count)
            _feel(mirror.cells, voxel_map.cells, self._felt, *feet)
        self.outdoors, news = self._is_outdoors_by[turn], self._news[:count]
        if count:
            voxel_map.note_written(news)
        if self._lava_sea is not None and not turn and any(self._is_outdoors_by):
            _presume_sea(voxel_map.cells, self._lava_sea - MIN_Y, self._air)
        return news

    def look_far(self, feet: Position, landmarks: NDArray[np.bool_]) -> Rows:
        """Return the blocks of these kinds that show from afar, once in every few steps. The map is left as it is."""
        is_due = not self._looked_far_from or math.dist(self._looked_far_from, feet) >= NEXT_FAR_LOOK
        if not (self._landmarks_seen_from and is_due and self.outdoors):
            return self._news[:0]
        self._looked_far_from, self._far_looks = feet, self._far_looks + 1
        chunk = self._body.blocks().any_chunk
        hits = far_hits(chunk, self._flags, eye_of(feet), self._landmarks_seen_from, self._far_looks)
        seen: Rows = hits[landmarks[hits[:, 3]]]
        return seen

    def _cast_rays(self, mirror: Mirror, feet: Position, turn: int) -> int:
        """Cast one set of rays, again if they meet chunks that must be fetched, and return the count of new blocks."""
        rays, eye, known = ray_sets()[turn], (feet[0], feet[1] + 1, feet[2]), self._voxel_map.cells
        count = 0
        while True:
            count, outdoors, missing = _cast(
                mirror.cells,
                mirror.skyline,
                known,
                self._flags,
                eye,
                rays,
                self._air,
                self._news,
                count,
                self._wet_steps,
                self._is_roofed,
            )
            if not (missing and _fetch(mirror, feet, missing)):
                break
        self._is_outdoors_by[turn] = outdoors > OUTDOORS * RAYS
        return count

    def properties(self, at: Position) -> Mapping[str, str]:
        """Return a block's properties, such as `facing`. Empty unless it is the block that was last seen there."""
        seen, true = self._voxel_map[at], self._body.blocks()[at]
        is_known = seen >= kinds.FIRST_BLOCK and self._voxel_map.holds((at[0] >> 4, at[2] >> 4))
        return self._body.properties(at) if is_known and seen == true else {}

    def creatures(self, feet: Position, within: float, names: Container[str] | None = None) -> list[Creature]:
        """Return the mobs to which a line from the eye is free. The whole range takes in those seen from afar."""
        mirror, seen, ranges = self._body.blocks(), [], self._ranges if within >= RANGE - 1 else {}
        for mob in self._body.creatures():
            is_near = (names is None or mob.name in names) and math.dist(mob.at, feet) <= ranges.get(mob.name, within)
            if is_near and self._shows(mirror, mob, feet):
                seen.append(mob)
        return seen

    def creature(self, feet: Position, mob_id: int) -> Creature | None:
        near = (
            mob
            for mob in self._body.creatures()
            if mob.id == mob_id and math.dist(mob.at, feet) < self._ranges.get(mob.name, RANGE)
        )
        return next((mob for mob in near if self._shows(self._body.blocks(), mob, feet)), None)

    def player(self, feet: Position, name: str) -> Position | None:
        """Return where another player stands, if it is in line of sight."""
        cells = self._body.blocks().cells
        near = (one.at for one in self._body.players() if one.name == name and math.dist(one.at, feet) < RANGE)
        return next((at for at in near if at == feet or in_line(cells, self._flags, OPAQUE, *feet, *at, 2)), None)

    def thrown_eye(self, feet: Position) -> EyeFlight | None:
        """Return as much of the last thrown eye's flight as could be followed from there, and only as exactly."""
        mirror = self._body.blocks()
        mirror.fetch_around(feet, ITEMS_SEEN)
        if flight := self._body.thrown_eye():
            for point in np.linspace(flight.end, flight.start, ITEMS_SEEN, endpoint=False):
                x, y, z = map(math.floor, point)
                if in_line(mirror.cells, self._flags, OPAQUE, *feet, x, y, z, 1):
                    return EyeFlight(flight.start, tuple((np.round(point / EYE_PRECISION) * EYE_PRECISION).tolist()))
        return None

    def is_dead(self, mob_id: int) -> bool:
        """Return whether a mob is gone. Ask only of one that was just hit, and so is in plain sight."""
        return all(mob.id != mob_id for mob in self._body.creatures())

    def has_vanished(self, feet: Position, mob: Creature) -> bool:
        """Return whether the place of a mob that never moves is in sight, and empty."""
        is_near = math.dist(mob.at, feet) < self._ranges.get(mob.name, RANGE)
        return is_near and self.is_dead(mob.id) and self._shows(self._body.blocks(), mob, feet)

    def _shows(self, mirror: Mirror, mob: Creature, feet: Position) -> bool:
        row, (x, y, z), (mx, my, mz) = self._mobs[mob.name], feet, mob.at
        if row.seen_from:
            is_seen = is_seen_from_afar(mirror, self._flags, feet, mob.at, row.height)
            return is_seen or shows_a_part(mirror, self._flags, feet, mob.hitboxes)
        if mob.hitboxes:  # a cloud, of which the middle or any side will do
            reach = int(mob.hitboxes[0].radius)
            spots = ((mx + reach * dx, my, mz + reach * dz) for dx, _, dz in ((0, 0, 0), *kinds.SIDES))
            return any(in_line(mirror.cells, self._flags, OPAQUE, x, y, z, *spot, row.height) for spot in spots)
        swims_far_off = row.moves == "swim" and math.dist(mob.at, feet) > THROUGH_WATER
        if swims_far_off and self._voxel_map[mob.at] < kinds.FIRST_BLOCK:
            return False
        return in_line(mirror.cells, self._flags, OPAQUE, x, y, z, mx, my, mz, row.height)

    def loose_items(self, feet: Position, items: Container[str]) -> list[LooseItem]:
        """Return the dropped items of these kinds that are in sight, or were when their place was last seen."""
        there = [it for it in self._body.loose_items() if it.item in items and math.dist(it.at, feet) <= ITEMS_SEEN]
        if not (there or self._piles):
            return []
        known = [loose for loose in self._piles if math.dist(loose.at, feet) <= ITEMS_SEEN]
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
