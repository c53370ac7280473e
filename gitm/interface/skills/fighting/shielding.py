"""Keeping clear of blows and arrows, behind the shield or by a step aside. An archer shows when it will shoot."""

import math
from collections.abc import Callable, Sequence

from gitm.game.palette import shifted
from gitm.interface.player import Player
from gitm.interface.skills.fighting import footwork, volleys
from gitm.world.body import Creature
from gitm.world.primitives import USELESS_SHIELD, Move, RaiseShield
from gitm.world.scheduler import Routine

SHIELD = "shield"
BOWSHOT = 16  # blocks
LOOK_EVERY = 4  # ticks from one look over the shield to the next
STILL_DRAWING = 6  # ticks after it sees a draw, for which it may go on if the archer is some way off
VOLLEY = 40  # ticks
ARROW_SPEED = 1.4  # blocks a tick, of a mob's
DODGED_FROM = 6  # blocks; an arrow from nearer is quicker than a step
COVERED = 0.9 * math.pi  # radians; a shield covers the front half
FACED = 8  # blocks to the cell that it faces


def has_shield(player: Player) -> bool:
    return SHIELD in player.status.inventory and player.mobs.trusts_shield


def raise_shield(player: Player, mobs: Sequence[Creature], ticks: int = LOOK_EVERY) -> Routine[None]:
    """Hold the shield up toward the middle of these mobs; if they are all around, of the first and most others."""
    feet = player.position
    angle = _middle_of([math.atan2(mob.at[2] - feet[2], mob.at[0] - feet[0]) for mob in mobs])
    could_stare = any(player.facts.mobs[mob.name].minds_stares for mob in (*mobs, *player.mobs.in_sight))
    up = 1 - FACED // 2 * could_stare  # a shield works as well with the head down
    toward = shifted(feet, round(FACED * math.cos(angle)), up, round(FACED * math.sin(angle)))
    start = player.status.tick
    if (yield from player.do(RaiseShield(toward, ticks))) == USELESS_SHIELD:
        player.mobs.distrust_shield()
    player.mobs.note_shield(range(start, player.status.tick), player.status.blocked_at)


def _middle_of(angles: list[float]) -> float:
    low = high = 0.0
    for turn in (math.remainder(angle - angles[0], math.tau) for angle in angles):
        if max(high, turn) - min(low, turn) < COVERED:
            low, high = min(low, turn), max(high, turn)
    return angles[0] + (low + high) / 2 if angles else 0


def have_struck(player: Player, mobs: Sequence[Creature], ticks: int) -> bool:
    """Return whether the shield has taken a blow from each of these mobs, and so lately that none follows so soon."""
    pause = min(player.facts.mobs[mob.name].cooldown for mob in mobs)
    return player.mobs.blocks_since(player.status.tick + ticks - pause) >= len(mobs)


def about_to_shoot(player: Player) -> list[Creature]:
    """Return the archers and blazes that are about to shoot, or whose shot is still on its way."""
    feet, now, archers = player.position, player.status.tick, []
    for mob in player.sight.creatures(feet, BOWSHOT):
        if player.facts.mobs[mob.name].projectile in volleys.THROWN:
            continue
        if mob.drawing:
            flight = round(math.dist(mob.at, feet) / ARROW_SPEED)
            player.mobs.note_draw(mob, now, range(now + min(flight, STILL_DRAWING), now + LOOK_EVERY + flight + 1))
        if player.mobs.is_arrow_due(mob, now):
            archers.append(mob)
    return archers + volleys.due(player)


def can_avoid_arrow(player: Player) -> bool:
    """Return whether an arrow is coming that the shield would stop, or that there is time to step aside from."""
    archers = about_to_shoot(player)
    is_far = all(math.dist(mob.at, player.position) >= DODGED_FROM for mob in archers)
    return bool(archers) and (has_shield(player) or (is_far and bool(footwork.sidesteps(player, archers[0]))))


def avoid_arrows(player: Player, until: Callable[[], bool]) -> Routine[None]:
    """Stand behind the shield, or without one run across the line of fire, for one volley at most."""
    end, last = player.status.tick + VOLLEY, player.position
    while player.status.tick < end and can_avoid_arrow(player) and not until():
        archers = about_to_shoot(player)
        if has_shield(player):
            yield from raise_shield(player, archers)
        else:
            steps = footwork.sidesteps(player, archers[0])
            onward = max((2 * math.dist(at, last) - math.dist(at, archers[0].at), at) for at in steps)[1]
            last = player.position
            yield from player.do(Move(onward, sprint=True))
