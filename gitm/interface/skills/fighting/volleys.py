"""When a blaze's fireballs will arrive. It flares up three seconds before it shoots, and stays so until it is done."""

import math

from gitm.game import timing
from gitm.interface.player import Player
from gitm.world.body import Creature

WATCHED = 48  # blocks, from which a blaze shoots
GETTING_READY = timing.SHIELD_DELAY + 8  # ticks to end a step or a blow, and raise the shield
FIREBALL = ("fireball",)  # the name of a ghast's, among the mobs
MET_WITHIN = 16  # blocks from one, at which the body gets ready for it
BLAZE_SHOT = "small_fireball"
THROWN = (BLAZE_SHOT, "fireball")


def throwers(player: Player) -> list[Creature]:
    """Return the blazes and ghasts in sight. Where they are not at home, it relies on the last scan to tell of any."""
    rows = player.facts.mobs
    if not (player.dimension_type.is_hot or any(rows[mob.name].projectile in THROWN for mob in player.mobs.in_sight)):
        return []
    names = [name for name, row in rows.items() if row.projectile in THROWN]
    return player.sight.creatures(player.position, WATCHED, names)


def due(player: Player, within: int = 0) -> list[Creature]:
    """Return the blazes whose fireballs it has to be ready for, now or within so many ticks."""
    now, blazes = player.status.tick, []
    for mob in throwers(player):
        if (
            player.facts.mobs[mob.name].projectile != BLAZE_SHOT
            or math.dist(mob.at, player.position) < timing.BLAZE_REACH
        ):
            continue
        if mob.drawing:
            flight = timing.fireball_ticks(math.dist(mob.at, player.position))
            first = player.mobs.calm_at(mob) + timing.BLAZE_FLARES + flight - GETTING_READY
            player.mobs.note_draw(mob, now, range(now, now + flight + 1))
            if first <= now + within:
                blazes.append(mob)
        else:
            player.mobs.note_calm(mob, now)
            if player.mobs.is_arrow_due(mob, now):
                blazes.append(mob)
    return blazes
