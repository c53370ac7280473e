"""Enchanting."""

from typing import Annotated

from pydantic import Field

from gitm.game import experience
from gitm.game.rows import SILK_CARRIER, SILK_TOUCH
from gitm.interface.actions.crafting import CraftAction
from gitm.interface.actions.spec import ActionSpec, Count, Name, held_item
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.items import make_room, toss
from gitm.interface.skills.stations import use_station, work_at
from gitm.world import body, primitives
from gitm.world.scheduler import Routine

REROLL_ITEM = "stone_shovel"  # enchanted and thrown away, so that the table makes new offers


class EnchantAction(ActionSpec):
    """Enchant a held item, with lapis and levels."""

    name = "enchant"
    object: Name
    enchantment: Annotated[str, Field(max_length=40)] | None = None
    count: Count = 1

    def run(self, player: Player) -> Routine[str]:
        name, wanted = self.object, self.enchantment and "_".join(self.enchantment.lower().split())
        if name in (SILK_TOUCH, "enchanted_book"):
            name, wanted = (SILK_CARRIER, SILK_TOUCH) if name == SILK_TOUCH else ("book", wanted)
        item, row = held_item(player, name), player.facts.enchantments.get(wanted or "")
        if wanted and not (row and (item == "book" or item in row.on)):
            raise ActionError(f"no table puts {wanted} on a {item}")
        for _ in range(self.count):
            while not (offers := (yield from _offers(player, item, wanted))):
                yield from _start_over(player)
            player.workshop.note_offers({wanted: offers[0][1].level} if wanted else {})
            yield from _take(player, item, *offers[0])
        return f"enchanted {self.count} {item}" + (f" with {wanted}" if wanted else "")


def _offers(player: Player, item: str, wanted: str | None) -> Routine[list[tuple[int, body.Offer]]]:
    """Return the table's offers that will do, each with its slot, the cheapest first."""
    at = yield from use_station(player, "enchanting_table")
    if not (outcome := (yield from work_at(player, at, primitives.Enchant(at, item)))):
        raise ActionError(outcome.reason)
    return [(slot, one) for slot, one in enumerate(player.status.offers) if one.level and wanted in (None, one.hint)]


def _take(player: Player, item: str, slot: int, offer: body.Offer) -> Routine[None]:
    if (level := experience.level_of(player.status.experience)) < offer.level:
        raise ActionError(f"the offer takes level {offer.level}, and the player is at {level}")
    at = yield from use_station(player, "enchanting_table")
    if item == "book":
        yield from make_room(player, "enchanted_book")
    if not (outcome := (yield from work_at(player, at, primitives.Enchant(at, item, slot)))):
        raise ActionError(outcome.reason)
    player.workshop.note_offers({})


def _start_over(player: Player) -> Routine[None]:
    """Enchant a spare shovel and throw it away, so that the table makes new offers."""
    player.workshop.note_offers({})
    if player.count([REROLL_ITEM]) <= _spent(player):
        yield from CraftAction.model_construct(object=REROLL_ITEM, count=1, materials=[]).run(player)
    if not (offers := (yield from _offers(player, REROLL_ITEM, None))):
        raise ActionError("the table offers nothing")
    yield from _take(player, REROLL_ITEM, *offers[0])
    yield from toss(player, REROLL_ITEM, _spent(player), enchanted=True)


def _spent(player: Player) -> int:
    return sum(item == REROLL_ITEM for item, _ in player.status.enchanted)
