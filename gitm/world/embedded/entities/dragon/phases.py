"""What the dragon means to do: circle, strafe, land, breathe, charge, take off or die."""

import math
from enum import Enum, auto
from random import Random

from gitm.game.dimensions import end
from gitm.game.hitboxes import Hitbox, Vector, eye_of
from gitm.game.palette import SOLID, Position
from gitm.world.embedded.entities.dragon.arena import surface
from gitm.world.embedded.entities.dragon.breath import Breath
from gitm.world.embedded.entities.dragon.flight import DragonFlight
from gitm.world.embedded.entities.dragon.waypoints import OUTER, Waypoints
from gitm.world.embedded.levels.grid import BlockGrid, Occupant
from gitm.world.long_lines import long_line_is_clear

ARRIVED, LOST = 10, 150  # blocks from a goal, within and beyond which it takes the next
ABOVE_WAYPOINT = 20  # the most blocks
TURNS_BACK = 1 / 8  # at each waypoint
SPITS_WITHIN, ON_TARGET, SPIT_TICKS = 64, math.radians(9.5), 5
SEES_FROM = 6.8  # blocks above its belly
NOTICE_HEIGHT = 10  # blocks above or below its perch
NOTICE_TICKS, ROAR_TICKS, INHALE_TICKS, BREATHE_TICKS, OVERSHOOT = 25, 40, 10, 200, 10
BREATHS = 4  # on one perch
FAR_POINT = 40, 105  # the radius and the y of the point by which it chooses where to come in from, or to leave for


class Phase(Enum):
    """The phases, as the game has them."""

    CIRCLING = auto()
    STRAFING = auto()
    APPROACHING = auto()
    LANDING = auto()
    SCANNING = auto()
    ROARING = auto()
    BREATHING = auto()
    TAKING_OFF = auto()
    CHARGING = auto()  # at where the player stood
    OVERSHOOTING = auto()  # the end of a charge
    DYING = auto()


PERCHED = (Phase.SCANNING, Phase.ROARING, Phase.BREATHING)
STEEPEST = {Phase.LANDING: 1.5, Phase.CHARGING: 3, Phase.OVERSHOOTING: 3, Phase.DYING: 3}
USUAL_STEEPEST = 0.6


