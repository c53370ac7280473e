"""How the dragon moves: it always flies forward, turns with a lag, and climbs and sinks slowly."""

import math
from dataclasses import dataclass

from gitm.game.dimensions.end import dragon_hitboxes
from gitm.game.hitboxes import Hitbox, Vector

THRUST, LIFT, VERTICAL_DRAG = 0.06, 0.01, 0.91  # blocks a tick, in each tick
SHARPEST = math.radians(50)  # of an error in its heading, no more than this counts
IN_ROCK = 0.8  # the share of its speed that it keeps inside what it cannot break


@dataclass(slots=True)
class DragonFlight:
    """The dragon's place and motion. Angles are in radians, from x toward z."""

    at: Vector
    heading: float
    velocity: Vector = (0.0, 0.0, 0.0)
    spin: float = 0
    is_in_rock: bool = False

    def error(self, toward: Vector) -> float:
        """Return the angle by which it would have to turn to face a point."""
        bearing = math.atan2(toward[2] - self.at[2], toward[0] - self.at[0])
        return math.remainder(bearing - self.heading, math.tau)

    def fly(self, goal: Vector, steepest: float, *, turns_tightly: bool) -> None:
        """Move for one tick. The further a goal is above or below for its distance, the faster it climbs or sinks."""
        (x, y, z), (vx, vy, vz) = self.at, self.velocity
        dx, dy, dz = goal[0] - x, goal[1] - y, goal[2] - z
        distance = math.hypot(dx, dy, dz) or 1
        vy += LIFT * max(-steepest, min(steepest, dy / (math.hypot(dx, dz) or 1)))
        length = math.hypot(1, vy)
        fx, fy, fz = math.cos(self.heading) / length, vy / length, math.sin(self.heading) / length
        agility = 1 if turns_tightly else 0.7 / (1 + math.hypot(vx, vz)) ** 2
        self.spin = 0.8 * self.spin + agility * max(-SHARPEST, min(SHARPEST, self.error(goal)))
        self.heading += self.spin / 10
        on_course = max(0, (fx * dx + fy * dy + fz * dz) / distance + 0.5) / 1.5
        thrust = THRUST * (1 - (1 - on_course) * 2 / (distance * distance + 1))
        vx, vz = vx + thrust * math.cos(self.heading), vz + thrust * math.sin(self.heading)
        pace = IN_ROCK if self.is_in_rock else 1
        self.at = x + pace * vx, y + pace * vy, z + pace * vz
        glide = 0.875 + 0.075 * (fx * vx + fy * vy + fz * vz) / (math.hypot(vx, vy, vz) or 1)
        self.velocity = vx * glide, vy * VERTICAL_DRAG, vz * glide

    def turn_on_perch(self, toward: Vector, from_head: float) -> None:
        """Turn for one tick toward a point that is so far from its head. It turns faster to what is near."""
        error = max(-2 * SHARPEST, min(2 * SHARPEST, self.error(toward)))
        self.spin = 0.8 * self.spin + 0.7 * error / (1 + from_head) ** 2
        self.heading += self.spin

    def hitboxes(self, *, is_perched: bool) -> tuple[Hitbox, ...]:
        return dragon_hitboxes(self.at, self.heading, is_perched=is_perched)
