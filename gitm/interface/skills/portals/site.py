"""Digging and building at a portal's site."""

from collections.abc import Iterator
from contextlib import contextmanager

from gitm.game.dimensions.portals import Frame
from gitm.game.palette import FACES, LIQUID, SOLID, Position, shifted
from gitm.game.timing import TICKS_PER_SECOND
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import clear, never, travel
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.exploring.journeys import go_to
from gitm.interface.skills.portals.layouts import SiteLayout, stands
from gitm.world.primitives import Dig, Place, Wait
from gitm.world.reach import in_reach
from gitm.world.scheduler import Routine

OBSIDIAN = "obsidian"
TIMEOUT, CLOSE = 1200, 16  # ticks and blocks for the way to a stand
MAX_SETBACKS = 8
IN_THE_WAY, PATIENCE = "a body is in the way", 10  # seconds that each try waits for an animal to wander off


class BadSiteError(ActionError):
    """A portal cannot be finished where it was begun."""


class PortalSite:
    """Brings the cells around one frame into shape. What is left to do is read from the map, so any work can resume."""

    def __init__(self, player: Player, frame: Frame, layout: SiteLayout) -> None:
        self._player, self.frame, self.layout = player, frame, layout
        self.open = [frame.cell(*cell) for cell in layout.open]
        self.walls = [frame.cell(*cell) for cell in layout.solid]
        self._setbacks, self._reflex_ticks = 0, player.action.reflex_ticks

    def missing(self) -> list[Position]:
        """Return the cells of the frame that are not obsidian yet."""
        return [at for at in self.frame.edges if self._player.voxel_map.block(at).name != OBSIDIAN]

    def in_the_way(self) -> list[Position]:
        """Return the cells that have to be dug."""
        done, block = set(self.frame.edges).difference(self.missing()), self._player.voxel_map.block
        return [
            at for at in self.open if at not in done and (block(at).shape == "solid" or block(at).hardness is not None)
        ]

    def gaps(self) -> list[Position]:
        """Return the holes in the walls, but for those that obsidian has since shut off."""
        voxel_map = self._player.voxel_map
        holes = (at for at in self.walls if not voxel_map.has(at, SOLID))
        room = {at for at in self.open if not voxel_map.has(at, SOLID)}
        return [at for at in holes if any(shifted(at, *face) in room for face in FACES)]

    def note_setback(self, what: str) -> None:
        """Count a step that came to nothing, unless a reflex broke in, and give the site up after too many."""
        before, self._reflex_ticks = self._reflex_ticks, self._player.action.reflex_ticks
        self._setbacks += before == self._reflex_ticks
        if self._setbacks > MAX_SETBACKS:
            raise BadSiteError(what)

    @contextmanager
    def working(self) -> Iterator[None]:
        """Keep reflexes from covering the site's holes. Afterwards, routes may dig through its walls again."""
        (x0, x1), (y0, y1), (z0, z1) = ((min(axis), max(axis)) for axis in zip(*self.open, *self.walls, strict=True))
        try:
            with self._player.land.building_site((x0, y0, z0), (x1, y1, z1)):
                yield
        finally:
            self._player.obstacles.release([*self.walls, *self.frame.edges])

    def shape(self) -> Routine[None]:
        """Dig out the open cells, and fill the gaps in the walls."""
        while cells := self.in_the_way() or self.gaps():
            at = next((at for at in cells if self._stand_for(at)), cells[0])
            if not (yield from self.place(self._spare_block(), at) if at in self.walls else self._dig(at)):
                self.note_setback("the site could not be dug out and walled")

    def stand(self, at: Position) -> Routine[bool]:
        """Go to one of the cells from which the body works. From now on, no route digs through what stands there."""
        player, missing = self._player, self.missing()
        player.obstacles.protect(at for at in self.walls if player.voxel_map.has(at, SOLID))
        player.obstacles.protect(at for at in self.frame.edges if at not in missing)
        if max(abs(a - b) for a, b in zip(at, player.position, strict=True)) > CLOSE:
            yield from go_to(player, at, never)
        return (yield from travel(player, Destination.around(at, 0, 0, 0), TIMEOUT))

    def reach(self, at: Position) -> Routine[bool]:
        return (yield from self.stand(self._stand_for(at) or stands(self.frame)[0]))

    def place(self, item: str, at: Position) -> Routine[bool]:
        """Set a block, and first a spare one beside it if it has nothing to be set against."""
        player, voxel_map = self._player, self._player.voxel_map
        if not voxel_map.borders(at, SOLID):
            beside = (cell for face in reversed(FACES) if (cell := shifted(at, *face)) not in self.open)
            prop = next((cell for cell in beside if voxel_map.borders(cell, SOLID) and self._stand_for(cell)), None)
            if not (prop and (yield from self.place(self._spare_block(), prop))):
                return False
        if not (voxel_map.is_vacant(at) or voxel_map.has(at, LIQUID)) and voxel_map.block(at).hardness is not None:
            yield from self._dig(at)
        for _ in range(PATIENCE):
            if not (yield from self.reach(at)):
                return False
            if (outcome := (yield from player.do(Place(item, at)))).reason != IN_THE_WAY:
                return outcome.ok
            yield from player.do(Wait(TICKS_PER_SECOND))
        return False

    def _dig(self, at: Position) -> Routine[bool]:
        player = self._player
        if not (yield from self.reach(at)):
            return False
        if player.voxel_map.has(at, SOLID):
            return (yield from clear(player, at))
        return player.voxel_map.block(at).hardness is None or bool((yield from player.do(Dig(at))))

    def _stand_for(self, at: Position) -> Position | None:
        """Return a stand from which a cell is in reach; the one that the body is on, if that will do."""
        player = self._player
        ordered = sorted(stands(self.frame), key=lambda stand: stand != player.position)
        return next((one for one in ordered if in_reach(player.voxel_map.cells, player.palette.flags, *one, *at)), None)

    def _spare_block(self) -> str:
        """Return a block to build with. A portal is worth those that were kept for later."""
        player = self._player
        if item := player.scaffold() or next((item for item in player.facts.scaffolds if player.count([item])), None):
            return item
        raise ActionError("it takes more blocks to build with, such as cobblestone")
