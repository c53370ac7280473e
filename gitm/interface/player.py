"""A body together with what the agent knows of it and its surroundings. Actions do everything through one."""

from collections.abc import Iterable, Mapping

import numpy as np

from gitm.game.facts import GameFacts
from gitm.game.palette import Palette, Position
from gitm.interface.atlas import Atlas, Rows
from gitm.interface.manners import Manners
from gitm.interface.sight import RAY_SETS, Sight
from gitm.interface.toolbelt import Toolbelt
from gitm.records.events import InventoryChanged, Listener, Stepped
from gitm.world.body import Body
from gitm.world.primitives import DONE, Dig, Equip, Move, Outcome, Pillar, Place, Primitive
from gitm.world.scheduler import Routine
from gitm.world.volume import RANGE

COMMON_RANGE = 8  # a block that lies under any ground is not worth a longer walk


class ActionError(Exception):
    """An action cannot go on. The message is the planner's feedback, and so names the cause."""


class Player:
    def __init__(self, body: Body, facts: GameFacts, palette: Palette, emit: Listener, *, guest: bool) -> None:
        self.body, self.facts, self.palette, self.emit = body, facts, palette, emit
        self.atlas = Atlas(palette)
        self.manners = Manners(self.atlas, guest=guest)
        self.sight = Sight(body, self.atlas)
        self.toolbelt = Toolbelt(facts, palette, body.dig_speed)
        self.status = body.status()
        self.needed: Mapping[str, int] = {}  # what the goals still call for, which is neither tossed nor built with
        self.stations: list[Position] = []  # placed by the agent for its own use, and to be taken along
        self.news: Rows = np.empty((0, 4), dtype=np.int32)  # the blocks that the last look added or corrected
        self.barred: dict[Position, int] = {}  # cells that a move failed to enter, as against a current, and until when
        self.dead_ends: list[int] = []  # the headings that have failed since one last worked
        self.heading = 0  # of exploration, in eighths of a turn
        self.ranges = np.zeros(len(palette.blocks), dtype=np.int64)  # how far each natural block is worth going for
        for name, source in facts.source_of.items():
            self.ranges[palette.ids[name]] = RANGE if source.search else COMMON_RANGE
        self.emit(InventoryChanged(self.status.tick, self.status.inventory))
        self.atlas.centre_on(self.position)
        self.atlas.tread(self.position)
        self._gazed_from: Position | None = None
        self.gaze()

    @property
    def position(self) -> Position:
        return self.status.position

    def count(self, items: Iterable[str]) -> int:
        return sum(self.status.inventory.get(item, 0) for item in items)

    def do(self, primitive: Primitive) -> Routine[Outcome]:
        feet = self.position
        if isinstance(primitive, Dig) and self.manners.is_anothers(primitive.at):
            return Outcome(False, "it looks player-made")
        try:
            outcome = yield primitive
        except GeneratorExit:
            self.observe("stop")
            raise
        if outcome and isinstance(primitive, Place | Pillar):
            self.manners.placed(primitive.at if isinstance(primitive, Place) else feet, primitive.item)
        self.observe(_describe(primitive), outcome, look=not isinstance(primitive, Equip))
        return outcome

    def observe(self, cause: str, outcome: Outcome = DONE, *, look: bool = True) -> None:
        before, now = self.status, self.body.status()
        self.status = now
        self.news = self.sight.look(now.position) if look else self.news[:0]
        if now.position != before.position:
            self.atlas.tread(now.position)
        self.emit(Stepped(now.tick, cause, outcome.reason, now.position, now.health, self.news.tobytes()))
        if now.inventory != before.inventory:
            self.emit(InventoryChanged(now.tick, now.inventory))

    def gaze(self) -> None:
        """Look with every set of rays, so as not to miss a thin trunk some way off."""
        if self._gazed_from != self.position:
            self._gazed_from = self.position
            for _ in range(RAY_SETS):
                self.observe("look")

    def hold(self, tool: str | None) -> Routine[None]:
        held = self.status.held
        if held != tool and (tool or (held and self.facts.items[held].tool)):
            yield from self.do(Equip(tool))

    def scaffolds(self) -> dict[str, int]:
        spare = {item: self.status.inventory.get(item, 0) - self.needed.get(item, 0) for item in self.facts.scaffolds}
        return {item: count for item, count in spare.items() if count > 0}


def _describe(primitive: Primitive) -> str:
    match primitive:
        case Move():
            return "move"
        case Dig((x, y, z)):
            return f"dig {x} {y} {z}"
        case Place(item, (x, y, z)):
            return f"place {x} {y} {z} {item}"
        case Equip(item):
            return f"equip {item or 'hand'}"
    return type(primitive).__name__.lower()
