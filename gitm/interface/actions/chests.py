"""Putting things into a chest, and taking them out."""

import math
from collections.abc import Collection
from contextlib import suppress

from gitm.game.palette import Position
from gitm.interface.actions.spec import ActionSpec, Count, Name, held_item
from gitm.interface.home_base import PROTECTED_RADIUS
from gitm.interface.living.chests import known_chests, usable_chests, use_chest, why_no_chest
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.exploring.journeys import go_to
from gitm.interface.skills.items import make_room, place_nearby
from gitm.interface.skills.stations import find_or_place
from gitm.records.wording import plural
from gitm.world.mechanics.legality import CHESTS
from gitm.world.primitives import Fetch, OpenChest, Stash
from gitm.world.scheduler import Routine

NEAR_HOME = 1.5 * PROTECTED_RADIUS  # blocks, which is just beyond its corners
JOINS_WITHIN = 3  # blocks from the feet, at which a chest may stand beside one that is placed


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
        at = yield from _first_chest(player, spares)
        stored, tried, cause = 0, set(), "the chests are full"
        while True:
            tried.add(at)
            for item in items:
                if count := min(player.count([item]), wanted - stored):
                    before = player.obtained([item])
                    if not (outcome := (yield from use_chest(player, Stash(at, item, count)))):
                        cause = _refusal(at, outcome.reason)
                        break
                    stored += before - player.obtained([item])
            if stored >= wanted:
                return f"stored {stored} {self.object}"
            if others := [chest for chest in usable_chests(player) if chest not in tried]:
                at = others[0]
            elif spare := next((chest for chest in spares if player.count([chest])), None):
                at = yield from _place_chest(player, spare)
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
        if not (chests := usable_chests(player)):
            raise ActionError(why_no_chest(player) if player.base.is_lived_in else "no chest is near")
        start, cause = player.obtained(items), ""
        known_to_hold = [at for at in chests if any(item in player.base.chests.get(at, ()) for item in items)]
        for at in dict.fromkeys((*known_to_hold, *chests)):
            if player.obtained(items) - start >= self.count:
                break
            if player.base.is_lived_in and not (outcome := (yield from use_chest(player, OpenChest(at)))):
                cause = _refusal(at, outcome.reason)
                continue
            for item in [item for item in items if item in player.base.chests.get(at, items)]:
                if (short := self.count - player.obtained(items) + start) <= 0:
                    break
                if player.base.is_lived_in:
                    yield from make_room(player, item, items)
                if not (outcome := (yield from use_chest(player, Fetch(at, item, short)))):
                    cause = _refusal(at, outcome.reason)
                    break
        if (got := player.obtained(items) - start) >= self.count:
            return f"took {got} {self.object}"
        if not player.status.free_slots and not any(player.count([item]) % known[item].stack for item in items):
            cause = "there is no room for more; store something first"
        cause = cause or f"the chests hold no {'more ' if got or not player.base.is_lived_in else ''}{self.object}"
        raise ActionError(f"took {got} of {self.count}: {cause}")


class LookInChestsAction(ActionSpec):
    """Open chests, to learn what they hold now. No planner is offered this."""

    name = "look_in_chests"
    chests: tuple[Position, ...]

    def run(self, player: Player) -> Routine[str]:
        opened = 0
        for at in self.chests:
            if at in player.base.chests:  # or else it has turned out to be the other half of the last
                opened += bool((yield from use_chest(player, OpenChest(at))))
        return f"looked into {plural(opened, 'chest')}"


def _first_chest(player: Player, spares: Collection[str]) -> Routine[Position]:
    """Return the chest to store in: the one that was given last, or else one that is near or held."""
    known, near = known_chests(player), usable_chests(player)
    if known:
        given = [at for at in player.base.chests if at in known and at not in player.places.placed]
        return given[-1] if given else known[0]
    if near and (player.base.is_lived_in or not player.count(spares)):
        return near[0]
    if not player.base.is_lived_in:
        return (yield from find_or_place(player, spares, "chest"))
    if not (spare := next((chest for chest in spares if player.count([chest])), None)):
        raise ActionError(f"{why_no_chest(player)}, and holds none to place")
    yield from _go_near_home(player)
    return (yield from _place_chest(player, spare))


def _go_near_home(player: Player) -> Routine[None]:
    """Go to the edge of the land around home, if there is a way, so that a new chest is of use there."""
    if not (home := player.base.home):
        return

    def is_near() -> bool:
        return player.sight.outdoors and math.dist(home[::2], player.position[::2]) <= NEAR_HOME

    with suppress(ActionError):
        yield from go_to(player, home, is_near)


def _place_chest(player: Player, item: str) -> Routine[Position]:
    """Place a held chest, but not where it could join someone's into a double chest."""
    near = player.voxel_map.find(player.palette.mask([item]), player.position, 2 * JOINS_WITHIN)
    near = [at for at in near if math.dist(at[::2], player.position[::2]) <= JOINS_WITHIN]
    if player.base.is_lived_in and any(map(player.protection.belongs_to_others, near)):
        raise ActionError("a chest placed here could join someone else's; move away from that first")
    return (yield from place_nearby(player, item))


def _refusal(at: Position, reason: str) -> str:
    return f"the chest at {at[0]}, {at[1]}, {at[2]} did not open: {reason}"
