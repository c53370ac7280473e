"""The dragon's fireballs, and the clouds of its breath."""

import math

from gitm.game import timing
from gitm.game.arrow_arcs import LONGEST_FLIGHT
from gitm.game.dimensions import end
from gitm.game.hitboxes import Hitbox, Vector, cell_of
from gitm.game.palette import Position
from gitm.world.embedded.entities.mob import Mob
from gitm.world.embedded.entities.mob_manager import MobManager
from gitm.world.embedded.entities.projectiles.ballistics import Ballistics, Projectile
from gitm.world.embedded.levels.grid import Occupant
from gitm.world.embedded.levels.level import EmbeddedLevel

DRAWN_WITHIN = 4  # blocks from where it bursts, within which its cloud forms on a player
CLOUD_HEIGHT, PULSE = 0.5, 5
HARMLESS_FOR = HARMS_EVERY = 20  # ticks
BREATH_TICKS, BREATH_STRENGTH = 190, 0.5  # the share of the damage of a fireball's cloud


class Breath(Ballistics):
    """Flies the fireballs, which do no harm of their own, and has the clouds grow, do harm and go."""

    def __init__(self, level: EmbeddedLevel, mobs: MobManager, dragon: Mob) -> None:
        super().__init__(level, mobs.present, mobs.rng, mobs.hurt)
        self._mobs, self._dragon = mobs, dragon

    def spit(self, start: Vector, toward: Vector) -> None:
        """Launch a fireball, which gathers speed along a straight line."""
        scale = timing.fireball_speed_after(timing.FIREBALL_THRUST) / (math.dist(start, toward) or 1)
        vx, vy, vz = ((there - here) * scale for here, there in zip(start, toward, strict=True))
        lost_at = self._level.world.tick + LONGEST_FLIGHT
        self._release(Projectile(self._dragon, cell_of(*start), start, (vx, vy, vz), lost_at))

    def breathe(self, x: float, y: float, z: float) -> Mob:
        """Lay a cloud on the ground below a point."""
        ground = self._level.floor_under(cell_of(x, y, z), through_liquid=False)[1]
        return self._lay((x, ground, z), (end.BREATH_RADIUS, end.BREATH_RADIUS), BREATH_TICKS, BREATH_STRENGTH)

    def _fly_on(self, projectile: Projectile, cell: Position) -> None:
        vx, vy, vz = projectile.velocity
        speed = math.hypot(vx, vy, vz)
        gain = timing.fireball_speed_after(speed) / speed
        projectile.velocity = vx * gain, vy * gain, vz * gain

    def _hit(self, projectile: Projectile, target: Mob | Occupant, speed: float) -> None:
        self._land(projectile, cell_of(*projectile.at))

    def _land(self, projectile: Projectile, cell: Position) -> None:
        near = (body.position for body in self._level.bodies if math.dist(body.position, cell) < DRAWN_WITHIN)
        x, y, z = next(near, cell)
        self._lay((x + 0.5, y, z + 0.5), end.CLOUD_RADII, end.CLOUD_TICKS, 1)

    def _lay(self, at: Vector, radii: tuple[float, float], ticks: int, strength: float) -> Mob:
        world, present = self._level.world, self._present
        cloud, laid_at = self._mobs.summon(end.CLOUD, cell_of(*at)), world.tick
        cloud.still, cloud.on_hurt = True, _ignore
        next_harm: dict[str, int] = {}

        def linger() -> None:
            if (age := world.tick - laid_at) >= ticks or cloud.id not in present:
                present.pop(cloud.id, None)
                return
            cloud.hitboxes = (Hitbox(*at, radii[0] + (radii[1] - radii[0]) * age / ticks, CLOUD_HEIGHT),)
            cloud.show(world.tick)
            for body in [body for body in self._level.bodies if cloud.hitboxes[0].engulfs(body.position)]:
                world.alert()
                if age >= next_harm.get(body.username, HARMLESS_FOR):
                    next_harm[body.username] = age + HARMS_EVERY
                    body.attacked(strength * cloud.row.damage, cloud.row, cloud.at)
            world.after(PULSE, linger)

        linger()
        return cloud


def _ignore(*blow: object) -> None:
    """Take no harm, as a cloud does."""
