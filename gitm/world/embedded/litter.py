"""Items that lie in the world."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from gitm.game.palette import Position, shifted
from gitm.game.timing import PICKUP_DELAY, fall_ticks
from gitm.world.embedded.inventory import Inventory, Slot

if TYPE_CHECKING:
    from gitm.world.embedded.world import EmbeddedWorld

LIFETIME = 6000
RISE = 10  # ticks for an item to float up one block


@dataclass(eq=False)
class Pile:
    slot: Slot
    at: Position
    ready: int  # the tick from which it can be picked up


class Litter:
    def __init__(self, world: "EmbeddedWorld") -> None:
        self._world = world
        self.piles: list[Pile] = []

    def drop(self, slot: Slot, at: Position, delay: int = PICKUP_DELAY) -> None:
        if slot.count:
            pile = Pile(slot, at, self._world.tick + delay)
            self.piles.append(pile)
            self._world.after(LIFETIME, lambda: self._remove(pile))
            self._let_fall(pile)

    def settle(self, at: Position) -> None:
        for pile in [pile for pile in self.piles if pile.at == at]:
            self._let_fall(pile)

    def pick_up(self, inventory: Inventory, feet: Position) -> None:
        x, y, z = feet
        for pile in [pile for pile in self.piles if -1 <= pile.at[0] - x <= 1 and -1 <= pile.at[2] - z <= 1]:
            if 0 <= pile.at[1] - y <= 2 and pile.ready <= self._world.tick:
                inventory.add(pile.slot)
                if not pile.slot.count:
                    self._remove(pile)

    def _let_fall(self, pile: Pile) -> None:
        world = self._world
        rest = world.floor_under(pile.at, through_liquid=False)
        pile.ready = max(pile.ready, world.tick + fall_ticks(pile.at[1] - rest[1]))
        while world.block(rest).shape == "water" and world.block(above := shifted(rest, 0, 1, 0)).shape == "water":
            rest, pile.ready = above, pile.ready + RISE
        pile.at = rest
        if world.block(rest).shape == "lava":
            self._remove(pile)
        else:
            world.after(pile.ready - world.tick, self._offer)

    def _offer(self) -> None:
        for body in self._world.bodies:
            self.pick_up(body.inventory, body.position)

    def _remove(self, pile: Pile) -> None:
        if pile in self.piles:
            self.piles.remove(pile)
