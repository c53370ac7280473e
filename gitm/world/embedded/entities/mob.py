"""One mob."""

from collections.abc import Callable
from dataclasses import dataclass, field

from gitm.game.hitboxes import Hitbox, Vector
from gitm.game.palette import Position
from gitm.game.rows import MobType
from gitm.world.body import Creature
from gitm.world.embedded.levels.grid import Occupant


@dataclass(eq=False, slots=True)
class Mob:
    """Holds the state of one living mob."""

    id: int
    row: MobType
    at: Position
    health: float
    scale: float = 1  # of one that splits: 1, a half or a quarter
    still: bool = False  # it does not wander
    target: Occupant | None = None  # whom it is after, or running from
    roused_until: int = 0
    angry_until: int = 0  # for something that the player did
    came_at: int = 0
    next_blow: int = 0
    next_leap: int = 0  # of one that teleports, jumps or floats
    drawing: bool = False
    hit_at: int = -100
    fuse: int = 0
    spent_until: int = 0  # it is shorn, or busy with a barter
    lays_in: int = 0
    heading: tuple[int, int, int] = (0, 0, 0)
    steps_left: int = 0
    shots: int = 0  # so far in a volley
    hovers: int = 0  # blocks above its target
    next_strafe: int = 0
    clockwise: bool = False  # how it strafes
    backwards: bool = False
    hitboxes: tuple[Hitbox, ...] = ()
    velocity: Vector = (0, 0, 0)  # of one that glides freely, in blocks a tick
    perched: bool = False
    on_hurt: Callable[[float, Occupant | None, int | None], None] | None = None  # takes its blows, each with the hitbox
    view: Creature = field(init=False)

    def show(self, tick: int) -> None:
        """Update `view`, which is what an onlooker sees."""
        roused = bool(self.fuse if self.row.behaviour == "explode" else self.target and self.row.damage)
        spent, drawing = self.spent_until > tick, self.drawing and roused
        self.view = Creature(
            self.id, self.row.name, self.at, roused, spent, self.row.baby, drawing, self.hitboxes, self.perched
        )

    def lose_interest(self, tick: int) -> None:
        self.target, self.fuse, self.steps_left = None, 0, 0
        self.show(tick)

    def would_touch(self, at: Position, feet: Position) -> bool:
        """Return whether, standing in a cell, it would share one with a player who stands at `feet`."""
        return at[0] == feet[0] and at[2] == feet[2] and -self.row.height < at[1] - feet[1] < 2
