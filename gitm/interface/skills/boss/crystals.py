"""Finding the End's crystals, opening their cages, and shooting them from the ground."""

import math
from functools import lru_cache

from gitm.game import arrow_arcs
from gitm.game.dimensions import end
from gitm.game.hitboxes import Vector
from gitm.game.palette import SOLID, Column, Position, shifted
from gitm.interface.navigation.travel import clear
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.boss import arena, towers
from gitm.interface.skills.fighting import archery
from gitm.world.body import Creature
from gitm.world.primitives import Shoot, Wait
from gitm.world.scheduler import Routine

AIM_ABOVE, AIM_IN_CAGE = 1.3, 0.7  # blocks over a crystal's base
CLEARANCE = 0.7  # blocks by which an arrow is meant to pass over the pillar's edge
SAFE_FROM, LEEWAY = 14, 10  # blocks across: from the blast, and beyond the nearest good shot
THROUGH_OPENING = 0.2  # the most that a shot into a cage may be off its axis, for each block of distance
BELOW_CAGE = 5  # blocks under the crystal, from where the feet leave the bars in reach
LOW = 73  # the y of the lowest of the points between which the dragon circles
FIT_TO_CLIMB = 18  # health
SHOTS_FROM_A_SPOT = 3


def are_left(player: Player) -> bool:
    """Note the crystals in sight and those that are seen to be gone. Return whether any stands or may stand."""
    notes = player.mobs.crystals
    notes.note_seen(mob for mob in player.mobs.in_sight if mob.name == end.CRYSTAL)
    for crystal in (notes.standing | notes.hidden).values():
        if player.sight.has_vanished(player.position, crystal):
            notes.note_destroyed(crystal)
            if player.mobs.arrows[crystal.id]:
                player.mobs.note_hit(crystal, killed=True)
    return bool(notes.standing or notes.unchecked)


def work_on_one(player: Player) -> Routine[None]:
    """Take the next short step toward destroying them all. The cages come first, while the dragon seldom charges."""
    notes, feet = player.mobs.crystals, player.position
    if notes.standing and not archery.has_arrows(player):
        raise ActionError(f"it takes a bow and arrows to destroy the {len(notes.standing)} end_crystal seen")
    if (yield from towers.hide_from_charge(player)) or (yield from towers.take_the_water_back(player)):
        return
    if caged := [crystal for crystal in notes.standing.values() if notes.is_caged(crystal)]:
        yield from _open_cage(player, min(caged, key=lambda crystal: math.dist(crystal.at, feet)))
    elif notes.standing:
        spots = {spot: crystal for crystal in notes.standing.values() for spot in _firing_spots(player, crystal)}
        if not (spot := arena.nearest_spot(player, spots)):
            raise ActionError("found no place from which an arrow would reach an end_crystal")
        if (yield from arena.head_for(player, arena.ground_at(spot))):
            yield from _shoot(player, spots[spot])
    else:
        yield from _look_for_one(player)


def _look_for_one(player: Player) -> Routine[None]:
    """Go across the ring from a pillar, since its own edge hides a crystal from nearer by."""
    notes, lookouts = player.mobs.crystals, {}
    for x, z in notes.unchecked:
        scale = -arena.RADIUS / math.hypot(x, z)
        lookouts[round(x * scale), round(z * scale)] = x, z
    if (spot := arena.nearest_spot(player, lookouts)) and (yield from arena.head_for(player, arena.ground_at(spot))):
        player.scan()
        notes.note_checked(lookouts[spot])


def _inward(at: Position) -> Column:
    """Return the step along x or z that leads from a pillar most nearly to the middle."""
    x, _, z = at
    return (-1 if x > 0 else 1, 0) if abs(x) > abs(z) else (0, -1 if z > 0 else 1)


