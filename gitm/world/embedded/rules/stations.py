"""Crafting, furnaces, chests and enchanting."""

from collections import Counter

from gitm.game import experience, timing
from gitm.game.palette import Position
from gitm.world import primitives as do
from gitm.world.embedded.levels.furnace import Furnace
from gitm.world.embedded.levels.inventory import Inventory, Slot
from gitm.world.embedded.rules import enchanting
from gitm.world.embedded.rules.base import BaseRules, PrimitiveRun
from gitm.world.mechanics.legality import CHESTS, FURNACES, check_enchant, check_recipe, require


class StationRules(BaseRules):
    """Carries out the primitives that work at a crafting grid, furnace, chest or enchanting table."""

    _enchantings = 0

    def craft(self, craft: do.Craft) -> PrimitiveRun:
        recipe = craft.recipe
        check_recipe(self._facts, recipe, craft.using)
        yield timing.CRAFT + (timing.WINDOW if recipe.station else 0)
        if recipe.station:
            self._require_station([recipe.station], craft.at)
        self._require_held(craft.using)
        for item, count in craft.using.items():
            self._use_up(item, count)
        self._receive(Slot.new(self._facts, recipe.result, recipe.count))

    def stoke(self, stoke: do.Stoke) -> PrimitiveRun:
        yield timing.WINDOW
        furnace = self._open_furnace(stoke.at)
        require(not stoke.if_free or furnace.is_free(self._world.tick), "the furnace is in use")
        stacks = {place: stack for place, stack in (("load", stoke.load), ("fuel", stoke.fuel)) if stack}
        self._require_held(sum((Counter([item] * count) for item, count in stacks.values()), Counter[str]()))
        for place, (item, count) in stacks.items():
            fits = count > 0 and furnace.accepts(place, item, count, self._world.tick)
            require(fits, f"the furnace takes no {item} as {place}")
        for place, (item, count) in stacks.items():
            self._held.take(item, count)
            furnace.put(place, item, count)

    def unload(self, unload: do.Unload) -> PrimitiveRun:
        yield timing.WINDOW
        for slot in self._open_furnace(unload.at).empty(self._world.tick, everything=unload.everything):
            self._receive(slot)

    def open_chest(self, look: do.OpenChest) -> PrimitiveRun:
        yield timing.WINDOW
        self._note_contents(self._open_chest(look.at))

    def stash(self, stash: do.Stash) -> PrimitiveRun:
        yield timing.WINDOW
        self._require_held({stash.item: stash.count})
        halves, left = self._open_chest(stash.at), stash.count
        for half in halves:
            left -= _hand_over(self._held, half, stash.item, left)
        self._note_contents(halves)

    def fetch(self, fetch: do.Fetch) -> PrimitiveRun:
        yield timing.WINDOW
        halves, left = self._open_chest(fetch.at), fetch.count
        for half in halves:
            left -= _hand_over(half, self._held, fetch.item, left)
        self._note_contents(halves)

    def enchant(self, enchant: do.Enchant) -> PrimitiveRun:
        body, level, item = self._body, self._level, enchant.item
        yield timing.WINDOW
        check_enchant(self._facts, level.block, enchant.at, item, self._held.counts, self._held.enchanted)
        self._require_reach(enchant.at)
        seed = f"enchanting {level.world.seed} {level.bodies.index(body)} {self._enchantings}"
        bookshelves = enchanting.shelves_around(level.block, enchant.at)
        offers = enchanting.offers(self._facts, self._facts.items[item], bookshelves, seed)
        body.offers = tuple(offer for offer, _ in offers)
        if enchant.offer is None:
            return
        require(0 <= enchant.offer < len(offers) and offers[enchant.offer][0].level, "there is no such offer")
        (offer, given), price = offers[enchant.offer], enchant.offer + 1
        require(experience.level_of(body.experience) >= offer.level, f"it takes level {offer.level}")
        self._require_held({"lapis_lazuli": price})
        self._held.take("lapis_lazuli", price)
        body.experience = experience.after_paying(body.experience, price)
        (plain,) = self._held.take(item, 1)
        self._receive(Slot("enchanted_book" if item == "book" else item, 1, plain.uses, given))
        self._enchantings += 1

    def _open_furnace(self, at: Position) -> Furnace:
        self._require_station(FURNACES, at)
        return self._level.furnaces.setdefault(at, Furnace(self._facts, smokes=self._level.block(at).name == "smoker"))

    def _open_chest(self, at: Position) -> list[Inventory]:
        """Return the slots of a chest, or of both halves of a double one."""
        self._require_station(CHESTS, at)
        self._level.mobs.meddled_with(self._level.block(at).name, self._body, is_heard=False)
        cells = filter(None, (at, self._level.other_part(at)))
        return [self._level.chest_at(cell) for cell in cells]

    def _note_contents(self, halves: list[Inventory]) -> None:
        self._body.chest = dict(sum((Counter(half.counts) for half in halves), Counter[str]()))


def _hand_over(giver: Inventory, taker: Inventory, item: str, count: int) -> int:
    """Move up to so many items, and return how many that was."""
    slots = giver.take(item, max(0, min(count, taker.room_for(item))))
    moved = sum(slot.count for slot in slots)
    for slot in slots:
        taker.add(slot)
    return moved
