"""A creeper's fuse and blast."""

from gitm.game import timing
from gitm.world.embedded.entities.attacks.attack import MobAttack
from gitm.world.embedded.entities.mob import Mob
from gitm.world.embedded.levels.grid import Occupant

FUSE_OUT = 7  # blocks from the player, beyond which the fuse goes out
POWER = 3


class Exploding(MobAttack):
    """Lights a fuse near a player, and explodes unless the player gets away."""

    def act(self, mob: Mob, body: Occupant, distance: float) -> int:
        lit = distance <= (FUSE_OUT if mob.fuse else timing.FUSE_RANGE)
        if mob.fuse >= timing.FUSE:
            del self._present[mob.id]
            self._level.explode(mob.at, POWER, mob.row.name)
        elif lit or mob.fuse:
            mob.fuse += 5 if lit else -5
            mob.show(self._level.world.tick)
        return 5 if mob.fuse else 0
