"""The chests that the agent was given or has placed: finding them, going to them, and knowing what is in them."""

import math
from collections.abc import Iterable
from contextlib import suppress

from gitm.game.block_states import other_part
from gitm.game.palette import Position
from gitm.game.timing import TICKS_PER_SECOND
from gitm.interface.living.landmarks import seen_block
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import can_touch, travel
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.exploring.journeys import go_to
from gitm.interface.skills.stations import WAY_HOME, usable_blocks, work_at
from gitm.world.mechanics.legality import CHESTS
from gitm.world.primitives import Fetch, OpenChest, Outcome, Stash
from gitm.world.scheduler import Routine

MEANT_WITHIN = 8  # blocks from the speaker
NAMED_WITHIN = 1.5  # blocks from given coordinates, which are often those of the speaker's feet
LOOKED_INTO_WITHIN, MOST_LOOKED_INTO = 64, 8  # blocks, and chests, before work on an order begins
AVOIDED_FOR = 120 * TICKS_PER_SECOND  # a chest that could not be reached or opened


def give_chest(player: Player, near: Position, *, exact: bool = False) -> Position | None:
    """Record as given the seen chest that is nearest to an owner, or with `exact`, the one at those coordinates.

    Coordinates out of sight are taken on trust, until they are seen. Return None if there is no such chest.
    """
    player.look_around()
    kinds = player.palette.mask(name for name in CHESTS if name in player.facts.blocks)
    seen = [*player.voxel_map.find(kinds, near, MEANT_WITHIN), *player.voxel_map.unreachable]
    seen = [at for at in seen if _is_chest(player, at)]
    meant = [at for at in seen if math.dist(at, near) <= (NAMED_WITHIN if exact else MEANT_WITHIN)]
    if not meant and (not exact or seen_block(player, near)):
        return None
    at = _known_half(player, min(meant, key=lambda at: math.dist(at, near), default=near))
    player.base.give_chest(at)
    return at


def other_half(player: Player, at: Position) -> Position | None:
    """Return where the rest of a double chest is, if that chest has been seen."""
    block = seen_block(player, at)
    return other_part(block.name, at, player.sight.properties(at)) if block and block.name in CHESTS else None


def usable_chests(player: Player) -> list[Position]:
    """List the chests that it may open, each double chest once, the nearest first."""
    base, tick = player.base, player.status.tick
    if not base.is_lived_in:
        return usable_blocks(player, CHESTS)
    chests = list(base.chests)
    for at in usable_blocks(player, CHESTS):
        half = other_half(player, at)
        if at not in chests and not (half and (half in chests or player.protection.belongs_to_others(half))):
            chests.append(at)
    return _nearest_first(player, (at for at in chests if not base.avoids(at, tick)))


def known_chests(player: Player) -> list[Position]:
    """List the remembered chests that it can get at, the nearest first."""
    return _nearest_first(player, (at for at in player.base.chests if not player.base.avoids(at, player.status.tick)))


def why_no_chest(player: Player) -> str:
    return "it can get at no chest" if player.base.chests else "it was given no chest"


def use_chest(player: Player, primitive: OpenChest | Stash | Fetch) -> Routine[Outcome]:
    """Go to a chest, however far off it is, use it, and remember what it holds afterwards."""
    base, at = player.base, primitive.at
    if not base.is_lived_in:
        return (yield from work_at(player, at, primitive))

    def is_gone() -> bool:
        return bool(seen_block(player, at)) and not _is_chest(player, at)

    def is_over() -> bool:
        return is_gone() or can_touch(player, at)

    if not is_over():
        with suppress(ActionError):
            yield from go_to(player, at, is_over)
            yield from travel(player, Destination.touching(at), WAY_HOME, is_gone)
    outcome = Outcome(False, "no way leads to it")
    if can_touch(player, at) and not is_gone():
        outcome = yield from work_at(player, at, primitive)
    if is_gone():
        base.forget_chest(at)
        return Outcome(False, "it is gone")
    if not outcome:
        base.avoid_chest(at, player.status.tick + AVOIDED_FOR)
        return outcome
    base.note_chest(at, {item: count for item, count in player.status.chest.items() if item in player.facts.items})
    if half := other_half(player, at):
        base.forget_chest(half)
    return outcome


def chests_to_look_into(player: Player) -> list[Position]:
    """List the chests to check before anything is gathered, since an owner may have added to them."""
    near = (at for at in known_chests(player) if math.dist(at, player.position) <= LOOKED_INTO_WITHIN)
    return sorted(near, key=lambda at: at not in player.base.unopened)[:MOST_LOOKED_INTO]


def _is_chest(player: Player, at: Position) -> bool:
    return bool((block := seen_block(player, at)) and block.name in CHESTS)


def _known_half(player: Player, at: Position) -> Position:
    """A double chest is remembered by one half."""
    return half if (half := other_half(player, at)) and half in player.base.chests else at


def _nearest_first(player: Player, chests: Iterable[Position]) -> list[Position]:
    return sorted(chests, key=lambda at: math.dist(at, player.position))
