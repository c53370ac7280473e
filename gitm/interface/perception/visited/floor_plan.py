"""The floors of a fortress or a biome that the agent has seen, and which of them it has yet to walk."""

import math

import numpy as np
from numpy.typing import NDArray

from gitm.game.palette import LIQUID, MIN_Y, SOLID, UNKNOWN, Position
from gitm.game.timing import TICKS_PER_SECOND
from gitm.interface.perception.voxel_map import VoxelMap
from gitm.world.volume import RANGE, WRAP

PLOT = np.array([8, 4, 8])  # one spot is kept for each box of this size
WALKED = np.array([11, 3, 11])  # blocks around a place where the body stood
CLIMB = 3  # blocks across that one of height counts for
IN_VIEW = np.array([16, 5, 16])  # blocks around a lookout, in which a tall mob mostly shows between the trees
STOP_COST = 16  # blocks that count against each lookout
COMPARED, LOOKOUTS = 120, 5  # of the nearest spots, and of those that are offered
AROUND = 150  # blocks across, within which floors and kills count as of one forest
PRIOR_KILLS = 2  # that a new forest is credited with in its first minute
LONGEST_GAP = 1200  # ticks that count between two notes
RICH = 0.8  # kills a minute, from which a forest is not searched for more floor
WIDE, RECENT_STANDS = (
    50,
    12,
)  # plots, from which a hunt goes round and round; and the last stands, whose floor it leaves


class FloorPlan:
    """Holds a spot to stand on for each plot of seen floor, and the places from which a search has looked."""

    def __init__(self) -> None:
        self._spots: dict[Position, Position] = {}  # by plot
        self._stands: list[Position] = []
        self._tallies: list[tuple[Position, int, int]] = []  # where a hunt was, with the ticks and kills up to there
        self._last_note: tuple[int, int] | None = None  # the tick and the count of kills

    def __len__(self) -> int:
        return len(self._spots)

    def survey(self, voxel_map: VoxelMap, floors: NDArray[np.bool_], feet: Position) -> Position | None:
        """Note the blocks of these kinds that have room above them.

        Return the place over the highest one that was not walked, which is where the floor of a bridge is when only
        its piers were seen.
        """
        spots = voxel_map.find_all(floors, feet, RANGE).astype(np.int64) + np.array([0, 1, 0])
        x, y, z, flags = spots[:, 0] & WRAP, spots[:, 1] - MIN_Y, spots[:, 2] & WRAP, voxel_map.palette.flags
        above, overhead = voxel_map.cells[x, z, y], voxel_map.cells[x, z, y + 1]
        free = spots[(flags[above] & (SOLID | LIQUID) == 0) & ((flags[overhead] & SOLID == 0) | (overhead == UNKNOWN))]
        plots = free // PLOT
        firsts = np.unique(plots @ np.array([1 << 16, 1 << 8, 1]), return_index=True)[1]  # quicker than by rows
        for (i, j, k), (sx, sy, sz) in zip(plots[firsts].tolist(), free[firsts].tolist(), strict=True):
            self._spots.setdefault((i, j, k), (sx, sy, sz))
        tops = self._unwalked(spots[spots[:, 1] == spots[:, 1].max(initial=MIN_Y)])
        return _nearest(tops, feet)

    def note_stand(self, at: Position) -> None:
        """Count the floor around a place as walked, or as given up."""
        self._stands.append(at)

    def note_kills(self, feet: Position, tick: int, kills: int) -> None:
        then, before = self._last_note or (tick, kills)
        self._tallies.append((feet, min(tick - then, LONGEST_GAP), kills - before))
        self._last_note = tick, kills

    def kills_a_minute(self, around: Position) -> float:
        """Return how well the hunt has gone around a place."""
        tallies = [(ticks, kills) for at, ticks, kills in self._tallies if math.dist(at[::2], around[::2]) < AROUND]
        return (PRIOR_KILLS + sum(kills for _, kills in tallies)) / (
            1 + sum(ticks for ticks, _ in tallies) / (60 * TICKS_PER_SECOND)
        )

    def start_again(self, around: Position, feet: Position) -> None:
        """Count the floors around a place as not walked, but for those by the feet."""
        far = [at for at in self._stands if math.dist(at[::2], around[::2]) > AROUND]
        self._stands = [*far, feet]

    def nearest_spot(self, feet: Position) -> Position | None:
        return _nearest(np.array(list(self._spots.values())).reshape(-1, 3), feet)

    def next_spot(self, feet: Position) -> Position | None:
        """Return the nearest spot that was not walked."""
        return _nearest(self._unwalked(np.array(list(self._spots.values())).reshape(-1, 3)), feet)

    def lookouts(self, feet: Position) -> list[Position]:
        """Return a few spots that lie apart, first the one that shows the most new floor for the way to it.

        Where floor and mobs are many, what was walked a while ago counts again, as other mobs have come there since.
        """
        spots = np.array(list(self._spots.values())).reshape(-1, 3)
        is_new = ~_is_near(spots, self._stands, IN_VIEW)
        is_around = np.hypot(*(spots - feet).T[::2]) < AROUND
        is_good = is_around.sum() >= WIDE and self.kills_a_minute(feet) >= RICH
        spots = spots[is_new | (~_is_near(spots, self._stands[-RECENT_STANDS:], IN_VIEW) & is_around & is_good)]
        offsets = spots - feet
        ways = STOP_COST + np.hypot(offsets[:, 0], offsets[:, 2]) + CLIMB * np.abs(offsets[:, 1])
        near = np.argsort(ways, kind="stable")[:COMPARED]
        shown = (np.abs(spots[near, None] - spots) <= IN_VIEW).all(axis=2).sum(axis=1)
        ranked = spots[near[np.argsort(-np.sqrt(shown) / ways[near], kind="stable")]]
        best: list[Position] = []
        while len(ranked) and len(best) < LOOKOUTS:
            x, y, z = ranked[0].tolist()
            best.append((x, y, z))
            ranked = ranked[~_is_near(ranked, best[-1:], WALKED)]
        return best

    def _unwalked(self, spots: NDArray[np.int64]) -> NDArray[np.int64]:
        left: NDArray[np.int64] = spots[~_is_near(spots, self._stands, WALKED)]
        return left


def _is_near(spots: NDArray[np.int64], places: list[Position], within: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Return for each spot whether one of the places lies within so many blocks along each axis."""
    return np.asarray((np.abs(spots[:, None] - np.array(places).reshape(-1, 3)) <= within).all(axis=2).any(axis=1))


def _nearest(spots: NDArray[np.int64], feet: Position) -> Position | None:
    places = [(x, y, z) for x, y, z in spots.tolist()]
    return min(places, key=lambda at: math.dist(at[::2], feet[::2]) + CLIMB * abs(at[1] - feet[1]), default=None)
