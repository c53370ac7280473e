"""Blows at close quarters."""

from gitm.game import timing
from gitm.world.embedded.entities.attacks.attack import MobAttack
from gitm.world.embedded.entities.mob import Mob
from gitm.world.embedded.levels.grid import Occupant


class Melee(MobAttack):
    """Strikes a player who is within reach."""

    def act(self, mob: Mob, body: Occupant, distance: float) -> int:
        if distance > timing.MOB_REACH:
            return 0
        damage = mob.row.damage * mob.scale
        is_harmless = mob.row.splits and damage <= 1  # the smallest slime
        if self._level.world.tick >= mob.next_blow and not is_harmless:
            mob.next_blow = self._level.world.tick + mob.row.cooldown
            body.attacked(damage, mob.row, mob.at)
        return 5
