"""Notices that blocks or mobs drop nothing, as where a server has turned drops off."""

import math
from collections.abc import Iterable, Sequence

from gitm.game import timing
from gitm.game.palette import FIRST_BLOCK, HURTS, LAVA, SOLID, Position, shifted
from gitm.game.rows import Drop
from gitm.interface.perception.sight import FALL_SEEN
from gitm.interface.player import ActionError, Player
from gitm.world.body import LooseItem
from gitm.world.primitives import Wait
from gitm.world.scheduler import Routine

OVERLOOKED = 0.03  # the chance that a drop goes unseen, so that it takes four certain ones
BEYOND_LUCK = 1e-6  # the chance of so many misses in a row, at which the world is to blame


class DropWatch:
    """Counts the blocks broken, or the mobs killed, since anything was last seen to drop from one."""

    def __init__(self, player: Player, items: Sequence[str], *, mobs: bool) -> None:
        self._player, self._items, self._mobs = player, items, mobs
        self._expected: set[str] = set()  # also what is not wanted, such as the gravel that comes in place of flint
        self._obtained = 0
        self._piles: set[LooseItem] = set()
        self._key = mobs, tuple(items)

    def before(self, drops: Iterable[Drop]) -> None:
        """Note what is held and what lies about, ahead of a dig or a kill that may give these."""
        self._has_dropped()
        self._expected |= {drop.item for drop in drops if not self._player.facts.items[drop.item].token}
        self._obtained, self._piles = self._player.obtained(self._expected), self._piles | self._in_sight()

    def after(self, drops: Iterable[Drop], at: Position) -> Routine[None]:
        """Note a block broken or a mob killed there. Raise ActionError once bad luck cannot explain the misses."""
        player = self._player
        if self._has_dropped() or not self._would_show(at):
            return
        luck = math.prod(1 - _chance(drop) for drop in drops if drop.item in self._expected)
        misses, chance = player.missed_drops.note_miss(self._key, max(luck, OVERLOOKED))
        if chance < BEYOND_LUCK:
            yield from player.do_retrying(Wait(2 * timing.PICKUP_DELAY))  # a server may be slow to show it
            if not self._has_dropped():
                done, rule = ("mobs were killed", "doMobLoot") if self._mobs else ("blocks were broken", "doTileDrops")
                reason = f"nothing drops: {misses} {done} and left no item; the game rule {rule} may be off"
                player.missed_drops.give_up(self._key, reason)
                raise ActionError(reason)

    def require_drops(self) -> None:
        """Raise ActionError if it was found before that these items do not drop."""
        if reason := self._player.missed_drops.why_never(self._items, self._mobs):
            raise ActionError(reason)

    def _has_dropped(self) -> bool:
        """Return whether anything expected has turned up since `before`, which ends a run of misses."""
        dropped = self._player.obtained(self._expected) > self._obtained or not self._in_sight() <= self._piles
        if dropped:
            self._player.missed_drops.note_drop(self._key)
        return dropped

    def _in_sight(self) -> set[LooseItem]:
        return set(self._player.sight.loose_items(self._player.position, self._expected))

    def _would_show(self, at: Position) -> bool:
        """Return whether a drop would land on ground in sight, and neither burn nor join a pile that lay there."""
        voxel_map = self._player.voxel_map
        if any(math.dist(pile.at[::2], at[::2]) < 2 for pile in self._in_sight()):
            return False
        for cell in (shifted(at, 0, -down, 0) for down in range(FALL_SEEN)):
            if voxel_map.borders(cell, LAVA | HURTS):
                return False
            if voxel_map.has(shifted(cell, 0, -1, 0), SOLID):
                return voxel_map[cell] >= FIRST_BLOCK
        return False


def _chance(drop: Drop) -> float:
    """Return the chance that the drop yields at least one item."""
    return drop.chance * (1 if drop.least > 0 else drop.most / (drop.most - drop.least + 1))
