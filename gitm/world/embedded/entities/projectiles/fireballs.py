"""The fireballs of blazes, which set on fire, and of ghasts, which explode and can be struck back."""

import math
from functools import cached_property

from gitm.game import timing
from gitm.game.arrow_arcs import LONGEST_FLIGHT
from gitm.game.hitboxes import Vector, cell_of
from gitm.game.palette import Position
from gitm.world.embedded.entities.mob import Mob
from gitm.world.embedded.entities.projectiles.ballistics import Ballistics, Projectile
from gitm.world.embedded.levels.grid import Occupant
from gitm.world.volume import RANGE

SMALL_DAMAGE, BURNS = 5, 100  # of a small one's hit, and the ticks of fire after it
SCATTER = 1.1485  # the most blocks by which a small one is aimed aside, at a range of one; it grows as the root
GHAST = "ghast"
DAMAGE, POWER = 6, 1  # of a large one's hit, and of its blast
RETURNED = 1000  # the damage to a ghast of one that was struck back
STANDS_OFF = 0.6  # blocks from whom it hits to the centre of its blast
STRUCK_SPEED = 1.0
CHEST = 0.9  # how far above a player's feet mobs aim
WARNING = 16  # blocks from a player, within which a large one's flight wakes the agent


class Fireballs(Ballistics):
    """Launches fireballs, which fly straight and gather speed."""

    @cached_property
    def _large(self) -> dict[int, Projectile]:
        """Those in flight, by the id of what stands for each among the mobs."""
        return {}

    def shoot_small(self, mob: Mob, body: Occupant) -> None:
        most = SCATTER * math.sqrt(math.dist(mob.at, body.position))
        dx, dy, dz = (there - here for here, there in zip(mob.at, body.position, strict=True))
        aim = dx + self._luck.triangular(-most, most), dy, dz + self._luck.triangular(-most, most)
        self._launch(mob, _over(mob.at, CHEST + 0.5), aim)

    def shoot_large(self, mob: Mob, body: Occupant) -> None:
        start = _over(mob.at, mob.row.height / 2 + 0.5)
        row = self._level.facts.mobs["fireball"]
        shown = Mob(self._level.world.new_mob_id(), row, cell_of(*start), row.health, still=True)
        shown.show(self._level.world.tick)
        self._present[shown.id] = shown
        self._large[shown.id] = self._launch(mob, start, _from(start, _over(body.position, CHEST)), shown)

    def is_one(self, mob: Mob) -> bool:
        return mob.id in self._large

    def strike_back(self, shown: Mob, by: Occupant) -> None:
        """Send a fireball toward where its ghast is now. It is the player's from then on."""
        projectile = self._large[shown.id]
        if isinstance(ghast := projectile.shooter, Mob):
            aim = _from(projectile.at, _over(ghast.at, ghast.row.height / 2))
            projectile.shooter, projectile.velocity = by, _scaled(aim, STRUCK_SPEED)
            projectile.lost_at = self._level.world.tick + LONGEST_FLIGHT

    def _launch(self, mob: Mob, start: Vector, aim: Vector, shown: Mob | None = None) -> Projectile:
        velocity, lost_at = _scaled(aim, timing.FIREBALL_THRUST), self._level.world.tick + LONGEST_FLIGHT
        self._release(projectile := Projectile(mob, mob.at, start, velocity, lost_at, shown))
        return projectile

    def _fly_on(self, projectile: Projectile, cell: Position) -> None:
        level, velocity = self._level, projectile.velocity
        projectile.velocity = _scaled(velocity, timing.fireball_speed_after(math.hypot(*velocity)))
        distance = min((math.dist(cell, body.position) for body in level.bodies), default=math.inf)
        if distance > RANGE:  # no terrain is made for it
            projectile.lost_at = level.world.tick
        if shown := projectile.shown:
            shown.at = cell
            shown.show(level.world.tick)
            if level.world.tick >= projectile.lost_at:
                self._remove(shown)
            elif distance < WARNING:
                level.world.alert()

    def _land(self, projectile: Projectile, cell: Position) -> None:
        if projectile.shown:
            self._burst(projectile.shown, cell)
        else:
            self._level.set_fire(cell)

    def _hit(self, projectile: Projectile, target: Mob | Occupant, speed: float) -> None:
        shooter, shown = projectile.shooter, projectile.shown
        if not isinstance(target, Mob):
            assert isinstance(shooter, Mob)
            damage, burns = (DAMAGE, 0) if shown else (SMALL_DAMAGE, BURNS)
            target.attacked(damage, shooter.row, projectile.origin, burns=burns)
        elif isinstance(shooter, Mob):
            self._hurt(target, 0 if target.row.fireproof else DAMAGE if shown else SMALL_DAMAGE, None)
        else:
            is_a_ghast = target.row.name == GHAST
            self._hurt(target, RETURNED if is_a_ghast else 0 if target.row.fireproof else DAMAGE, shooter)
            if target.id not in self._present:
                shooter.note_late_kill(target.row.name)
        if shown:
            short_of_it = cell_of(*_from(_scaled(projectile.velocity, STANDS_OFF), projectile.at))
            self._burst(shown, short_of_it)

    def _burst(self, shown: Mob, cell: Position) -> None:
        self._remove(shown)
        self._level.explode(cell, POWER, GHAST, fire=True)

    def _remove(self, shown: Mob) -> None:
        self._present.pop(shown.id, None)
        del self._large[shown.id]


def _over(feet: Position, height: float) -> Vector:
    return feet[0] + 0.5, feet[1] + height, feet[2] + 0.5


def _from(start: Vector, end: Vector) -> Vector:
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]


def _scaled(vector: Vector, length: float) -> Vector:
    factor = length / (math.hypot(*vector) or 1)
    return vector[0] * factor, vector[1] * factor, vector[2] * factor
