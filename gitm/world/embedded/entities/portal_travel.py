"""How a portal of either kind takes a player to another dimension."""

import math
from collections.abc import Callable
from typing import Protocol

from gitm.game.dimensions.portals import AXES, COOLDOWN, DELAYS, NETHER_PORTAL
from gitm.game.palette import Position, shifted
from gitm.game.rows import END, NETHER, OVERWORLD, Dimension
from gitm.world.embedded.entities.populated_level import PopulatedLevel
from gitm.world.embedded.levels.end_platform import make_end_platform
from gitm.world.embedded.spawn_points import find_spawn


class Traveller(Protocol):
    """A player, as a portal deals with it."""

    level: PopulatedLevel
    position: Position
    levels: Callable[[Dimension], PopulatedLevel]

    def respawn_point(self) -> tuple[Dimension, Position]: ...

    def go_through_portal(self, dimension: Dimension, position: Position) -> None: ...


class PortalTravel:
    """Times one player's stay in a portal, and sends it through."""

    def __init__(self, body: Traveller) -> None:
        self._body = body
        self._leaves_at: int | None = None
        self._ready_at: float = 0  # infinite until it has stepped out of the portal that it came by

    def notice(self, block: str) -> None:
        """Hear which block the feet are in."""
        world = self._body.level.world
        if block not in DELAYS:
            self._leaves_at, self._ready_at = None, min(self._ready_at, world.tick + COOLDOWN)
        elif block == NETHER_PORTAL and world.tick < self._ready_at:
            self._ready_at = math.inf
        elif self._leaves_at is None:
            self._leaves_at = world.tick + DELAYS[block]
            world.after(DELAYS[block], self._leave)

    def _leave(self) -> None:
        body, level = self._body, self._body.level
        if self._leaves_at != level.world.tick:
            return
        self._leaves_at = None
        if (block := level.block(body.position).name) == NETHER_PORTAL:
            self._ready_at = math.inf
            body.go_through_portal(*self._linked())
        elif block in DELAYS and level.dimension == END:
            body.go_through_portal(*body.respawn_point())
        elif block in DELAYS:
            body.go_through_portal(END, make_end_platform(body.levels(END)))

    def _linked(self) -> tuple[Dimension, Position]:
        """Return the far end of the Nether portal that the body is in, which is made if need be."""
        here, (x, y, z) = self._body.level, self._body.position
        there = self._body.levels(OVERWORLD if here.dimension == NETHER else NETHER)
        scale = here.type.scale / there.type.scale
        at = math.floor((x + 0.5) * scale), y, math.floor((z + 0.5) * scale)
        if there.block(at).name == "barrier":  # the save ends before there
            at = find_spawn(there)
        runs_along_x = any(here.block(shifted((x, y, z), dx, 0, 0)).name == NETHER_PORTAL for dx in (-1, 1))
        return there.dimension, there.portals.nearest(at) or there.portals.make(at, AXES[not runs_along_x])
