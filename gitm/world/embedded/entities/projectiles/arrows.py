"""Arrows and tridents in flight. Speeds are in blocks a tick."""

import math

from gitm.game.arrow_arcs import DRAG, GRAVITY, LONGEST_FLIGHT, LOOSED_AT, PLAYER_SPEED, Arc, arc_to
from gitm.game.hitboxes import Vector, first_containing
from gitm.game.palette import Position
from gitm.world.embedded.entities.mob import Mob
from gitm.world.embedded.entities.projectiles.ballistics import MARGIN, Ballistics, Projectile
from gitm.world.embedded.levels.grid import Occupant
from gitm.world.embedded.levels.inventory import Slot

MOB_SPEED = 1.6
DRAG_IN_WATER = 0.6  # water does not slow a trident
SCATTER = 0.0172275  # the most that one point of inaccuracy adds to each axis of the direction
MOB_INACCURACY = {"peaceful": 14, "easy": 10, "normal": 6, "hard": 2}  # a player's is 1
MOB_LOFT = 0.2  # a mob aims so much higher for each block of range
ARROW_DAMAGE = 2  # for each block a tick of its speed
MOB_BONUS = {"peaceful": 0, "easy": 0.11, "normal": 0.22, "hard": 0.33}  # on top of that, give or take the spread
MOB_SPREAD = 0.57425
LEADS = 3  # estimates of where a moving target will be, each from the last


class Arrows(Ballistics):
    """Launches arrows and tridents, and deals their damage."""

    def shoot_at_player(self, mob: Mob, body: Occupant) -> None:
        """Aim as the game's mobs do: at where the player is now, a third of the way up, and roughly for gravity."""
        dx, dy, dz = (there - here for here, there in zip(mob.at, body.position, strict=True))
        aim = dx, dy + 0.6 - LOOSED_AT + MOB_LOFT * math.hypot(dx, dz), dz
        self._launch(mob, mob.at, aim, MOB_SPEED, MOB_INACCURACY[self._level.world.difficulty])

    def shoot_at_point(self, body: Occupant, point: Vector, velocity: Vector = (0, 0, 0)) -> None:
        """Loose a fully drawn arrow at a point, allowing for gravity, drag and the point's steady motion."""
        (x, y, z), ticks = body.position, 0.0
        for _ in range(LEADS if any(velocity) else 1):
            dx, rise, dz = (
                at + ticks * pace - bow
                for at, pace, bow in zip(point, velocity, (x + 0.5, y + LOOSED_AT, z + 0.5), strict=True)
            )
            across = math.hypot(dx, dz)
            ticks, climb, _sink = arc_to(across, rise) or Arc(ticks, max(across, rise), 0)  # as far as it will go
        self._launch(body, body.position, (dx, climb, dz), PLAYER_SPEED, 1)

    def _launch(self, shooter: Mob | Occupant, feet: Position, aim: Vector, speed: float, inaccuracy: int) -> None:
        length, most = math.hypot(*aim) or 1, SCATTER * inaccuracy
        vx, vy, vz = ((part / length + self._luck.triangular(-most, most)) * speed for part in aim)
        start = feet[0] + 0.5, feet[1] + LOOSED_AT, feet[2] + 0.5
        self._release(Projectile(shooter, feet, start, (vx, vy, vz), self._level.world.tick + LONGEST_FLIGHT))

    def _land(self, projectile: Projectile, cell: Position) -> None:
        if not isinstance(projectile.shooter, Mob):  # only a player's arrow can be picked up
            self._level.item_entities.drop(Slot.new(self._level.facts, "arrow", 1), cell)

    def _fly_on(self, projectile: Projectile, cell: Position) -> None:
        is_slowed = self._level.block(cell).shape == "water" and not _is_trident(projectile)
        drag, (vx, vy, vz) = DRAG_IN_WATER if is_slowed else DRAG, projectile.velocity
        projectile.velocity = vx * drag, vy * drag - GRAVITY, vz * drag

    def _hit(self, projectile: Projectile, target: Mob | Occupant, speed: float) -> None:
        shooter = projectile.shooter
        if isinstance(shooter, Mob):
            bonus = MOB_BONUS[self._level.world.difficulty] + self._luck.triangular(-MOB_SPREAD, MOB_SPREAD)
            damage = shooter.row.damage if _is_trident(projectile) else math.ceil(speed * (ARROW_DAMAGE + bonus))
            if isinstance(target, Mob):
                self._hurt(target, damage, None)
            else:
                target.attacked(damage, shooter.row, projectile.origin)
        elif isinstance(target, Mob) and not target.perched:
            damage = math.ceil(speed * ARROW_DAMAGE)
            damage += self._luck.randint(0, damage // 2 + 1)  # a full draw is critical
            if target.on_hurt:
                target.on_hurt(damage, shooter, first_containing(target.hitboxes, projectile.at, MARGIN))
            else:
                self._hurt(target, damage, shooter)
            if target.id not in self._present:
                shooter.note_late_kill(target.row.name)


def _is_trident(projectile: Projectile) -> bool:
    return isinstance(projectile.shooter, Mob) and projectile.shooter.row.projectile == "trident"
