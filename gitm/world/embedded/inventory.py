"""A player's 36 slots."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from gitm.game.facts import GameFacts
from gitm.game.timing import SLOTS


@dataclass
class Slot:
    item: str
    count: int
    uses: int

    @classmethod
    def new(cls, facts: GameFacts, item: str, count: int) -> "Slot":
        return cls(item, count, facts.items[item].durability)


class Inventory:
    def __init__(self, facts: GameFacts) -> None:
        self._facts = facts
        self._slots: list[Slot] = []
        self.hand: Slot | None = None
        self.counts: Mapping[str, int] = {}
        self.uses: Mapping[str, int] = {}

    @property
    def free_slots(self) -> int:
        return SLOTS - len(self._slots)

    def add(self, pile: Slot) -> None:
        """Move as much of the pile as fits into the inventory."""
        stack = self._facts.items[pile.item].stack
        for slot in self._slots:
            if slot.item == pile.item:
                moved = min(pile.count, stack - slot.count)
                slot.count += moved
                pile.count -= moved
        while pile.count and self.free_slots:
            self._slots.append(replace(pile, count=min(pile.count, stack)))
            pile.count -= self._slots[-1].count
        self._recount()

    def take(self, item: str, count: int) -> list[Slot]:
        """Remove items that are held, the smallest stacks and most worn tools first."""
        taken = []
        for slot in sorted((s for s in self._slots if s.item == item), key=lambda slot: (slot.count, slot.uses)):
            if moved := min(count, slot.count):
                taken.append(replace(slot, count=moved))
                slot.count -= moved
                count -= moved
        self._recount()
        return taken

    def hold(self, item: str | None) -> None:
        self.hand = min((slot for slot in self._slots if slot.item == item), key=lambda slot: slot.uses, default=None)

    def wear_hand(self, uses: int) -> None:
        if self.hand and uses:
            self.hand.uses -= uses
            if self.hand.uses <= 0:
                self.hand.count = 0
            self._recount()

    def _recount(self) -> None:
        self._slots = [slot for slot in self._slots if slot.count]
        if self.hand and not self.hand.count:
            self.hand = None
        counts: Counter[str] = Counter()
        uses: Counter[str] = Counter()
        for slot in self._slots:
            counts[slot.item] += slot.count
            if self._facts.items[slot.item].tool:
                uses[slot.item] += slot.uses
        self.counts, self.uses = dict(counts), dict(uses)
