"""A blaze's bursts of small fireballs."""

import math

from gitm.game import timing
from gitm.world.embedded.entities.attacks.attack import MobAttack
from gitm.world.embedded.entities.mob import Mob
from gitm.world.embedded.levels.grid import Occupant

TICKS_PER_BLOCK = 8  # ticks in which it rises or sinks a block
HOVERS = (-7.4, 6.4)  # blocks above its target; those near the middle are likelier
HOLDS_HEIGHT = 100  # ticks


class Volleys(MobAttack):
    """Hovers about its target's height and comes no nearer. It flares up, shoots three times, and rests."""

    def act(self, mob: Mob, body: Occupant, distance: float) -> int:
        now = self._level.world.tick
        if now >= mob.next_leap:
            self._hover(mob, body)
        if now >= mob.next_blow and distance < timing.BLAZE_REACH:
            mob.next_blow = now + mob.row.cooldown
            body.attacked(mob.row.damage, mob.row, mob.at)
        elif now >= mob.next_blow and distance < math.inf:
            self._go_on(mob, body)
        return min(TICKS_PER_BLOCK, mob.next_blow - now) if mob.next_blow > now else TICKS_PER_BLOCK // 2

    def idle(self, mob: Mob, body: Occupant) -> bool:
        mob.shots, mob.drawing = 0, False
        return any([self._moves.glide(mob, body, (0, -1, 0)) for _ in range(2)])  # noqa: C419

    def _go_on(self, mob: Mob, body: Occupant) -> None:
        """Take the next step of its round."""
        world = self._level.world
        if not mob.drawing:
            mob.drawing, pause = True, timing.BLAZE_FLARES
        elif mob.shots < timing.VOLLEY:
            self._projectiles.fireballs.shoot_small(mob, body)
            mob.shots, pause = mob.shots + 1, timing.BLAZE_RELOADS
        else:
            mob.drawing, mob.shots, pause = False, 0, timing.BLAZE_RESTS
        mob.next_blow = world.tick + pause
        mob.show(world.tick)
        world.alert()

    def _hover(self, mob: Mob, body: Occupant) -> None:
        now = self._level.world.tick
        if now >= mob.next_strafe:
            mob.next_strafe, mob.hovers = now + HOLDS_HEIGHT, round(self._luck.triangular(*HOVERS))
        if gap := body.position[1] + mob.hovers - mob.at[1]:
            self._moves.glide(mob, body, (0, 1 if gap > 0 else -1, 0))
        mob.next_leap = now + TICKS_PER_BLOCK
