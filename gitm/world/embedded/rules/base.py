"""What the rules for all primitives share."""

import math
from collections.abc import Collection, Iterator, Mapping

from gitm.game import timing
from gitm.game.palette import Position
from gitm.world.embedded.entities.player import PlayerEntity
from gitm.world.embedded.entities.populated_level import PopulatedLevel
from gitm.world.embedded.levels.inventory import Slot
from gitm.world.mechanics.legality import RefusedError, require, require_held
from gitm.world.reach import in_reach

PrimitiveRun = Iterator[int]  # yields the ticks to let pass; what comes after the last yield is the effect


class BaseRules:
    """Holds the checks and effects that the rules of several primitives share."""

    def __init__(self, body: PlayerEntity) -> None:
        self._body, self._world, self._held, self._facts = body, body.world, body.inventory, body.world.facts

    @property
    def _level(self) -> PopulatedLevel:
        return self._body.level

    def _receive(self, slot: Slot) -> None:
        self._held.add(slot)
        self._level.item_entities.drop(slot, self._body.position)

    def _use_up(self, item: str, count: int = 1) -> None:
        self._held.take(item, count)
        if remainder := self._facts.items[item].leaves:
            self._receive(Slot.new(self._facts, remainder, count))

    def _wear_hand(self, uses: int) -> None:
        hand = self._held.hand
        if hand and (rank := hand.enchantments.get("unbreaking")) and self._level.rng.randint(0, rank):
            return
        self._held.wear_out(hand, uses)

    def _require_station(self, names: Collection[str], at: Position | None) -> Position:
        if at is None or self._level.block(at).name not in names:
            raise RefusedError(f"there is no {next(iter(names))} there")
        self._require_reach(at)
        return at

    def _require_held(self, items: Mapping[str, int]) -> None:
        require_held(self._held.counts, items)

    def _require_reach(self, at: Position) -> None:
        mirror, feet = self._body.blocks(), self._body.position
        mirror.fetch_around(feet, math.ceil(timing.REACH))
        require(in_reach(mirror.cells, self._level.palette.flags, *feet, *at), "it is out of reach")
