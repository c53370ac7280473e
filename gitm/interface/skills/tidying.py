"""What a guest puts right after gathering: it takes its pillars down, replants, and covers its holes."""

import math
from collections.abc import Collection

from gitm.game.palette import SOLID, Position, shifted
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.shafts import cover_holes
from gitm.interface.navigation.travel import can_touch, dig, travel
from gitm.interface.player import Player
from gitm.interface.skills.items import pick_up
from gitm.interface.supplies import spare
from gitm.world.primitives import Place, Wait
from gitm.world.scheduler import Routine

NEAR = 10  # blocks
DETOUR = 80  # ticks that it is worth to walk back to a pillar or a stump
MOST_LEAVES = 20  # that it breaks for one sapling, which one in twenty drops
CROWN = 6  # blocks above a stump
FALL = 15  # ticks for a sapling to come down


def tidy_up(player: Player, gathered: Collection[str]) -> Routine[None]:
    """Put right what is close by and cheap, without using up what was gathered. Only a guest does anything."""
    if not player.protection.is_tidy:
        return
    reserved = player.supplies.reserved
    player.supplies.reserve({**reserved, **{item: player.count([item]) for item in gathered}})
    try:
        yield from _take_down_pillars(player)
        for at, log in list(player.groundwork.stumps.items()):
            if math.dist(at, player.position) <= NEAR:
                yield from _replant(player, at, log.removesuffix("_log"))
        yield from cover_holes(player)
    finally:
        player.supplies.reserve(reserved)


def _take_down_pillars(player: Player) -> Routine[None]:
    groundwork, voxel_map = player.groundwork, player.voxel_map
    for at in sorted(groundwork.pillars, key=lambda at: -at[1]):
        if math.dist(at[::2], player.position[::2]) > NEAR:
            continue
        is_underfoot = at == shifted(player.position, 0, -1, 0) and voxel_map.has(shifted(at, 0, -1, 0), SOLID)
        is_standing = voxel_map.block(at).name in player.facts.scaffolds
        if is_standing and (is_underfoot or (yield from _walk_to(player, at))):
            yield from player.hold_to_make_way(at)
            yield from dig(player, at)
        groundwork.pillars.pop(at, None)


def _replant(player: Player, stump: Position, wood: str) -> Routine[None]:
    """Plant a held sapling, or one that lies near. Where it lives, it also breaks a felled tree's leaves for one."""
    saplings = sorted(player.facts.groups["sapling"], key=lambda name: name != f"{wood}_sapling")

    def held() -> str | None:
        return next(iter(spare(player.status.inventory, player.supplies.reserved, saplings)), None)

    if not held():
        yield from pick_up(player, saplings)
    if not held() and player.base.home and _is_felled(player, stump) and (yield from _walk_to(player, stump)):
        yield from _break_leaves(player, f"{wood}_leaves", saplings)
        player.groundwork.forget(stump)  # they are tried once
    if (sapling := held()) and player.voxel_map.is_vacant(stump) and (yield from _walk_to(player, stump)):
        yield from player.do_retrying(Place(sapling, stump))
        player.groundwork.forget(stump)


def _is_felled(player: Player, stump: Position) -> bool:
    return not any(player.voxel_map.block(shifted(stump, 0, up, 0)).name.endswith("_log") for up in range(2 * CROWN))


def _break_leaves(player: Player, leaves: str, saplings: list[str]) -> Routine[None]:
    kind, start = player.palette.mask([leaves]), player.count(saplings)
    for _ in range(MOST_LEAVES):
        near = player.voxel_map.find(kind, player.position, CROWN)
        at = next((at for at in near if can_touch(player, at) and player.protection.may_dig(at)), None)
        if at is None or player.count(saplings) > start or player.sight.loose_items(player.position, saplings):
            break
        yield from player.hold(None)
        yield from dig(player, at)
    yield from player.do(Wait(FALL))
    yield from pick_up(player, saplings)


def _walk_to(player: Player, at: Position) -> Routine[bool]:
    return (yield from travel(player, Destination.touching(at), DETOUR, limit=DETOUR))
