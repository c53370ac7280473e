"""What the dragon does to the players and blocks that it touches."""

import math

import numpy as np

from gitm.game.dimensions import end
from gitm.game.hitboxes import Hitbox, Vector, cell_of
from gitm.game.palette import MIN_Y, Position, shifted
from gitm.world.embedded.entities.mob import Mob
from gitm.world.embedded.levels.grid import Occupant
from gitm.world.embedded.levels.level import EmbeddedLevel

WING_STRENGTH = 0.5  # the share of its head's damage
PUSH_AWAY, PUSH_UP = 4, 0.2  # blocks a tick, in each tick and from each wing; the first is divided by the distance
GRAVITY, VERTICAL_DRAG, DRAG = 0.08, 0.98, 0.91  # on a player in the air
JUMP_SPEED = 0.42  # blocks a tick; a lesser push is lost in the knockback
SPAN = 16  # blocks from its middle, beyond which it touches nobody
WARNS_WITHIN, WARNS_EVERY = 24, 3  # blocks, and ticks between the chances that a player has to react
PASSED = ("air", "cave_air", "void_air", "fire", "soul_fire", "light")
UNBROKEN = (
    "barrier", "bedrock", "crying_obsidian", "end_gateway", "end_portal", "end_portal_frame", "end_stone",
    "iron_bars", "obsidian", "reinforced_deepslate", "respawn_anchor",
)  # fmt: skip
NOTHING, ROCK, BROKEN = range(3)


class Collisions:
    """Strikes and throws players, and breaks blocks.

    As in the game, the wings' push builds up for as long as a player is under them, and the next wound lets it loose.
    """

    def __init__(self, level: EmbeddedLevel) -> None:
        self._level = level
        self._pushes: dict[str, Vector] = {}  # by player
        self._effects = np.full(len(level.palette.blocks), BROKEN, dtype=np.uint8)
        for names, effect in ((PASSED, NOTHING), (UNBROKEN, ROCK)):
            self._effects[level.palette.mask(name for name in names if name in level.palette.ids)] = effect

    def strike(self, dragon: Mob, *, is_reeling: bool) -> None:
        """Let the wings and the head act for one tick. They do not while the dragon reels from a blow."""
        level = self._level
        for body in [] if level.world.difficulty == "peaceful" else list(level.bodies):
            feet, (vx, vy, vz) = body.position, self._pushes.pop(body.username, (0, 0, 0))
            if not (dragon.perched or level.world.tick % WARNS_EVERY) and math.dist(feet, dragon.at) < WARNS_WITHIN:
                level.world.alert()
            if not is_reeling and math.dist(feet, dragon.at) < SPAN:
                wings = sum(box.touches(feet) for box in end.wing_sweeps(dragon.hitboxes))
                dx, dz = feet[0] + 0.5 - dragon.hitboxes[end.BODY].x, feet[2] + 0.5 - dragon.hitboxes[end.BODY].z
                away = wings * PUSH_AWAY / max(0.1, dx * dx + dz * dz)
                vx, vy, vz = vx + away * dx, vy + wings * PUSH_UP, vz + away * dz
                if any(box.touches(feet) for box in end.bites(dragon.hitboxes)):
                    body.attacked(dragon.row.damage, dragon.row, dragon.at)
                elif wings and not dragon.perched:
                    body.attacked(WING_STRENGTH * dragon.row.damage, dragon.row, dragon.at)
            if vy > JUMP_SPEED and 0 <= level.world.tick - body.hurt_at <= 1 and body in level.bodies:
                self._throw(body, (vx / 2, vy, vz / 2))  # the knockback halves what is sideways
            elif vy > GRAVITY:
                self._pushes[body.username] = vx * DRAG, (vy - GRAVITY) * VERTICAL_DRAG, vz * DRAG

    def _throw(self, body: Occupant, velocity: Vector) -> None:
        """Put a player where its flight comes down, at the height of its peak, to fall from there."""
        level, (vx, vy, vz) = self._level, velocity
        x, y, z = body.position[0] + 0.5, float(body.position[1]), body.position[2] + 0.5
        peak = y
        while y > level.type.floor and (vy > 0 or self._has_room(cell_of(x, y + vy, z))):
            if self._has_room(cell_of(x, y + vy, z)):
                y += vy
            else:
                vy = 0
            if self._has_room(cell_of(x + vx, y, z + vz)):
                x, z = x + vx, z + vz
            else:
                vx = vz = 0
            peak, vx, vy, vz = max(peak, y), vx * DRAG, (vy - GRAVITY) * VERTICAL_DRAG, vz * DRAG
        at = cell_of(x, y, z)
        while at[1] + 1 <= peak and self._has_room(shifted(at, 0, 1, 0)):
            at = shifted(at, 0, 1, 0)
        body.throw_to(at)

    def _has_room(self, feet: Position) -> bool:
        return not (self._level.is_solid(feet) or self._level.is_solid(shifted(feet, 0, 1, 0)))

    def break_blocks(self, box: Hitbox) -> bool:
        """Clear a box of all that the dragon can break, which drops nothing. Return whether other blocks are in it."""
        level, is_in_rock = self._level, False
        x0, y0, z0 = cell_of(box.x - box.radius, max(box.y, MIN_Y), box.z - box.radius)
        x1, y1, z1 = cell_of(box.x + box.radius, box.y + box.height, box.z + box.radius)
        for west in range(x0 & ~15, x1 + 1, 16):
            for north in range(z0 & ~15, z1 + 1, 16):
                x, z, cells = max(x0, west), max(z0, north), level.blocks.chunk((west >> 4, north >> 4))
                inside = cells[x - west : x1 + 1 - west, z - north : z1 + 1 - north, y0 - MIN_Y : y1 + 1 - MIN_Y]
                if np.count_nonzero(effects := self._effects.take(inside)):
                    is_in_rock |= ROCK in effects
                    for dx, dz, dy in np.argwhere(effects == BROKEN).tolist():
                        level.set_block((x + dx, y0 + dy, z + dz), "air")
        return is_in_rock
