"""Eyes of ender: thrown to show the way to a stronghold, and set into the frames of an End portal."""

import math

from gitm.game.dimensions.end_portal import (
    EYE,
    EYE_FLIES,
    EYE_RISES,
    FRAME,
    STRONGHOLD,
    frames_around,
    inside,
    middles_for,
)
from gitm.game.dimensions.portals import END_PORTAL
from gitm.game.hitboxes import cell_of
from gitm.game.palette import Position, shifted
from gitm.world import primitives as do
from gitm.world.body import EyeFlight
from gitm.world.embedded.levels.inventory import Slot
from gitm.world.embedded.levels.level import EmbeddedLevel
from gitm.world.embedded.rules.base import BaseRules, PrimitiveRun
from gitm.world.mechanics.legality import RefusedError, require

FLIGHT_TICKS = 80
SHATTERS = 0.2


class EnderEyeRules(BaseRules):
    """Carries out the throw of an eye."""

    eye_flight: EyeFlight | None = None  # of the last one
    _thrown = 0

    def throw_eye(self, _: do.ThrowEye) -> PrimitiveRun:
        level, (x, y, z) = self._level, self._body.position
        self.eye_flight = None
        self._require_held({EYE: 1})
        if not (chunk := level.structures.nearest(STRONGHOLD, (x, y, z))):
            raise RefusedError("it does not fly, since no stronghold is in this dimension")
        self._held.take(EYE, 1)
        self._thrown += 1
        start = x + 0.5, y + 0.9, z + 0.5
        dx, dz = 16 * chunk[0] - start[0], 16 * chunk[1] - start[2]
        part = min(1, EYE_FLIES / math.hypot(dx, dz))
        end = start[0] + part * dx, start[1] + (EYE_RISES if part < 1 else -EYE_RISES), start[2] + part * dz
        self.eye_flight = EyeFlight(start, end)
        if level.random(f"eye {self._body.username} {self._thrown}").random() >= SHATTERS:
            level.world.after(FLIGHT_TICKS, lambda: _drop(level, cell_of(*end)))
        yield FLIGHT_TICKS + 1


def _drop(level: EmbeddedLevel, at: Position) -> None:
    """Drop an eye. From within the ground it comes up, as items do."""
    while level.is_solid(at):
        at = shifted(at, 0, 1, 0)
    level.item_entities.drop(Slot.new(level.facts, EYE, 1), at)


def fill_frame(level: EmbeddedLevel, at: Position) -> None:
    """Set an eye into a frame. The last of twelve opens the portal."""
    require(level.properties(at)["eye"] == "false", "that frame has an eye")
    level.change_properties(at, eye="true")
    for middle in middles_for(at):
        frames = frames_around(middle)
        if all(level.block(cell).name == FRAME and level.properties(cell)["eye"] == "true" for cell in frames):
            for cell in inside(middle):
                level.set_block(cell, END_PORTAL)
