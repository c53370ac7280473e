"""Digging rock for bridges and pillars."""

import math
from collections.abc import Callable
from contextlib import suppress

from gitm.game.palette import RING, SOLID, Position, shifted
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.shafts import has_pickaxe
from gitm.interface.navigation.travel import can_touch, clear, clearing_cost, never, travel
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.items import make_room
from gitm.world.scheduler import Routine

NEAR = 10  # blocks within which rock is looked for
TIMEOUT = 300
MOST_FAILURES = 4
UNDERFOOT = 3  # blocks that it goes further for a wall, so as not to dig a trench


def rock_nearby(player: Player) -> list[Position]:
    """Return natural blocks close by that yield a scaffold, and whose drop would stay where it is."""
    facts = player.facts
    kinds = player.palette.mask(block for item in facts.scaffolds for block in facts.dropped_by.get(item, ()))
    return [at for at in player.voxel_map.find(kinds, player.position, NEAR) if _is_fit(player, at)]


def stock_up(player: Player, count: int, until: Callable[[], bool] = never) -> Routine[None]:
    """Dig into the rock close by until so many scaffolds are held, as far as there is rock and a pickaxe."""

    def is_done() -> bool:
        return player.scaffold_count() >= count or not has_pickaxe(player) or until()

    failures = 0
    while failures < MOST_FAILURES and not is_done() and (rock := rock_nearby(player)):
        held, feet = player.scaffold_count(), player.position
        face = min(rock, key=lambda at: math.dist(at, feet) + UNDERFOOT * (at[1] < feet[1]))
        with suppress(ActionError):
            yield from make_room(player, player.voxel_map.block(face).drops[0].item, player.facts.scaffolds)
        if not (yield from travel(player, Destination.around(face, 0, 0, 0), TIMEOUT, is_done)):
            player.voxel_map.unreachable.add(face)
        for at in [shifted(player.position, dx, up, dz) for dx, dz in sorted(RING, key=all) for up in (1, 0)]:
            if not is_done() and _yields_a_scaffold(player, at) and _is_fit(player, at) and can_touch(player, at):
                yield from clear(player, at, for_its_drop=True)
        failures = 0 if player.scaffold_count() > held else failures + 1
        if not failures:
            player.supplies.note_stranded(False)


def _yields_a_scaffold(player: Player, at: Position) -> bool:
    return any(drop.item in player.facts.scaffolds for drop in player.voxel_map.block(at).drops)


def _is_fit(player: Player, at: Position) -> bool:
    is_natural = at not in player.places.placed and player.protection.may_take(at)
    return is_natural and player.voxel_map.has(shifted(at, 0, -1, 0), SOLID) and clearing_cost(player, at) < math.inf
