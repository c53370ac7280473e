"""Walking through caves, for as long as that shows more of an ore's heights, or gets there sooner, than digging."""

import itertools
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gitm.game.palette import FELT_SOLID, SIDES, Position
from gitm.game.rows import BlockSource
from gitm.interface.navigation.route_planner import is_by_a_building, lives_here, walking_flags
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import dig_costs, travel
from gitm.interface.perception import openings
from gitm.interface.perception.openings import PLOT, Plots
from gitm.interface.player import Player
from gitm.world.scheduler import Routine

DIGS_PER_OPENING = 1.0  # that show as much ore as a look behind one opening does, with what that leads on to
IN_CAVES_ONLY = 5  # times as many, for what is never inside the rock
CREVICE, CAVERN = 3, 40  # openings around a place: fewer are worth nothing, and more add nothing
AT_ANY_HEIGHT = 0.05  # of an opening's best worth, since the cave may lead to a better height
TRIES = 4  # looks from the next plot, after which openings that are left count no more
NEW_VIEW = 10  # blocks in one look; a dig in solid rock shows five
PERIL, PERIL_RANGE = 400, 20  # ticks that it costs to go to a monster or a place of death, and nothing so far off
SPAWNER_WEIGHT, SPAWNER_SEEN = 4, 32  # monsters that it counts as, and blocks within which it does
FIT_FOR_CAVES = 12  # with less health, it keeps to the rock
OWN_SHAFT = 8  # blocks from a team's shaft within which a teammate's tunnel would pass for a cave


class View(NamedTuple):
    """A place to look from, and the ticks to get there."""

    at: Position
    cost: float


@lru_cache(maxsize=256)
def _by_height(bottom: int, low: int, best: int, high: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return what an opening is worth in each layer of plots from `bottom` up, and the digs wasted from each height.

    The blocks are half as common at the ends of their band as at the best height. On the way there, a dig is wasted as
    far as they are scarcer.
    """
    heights = bottom + np.arange(PLOT * openings.SHAPE[1])
    spread = np.where(heights > best, high - best, best - low).clip(1)
    richness = (1 - abs(heights - best) / (2 * spread)).clip(0)
    return richness[PLOT // 2 :: PLOT, None].clip(AT_ANY_HEIGHT), np.cumsum((1 - richness) * np.sign(heights - best))


class Caving:
    """Picks and walks to the next place in a cave from which to look for one source's blocks."""

    def __init__(self, player: Player, source: BlockSource, level: int) -> None:
        self._player, self._level = player, level
        self._low, self._high = source.band or (level - 8, level + 8)
        self._keeps_to_band = not player.knows_heights() or source.y is None or bool(source.biomes)
        self._digs = DIGS_PER_OPENING * (IN_CAVES_ONLY if source.in_caves else 1)
        self._view: View | None = None
        self._chosen_at = -1  # the tick

    def has_opened(self) -> bool:
        """Return whether the last look showed a cave that is worth walking."""
        return len(self._player.new_blocks) >= NEW_VIEW and self._next_view() is not None

    def walk(self, until: Callable[[], bool]) -> Routine[bool]:
        """Go to the best place to look from, and return whether there was one and the body moved."""
        player, start = self._player, self._player.position
        if not (view := self._next_view()):
            return False
        x, y, z = (at // PLOT for at in view.at)
        around = itertools.product(range(x - 1, x + 2), range(y - 1, y + 2), range(z - 1, z + 2))
        player.compass.note_cave_looks([*around, *[(x, y, z)] * TRIES])
        limit = 1.5 * view.cost + 40
        yield from travel(player, Destination.around(view.at, 0, 0, 0), round(2 * limit), until, limit)
        if player.position == start:
            self._view, self._chosen_at = None, player.status.tick
            return False
        if not until():
            player.look_around()
        return True

    def _next_view(self) -> View | None:
        player = self._player
        if self._chosen_at != player.status.tick:
            self._chosen_at = player.status.tick
            stays_out = player.status.health < FIT_FOR_CAVES or (lives_here(player) and player.sight.outdoors)
            view = None if stays_out else self._best_view()
            self._view = None if view and self._may_be_someones(view.at) else view
        return self._view

    def _may_be_someones(self, at: Position) -> bool:
        """Return whether a place is on protected land, or may be a room. Deep down, planks are a mineshaft's."""
        player = self._player
        is_a_room = lives_here(player) and at[1] >= openings.OPEN_SKY and is_by_a_building(player, at)
        return is_a_room or player.land.is_near(at, 1)

    def _best_view(self) -> View | None:
        player, low = self._player, openings.corner(self._player.position)
        cells, flags, costs = player.voxel_map.cells, walking_flags(player), dig_costs(player)
        counts = openings.count_openings(cells, flags, player.palette.ids["air"], low)
        if not len(open_plots := np.flatnonzero(counts)):
            return None
        plots, looks = openings.PLOTS[open_plots] + np.array(low) // PLOT, player.compass.cave_looks
        tries = np.array([looks.get((x, y, z), 0) for x, y, z in plots.tolist()])
        counts.flat[open_plots] *= np.maximum(1 - tries / TRIES, 0)
        around = np.minimum(openings.sum_around(counts), CAVERN)
        if around.max() < CREVICE:
            return None
        around[around < CREVICE] = 0
        dig = costs[FELT_SOLID]
        worth, waste = _by_height(low[1], self._low, self._level, self._high)
        gains, climbs = around * worth * self._digs * dig, waste * dig
        climbs -= climbs[player.position[1] - low[1]]
        if self._keeps_to_band:
            heights = low[1] + np.arange(len(climbs))
            climbs[(heights < self._low) | (heights > self._high)] = np.inf
        at, cost = openings.best_view(cells, flags, costs, player.position, low, gains - self._drawbacks(low), climbs)
        return None if at == player.position else View(at, cost)

    def _drawbacks(self, low: Position) -> Plots:
        """Return the ticks that speak against each plot: monsters, spawners, deaths, or that it is a teammate's."""
        player, rows, drawbacks = self._player, self._player.facts.mobs, np.zeros(openings.SHAPE)
        xs, ys, zs = (middles + start for middles, start in zip(openings.MIDDLES, low, strict=True))
        monsters = [mob.at for mob in player.mobs.in_sight if rows[mob.name].temper in ("hostile", "nocturnal")]
        spawners = player.voxel_map.find(player.palette.ending_in("spawner"), player.position, SPAWNER_SEEN)
        lairs = player.obstacles.lairs(player.status.tick)
        for x, y, z in (*(monsters or lairs), *spawners * SPAWNER_WEIGHT, *player.places.deaths):
            distances = np.sqrt((xs - x) ** 2 + (ys - y) ** 2 + (zs - z) ** 2)
            drawbacks += PERIL * np.maximum(1 - distances / PERIL_RANGE, 0)
        if player.compass.mine_sector:
            x, z, heading = player.compass.mine_sector
            sides = (SIDES[(heading // 2 + turn) % 4] for turn in (0, 1))
            forward, right = ((xs - x) * dx + (zs - z) * dz for dx, _, dz in sides)
            drawbacks += np.where((forward < OWN_SHAFT) | (right < 0), np.inf, 0)
        return drawbacks