class Phases:
    """Chooses the dragon's goal in each tick, and flies it there. Each phase has a method of its name."""

    def __init__(self, level: BlockGrid, flight: DragonFlight, breath: Breath, rng: Random, crystals: int) -> None:
        self._level, self._flight, self._breath, self._luck = level, flight, breath, rng
        self._waypoints = Waypoints(level)
        self._crystals = crystals
        self.phase = Phase.CIRCLING
        self._ticks = 0  # in this phase
        self._goal: Vector | None = None
        self._way: list[Position] = []  # after the goal
        self._turn = -1  # which way it circles
        self._prey: Occupant | None = None
        self._breaths = 0

    @property
    def is_perched(self) -> bool:
        return self.phase in PERCHED

    @property
    def has_arrived(self) -> bool:
        return self._goal is not None and not ARRIVED <= math.dist(self._goal, self._flight.at) <= LOST

    def begin(self, phase: Phase, goal: Vector | None = None) -> None:
        self.phase, self._goal, self._way, self._ticks = phase, goal, [], 0

    def tick(self) -> None:
        self._ticks += 1
        getattr(self, f"_{self.phase.name.lower()}")()
        if self._goal:
            steepest = STEEPEST.get(self.phase, USUAL_STEEPEST)
            self._flight.fly(self._goal, steepest, turns_tightly=self.phase is Phase.LANDING)

    def crystal_destroyed(self, by: Occupant) -> None:
        self._crystals -= 1
        self._waypoints.keeps_inside = not self._crystals
        if self.phase is Phase.CIRCLING and by in self._players():
            self._strafe(by)

    def _players(self) -> list[Occupant]:
        return [] if self._level.world.difficulty == "peaceful" else self._level.bodies

    def _perch(self) -> Vector:
        return 0.5, float(surface(self._level, 0, 0)), 0.5

    def _nearest_player(self, to: Vector) -> Occupant | None:
        return min(self._players(), key=lambda body: math.dist(body.position, to), default=None)

    def _head(self) -> Hitbox:
        return self._flight.hitboxes(is_perched=self.is_perched)[end.HEAD]

    def _sees(self, body: Occupant, within: float) -> bool:
        level, (x, y, z) = self._level, self._flight.at
        return math.dist(body.position, (x, y, z)) <= within and long_line_is_clear(
            level.blocks.chunk, level.palette.flags, SOLID, (x, y + SEES_FROM, z), eye_of(body.position)
        )

    def _follow(self, way: list[Position]) -> None:
        if way:
            (x, y, z), *self._way = way
            self._goal = x, y + ABOVE_WAYPOINT * self._luck.random(), z

    def _way_to(self, point: Vector) -> list[Position]:
        return self._waypoints.way(self._flight.at, self._waypoints.nearest(point))

    def _circling(self) -> None:
        if self._goal and not self.has_arrived:
            return
        if self._goal and not self._way and self._changes_phase():
            return
        while not self._way:
            self._way = self._way_round()
        self._follow(self._way)

    def _way_round(self) -> list[Position]:
        """Return the way to the next waypoint of the ring, or now and then across it, to circle the other way."""
        goal = self._waypoints.nearest(self._flight.at)
        if self._luck.random() < TURNS_BACK:
            self._turn, goal = -self._turn, goal + OUTER // 2
        return self._waypoints.way(self._flight.at, (goal + self._turn) % OUTER)

    def _changes_phase(self) -> bool:
        """At the end of a way, land or strafe by the game's odds, which grow as the crystals go."""
        roll = self._luck.randrange
        if not roll(self._crystals + 3):
            self.begin(Phase.APPROACHING)
        elif body := self._nearest_player(perch := self._perch()):
            remoteness = int(math.dist(body.position, perch) ** 2 / 512)
            if not roll(remoteness + 2) or not roll(self._crystals + 2):
                self._strafe(body)
        return self.phase is not Phase.CIRCLING

    def _strafe(self, body: Occupant) -> None:
        self.begin(Phase.STRAFING)
        self._prey = body
        self._follow([*self._way_to(body.position), body.position])

    def _strafing(self) -> None:
        if (body := self._prey) is None or body not in self._players():
            self.begin(Phase.CIRCLING)
            return
        x, y, z = body.position[0] + 0.5, body.position[1], body.position[2] + 0.5
        if not self._way:
            self._goal = x, y, z
        if self.has_arrived:
            self._follow(self._way or self._way_round())
        is_facing = self._ticks >= SPIT_TICKS and abs(self._flight.error((x, y, z))) < ON_TARGET
        if is_facing and self._sees(body, SPITS_WITHIN):
            head = self._head()
            self._breath.spit((head.x, head.y + 1, head.z), (x, y + 0.9, z))
            self.begin(Phase.CIRCLING)

    def _approaching(self) -> None:
        """Come in from the side opposite the nearest player."""
        if not self._goal:
            x, _, z = body.position if (body := self._nearest_player(self._perch())) else (-1, 0, 0)
            self._way = self._way_to(_far_point(math.atan2(-z, -x)))
        elif not self.has_arrived:
            return
        if self._way:
            self._follow(self._way)
        else:
            self.begin(Phase.LANDING, self._perch())

    def _landing(self) -> None:
        if self._goal and math.dist(self._goal, self._flight.at) < 1:
            self._breaths = 0
            self.begin(Phase.SCANNING)

    def _scanning(self) -> None:
        at = self._flight.at
        level_with_it = (body for body in self._players() if abs(body.position[1] - at[1]) <= NOTICE_HEIGHT)
        if near := next((body for body in level_with_it if self._sees(body, end.NOTICES_WITHIN)), None):
            eye = eye_of(near.position)
            if self._ticks > NOTICE_TICKS:
                self.begin(Phase.ROARING)
            elif abs(self._flight.error(eye)) > ON_TARGET:
                head = self._head()
                self._flight.turn_on_perch(eye, math.hypot(eye[0] - head.x, eye[2] - head.z))
        elif self._ticks >= end.PERCH_PATIENCE:
            if prey := next((body for body in self._players() if self._sees(body, LOST)), None):
                self.begin(Phase.CHARGING, prey.position)
            else:
                self.begin(Phase.TAKING_OFF)

    def _roaring(self) -> None:
        if self._ticks > ROAR_TICKS:
            self._breaths += 1
            self.begin(Phase.BREATHING)

    def _breathing(self) -> None:
        if self._ticks == INHALE_TICKS:
            x, z = end.breath_centre(self._flight.hitboxes(is_perched=True))
            self._breath.breathe(x, self._head().y, z)
        elif self._ticks >= BREATHE_TICKS:
            self.begin(Phase.TAKING_OFF if self._breaths >= BREATHS else Phase.SCANNING)

    def _taking_off(self) -> None:
        if not self._goal:
            point = _far_point(self._flight.heading)
            self._follow(self._way_to(point) or [(round(point[0]), round(point[1]), round(point[2]))])
        elif math.dist(self._flight.at, self._perch()) > ARRIVED:
            self.begin(Phase.CIRCLING)

    def _charging(self) -> None:
        if self.has_arrived:
            self.begin(Phase.OVERSHOOTING, self._goal)

    def _overshooting(self) -> None:
        if self._ticks >= OVERSHOOT:
            self.begin(Phase.CIRCLING)

    def _dying(self) -> None:
        self._goal = self._goal or self._perch()


def _far_point(bearing: float) -> Vector:
    radius, y = FAR_POINT
    return radius * math.cos(bearing), y, radius * math.sin(bearing)
