"""Where the agent has been on the surface, and which ways from here lead to ground that is worth seeing."""

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from gitm.game.palette import Position

APART, MOST = 32, 4000  # blocks between two points of the track, and points; the oldest is forgotten
AHEAD = np.array([40, 80, 160, 320])  # the distances at which a heading is judged
SWATH = 80  # blocks beside the track within which most has been seen
LANDSCAPE = 200  # blocks beside the track within which there is seldom another biome
SPREAD = 96  # blocks; how far a point of the track speaks for the biome around it
DOUBT = 0.1  # the weight of a guess that the biome is another, against 1 for a point of the track in that very place
NEW_LANDSCAPE, RIGHT_BIOME = 1.5, 12.0  # the worth of an unseen place: far from the track, and in a biome that suits
ROOM, ROOMY = 80, 5  # a biome is wide where, within so many blocks, so many points of the track lie in it
COVERED = 150  # blocks beside the track, within which most fortresses have a part that would have been seen
RINGS, RING_WEIGHTS = np.array([160, 240, 350, 500]), np.array([1, 0.5, 0.2, 0.05])  # at which novelty is judged
PROBE, PROBED = 56, 40  # blocks: from the track to a place that may be in the same biome; and within which it was tried
FAR_FROM_HOME = 800  # blocks, over which the worth of new ground falls to about a third


class Track:
    """Holds points of the agent's way over land and sea, each with its biome."""

    def __init__(self) -> None:
        self._points: NDArray[np.float64] = np.empty((0, 2))  # x and z
        self._biomes: NDArray[np.str_] = np.empty(0, dtype=np.str_)
        self._last: tuple[int, int] | None = None
        self._ruled_out: list[tuple[int, int]] = []

    def note(self, at: Position, biome: str, apart: int = APART) -> None:
        if self._last and math.dist(at[::2], self._last) < apart:
            return
        self._last = at[::2]
        if not (((self._points - self._last) ** 2).sum(axis=1) < (apart / 2) ** 2).any():
            self._points = np.vstack([self._points[1 - MOST :], self._last])
            self._biomes = np.append(self._biomes[1 - MOST :], biome)

    def novelty(self, at: Position) -> list[float]:
        """Return for each of 16 ways around the compass how much new ground lies there, the most being 1.

        Ground counts less the further it is from the start of the track, as the way back is as hard as the way out.
        """
        passed = np.vstack([self._points, at[::2], *self._ruled_out])
        angles = np.arange(16) * math.tau / 16
        places = passed[len(self._points)] + RINGS[:, None, None] * np.stack([np.cos(angles), np.sin(angles)], axis=1)
        is_new = (((places[:, :, None] - passed) ** 2).sum(axis=3) > COVERED**2).all(axis=2)  # by ring and angle
        far = np.hypot(*(places - passed[0]).transpose(2, 0, 1))
        worth = (is_new * RING_WEIGHTS[:, None] * np.exp(-far / FAR_FROM_HOME)).sum(axis=0) + 1e-6
        ways = np.cos(angles[:, None] - angles).clip(0) @ worth
        novelty: list[float] = (ways / ways.max()).round(3).tolist()
        return novelty

    def points_near(self, at: Position, within: float) -> list[list[float]]:
        """Return the x and z of the points of the track around a place."""
        points: list[list[float]] = self._points[((self._points - at[::2]) ** 2).sum(axis=1) <= within**2].tolist()
        return points

    def rule_out(self, at: Position) -> None:
        """Count the ground around a place as covered, because there is no way there."""
        if all(math.dist(at[::2], other) > APART / 2 for other in self._ruled_out):
            self._ruled_out.append(at[::2])

    def more_of(self, biomes: Collection[str], near: Position) -> Position | None:
        """Return a place off the track that is likely in one of these biomes, and close by; level with `near`."""
        suits = np.isin(self._biomes, list(biomes))
        angles = np.arange(8) * math.tau / 8
        ways = (PROBE * np.stack([np.cos(angles), np.sin(angles)], axis=1)).round()
        places = (self._points[suits][:, None] + ways).reshape(-1, 2)
        squares = ((places[:, None] - np.vstack([self._points, *self._ruled_out])) ** 2).sum(axis=2)
        weights = (1 + squares[:, : len(suits)] / PROBE**2) ** -3
        odds = (weights * suits).sum(axis=1) / weights.sum(axis=1)
        is_open = (squares > PROBED**2).all(axis=1) & (odds > 0.5)
        worth = (is_open * odds / (PROBE + np.hypot(*(places - near[::2]).T))).round(6)
        if not worth.any():
            return None
        x, z = places[worth.argmax()].tolist()
        return round(x), near[1], round(z)

    def heart_of(self, biomes: Collection[str], near: Position) -> Position | None:
        """Return the nearest point of the track that has these biomes for a good way around, level with `near`."""
        points = self._points[np.isin(self._biomes, list(biomes))]
        company = (((points[:, None] - points) ** 2).sum(axis=2) <= ROOM**2).sum(axis=1)
        hearts = [(round(x), near[1], round(z)) for x, z in points[company >= ROOMY].tolist()]
        return min(hearts, key=lambda at: math.dist(at, near), default=None)

    def prospects(
        self, at: Position, ways: Collection[tuple[float, float]], biomes: Collection[str], radius: int = 0
    ) -> list[float]:
        """Return for each way the worth of the unseen ground along it, to a search for what lies in these biomes.

        What has a `radius`, as a village does, would have been seen from that much further off.
        """
        offsets = self._points - at[::2]
        is_near = (offsets**2).sum(axis=1) < (AHEAD[-1] + 2 * LANDSCAPE) ** 2
        places = np.array(list(ways))[:, None, :] * AHEAD[:, None]  # by way and distance
        squares = ((places[:, :, None, :] - offsets[is_near]) ** 2).sum(axis=3)  # and by point of the track
        gaps = np.sqrt(squares.min(axis=2, initial=LANDSCAPE**2))
        weights = (1 + squares / (SPREAD + radius) ** 2) ** -3
        suits = (weights * np.isin(self._biomes[is_near], list(biomes))).sum(axis=2) / (weights.sum(axis=2) + DOUBT)
        worth = NEW_LANDSCAPE * gaps / LANDSCAPE + RIGHT_BIOME * suits * ((gaps - radius) / SWATH).clip(0, 1)
        prospects: list[float] = worth.sum(axis=1).round(3).tolist()  # rounded, so that every machine chooses alike
        return prospects
