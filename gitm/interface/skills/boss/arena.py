"""Getting about on the End's island, inside the ring of its pillars."""

import math
from collections.abc import Callable, Iterable
from itertools import product

from gitm.game import timing
from gitm.game.palette import SOLID, Column, shifted
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import is_at, never, travel
from gitm.interface.player import Player
from gitm.interface.skills.boss import clouds, towers
from gitm.world.primitives import Eat, Wait
from gitm.world.scheduler import Routine

RADIUS = 34
GROUND = range(56, 68)  # the y of the feet, anywhere on top of the island
USUAL_GROUND = 61
SPOTS = [(x, z) for x, z in product(range(-33, 34, 3), repeat=2) if 15 <= math.hypot(x, z) <= RADIUS]
UNDER_WINGS = 11  # blocks from the middle, which it goes round while it has no business with the dragon
AROUND_PERCH = [
    (x, y, z)
    for x, z in product(range(-13, 14), repeat=2)
    if 0 <= math.hypot(x, z) - UNDER_WINGS < 1.5
    for y in GROUND[3::2]
]
LEG, LONGEST_WAY = 60, 2400  # ticks from one look for clouds to the next, and that a route may cost
CLOUD_REACH = 9  # blocks from the middle of a cloud at its largest, with room to spare
OUTSIDE, STAGE = 56, 12  # blocks from the middle, and at a time
EATS_BELOW = 15  # food
OVERHEAD = range(2, 10)


def ground_at(column: Column, across: int = 1) -> Destination:
    x, z = column
    return Destination((x - across, GROUND[0], z - across), (x + across, GROUND[-1], z + across))


def nearest_spot(player: Player, spots: Iterable[Column]) -> Column | None:
    """Return the nearest of these columns, if possible of those that no cloud will cover."""
    feet, seen = player.position, clouds.known_clouds(player, player.position)

    def effort(spot: Column) -> tuple[bool, float]:
        return any(math.dist(spot, (it.x, it.z)) < CLOUD_REACH for it in seen), math.dist(spot, feet[::2])

    return min(spots, key=effort, default=None)


def head_for(
    player: Player, aim: Destination, until: Callable[[], bool] = never, *, hurry: bool = False
) -> Routine[bool]:
    """Go one leg of the way, round the clouds, and return whether the body is there. Under rock, it first goes up."""
    if is_at(player, aim):
        return True
    if player.position[1] > USUAL_GROUND and towers.is_on_one(player):
        yield from towers.climb_down(player)
        return False
    start, stop = player.status.tick, player.status.tick + LEG
    clouds.keep_out(player, LEG)
    if player.mobs.crystals.standing and math.hypot(*player.position[::2]) > UNDER_WINGS + 2:
        player.obstacles.avoid(AROUND_PERCH, stop)
    is_buried = _is_buried(player)
    way = Destination.heights(low=max(GROUND[0], player.position[1] + 1)) if is_buried else _way_in(player) or aim

    def is_over() -> bool:
        return player.status.tick >= stop or until() or _is_buried(player) != is_buried

    yield from travel(player, way, LONGEST_WAY, is_over, hurry=hurry)
    if player.status.tick == start and not until():
        yield from player.do(Wait(timing.TICKS_PER_SECOND // 2))
    return is_at(player, aim)


def wait_at(player: Player, spots: Iterable[Column]) -> Routine[None]:
    """Go one leg toward the best of these spots, or pause there."""
    if not (spot := nearest_spot(player, spots)) or (yield from head_for(player, ground_at(spot))):
        yield from pause(player)


def eat_if_due(player: Player) -> Routine[None]:
    """Eat its fill when it is wounded, which heals fastest, and else enough to keep on healing and sprinting."""
    now = player.status
    is_due = now.food < (timing.FULL_FOOD if now.health < timing.FULL_HEALTH - 1 else EATS_BELOW)
    if is_due and (meal := player.supplies.spare_meal(player.facts, now)):
        yield from player.do(Eat(meal))


def must_heal(player: Player, wanted: float) -> bool:
    """Return whether it has less health than that, and would gain by waiting."""
    now = player.status
    return now.health < wanted and (now.food >= timing.WELL_FED or bool(player.supplies.spare_meal(player.facts, now)))


def pause(player: Player) -> Routine[None]:
    yield from player.do(Wait(timing.TICKS_PER_SECOND))


def _way_in(player: Player) -> Destination | None:
    """Return the next stage from outside the pillars. A longer route would climb into the air, as only that is seen."""
    x, _, z = player.position
    if (out := math.hypot(x, z)) < OUTSIDE:
        return None
    return ground_at((round(x - STAGE * x / out), round(z - STAGE * z / out)), 3)


def _is_buried(player: Player) -> bool:
    feet = player.position
    return feet[1] < GROUND[-1] and any(player.voxel_map.has(shifted(feet, 0, up, 0), SOLID) for up in OVERHEAD)
