"""A player in the embedded world."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from gitm.game.facts import Block
from gitm.game.palette import Position, shifted
from gitm.game.timing import SLOTS, fall_ticks
from gitm.records.errors import InputError
from gitm.world.body import LooseItem, Status
from gitm.world.embedded.inventory import Inventory, Slot
from gitm.world.embedded.rules import Effort, Rules
from gitm.world.embedded.vitals import PULSE, Vitals
from gitm.world.legality import RefusedError
from gitm.world.primitives import DONE, Outcome, Primitive
from gitm.world.volume import Mirror

if TYPE_CHECKING:
    from gitm.world.embedded.world import EmbeddedWorld

RESPAWN_TICKS = 40


class EmbeddedBody:
    def __init__(self, world: "EmbeddedWorld", spawn: Position, inventory: Mapping[str, int]) -> None:
        self.world = world
        self.position = self._spawn = spawn
        self.dig_speed = self.strength = world.preset.boost
        self.inventory = Inventory(world.facts)
        self.vitals = Vitals()
        self._deaths = 0
        self._mirror = Mirror(world.blocks.chunk)
        self._rules = Rules(self)
        self._effort: Effort | None = None
        self._outcome: Outcome | None = DONE
        self._airborne_until = 0
        self._pulsing = False
        for item, count in inventory.items():
            self.inventory.add(pile := Slot.new(world.facts, item, count))
            if pile.count:
                raise InputError(f"The inventory does not fit into {SLOTS} slots. Give fewer items.")

    def status(self) -> Status:
        held = self.inventory
        return Status(
            tick=self.world.tick,
            position=self.position,
            health=self.vitals.health,
            air=self.vitals.air,
            deaths=self._deaths,
            inventory=held.counts,
            uses=held.uses,
            free_slots=held.free_slots,
            held=held.hand.item if held.hand else None,
        )

    def biome(self) -> str:
        return self.world.terrain.biome(self.position)

    def blocks(self) -> Mirror:
        return self._mirror

    def loose_items(self) -> list[LooseItem]:
        return [LooseItem(pile.slot.item, pile.at) for pile in self.world.litter.piles]

    def start(self, primitive: Primitive) -> None:
        self._outcome = None
        self._effort = self._attempt(primitive)
        self._continue(self._effort)

    def outcome(self) -> Outcome | None:
        return self._outcome

    def cancel(self) -> None:
        if self._effort:
            self._finish(Outcome(False, "cancelled"))

    def _attempt(self, primitive: Primitive) -> Effort:
        yield from self._until_landed()
        try:
            yield from self._rules.perform(primitive)
        except RefusedError as refusal:
            yield 1  # so that not even a loop of refusals can stop the clock
            self._finish(Outcome(False, str(refusal)))
        else:
            yield from self._until_landed()
            self._finish(DONE)

    def _until_landed(self) -> Effort:
        while self._airborne_until > self.world.tick:
            yield self._airborne_until - self.world.tick

    def _continue(self, effort: Effort) -> None:
        if effort is self._effort and (ticks := next(effort, None)) is not None:
            self.world.after(ticks, lambda: self._continue(effort))

    def _finish(self, outcome: Outcome) -> None:
        if self._effort:
            self._effort, self._outcome = None, outcome
            self.world.alert()

    def block_changed(self, at: Position, block: int) -> None:
        self._mirror[at] = block
        if at[0] == self.position[0] and at[2] == self.position[2]:
            self.feel_surroundings()

    def move_to(self, position: Position) -> None:
        self.position = position
        self.feel_surroundings()

    def feel_surroundings(self) -> None:
        """Fall if nothing holds the body, pick up what lies near, and start to suffer from what it stands in."""
        world = self.world
        rest = world.floor_under(self.position, through_liquid=False)
        if fallen := self.position[1] - rest[1]:
            self.position = rest
            self._airborne_until = max(self._airborne_until, world.tick) + fall_ticks(fallen)
            self.vitals.land(fallen, world.block(rest))
            if self.vitals.health <= 0:
                self._die()
        world.litter.pick_up(self.inventory, self.position)
        if not self._pulsing and not self.vitals.at_ease(*self._touching()):
            self._pulsing = True
            world.after(0, self._pulse)

    def _touching(self) -> tuple[Block, Block, Block]:
        block, feet = self.world.block, self.position
        return block(shifted(feet, 0, -1, 0)), block(feet), block(shifted(feet, 0, 1, 0))

    def _pulse(self) -> None:
        self._pulsing = not self.vitals.at_ease(*self._touching())
        if self._pulsing:
            self.vitals.pulse(*self._touching())
            if self.vitals.health <= 0:
                self._die()
            self.world.alert()
            self.world.after(PULSE, self._pulse)

    def _die(self) -> None:
        for item, count in self.inventory.counts.items():
            for slot in self.inventory.take(item, count):
                self.world.litter.drop(slot, self.position)
        self._deaths += 1
        self.vitals = Vitals()
        self.position = self.world.floor_under(self._spawn, through_liquid=False)
        self._airborne_until = self.world.tick + RESPAWN_TICKS
        self._finish(Outcome(False, "died"))