def _open_cage(player: Player, crystal: Creature) -> Routine[None]:
    """Take one step: of towering up beside the pillar, or of breaking the bars on the side that faces the middle."""
    feet, has, (dx, dz) = player.position, player.voxel_map.has, _inward(crystal.at)

    def beside(out: int, up: int, aside: int) -> Position:
        return shifted(crystal.at, dx * out + dz * aside, up, dz * out + dx * aside)

    tops = [beside(end.CAGE_RADIUS + 1, -BELOW_CAGE, aside) for aside in (0, -1, 1)]
    bars = [bar for up in (-1, 0) for aside in (0, -1, 1) if has(bar := beside(end.CAGE_RADIUS, up, aside), SOLID)]
    # After a fall, the last tower is in the way.
    free = [top for top in tops if not any(has((top[0], y, top[2]), SOLID) for y in range(feet[1] + 2, top[1]))]
    if feet[::2] not in [top[::2] for top in free or tops[:1]]:
        yield from arena.head_for(player, arena.ground_at((free or tops)[0][::2], 0))
    elif not towers.is_on_one(player) and (arena.must_heal(player, FIT_TO_CLIMB) or _flies_low(player)):
        yield from arena.pause(player)
    elif feet[1] < tops[0][1]:
        yield from towers.climb(player, tops[0][1] - feet[1])
    elif not bars:
        player.mobs.crystals.note_opened(crystal)
    elif not (yield from clear(player, bars[0])):
        yield from player.do(Wait(1))


def _flies_low(player: Player) -> bool:
    """Return whether the dragon is seen below its usual height, as when it lands or charges."""
    return any(mob.name == end.DRAGON and mob.at[1] < LOW for mob in player.mobs.in_sight)


def _aim(at: Position) -> Vector:
    x, y, z = at
    return x + 0.5, y + (AIM_IN_CAGE if y - 1 in end.CAGED_HEIGHTS else AIM_ABOVE), z + 0.5


def _firing_spots(player: Player, crystal: Creature) -> list[Column]:
    """Return where to shoot from. After a few misses, it tries from elsewhere, and further off."""
    retreats = player.mobs.arrows[crystal.id] // SHOTS_FROM_A_SPOT % 3
    spots = _spots_for(crystal.at, retreats * LEEWAY // 3)
    return [spot for spot in spots if not player.mobs.crystals.is_a_bad_spot(crystal, spot)] or spots


@lru_cache(maxsize=64)
def _spots_for(at: Position, further: int) -> list[Column]:
    """Return the spots from which an arrow comes in flat enough to clear the pillar's edge."""
    height, (dx, dz) = at[1] - 1, _inward(at)
    aim_y, radius = _aim(at)[1], end.pillar_radius(height)
    steepest, rise = (aim_y - height - CLEARANCE) / (radius + 0.9), aim_y - arena.USUAL_GROUND - arrow_arcs.LOOSED_AT

    def suits(spot: Column) -> bool:
        x, z = spot[0] - at[0], spot[1] - at[2]
        is_in_line = height not in end.CAGED_HEIGHTS or abs(x * dz - z * dx) <= THROUGH_OPENING * (x * dx + z * dz)
        if not is_in_line or (across := math.hypot(x, z)) < SAFE_FROM or not (arc := arrow_arcs.arc_to(across, rise)):
            return False
        return arrow_arcs.slope_on_arrival(arc, across) <= steepest

    spots = sorted((math.dist(spot, at[::2]), spot) for spot in arena.SPOTS if suits(spot))
    nearest = min(spots[0][0] + further, spots[-1][0]) if spots else 0
    return [spot for across, spot in spots if nearest <= across <= nearest + LEEWAY]


def _shoot(player: Player, crystal: Creature) -> Routine[None]:
    """Loose one arrow and wait for it to arrive. Only sight tells the outcome: a high crystal is out of earshot."""
    (x, y, z), (fx, fy, fz) = (aim := _aim(crystal.at)), player.position
    notes = player.mobs.crystals
    if archery.endangers_people(player, crystal.at):
        yield from arena.pause(player)
        return
    if not (yield from player.do(Shoot(at=aim))):
        return
    player.mobs.note_arrow(crystal)
    arc = arrow_arcs.arc_to(math.hypot(x - fx - 0.5, z - fz - 0.5), y - fy - arrow_arcs.LOOSED_AT)
    yield from player.wait_until(player.status.tick + (math.ceil(arc.ticks) if arc else 0) + 3)
    notes.note_missed(crystal, (fx, fy, fz))  # which matters only if it still stands
    if not player.visible_mob(crystal.id):
        notes.note_hidden(crystal)
