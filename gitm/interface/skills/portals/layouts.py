"""The cells that must be open or solid around a portal's frame, and the best place for them.

A cell is given as in `Frame.cell`: along, up and out. The body works from two cells in front of the frame, at out = -2.
"""

import math
from collections.abc import Collection
from itertools import product
from typing import NamedTuple

import numpy as np

from gitm.game import timing
from gitm.game.dimensions.portals import Frame
from gitm.game.palette import HURTS, LAVA, LIQUID, SIDES, SOLID, UNKNOWN, Position, shifted
from gitm.interface.navigation.route_planner import is_by_a_building, lives_here
from gitm.interface.navigation.travel import dig_costs
from gitm.interface.player import Player

ACROSS, UP = 9, 3  # blocks from the body within which a site is chosen
MARGIN = 6  # blocks from a frame's origin that hold all of a layout
PLACING, UNSEEN = 40, 5  # the cost in ticks of filling a cell, since blocks run out, and of not knowing one
BY_LAVA = 100  # and of each cell of lava into which a blow could throw the body as it works
CLIMBING = 3  # blocks of a walk that are as slow as one of height
MOST_TRIED = 200
INSIDE, POSTS = (0, 1), (-1, 2)


class SiteLayout(NamedTuple):
    """The cells around a frame that are to be open, and those that are to be solid."""

    open: tuple[Position, ...]
    solid: tuple[Position, ...]
    walks: int = 1  # between the site and where the body is as it chooses one
    spring: Position = (0, 4, 0)  # where water is poured, in a mould


_FRAME = (*product(INSIDE, range(-1, 4), [0]), *product(POSTS, range(3), [0]))
_STANDS = tuple(product(INSIDE, range(3), [-2]))
_BEHIND = tuple(product(range(-2, 4), [-1], range(-4, -1)))

DOORWAY = SiteLayout(
    open=(*_STANDS, *product(INSIDE, range(4), [-1]), *_FRAME),
    solid=tuple(product(INSIDE, [-1], (-1, -2))),
)
# Water runs from a niche over the frame, down its inside and its front, and into a pit. It touches every cell of the
# frame, and can spread nowhere else. The back wall is what a bucket is emptied against.
MOULD = SiteLayout(
    open=(*_STANDS, *product(INSIDE, range(-1, 5), [-1]), *_FRAME, *product(INSIDE, [4], [0])),
    solid=(
        *product(INSIDE, [-2], (0, -1)),
        *product(INSIDE, range(-1, 5), [1]),
        *product(POSTS, range(3), [1]),
        *product(POSTS, [-1], (0, -1)),
        *product(POSTS, [4], [0]),
        *product(INSIDE, [-1], [-2]),
    ),
    walks=20,
)
# Two cells in the floor in front of the stands, for obsidian that is to be mined: water in one, and lava in the other.
TROUGH = SiteLayout(
    open=(*_STANDS, *product(INSIDE, (1, 0, -1), [-1])),
    solid=(*product(INSIDE, [-2], [-1]), *product(INSIDE, [-1], (0, -2)), *product(POSTS, [-1], [-1])),
    walks=20,
    spring=(0, -1, -1),
)


def stands(frame: Frame) -> list[Position]:
    return [frame.cell(along, 0, -2) for along in INSIDE]


def choose_site(player: Player, layout: SiteLayout, given_up: Collection[Frame]) -> Frame | None:
    """Return the frame nearby whose layout takes least work, is clear of liquids, and harms nothing of anyone's."""
    feet, reach = player.position, np.array([ACROSS, UP, ACROSS])
    x, y, z = (reach + MARGIN).tolist()
    cells = player.voxel_map.box(shifted(feet, -x, -y, -z), shifted(feet, x + 1, y + 1, z + 1)).transpose(0, 2, 1)
    flags = player.palette.flags[cells]
    is_solid, is_unsafe = flags & SOLID != 0, flags & (LIQUID | HURTS) != 0
    is_by_liquid = np.logical_or.reduce(
        [np.roll(flags & LIQUID != 0, step, axis) for step in (-1, 1) for axis in range(3)]
    )
    opening = np.where(is_solid, dig_costs(player)[cells] + UNSEEN * (cells == UNKNOWN), 0)
    opening[is_unsafe | is_by_liquid] = math.inf
    has_blocks = player.count(player.facts.scaffolds) >= len(layout.solid)
    filling = np.where(is_unsafe, math.inf, ~is_solid * PLACING * (1 if has_blocks else 10))
    offsets = np.indices(2 * reach + 1).transpose(1, 2, 3, 0) - reach
    costs = []
    for along in SIDES:
        frame = Frame((0, 0, 0), along)
        cost = np.abs(offsets + stands(frame)[0]) @ (1, CLIMBING, 1) * timing.WALK * layout.walks
        for work, part in ((opening, layout.open), (filling, layout.solid), (BY_LAVA * (flags & LAVA != 0), _BEHIND)):
            for cell in part:
                low = np.add(frame.cell(*cell), MARGIN)
                cost += work[tuple(map(slice, low, low + 2 * reach + 1))]
        costs.append(cost)
    ranked = np.array(costs)
    for index in np.argsort(ranked, axis=None, kind="stable")[:MOST_TRIED]:
        side, i, j, k = map(int, np.unravel_index(index, ranked.shape))
        frame = Frame(shifted(feet, i - ACROSS, j - UP, k - ACROSS), SIDES[side])
        is_new = all(math.dist(frame.origin, other.origin) > 2 for other in given_up)
        if ranked[side, i, j, k] < math.inf and is_new and _is_free(player, frame, layout):
            return frame
    return None


def _is_free(player: Player, frame: Frame, layout: SiteLayout) -> bool:
    cells, protection = [frame.cell(*cell) for cell in (*layout.open, *layout.solid)], player.protection
    if any(player.land.is_near(at, 1) or at in player.obstacles.building for at in cells):
        return False
    if lives_here(player) and is_by_a_building(player, frame.origin):
        return False
    return all(protection.may_take(at) for at in cells if player.voxel_map[at] != UNKNOWN)
