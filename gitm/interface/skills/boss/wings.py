"""Meeting a flying dragon's wings and head with a shield, so as not to be thrown."""

import math

from gitm.game.dimensions import end
from gitm.game.palette import Position
from gitm.interface.player import Player
from gitm.interface.skills.fighting import shielding
from gitm.world.body import Creature
from gitm.world.scheduler import Routine

NEAR = 22  # blocks; it covers one in a tick, its wings reach ten, and a shield takes five ticks
PAST = 16  # blocks, beyond which one that faces away is no danger
LEEWAY = 1  # blocks by which it may sink or climb meanwhile
LULL = 12  # ticks without a blow, after which it has passed
LONGEST = 20  # ticks, after which the other reflexes have their turn


def passing_dragon(player: Player, feet: Position) -> Creature | None:
    """Return a dragon that flies so near and so level that a held shield should be up."""
    if not shielding.has_shield(player):
        return None
    for dragon in player.sight.creatures(feet, NEAR, (end.DRAGON,)):
        sweeps = (box.grown(0, LEEWAY, LEEWAY) for box in end.wing_sweeps(dragon.hitboxes))
        if not dragon.perched and any(box.is_level_with(feet) for box in sweeps) and not _is_leaving(dragon, feet):
            return dragon
    return None


def ward_off(player: Player) -> Routine[None]:
    """Keep the shield toward the dragon as it goes by, and up for as long as its blows land on it."""
    stop, last = player.status.tick + LONGEST, None
    while shielding.has_shield(player):
        now, dragon = player.status, passing_dragon(player, player.position)
        seen = dragon or (last and (player.visible_mob(last.id) or last))
        if not seen or not ((dragon and now.tick < stop) or now.tick <= now.blocked_at + LULL):
            return
        yield from shielding.raise_shield(player, [last := seen], 1)


def _is_leaving(dragon: Creature, feet: Position) -> bool:
    head, body = (math.dist(dragon.hitboxes[part][:3], feet) for part in (end.HEAD, end.BODY))
    return head > body > PAST
