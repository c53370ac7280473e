"""Where to put the feet in a fight: out of reach, away from ledges and lava, or far off."""

import itertools
import math
from collections.abc import Callable, Sequence

from gitm.game import timing
from gitm.game.palette import HURTS, LAVA, LIQUID, RING, SOLID, WATER, Position, shifted
from gitm.interface.navigation import routes
from gitm.interface.navigation.headings import ahead
from gitm.interface.navigation.route_planner import RoutePlanner
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.steps import DEADLY_FALL
from gitm.interface.navigation.travel import dig_costs, never, travel
from gitm.interface.player import Player
from gitm.world.body import Creature
from gitm.world.mechanics.knockback import thrown_across
from gitm.world.primitives import Wait
from gitm.world.scheduler import Routine

PERIL = 2  # blocks of distance from a mob that it gives up, to have one perilous cell less behind it
LEDGES_WITHIN, LEDGE_TICKS = 3, 240  # blocks, and for how long they are avoided
ABOUT_THAT_WAY = 0.5  # the cosine of 60 degrees
WORTH_A_STEP = 0.5  # blocks gained
OUT_OF_LINE = 0.8  # blocks
LOOK_AHEAD = (3, 6, 9)  # blocks along a way of flight, at which its distance from the mobs is judged
AFLOAT = 2  # how many times more it is exposed if it ends in the water
WAYS_TRIED, LEG = 5, 10  # headings, and blocks


def peril(player: Player, feet: Position, mob: Creature, safe_fall: int = timing.SAFE_FALL) -> int:
    """Count the cells over lava or a deeper drop, of those that a blow from the mob would throw a body across."""
    return _peril_toward(player, feet, feet[0] - mob.at[0], feet[2] - mob.at[2], safe_fall)


def could_throw_off(player: Player, feet: Position, mob: Creature) -> bool:
    """Return whether a blow would throw a body into lava or an abyss, from any cell on the mob's side of it."""
    away = math.atan2(feet[2] - mob.at[2], feet[0] - mob.at[0])
    ways = ((dx, dz) for dx, dz in RING if math.cos(math.atan2(dz, dx) - away) > ABOUT_THAT_WAY)
    return any(_peril_toward(player, feet, dx, dz, DEADLY_FALL) for dx, dz in ways)


def is_a_ledge(player: Player, feet: Position) -> bool:
    """Return whether a blow from some side would throw a body from there into lava or an abyss."""
    return any(_peril_toward(player, feet, dx, dz, DEADLY_FALL) for dx, dz in RING)


def _peril_toward(player: Player, feet: Position, dx: int, dz: int, safe_fall: int) -> int:
    has, count = player.voxel_map.has, 0
    harmful = LAVA if safe_fall >= DEADLY_FALL else LAVA | HURTS
    for at in set(thrown_across(lambda at: has(at, SOLID), feet, dx, dz, timing.KNOCKBACK)) - {feet}:
        column = (shifted(at, 0, -down, 0) for down in range(safe_fall + 2))
        floor = next((cell for cell in column if has(cell, SOLID | LIQUID | harmful)), None)
        count += floor is None or has(floor, harmful)
    return count


def is_braced(player: Player, mob: Creature) -> bool:
    """Return whether a blow from the mob would leave the body where it is."""
    has, feet = player.voxel_map.has, player.position
    dx, dz = feet[0] - mob.at[0], feet[2] - mob.at[2]
    return thrown_across(lambda at: has(at, SOLID), feet, dx, dz, timing.KNOCKBACK)[-1] == feet


def has_floor(player: Player, at: Position) -> bool:
    return player.voxel_map.has(shifted(at, 0, -1, 0), SOLID | WATER)


def is_out_of_reach(player: Player, feet: Position, height: int) -> bool:
    """Return whether a walker of that height could stand nowhere near enough to strike a body, as on a pillar."""
    around = (shifted(feet, dx, up, dz) for up in range(1, -max(2, height), -1) for dx, dz in RING)
    return not any(has_floor(player, at) and not player.voxel_map.has(at, SOLID) for at in around)


def avoid_ledges(player: Player, mob: Creature) -> None:
    """Keep routes for a while out of the cells close by from which the mob could throw the body to its death.

    That includes the blocks that brace it. Else the next step would dig them, climb over them, or go back to the edge.
    """
    near = range(-LEDGES_WITHIN, LEDGES_WITHIN + 1)
    cells = (shifted(player.position, *offset) for offset in itertools.product(near, (-1, 0, 1), near))
    perilous = [at for at in cells if at[::2] != player.position[::2] and peril(player, at, mob, DEADLY_FALL)]
    has, y = player.voxel_map.has, player.position[1]
    if not has(overhead := shifted(player.position, 0, 2, 0), SOLID):
        perilous.append(overhead)
    player.obstacles.avoid(
        (at for at in perilous if at[1] >= y or not has(at, SOLID)), player.status.tick + LEDGE_TICKS
    )


