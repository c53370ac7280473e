"""Putting things into a chest, and taking them out."""

from gitm.interface.actions.spec import Count, Name, Spec, held_item
from gitm.interface.belongings import make_room
from gitm.interface.player import ActionError, Player
from gitm.interface.stations import own_near, own_or_new, work_at
from gitm.world.legality import CHESTS
from gitm.world.primitives import Fetch, Stash
from gitm.world.scheduler import Routine


class Store(Spec):
    """Put `count` of the object, or all, into the nearest chest. Sets up a held one."""

    name = "store"
    object: Name
    count: Count | None = None

    def run(self, player: Player) -> Routine[str]:
        held_item(player, self.object)
        at = yield from own_or_new(player, CHESTS, "chest")
        items = [item for item in player.facts.members(self.object) if item in player.status.inventory]
        start = player.count(items)
        if (wanted := self.count or start) > start:
            raise ActionError(f"only {start} {self.object} are held")
        for item in items:
            count = min(player.count([item]), wanted - start + player.count(items))
            if count and not (outcome := (yield from work_at(player, at, Stash(at, item, count)))):
                raise ActionError(outcome.reason)
        if (stored := start - player.count(items)) < wanted:
            raise ActionError(f"stored {stored} of {wanted}: the chest is full")
        return f"stored {stored} {self.object}"


class Take(Spec):
    """Take `count` of the object out of the chests nearby."""

    name = "take"
    object: Name
    count: Count = 1

    def run(self, player: Player) -> Routine[str]:
        items = [item for item in player.facts.members(self.object) if item in player.facts.items]
        if not (chests := own_near(player, CHESTS)):
            raise ActionError("no chest is near")
        start = player.count(items)
        for at in chests:
            for item in items:
                if (short := self.count - player.count(items) + start) > 0:
                    yield from make_room(player, item)
                    yield from work_at(player, at, Fetch(at, item, short))
        if (got := player.count(items) - start) < self.count:
            raise ActionError(f"took {got} of {self.count}: the chests hold no more {self.object}")
        return f"took {got} {self.object}"
