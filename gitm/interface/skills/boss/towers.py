"""Staying alive on a tower of blocks: hiding from a charge, as also on the ground, and getting down past clouds."""

import math

from gitm.game import timing
from gitm.game.dimensions import end
from gitm.game.palette import SIDES, SOLID, WATER, Position, shifted
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import clear, travel
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.boss import clouds
from gitm.interface.skills.exploring.quarrying import stock_up
from gitm.world.primitives import Move, Pillar, Place, Use, Wait
from gitm.world.scheduler import Routine

TALLEST = 24  # blocks
SURELY_NOTICED = end.NOTICES_WITHIN - 1.5  # blocks
THROUGH_A_CLOUD, DOWN_THROUGH_A_CLOUD, TO_SPARE = 12, 18, 5  # health: at a run, by digging, and left over
WADING_OUT = 18  # health that a cloud takes from a body in water
WATER_BUCKET = "water_bucket"
POURED_FROM = 3  # blocks over the ground
TO_THE_WATER, DRAINING = 300, 30  # ticks


def is_on_one(player: Player) -> bool:
    """Return whether the body stands on a column of blocks over the ground, and would drop from its sides."""
    drops = _ways_off(player).values()
    has_column = player.voxel_map.has(shifted(player.position, 0, -2, 0), SOLID)
    deep = sum(1 < drop < TALLEST for drop in drops)
    is_own = shifted(player.position, 0, -1, 0) in player.places.placed  # then a wall of its own may be on one side
    return has_column and ((bool(drops) and 1 < min(drops) < TALLEST) or (is_own and deep >= 2))


def hide_from_charge(player: Player) -> Routine[bool]:
    """Put a wall toward a perched dragon, which charges only at whom it sees. Return whether there was need."""
    dragon = next(iter(player.sight.creatures(feet := player.position, math.inf, (end.DRAGON,))), None)
    if not (dragon and dragon.perched and math.dist(dragon.at, feet) > SURELY_NOTICED and player.scaffold()):
        return False
    side = min(SIDES, key=lambda side: math.dist(shifted(feet, *side), dragon.at))
    for at in (shifted(feet, side[0], up, side[2]) for up in (-1, 0, 1)):
        if not player.voxel_map.has(at, SOLID) and (block := player.scaffold()):
            yield from player.do(Place(block, at))
    yield from player.do(Wait(end.PERCH_PATIENCE))
    if player.position == feet:
        yield from clear(player, shifted(feet, side[0], 1, side[2]))  # or it would stop an arrow
    return True


def climb(player: Player, wanted: int) -> Routine[None]:
    """Go up one of the blocks that are wanted. On the ground, it first digs those that it lacks."""
    if not is_on_one(player) and player.scaffold_count() < wanted:
        yield from stock_up(player, TALLEST)
        if player.scaffold_count() < wanted:
            raise ActionError(f"it takes {wanted} spare blocks to climb to a caged end_crystal")
        return
    above = shifted(player.position, 0, 1, 0)
    if any(cloud.engulfs(above, clouds.MARGIN) for cloud in clouds.known_clouds(player, player.position)):
        yield from player.do(Wait(timing.TICKS_PER_SECOND))
        return
    yield from _flood_the_foot(player)
    yield from clear(player, shifted(player.position, 0, 2, 0))
    if block := player.scaffold():
        yield from player.do(Pillar(block))
    else:
        yield from climb_down(player)


def _flood_the_foot(player: Player) -> Routine[None]:
    """Low on a tower, empty a held bucket against it. A fall then ends in water, and so may the way down."""
    notes, drops = player.mobs.crystals, _ways_off(player)
    if not notes.water_at and player.count([WATER_BUCKET]) and is_on_one(player) and min(drops.values()) <= POURED_FROM:
        at = shifted(min(drops, key=drops.__getitem__), 0, -1, 0)
        if (yield from player.do(Use(WATER_BUCKET, at))):
            notes.note_water(at)


def take_the_water_back(player: Player) -> Routine[bool]:
    """Once it is down, fill the bucket again and let the ground drain. Return whether there was any to take."""
    notes = player.mobs.crystals
    if not (at := notes.water_at) or player.position[1] > at[1]:
        return False
    notes.note_water(None)
    clouds.keep_out(player, TO_THE_WATER // 2)
    if (yield from travel(player, Destination.touching(at), TO_THE_WATER)):
        yield from player.do_retrying(Use("bucket", at))
        yield from player.do(Wait(DRAINING))
    return True


def climb_down(player: Player) -> Routine[None]:
    """Jump into water, or dig one block down. Past a cloud it does whichever costs less health, or else waits."""
    if (yield from hide_from_charge(player)):
        return
    feet, seen = player.position, clouds.known_clouds(player, player.position)
    ahead = sum(any(cloud.engulfs(shifted(feet, 0, -down, 0)) for down in (1, 2, 3)) for cloud in seen)
    harms: dict[Position | None, float] = {None: ahead * DOWN_THROUGH_A_CLOUD}
    for off, drop in _ways_off(player).items():
        wet = [at for down in range(drop + 1) if player.voxel_map.has(at := shifted(off, 0, -down, 0), WATER)]
        landed_in = sum(
            any(cloud.engulfs(at, clouds.MARGIN) for at in wet or [shifted(off, 0, -drop, 0)]) for cloud in seen
        )
        if drop > 1:
            fall, way_out = (0, WADING_OUT) if wet else (max(0, drop - timing.SAFE_FALL), THROUGH_A_CLOUD)
            harms[off] = fall + landed_in * way_out
        if landed_in and drop <= timing.SAFE_FALL + 1:
            harms[None] = math.inf  # digging would end in the same cloud, and later
    way = min(harms, key=lambda way: (harms[way], way is None))
    if harms[way] and player.status.health < harms[way] + TO_SPARE:
        yield from player.do(Wait(timing.TICKS_PER_SECOND))
    elif way:
        yield from player.do(Move(way))
    else:
        yield from _dig_through(player)


def _dig_through(player: Player) -> Routine[None]:
    """Dig down one block, and on until the body is in no cloud."""
    with player.stance.suspending("leave a cloud"):
        while (yield from clear(player, shifted(player.position, 0, -1, 0))):
            if not (clouds.is_in_a_cloud(player, player.position) and is_on_one(player)):
                return
    yield from player.do(Wait(1))


def _ways_off(player: Player) -> dict[Position, int]:
    """Return the free cells beside the feet, each with the blocks that the body would drop from there."""
    has, beside = player.voxel_map.has, (shifted(player.position, *side) for side in SIDES)
    return {
        at: next((drop for drop in range(TALLEST) if has(shifted(at, 0, -drop - 1, 0), SOLID)), TALLEST)
        for at in beside
        if not (has(at, SOLID) or has(shifted(at, 0, 1, 0), SOLID))
    }
