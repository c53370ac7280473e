"""A magma cube's jumps, and the harm of touching it."""

import math

from gitm.world.embedded.entities.attacks.attack import MobAttack
from gitm.world.embedded.entities.mob import Mob
from gitm.world.embedded.levels.grid import Occupant

HEAT = 2  # the damage that does not depend on its size
CONTACT_RANGE = 1.1  # blocks, and one more for the largest
LONGEST_JUMP = 4  # blocks
ON_THE_GROUND = (13, 40)  # ticks between two jumps
TICKS_PER_BLOCK = 5  # ticks for a block of a jump


class Leaping(MobAttack):
    """Jumps straight at its target, and finds no way round a wall."""

    def act(self, mob: Mob, body: Occupant, distance: float) -> int:
        now, row = self._level.world.tick, mob.row
        if now >= mob.next_leap:
            if not mob.steps_left:
                dx, _, dz = self._moves.away(mob, body)
                mob.steps_left, mob.heading = round(LONGEST_JUMP * mob.scale), (-dx, 0, -dz)
            mob.steps_left = mob.steps_left - 1 if self._moves.leap(mob, body, mob.heading) else 0
            mob.next_leap = now if mob.steps_left else now + self._luck.randint(*ON_THE_GROUND)
        if (
            now >= mob.next_blow
            and distance < math.inf
            and math.dist(mob.at, body.position) <= CONTACT_RANGE + mob.scale
        ):
            mob.next_blow = now + row.cooldown
            body.attacked((row.damage - HEAT) * mob.scale + HEAT, row, mob.at)
        return TICKS_PER_BLOCK
