"""The ways that the agent has walked, dug and bridged, along which it gets back faster than across new ground."""

import math

import numpy as np
from numpy.typing import NDArray

from gitm.game.palette import Position

APART, GAP = 10, 30  # blocks: between two waypoints; and beyond which the body did not walk, but died or was moved
MOST = 3000  # waypoints; no more are noted
PATH_TICKS = 7  # ticks for each block from one waypoint to the next
LEAVING_COST = 100  # ticks that count against leaving a path
CLIMB = 1.5  # blocks across that one of height counts for, off the paths


class Footpaths:
    """Holds waypoints where the body has stood, and which of them it has gone between."""

    def __init__(self) -> None:
        self._points: NDArray[np.int64] = np.empty((0, 3), dtype=np.int64)
        self._links: list[list[int]] = []
        self._last: int | None = None
        self._last_place: Position | None = None

    def note(self, at: Position) -> None:
        if self._last_place and math.dist(at, self._last_place) < APART:
            return
        squares = ((self._points - at) ** 2).sum(axis=1)
        if len(squares) and squares.min() < (APART / 2) ** 2:
            here = int(squares.argmin())
        elif (here := len(squares)) < MOST:
            self._points = np.vstack([self._points, at])
            self._links.append([])
        else:
            return
        last = self._last
        if last is not None and last not in self._links[here] and math.dist(at, self._place(last)) <= GAP:
            self._links[here].append(last)
            self._links[last].append(here)
        self._last, self._last_place = here, self._place(here)

    def way(self, start: Position, end: Position, rough: float) -> list[Position]:
        """Return the waypoints of the quickest way, if any, where a block off the paths takes `rough` ticks."""

        def off_the_paths(at: Position) -> NDArray[np.float64]:
            dx, dy, dz = (self._points - at).T
            ticks: NDArray[np.float64] = (rough * (np.hypot(dx, dz) + CLIMB * np.abs(dy))).round() + LEAVING_COST
            return ticks

        spent, left = off_the_paths(start) - LEAVING_COST, off_the_paths(end)
        came_from, at_best = np.full(len(spent), -1), (PATH_TICKS * np.hypot(*(self._points - end).T[::2])).round()
        last, least = -1, rough * (math.dist(start[::2], end[::2]) + CLIMB * abs(start[1] - end[1]))
        while len(spent) and (hope := spent + at_best)[point := int(hope.argmin())] < least:
            at_best[point], place = math.inf, self._place(point)  # it is done with
            if spent[point] + left[point] < least:
                last, least = point, spent[point] + left[point]
            onward = off_the_paths(place)
            for other in self._links[point]:
                onward[other] = round(PATH_TICKS * math.dist(place, self._place(other)))
            is_better = spent[point] + onward < spent
            spent[is_better], came_from[is_better] = spent[point] + onward[is_better], point
        way = []
        while last >= 0:
            way.append(self._place(last))
            last = int(came_from[last])
        return way[::-1]

    def way_back(self, count: int) -> list[Position]:
        """Return so many waypoints from the last one back, along the path by which it first got there."""
        way, point = list[Position](), self._last
        while point is not None and len(way) < count:
            way.append(self._place(point))
            point = min((other for other in self._links[point] if other < point), default=None)
        return way

    def _place(self, point: int) -> Position:
        x, y, z = self._points[point].tolist()
        return x, y, z
