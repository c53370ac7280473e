"""Picking things up, making room for them, and setting blocks down."""

import math
from collections.abc import Collection

from gitm.game import timing
from gitm.game.palette import HURTS, LAVA, SIDES, SOLID, WATER, Position, shifted
from gitm.interface.navigation import routes
from gitm.interface.navigation.headings import go_ashore
from gitm.interface.navigation.protected_land import leave_protected_land
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import can_touch, clear, clearing_cost, is_at, travel
from gitm.interface.player import ActionError, Player
from gitm.world.body import LooseItem
from gitm.world.primitives import ItemStack, Place, Toss, Wait
from gitm.world.scheduler import Routine

FETCH_TIMEOUT = 400
FETCHED_FROM = 4  # blocks beneath the feet
FOR_A_JOURNEY = 192  # blocks to build with, which outrank odds and ends while a kit names stone of any kind
ASIDE = 3  # blocks that it goes to find room for one
_SPOTS = [(dx * far, dy, dz * far) for far in (1, 2) for dy in (0, 1, -1) for dx, _, dz in SIDES]


def visible_drops(player: Player, items: Collection[str]) -> list[LooseItem]:
    seen = player.sight.loose_items(player.position, items)
    return [loose for loose in seen if loose.at not in player.voxel_map.unreachable]


def pick_up(player: Player, items: Collection[str]) -> Routine[None]:
    """Fetch every such item that lies in sight, and give up on those that cannot be had."""
    while wanted := visible_drops(player, items):
        loose = min(wanted, key=lambda loose: math.dist(loose.at, player.position))
        aim, reflex_ticks = Destination.around(loose.at, 1, below=2, above=0), player.action.reflex_ticks
        if not is_at(player, aim):
            yield from travel(player, aim, FETCH_TIMEOUT, lambda: loose not in visible_drops(player, items))  # noqa: B023
        for _ in range(timing.PICKUP_DELAY):
            if loose not in visible_drops(player, items) or not is_at(player, aim):
                break
            yield from make_room(player, loose.item, items)
            yield from player.do(Wait(3))
        if loose in visible_drops(player, items):  # on a server it may lie at the far side of its cell
            yield from travel(player, Destination.around(loose.at, 0, below=1, above=0), FETCH_TIMEOUT // 2)
            yield from player.do(Wait(3))
        if loose in visible_drops(player, items) and player.action.reflex_ticks == reflex_ticks:
            player.voxel_map.unreachable.add(loose.at)


def would_be_lost(player: Player, at: Position) -> bool:
    """Return whether what drops from a block over a chasm would burn, or land far beneath the feet."""
    if not player.dimension_type.has_chasms:
        return False
    column = ((at[0], y, at[2]) for y in range(at[1] - 1, min(at[1], player.position[1]) - FETCHED_FROM, -1))
    floor = next((cell for cell in column if player.voxel_map.has(cell, SOLID | LAVA | HURTS)), None)
    return floor is None or not player.voxel_map.has(floor, SOLID)


def make_room(player: Player, item: str, keep: Collection[str] = ()) -> Routine[None]:
    """If the item would not fit, toss a stack of the most common thing that is not needed, nor among `keep`."""
    inventory, items = player.status.inventory, player.facts.items
    if player.status.free_slots or inventory.get(item, 0) % items[item].stack:
        return
    if not (junk := _junk(player, [item, *keep])):
        raise ActionError(f"there is no room for {item}: all {timing.SLOTS} slots hold what the goals need")
    yield from toss(player, *junk)


def free_slots(player: Player, count: int, keep: Collection[str]) -> Routine[None]:
    """Toss what is not needed, nor among `keep`, nor a tool or food, until so many slots are free."""
    items = player.facts.items
    keep = [*keep, *(name for name in player.status.inventory if items[name].durability or items[name].food)]
    for _ in range(count):
        if player.status.free_slots < count and (junk := _junk(player, keep)):
            yield from toss(player, *junk)


def _junk(player: Player, keep: Collection[str]) -> ItemStack | None:
    """Return the stack that is easiest to do without, of those that no goal needs."""
    inventory, items = player.status.inventory, player.facts.items
    spare = {name: inventory[name] % items[name].stack or items[name].stack for name in inventory if name not in keep}
    junk = [name for name, count in spare.items() if inventory[name] - count >= player.supplies.reserved.get(name, 0)]
    name = min(junk, key=lambda name: _worth(player, name), default=None)
    return (name, spare[name]) if name else None


def toss(player: Player, item: str, count: int, *, enchanted: bool = False) -> Routine[None]:
    """Throw items in the direction in which they fly furthest."""
    head = shifted(player.position, 0, 1, 0)

    def clearance(side: Position) -> list[bool]:
        return [not player.voxel_map.has(shifted(head, side[0] * n, 0, side[2] * n), SOLID) for n in (1, 2, 3)]

    yield from player.do(Toss(item, count, max(SIDES, key=clearance), enchanted))


def _worth(player: Player, name: str) -> tuple[bool, float, int]:
    facts = player.facts
    source = facts.easiest_source(facts.dropped_by.get(name, ()), player.dimension)
    is_of_use = facts.items[name].food or name in (*facts.groups["log"], "crafting_table")
    rarity = 200 if is_of_use else source.search if source else 100
    is_on_a_journey = all(stone in player.supplies.reserved for stone in facts.groups["any_cobblestone"])
    if is_on_a_journey and name in facts.scaffolds and player.count(facts.scaffolds) <= FOR_A_JOURNEY:
        rarity = 150
    return bool(facts.items[name].durability), rarity, -player.status.inventory[name]


def place_nearby(player: Player, item: str) -> Routine[Position]:
    """Place a held block close by, and return where. It walks off protected land, and out of a place with no room."""
    for dx, _, dz in ((0, 0, 0), *SIDES):
        if dx or dz:
            aside = shifted(player.position, ASIDE * dx, 0, ASIDE * dz)
            yield from travel(player, Destination.around(aside, 1, ASIDE, ASIDE), FETCH_TIMEOUT)
        yield from leave_protected_land(player)
        if at := (yield from _place_within_reach(player, item)):
            return at
    raise ActionError(f"there is no room here to place the {item}; move somewhere else first")


def _place_within_reach(player: Player, item: str) -> Routine[Position | None]:
    """Place a held block, digging a niche for it if need be."""
    voxel_map, block = player.voxel_map, player.facts.placed(item)
    if voxel_map.has(player.position, WATER):
        yield from (
            go_ashore(player) if player.sight.outdoors else travel(player, Destination.heights(test=routes.ASHORE), 400)
        )
    spots = [at for spot in _SPOTS if can_touch(player, at := shifted(player.position, *spot))]
    spots = [at for at in spots if voxel_map.borders(at, SOLID)]
    free = [at for at in spots if voxel_map.is_vacant(at)]
    niches = [at for at in spots if voxel_map.has(at, SOLID) and at[1] >= player.position[1]]
    niches = [at for at in niches if voxel_map.block(at).name not in player.facts.stations]
    flooded = [at for at in spots if voxel_map.has(at, WATER) and at[1] <= player.position[1]]
    for at in (free + sorted(niches, key=lambda at: clearing_cost(player, at)))[:4] + flooded[:2]:
        if (yield from clear(player, at)) and (yield from player.do(Place(item, at))) and voxel_map.block(at) == block:
            return at
    return None
