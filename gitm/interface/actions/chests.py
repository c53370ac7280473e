"""Putting things into a chest, and taking them out."""

from gitm.game.palette import Position
from gitm.interface.actions.spec import ActionSpec, Count, Name, held_item
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.items import place_nearby
from gitm.interface.skills.stations import find_or_place, usable_blocks, work_at
from gitm.world.legality import CHESTS
from gitm.world.primitives import Fetch, Stash
from gitm.world.scheduler import Routine


class StoreAction(ActionSpec):
    """Put items into a chest, near or held."""

    name = "store"
    object: Name
    count: Count | None = None

    def run(self, player: Player) -> Routine[str]:
        held_item(player, self.object)
        items = player.facts.members(self.object)
        if (wanted := self.count or player.count(items)) > player.count(items):
            raise ActionError(f"only {player.count(items)} {self.object} are held")
        spares = [chest for chest in CHESTS if chest not in items]
        near = usable_blocks(player, CHESTS)
        at = near[0] if near and not player.count(spares) else (yield from find_or_place(player, spares, "chest"))
        stored, tried, cause = 0, set(), "the chests are full"
        while True:
            tried.add(at)
            for item in items:
                if count := min(player.count([item]), wanted - stored):
                    before = player.obtained([item])
                    if not (outcome := (yield from work_at(player, at, Stash(at, item, count)))):
                        cause = _refusal(at, outcome.reason)
                        break
                    stored += before - player.obtained([item])
            if stored >= wanted:
                return f"stored {stored} {self.object}"
            if others := [chest for chest in usable_blocks(player, CHESTS) if chest not in tried]:
                at = others[0]
            elif spare := next((chest for chest in spares if player.count([chest])), None):
                at = yield from place_nearby(player, spare)
            else:
                raise ActionError(f"stored {stored} of {wanted}: {cause}")


class TakeAction(ActionSpec):
    """Take items from the chests nearby."""

    name = "take"
    object: Name
    count: Count = 1

    def run(self, player: Player) -> Routine[str]:
        known = player.facts.items
        if not (items := [item for item in player.facts.members(self.object) if item in known]):
            raise ActionError(f"{self.object} is no item")
        if not (chests := usable_blocks(player, CHESTS)):
            raise ActionError("no chest is near")
        start, cause = player.obtained(items), f"the chests hold no more {self.object}"
        for at in chests:
            for item in items:
                if (short := self.count - player.obtained(items) + start) <= 0:
                    break
                if not (outcome := (yield from work_at(player, at, Fetch(at, item, short)))):
                    cause = _refusal(at, outcome.reason)
                    break
        if (got := player.obtained(items) - start) >= self.count:
            return f"took {got} {self.object}"
        if not player.status.free_slots and not any(player.count([item]) % known[item].stack for item in items):
            cause = "there is no room for more; store something first"
        raise ActionError(f"took {got} of {self.count}: {cause}")


def _refusal(at: Position, reason: str) -> str:
    return f"the chest at {at[0]}, {at[1]}, {at[2]} did not open: {reason}"