def better_footing(player: Player, mobs: Sequence[Creature], *, retreats: bool) -> Position | None:
    """Return a level cell beside the feet that is safer from being thrown, or if it `retreats`, further from them."""
    feet = player.position

    def safety(at: Position) -> float:
        nearest = min(mobs, key=lambda mob: math.dist(mob.at, at))
        return math.dist(nearest.at, at) - PERIL * (peril(player, at, nearest) + is_a_ledge(player, at))

    if not (retreats or peril(player, feet, min(mobs, key=lambda mob: math.dist(mob.at, feet)))):
        return None
    steps = (shifted(feet, dx, 0, dz) for dx, dz in RING if is_free_step(player, dx, dz))
    harmless = [mob for mob in mobs if not could_throw_off(player, feet, mob)]  # it gives none of these that chance
    best = max(
        (at for at in steps if not any(could_throw_off(player, at, mob) for mob in harmless)), key=safety, default=None
    )
    return best if best and safety(best) >= safety(feet) + WORTH_A_STEP else None


def sidesteps(player: Player, mob: Creature) -> list[Position]:
    """Return the level cells beside the feet that are out of a mob's line of fire."""
    feet = player.position
    dx, dz = mob.at[0] - feet[0], mob.at[2] - feet[2]
    length = math.hypot(dx, dz) or 1
    ways = ((x, z) for x, z in RING if abs(x * dz - z * dx) / length >= OUT_OF_LINE)
    return [shifted(feet, x, 0, z) for x, z in ways if is_free_step(player, x, z)]


def is_free_step(player: Player, dx: int, dz: int) -> bool:
    voxel_map, feet = player.voxel_map, player.position
    passed = (shifted(feet, x, up, z) for x, z in ((dx, dz), (dx, 0), (0, dz)) for up in (0, 1))
    floor = shifted(feet, dx, -1, dz)
    is_firm = voxel_map.has(floor, SOLID) and not (voxel_map.has(floor, HURTS) or voxel_map.block(floor).is_tall)
    return is_firm and not any(voxel_map.has(at, SOLID | LIQUID | HURTS) for at in passed)


def back_off(
    player: Player, danger: Position, distance: int, others: Sequence[Creature] = (), until: Callable[[], bool] = never
) -> Routine[bool]:
    """Get so far from a place, or wait there a moment, as for a fuse to go out. Return False if there is no way."""
    if (left := distance - math.dist(danger, player.position)) <= 0:
        yield from player.do(Wait(5))
        return True

    def is_clear() -> bool:
        return math.dist(danger, player.position) >= distance or until()

    dangers = [danger, danger, *(mob.at for mob in others)]  # it weighs double
    return (yield from run_from(player, dangers, is_clear, max(3, math.ceil(left)) + 3, kept_off=danger))


def run_from(
    player: Player,
    dangers: Sequence[Position],
    until: Callable[[], bool],
    blocks: int = LEG,
    kept_off: Position | None = None,
) -> Routine[bool]:
    """Sprint one stretch away from these places, by land if it can, with little digging. Return whether it moved.

    It takes no route that leads nearer to `kept_off`.
    """
    start, ticks = player.position, round(1.7 * timing.WALK * blocks)

    def closeness(at: Position) -> float:
        return sum(1 / (1 + math.dist(at, danger)) ** 2 for danger in dangers)

    def exposure(aim: Destination) -> float:
        """Add up the time spent near the dangers on the way there, and for a while at the end."""
        if not (route := RoutePlanner(player, aim, ticks).plan(dig_costs(player))):
            return math.inf
        if kept_off and min(math.dist(at, kept_off) for at, _ in route) < math.dist(start, kept_off) - WORTH_A_STEP:
            return math.inf
        is_afloat = player.voxel_map.has(end := route[-1][0], LIQUID)
        return sum(cost * closeness(at) for at, cost in route) + ticks * closeness(end) * (1 + AFLOAT * is_afloat)

    ways = sorted(range(8), key=lambda heading: sum(closeness(ahead(player, heading, far)) for far in LOOK_AHEAD))
    aims = [Destination.around(ahead(player, heading, blocks), 1, blocks, blocks) for heading in ways[:WAYS_TRIED]]
    aims = [aim._replace(test=routes.BREATHING) for aim in aims]
    exposures = {aim: exposure(aim) for aim in aims}
    for aim in sorted((aim for aim in aims if exposures[aim] < math.inf), key=exposures.__getitem__):
        yield from travel(player, aim, ticks, until, ticks, hurry=True)
        if player.position != start or until():
            break
    return player.position != start
